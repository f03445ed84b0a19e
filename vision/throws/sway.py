"""Following a camera that sways, drifts or is held in a hand."""

from dataclasses import dataclass

import cv2
import numpy as np

from .changes import Mask, Small, changed

_MOST_CORNERS = 60
_LEAST_SPREAD = 0.2  # of the frame's area, covered by the corners that agree
_SMALL_SHIFT_PX = 5.0
_MOST_TURN = 0.05  # of turning and zooming, from one frame to the next


@dataclass(frozen=True)
class Shift:
    """Takes a point x + iy to `point * turn + offset`."""

    turn: complex = 1
    offset: complex = 0

    def __call__(self, point: complex) -> complex:
        return point * self.turn + self.offset

    def then(self, other: "Shift") -> "Shift":
        return Shift(self.turn * other.turn, other(self.offset))

    def undone(self) -> "Shift":
        return Shift(1 / self.turn, -self.offset / self.turn)

    def reach(self, frame: Small) -> float:
        """The furthest that it moves either of two opposite corners."""
        corner = complex(*frame.shape[1::-1])
        return max(abs(self.offset), abs(self(corner) - corner))

    def applied(self, frame: Small, behind: Small) -> Small:
        """`frame` moved, with `behind` showing where it no longer reaches."""
        if self.reach(frame) < 0.2:
            return frame
        turn, offset = complex(self.turn), complex(self.offset)
        matrix = np.array(
            [[turn.real, -turn.imag, offset.real], [turn.imag, turn.real, offset.imag]]
        )
        size_wh = frame.shape[1], frame.shape[0]
        return cv2.warpAffine(
            frame, matrix, size_wh, behind.copy(), borderMode=cv2.BORDER_TRANSPARENT
        )


def _fit(*frames: Small) -> tuple[Shift, float] | None:
    """The shift that most corners agree on, and how much of the frame those corners span."""
    before, now = (cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY) for frame in frames)
    corners = cv2.goodFeaturesToTrack(cv2.pyrDown(before), _MOST_CORNERS, 0.01, 6)
    if corners is None or len(corners) < 2:
        return None
    corners = corners * 2
    lit_alike = cv2.convertScaleAbs(now, alpha=(before.mean() + 1) / (now.mean() + 1))
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        before, lit_alike, corners, corners.copy(), winSize=(13, 13)
    )
    corners, moved = corners[found == 1], moved[found == 1]
    if len(corners) < 2:
        return None
    matrix, agree = cv2.estimateAffinePartial2D(
        corners, moved, ransacReprojThreshold=0.8, maxIters=200
    )
    if matrix is None or abs(complex(*matrix[:, 0]) - 1) > _MOST_TURN:
        return None
    agreeing = corners[agree.ravel() == 1]
    # Any two corners agree on some shift.
    spread = float(np.ptp(agreeing, axis=0).prod()) / before.size if len(agreeing) > 2 else 0.0
    return Shift(complex(*matrix[:, 0]), complex(*matrix[:, 2])), spread


def compare(before: Small, now: Small, *, bare: bool) -> tuple[Shift, Mask]:
    """How the camera moved between two frames, and a mask of what else changed.

    Corners that move together are the scene only if `before` is `bare`: a hand has corners too.
    """
    mask = changed(now, before)
    count = cv2.countNonZero(mask)
    if count < 3 or (fit := _fit(before, now)) is None:
        return Shift(), mask
    shift, spread = fit
    rest = changed(now, shift.applied(before, now))
    left = cv2.countNonZero(rest)
    # On plain felt the only corners are on dice, and those move by themselves.
    small = shift.reach(now) < _SMALL_SHIFT_PX
    helps = left <= count * (1.02 if small else 0.7)
    if (small and left <= 0.1 * count) or (bare and spread > _LEAST_SPREAD and helps):
        return shift, rest
    return Shift(), mask
