"""Reasons not to trust a die however clearly its face reads."""

from collections.abc import Sequence

import numpy as np

from .posing import Candidate, Face
from .upward import degrees_from_up

_COCKED_DEG = {"d20": 15.0}  # a d20 on its edge is only 21 degrees off
_OTHERS_COCKED_DEG = 19.0
_STACKED = 0.66  # in diameters; cubes side by side are 0.72 apart
_MARK_REACH = 0.62  # how much of the face reader's window a mark can fill


def is_cut(top: Face, style: str, size_wh: tuple[int, int]) -> bool:
    """Could part of the top face's mark lie outside the picture?"""
    frame = top.frame(top.angles[4]) * _MARK_REACH
    reach = np.abs(frame).sum(axis=1) if style == "d6-pips" else np.hypot(*frame.T)
    centre = np.array([top.centre.real, top.centre.imag])
    return bool((centre < reach).any() or (centre + reach > size_wh).any())


def is_cocked(top: Face, style: str, up: tuple[float, float, float]) -> bool:
    return style != "d4" and degrees_from_up(top, up) > _COCKED_DEG.get(style, _OTHERS_COCKED_DEG)


def stacked(dice: Sequence[Candidate], tops: Sequence[Face]) -> list[bool]:
    """For each die, whether another is closer than the floor would allow."""
    centres, sizes = np.array([die.centre for die in dice]), np.array([die.size for die in dice])
    upright = np.sqrt(np.clip(1 - np.abs([top.lean for top in tops]) ** 2, 0.1, 1))
    room = _STACKED * np.minimum.outer(sizes, sizes) * np.minimum.outer(upright, upright)
    return [count > 1 for count in (np.abs(centres - centres[:, None]) < room).sum(axis=1).tolist()]
