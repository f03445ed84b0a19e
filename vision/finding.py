"""Step one: the places in a picture where a die may be."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from ..models.labels import FINDER_STRIDE, FINDER_UNIT_PX
from ..models.runners import Networks, sigmoid
from .reading import Picture
from .warping import shrink

MOST_SPOTS = 300
_LEAST_SCORE = 0.14
_MOST_SCALE = 0.64  # a die too small to be found at this scale is too small to be read
_LEAST_SCALE, _ENOUGH_SIDE_PX = 0.46, 600  # in a large picture, dice of 25 px are small enough
_MOST_PIXELS = 420_000  # keeps a 25 px die findable in a 1640x1232 frame
_KNOWN_DIE_PX = 22  # a die of known size is shown to the finder this large
_TRUSTED_DIE_PX = (8.0, 50.0)
_MARGIN_PX = 8


class Spot(NamedTuple):
    x: float
    y: float
    size: float
    score: float


def _levels(picture: Picture, die_px: float | None) -> Iterator[Picture]:
    """The picture at every scale that could bring a die within the finder's range."""
    height, width = picture.shape[:2]
    scale = min(_MOST_SCALE, math.sqrt(_MOST_PIXELS / (height * width)))
    scale = min(scale, max(_LEAST_SCALE, _ENOUGH_SIDE_PX / max(height, width)))
    if die_px:
        yield shrink(picture, min(scale, _KNOWN_DIE_PX / die_px))
        return
    level = shrink(picture, scale)
    yield level
    while min(level.shape[:2]) >= 36:
        level = shrink(level, 0.5)
        yield level


def _brightened(level: Picture) -> Picture:
    brightest = int(level[::2, ::2].max())
    if brightest > 200:
        return level
    return np.asarray(cv2.convertScaleAbs(level, alpha=200 / max(brightest, 60)), np.uint8)


def _peaks(networks: Networks, level: Picture, size_wh: tuple[int, int]) -> Iterator[Spot]:
    height, width = level.shape[:2]
    below, right = (_MARGIN_PX + -(side + 2 * _MARGIN_PX) % 16 for side in (height, width))
    padded = cv2.copyMakeBorder(
        _brightened(level), _MARGIN_PX, below, _MARGIN_PX, right, cv2.BORDER_REPLICATE
    )
    logits, *rest = networks.find(np.asarray(padded, np.uint8))
    scores = sigmoid(logits)
    rows, columns = np.nonzero(
        (scores > _LEAST_SCORE) & (scores == cv2.dilate(scores, np.ones((3, 3))))
    )
    for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
        right_cells, down_cells, log_size = (float(plane[row, column]) for plane in rest)
        x = ((column + 0.5 + right_cells) * FINDER_STRIDE - _MARGIN_PX) / width
        y = ((row + 0.5 + down_cells) * FINDER_STRIDE - _MARGIN_PX) / height
        size = FINDER_UNIT_PX * math.exp(log_size)
        if 0 <= x <= 1 and 0 <= y <= 1 and _TRUSTED_DIE_PX[0] < size < _TRUSTED_DIE_PX[1]:
            score = float(scores[row, column])
            yield Spot(x * size_wh[0] - 0.5, y * size_wh[1] - 0.5, size * size_wh[0] / width, score)


def find_spots(networks: Networks, picture: Picture, die_px: float | None = None) -> list[Spot]:
    """The likeliest first. Many hold no die: the pose network has the last word on that."""
    size_wh = picture.shape[1], picture.shape[0]
    peaks = [
        spot for level in _levels(picture, die_px) for spot in _peaks(networks, level, size_wh)
    ]
    spots = sorted(peaks, key=lambda spot: -spot.score)[: 3 * MOST_SPOTS]
    x, y, size, _ = np.array(spots).reshape(-1, 4).T
    smaller, larger = np.minimum.outer(size, size), np.maximum.outer(size, size)
    same = (np.hypot(x - x[:, None], y - y[:, None]) < 0.36 * larger) & (larger < 1.6 * smaller)
    repeats = np.zeros(len(spots), bool)
    for index in range(len(spots)):
        if not repeats[index]:
            repeats[index + 1 :] |= same[index, index + 1 :]
    return [spot for spot, repeat in zip(spots, repeats, strict=True) if not repeat][:MOST_SPOTS]
