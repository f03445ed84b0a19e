"""How a die and the floor round it look, to know them again."""

import cv2
import numpy as np
from numpy.typing import NDArray

from ..reading import Picture
from ..warping import warp

_SIDE_PX = 40  # a patch is two diameters wide
_DIE = slice(12, 28)
_DIE_AND_SLACK = slice(10, 30)
_RADII = np.hypot(*(np.indices((_SIDE_PX, _SIDE_PX)) - (_SIDE_PX - 1) / 2)) / (_SIDE_PX / 2)
_RING = (_RADII > 0.7) & (_RADII < 1)


def patch_at(picture: Picture, at: complex, size: float) -> Picture:
    fine = warp(picture, np.array([at.real, at.imag]), np.eye(2) * size, 2 * _SIDE_PX)
    return np.asarray(cv2.resize(fine, (_SIDE_PX, _SIDE_PX)), np.uint8)


def likeness(one: Picture, other: Picture) -> float:
    """Near 1 for the same die lying the same way, in any light."""
    grey, other_grey = (cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY) for patch in (one, other))
    scores = cv2.matchTemplate(
        grey[_DIE_AND_SLACK, _DIE_AND_SLACK], other_grey[_DIE, _DIE], cv2.TM_CCOEFF_NORMED
    )
    return float(scores.max())


def _tints(pixels: NDArray[np.uint8]) -> NDArray[np.float64]:
    """Colours with their brightness taken out, so that a shadow leaves them as they were."""
    lifted = pixels + 12.0
    return np.asarray(lifted / lifted.sum(axis=-1, keepdims=True))


def colour_gap(one: Picture, other: Picture) -> float:
    """About 0 for dice of one set, and 1 or more for dice that are plainly different."""
    means = [patch[_DIE, _DIE].mean(axis=(0, 1)) for patch in (one, other)]
    return float(np.abs(means[0] - means[1]).max() / 70)


def same_floor(one: Picture, other: Picture) -> bool:
    gaps = np.abs(one[_RING].astype(int) - other[_RING]).max(axis=1)
    return bool((gaps < 10 + 0.15 * other[_RING].max(axis=1)).mean() > 0.55)


def is_on_skin(patch: Picture, floor: Picture) -> bool:
    """Is the die ringed by skin where `floor`, the same place earlier, had none?"""
    tints = _tints(patch[_RING])
    blue, green, red = tints.T
    skin = (red > green + 0.02) & (green > blue - 0.04) & (red < 0.62)
    new = np.abs(tints - _tints(floor[_RING])).sum(axis=1) > 0.07
    return bool((skin & new).mean() > 0.35)
