"""The cheap watch on every frame: what moves, and for how long each spot has been still."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from .changes import Blobs, Grey, changed, share_set, square
from .sway import Shift, compare

_KEPT_MOMENTS = 100
_CLOSEST_MOMENTS_S = 0.025
_LEAST_MOVING_PX = 3
_FURTHEST_FROM_KEY_PX = 5.0
_USUAL_DIE = 1 / 15  # of the frame's longer side, until a die has been seen


@dataclass(frozen=True)
class Moment:
    at_s: float
    small: Grey
    camera: Shift  # from the first frame's pixels to this one's

    def seen_from(self, other: "Moment") -> Grey:
        return self.shift_to(other).applied(self.small, other.small)

    def shift_to(self, other: "Moment") -> Shift:
        return self.camera.undone().then(other.camera)


class Motion:
    """Frames are compared with the last one that moved, so that slow movement adds up."""

    def __init__(self, at_s: float, small: Grey) -> None:
        self.now = self.rest = self._key = Moment(at_s, small, Shift())
        self.since_rest: deque[Moment] = deque(maxlen=_KEPT_MOMENTS)
        self.die_px = max(small.shape) * _USUAL_DIE
        self.moved_s = at_s  # when anything last moved
        self.rolled_s = -math.inf  # when something last moved that no hand held
        self._pixel_moved_s = np.full(small.shape, -np.inf)

    def see(self, at_s: float, small: Grey, in_tray: Callable[[complex], bool]) -> None:
        shift, moving = compare(self._key.small, small)
        self.now = Moment(at_s, small, self._key.camera.then(shift))
        if cv2.countNonZero(moving) < max(_LEAST_MOVING_PX, 0.01 * self.die_px**2):
            if shift.reach(small) > _FURTHEST_FROM_KEY_PX:
                self._key = self.now
            return
        if not self.since_rest or self.since_rest[-1].at_s < at_s - _CLOSEST_MOMENTS_S:
            self.since_rest.append(self.now)
        self._key = self.now
        self._pixel_moved_s[moving > 0] = at_s
        rows, columns = np.nonzero(moving[::2, ::2])
        step = 1 + len(rows) // 24
        if not len(rows) or any(map(in_tray, (2 * (columns + 1j * rows))[::step].tolist())):
            self.moved_s = at_s
        unheld = cv2.subtract(moving, cv2.dilate(self.hands(), np.ones((7, 7), np.uint8)))
        if any(map(in_tray, Blobs.of(unheld, self.die_px).loose)):
            self.rolled_s = at_s

    def hands(self) -> Grey:
        """Where a hand or its shadow is now, or was when the tray was last read."""
        return Blobs.of(changed(self.now.small, self.rest.seen_from(self.now)), self.die_px).hands

    def is_still(self, at: complex, size: float, for_s: float) -> bool:
        lately = square(self._pixel_moved_s, at, size) > self.now.at_s - for_s
        middle = complex(min(at.real, round(size)), min(at.imag, round(size)))
        return share_set(lately, middle, 0.4 * size) < 0.04

    def mark_rest(self) -> None:
        self.rest = self.now
        self.since_rest.clear()
