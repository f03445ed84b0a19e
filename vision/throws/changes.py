"""What differs between two small frames, once the light and the noise are allowed for."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Small = NDArray[Any]  # (height, width, 3) uint8. In grey, a red die can vanish on green felt
Mask = NDArray[Any]  # (height, width) uint8, 0 or 255

_LEAST_CHANGE = 10  # levels of any one colour
_SHARP_EDGE = 28
_SHARPER = 0.3  # of the contrast round a pixel
_SKIN_FROM, _SKIN_TO = np.array([0, 25, 30]), np.array([24, 180, 255])  # hue, saturation, value
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def relit(before: Small, now: Small) -> Small:
    """`before` in the light of `now`."""
    here, there = (frame[::8, ::8].reshape(-1, 3) + np.float32(4) for frame in (now, before))
    gains = np.partition(here / there, len(here) // 2, axis=0)[len(here) // 2]
    return cv2.transform(before, np.column_stack([np.diag(gains), 4 * gains - 4]))


def _in_any_colour(levels: Small, over: float) -> Mask:
    blue, green, red = cv2.split(levels)
    return cv2.threshold(cv2.max(cv2.max(blue, green), red), over, 255, cv2.THRESH_BINARY)[1]


def changed(now: Small, before: Small) -> Mask:
    """Real change. A shift of one pixel and an even change of light or its colour do not count."""
    if cv2.norm(now, before, cv2.NORM_INF) <= _LEAST_CHANGE:  # the usual case: an idle tray
        return np.zeros(now.shape[:2], np.uint8)
    before = relit(before, now)
    gaps = cv2.absdiff(now[::8, ::8], before[::8, ::8]).ravel()
    # The lower third of differences is noise even when a hand fills half of the frame.
    noise = float(np.partition(gaps, len(gaps) // 3)[len(gaps) // 3])
    low, high = cv2.erode(before, _NEIGHBOURS), cv2.dilate(before, _NEIGHBOURS)
    # A fine detail is sharper in some frames than in others, as the camera moves.
    above = cv2.subtract(now, cv2.addWeighted(high, 1 + _SHARPER, low, -_SHARPER, 0))
    below = cv2.subtract(cv2.addWeighted(low, 1 + _SHARPER, high, -_SHARPER, 0), now)
    return _in_any_colour(cv2.max(above, below), _LEAST_CHANGE + min(5 * noise, 25))


def sharp_edges(frame: Small) -> Mask:
    """A die has these, and a shadow has not."""
    return _in_any_colour(cv2.morphologyEx(frame, cv2.MORPH_GRADIENT, _NEIGHBOURS), _SHARP_EDGE)


def skin(frame: Small) -> Mask:
    """Light and dark skin share a hue. So does wood."""
    return cv2.inRange(cv2.cvtColor(frame, cv2.COLOR_BGR2HSV), _SKIN_FROM, _SKIN_TO)


def grown(mask: Mask, side: int) -> Mask:
    return cv2.dilate(mask, np.ones((side, side), np.uint8))


def square(plane: NDArray[Any], at: complex, reach: float) -> NDArray[Any]:
    left, top = max(0, round(at.real - reach)), max(0, round(at.imag - reach))
    return plane[
        top : max(0, round(at.imag + reach) + 1), left : max(0, round(at.real + reach) + 1)
    ]


def share_set(mask: Mask, at: complex, reach: float) -> float:
    inside = square(mask, at, reach)
    return np.count_nonzero(inside) / max(1, inside.size)


@dataclass(frozen=True)
class Blobs:
    """A mask's parts: hands, with their shadows and what they hold, and loose things."""

    hands: Mask
    loose: list[complex]

    @classmethod
    def of(cls, mask: Mask, die_px: float, least_arm: float = 2.8) -> "Blobs":
        """`least_arm` is the length, in dice, from which a part at the frame's edge is a hand."""
        # A camera that has moved leaves hairlines along the tray's rim.
        thick = cv2.erode(mask, np.ones((2, 2), np.uint8))
        join = max(3, round(die_px * 0.4) | 1)
        joined = grown(cv2.min(mask, grown(thick, 2 * join + 1)), join)
        hands, loose = np.zeros_like(mask), []
        height, width = mask.shape
        for outline in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, across, down = cv2.boundingRect(outline)
            box = np.s_[y : y + down, x : x + across]
            # An arm reaches in from the edge. A handful of dice in the air does not.
            at_edge = x == 0 or y == 0 or x + across == width or y + down == height
            if max(across, down) > die_px * (least_arm if at_edge else 7):
                inside = cv2.drawContours(np.zeros_like(mask), [outline], 0, 255, cv2.FILLED)
                hands = cv2.max(hands, cv2.min(inside, joined))
            elif cv2.countNonZero(mask[box]) >= max(3, 0.03 * die_px**2):
                loose.append(complex(x + across / 2, y + down / 2))
        return cls(hands, loose)
