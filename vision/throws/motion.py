"""The cheap watch on every frame: what moves, and for how long each spot has been still."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from .changes import Blobs, Mask, Small, changed, grown, relit, share_set, sharp_edges, skin, square
from .sway import Shift, compare

LONGEST_PAUSE_S = 3.0  # what lies still for longer is taken as part of the scene, not a hand
_LONGEST_HIDDEN_S = 10.0
_KEPT_MOMENTS = 100
_CLOSEST_MOMENTS_S = 0.025
_LEAST_MOVING_PX = 3
_FURTHEST_FROM_KEY_PX = 5.0
_USUAL_DIE = 1 / 15  # of the frame's longer side, until a die has been seen


@dataclass(frozen=True)
class Moment:
    at_s: float
    small: Small
    camera: Shift  # from the first frame's pixels to this one's

    def seen_from(self, other: "Moment") -> Small:
        return self.shift_to(other).applied(self.small, other.small)

    def shift_to(self, other: "Moment") -> Shift:
        return self.camera.undone().then(other.camera)


class Motion:
    """Frames are compared with the last one that moved, so that slow movement adds up."""

    def __init__(self, at_s: float, small: Small) -> None:
        self.now = self.rest = self._key = Moment(at_s, small, Shift())
        self.since_rest: deque[Moment] = deque(maxlen=_KEPT_MOMENTS)
        self.die_px = max(small.shape[:2]) * _USUAL_DIE
        self.moved_s = at_s  # when anything last moved
        self.rolled_s = -math.inf  # when something last moved that no hand held
        self.hand_in_view = False  # at the last rest
        self._bare_s = at_s
        self._pixel_moved_s = np.full(small.shape[:2], -np.inf)

    def _is_little(self, change: Mask) -> bool:
        return cv2.countNonZero(change) < max(_LEAST_MOVING_PX, 0.01 * self.die_px**2)

    def _follow_camera(self) -> Mask:
        """Place the newest frame against the bare tray, and give what moves besides the camera."""
        moving = changed(self.now.small, self._key.seen_from(self.now))
        for earlier, bare in ((self.rest, True), (self._key, False)):
            if self._is_little(moving):
                break
            shift, _ = compare(earlier.seen_from(self.now), self.now.small, bare=bare)
            if shift != Shift():
                self.now = replace(self.now, camera=self.now.camera.then(shift))
                moving = changed(self.now.small, self._key.seen_from(self.now))
        return moving

    def see(self, at_s: float, small: Small, in_tray: Callable[[complex], bool]) -> None:
        self.now = Moment(at_s, small, self.now.camera)
        moving = self._follow_camera()
        if self._is_little(moving):
            if self._key.shift_to(self.now).reach(small) > _FURTHEST_FROM_KEY_PX:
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
        reaching_in = Blobs.of(self._unlike_rest(), self.die_px, least_arm=0).hands
        unheld = cv2.subtract(moving, grown(reaching_in, 7))
        unheld = cv2.min(unheld, grown(sharp_edges(small), 5))
        if any(map(in_tray, Blobs.of(unheld, self.die_px).loose)):
            self.rolled_s = at_s

    def _unlike_rest(self) -> Mask:
        return changed(self.now.small, self.rest.seen_from(self.now))

    def hands(self) -> Mask:
        """Where a hand or its shadow is now."""
        return Blobs.of(self._unlike_rest(), self.die_px).hands

    def is_still(self, at: complex, size: float, for_s: float) -> bool:
        lately = square(self._pixel_moved_s, at, size) > self.now.at_s - for_s
        middle = complex(min(at.real, round(size)), min(at.imag, round(size)))
        return share_set(lately, middle, 0.4 * size) < 0.04

    def _is_hand(self, hands: Mask, before: Small) -> bool:
        """A shadow, or the place of a row of dice that has gone, is large too, but not skin."""
        paused_s, hidden_s = self.now.at_s - self.moved_s, self.now.at_s - self._bare_s
        if paused_s > LONGEST_PAUSE_S or (self.hand_in_view and hidden_s > _LONGEST_HIDDEN_S):
            return False
        new_skin = cv2.min(hands, cv2.subtract(skin(self.now.small), skin(before)))
        return cv2.countNonZero(new_skin) > max(self.die_px**2, 0.15 * cv2.countNonZero(hands))

    def mark_rest(self, unsettled: Sequence[complex]) -> None:
        """`rest` shows the bare tray: under a hand or a moving die, it keeps what it showed."""
        hidden, before = self.hands(), relit(self.rest.seen_from(self.now), self.now.small)
        if not self.hand_in_view:
            self._bare_s = self.now.at_s
        self.hand_in_view = self._is_hand(hidden, before)
        hidden = grown(hidden, 7) if self.hand_in_view else np.zeros_like(hidden)
        for at in unsettled:
            square(hidden, at, self.die_px)[:] = 255
        self.rest = replace(self.now, small=np.where(hidden[..., None], before, self.now.small))
        if not hidden.any():
            self.since_rest.clear()
