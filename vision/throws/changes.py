"""What differs between two small grey frames, once the light and the noise are allowed for."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Grey = NDArray[Any]  # (height, width) uint8; as a mask, 0 or 255

_LEAST_CHANGE = 10  # grey levels
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def changed(now: Grey, before: Grey) -> Grey:
    """A mask of real change. A shift of one pixel and an even change of light do not count."""
    here, there = now[4::8, 4::8].ravel() + 2.0, before[4::8, 4::8].ravel() + 2.0
    if not len(here):
        return np.zeros_like(now)
    gain = float(np.partition(here / there, len(here) // 2)[len(here) // 2])
    # The lower third of differences is noise even when a hand fills half of the frame.
    noise = float(np.partition(np.abs(here - there * gain), len(here) // 3)[len(here) // 3])
    before = cv2.convertScaleAbs(before, alpha=gain, beta=2 * gain - 2)
    low, high = cv2.erode(before, _NEIGHBOURS), cv2.dilate(before, _NEIGHBOURS)
    beyond = cv2.max(cv2.subtract(now, high), cv2.subtract(low, now))
    return cv2.threshold(beyond, _LEAST_CHANGE + min(5 * noise, 25), 255, cv2.THRESH_BINARY)[1]


def square(plane: NDArray[Any], at: complex, reach: float) -> NDArray[Any]:
    left, top = max(0, round(at.real - reach)), max(0, round(at.imag - reach))
    return plane[
        top : max(0, round(at.imag + reach) + 1), left : max(0, round(at.real + reach) + 1)
    ]


def share_set(mask: Grey, at: complex, reach: float) -> float:
    inside = square(mask, at, reach)
    return np.count_nonzero(inside) / max(1, inside.size)


@dataclass(frozen=True)
class Blobs:
    """A mask's parts: hands, with their shadows and what they hold, and loose things."""

    hands: Grey
    loose: list[complex]

    @classmethod
    def of(cls, mask: Grey, die_px: float) -> "Blobs":
        join = max(3, round(die_px * 0.4) | 1)
        joined = cv2.dilate(mask, np.ones((join, join), np.uint8))
        hands, loose = np.zeros_like(mask), []
        height, width = mask.shape
        for outline in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, across, down = cv2.boundingRect(outline)
            # An arm reaches in from the edge. A handful of dice in the air does not.
            at_edge = x == 0 or y == 0 or x + across == width or y + down == height
            if max(across, down) > die_px * (2.8 if at_edge else 7):
                cv2.drawContours(hands, [outline], 0, 255, cv2.FILLED)
            elif cv2.countNonZero(mask[y : y + down, x : x + across]) >= max(3, 0.03 * die_px**2):
                loose.append(complex(x + across / 2, y + down / 2))
        return cls(hands, loose)
