"""Cutting turned and skewed squares out of a picture."""

import math
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from .seen_die import Picture

Floats = NDArray[np.floating[Any]]
Pair = Floats | tuple[float, float]


def turn(angle: float) -> Floats:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin], [sin, cos]])


def warp(
    picture: Picture, centre_xy: Pair, frame: Floats | Sequence[Pair], side_px: int
) -> Picture:
    """The square round `centre_xy` whose half-axes, right and down, are the columns of `frame`."""
    step, reach = 2 / side_px, (side_px - 1) / side_px
    rows = zip(frame, centre_xy, strict=True)  # on six numbers, numpy takes longer than the warp
    matrix = np.array([(a * step, b * step, at - (a + b) * reach) for (a, b), at in rows], float)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    square = cv2.warpAffine(picture, matrix, (side_px, side_px), None, flags, cv2.BORDER_REPLICATE)
    return np.asarray(square, np.uint8)


def shrink(picture: Picture, scale: float) -> Picture:
    """A smaller picture. Halving is OpenCV's fast case, so it does most of the work."""
    height, width = picture.shape[:2]
    size_wh = (max(1, round(width * scale)), max(1, round(height * scale)))
    doublings = max(0, math.floor(math.log2(1 / scale) + 1e-6))
    while doublings > 1:  # the odd step goes last but one, where it is cheap and does not alias
        half_wh = (picture.shape[1] + 1) // 2, (picture.shape[0] + 1) // 2
        picture, doublings = np.asarray(cv2.resize(picture, half_wh), np.uint8), doublings - 1
    for doubling in range(doublings, -1, -1):
        step_wh = (size_wh[0] << doubling, size_wh[1] << doubling)
        if step_wh != picture.shape[1::-1]:
            picture = np.asarray(cv2.resize(picture, step_wh), np.uint8)
    return picture
