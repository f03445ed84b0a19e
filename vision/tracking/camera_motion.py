"""Following a camera that sways, is bumped or is held in a hand."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]
Points = NDArray[Any]

_MIN_CORNERS, _MAX_CORNERS = 4, 50
_LEFT_OVER = 0.45  # the share of the change that a motion of the dice alone may leave unexplained
_MIN_SPAN = 0.15  # of the frame's area, spanned by the corners that agree
_MAX_TURN = 0.2  # of turning and zooming, from one frame to the next
_MIN_REACH_PX = 0.1
_MISFIT = 10  # of 255


@dataclass(frozen=True)
class CameraMotion:
    """Takes a point x + iy to `point * turn + offset`."""

    turn: complex = 1
    offset: complex = 0

    def __call__(self, point: complex) -> complex:
        return point * self.turn + self.offset

    def then(self, other: "CameraMotion") -> "CameraMotion":
        return CameraMotion(self.turn * other.turn, other(self.offset))

    def undone(self) -> "CameraMotion":
        return CameraMotion(1 / self.turn, -self.offset / self.turn)

    def applied(self, image: NDArray[Any], behind: NDArray[Any]) -> NDArray[Any]:
        """`image` moved, with `behind` showing where it no longer reaches."""
        if self == CameraMotion():
            return image
        turn, offset = complex(self.turn), complex(self.offset)
        matrix = np.array(
            [[turn.real, -turn.imag, offset.real], [turn.imag, turn.real, offset.imag]]
        )
        size_wh = image.shape[1], image.shape[0]
        return cv2.warpAffine(
            image, matrix, size_wh, behind.copy(), borderMode=cv2.BORDER_TRANSPARENT
        )


def detail(grey: Grey) -> Grey:
    """What a change of light leaves alone."""
    return np.asarray(cv2.addWeighted(grey, 1, cv2.blur(grey, (9, 9)), -1, 128), np.uint8)


def _misfits(motion: CameraMotion, before: Grey, now: Grey, where: Grey) -> tuple[int, int]:
    """How many pixels there differ once the picture is moved so, and how many if it is not."""
    clear = where & motion.applied(where, np.zeros_like(where))
    shifted, unshifted = (
        np.count_nonzero(clear & (cv2.absdiff(each, now) > _MISFIT))
        for each in (motion.applied(before, now), before)
    )
    return int(shifted), int(unshifted)


def _has_mostly_changed(before: Grey, now: Grey) -> bool:
    pattern, changed = (
        np.count_nonzero(cv2.absdiff(before, other) > _MISFIT)
        for other in (np.full_like(before, 128), now)
    )
    return bool(changed > pattern / 2)


def _shared_motion(before: Grey, now: Grey, corners: Points | None) -> tuple[CameraMotion, float]:
    """What most of the corners did, and the share of the picture that those span."""
    if corners is None or len(corners) < _MIN_CORNERS:
        return CameraMotion(), 0.0
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        before, now, corners, corners.copy(), winSize=(13, 13)
    )
    corners, moved = corners[found == 1], moved[found == 1]
    steps = np.abs(moved - corners).max(axis=1)
    if len(steps) < _MIN_CORNERS or (reach := float(np.median(steps))) < _MIN_REACH_PX:
        return CameraMotion(), 0.0
    matrix, agree = cv2.estimateAffinePartial2D(  # a fast camera smears its corners
        corners, moved, ransacReprojThreshold=0.6 + 0.1 * reach, maxIters=100
    )
    if matrix is None or agree.sum() < _MIN_CORNERS or abs(complex(*matrix[:, 0]) - 1) > _MAX_TURN:
        return CameraMotion(), 0.0
    span = np.ptp(corners[agree.ravel() == 1], axis=0).prod() / before.size
    return CameraMotion(complex(*matrix[:, 0]), complex(*matrix[:, 2])), float(span)


def estimate_motion(before: Grey, now: Grey, scenery: Grey, is_clear: bool) -> CameraMotion:
    """Between two `detail` pictures, by the corners in the mask `scenery`.

    Plain felt has none. If it `is_clear` of hands, the dice will do, so long as nothing in the
    picture stays behind.
    """
    corners = cv2.goodFeaturesToTrack(before, _MAX_CORNERS, 0.005, 12, mask=scenery)
    motion, span = _shared_motion(before, now, corners)
    if span > _MIN_SPAN:
        shifted, unshifted = _misfits(motion, before, now, scenery)
        # On plain felt, a hand drags along the faint corners all round it.
        if shifted < unshifted or (shifted == unshifted and scenery.all()):
            return motion
    if is_clear and _has_mostly_changed(before, now):
        corners = cv2.goodFeaturesToTrack(before, _MAX_CORNERS // 3, 0.05, 3)
        motion, span = _shared_motion(before, now, corners)
        shifted, unshifted = _misfits(motion, before, now, np.ones_like(now)) if span else (0, 0)
        if shifted < _LEFT_OVER * unshifted:
            return motion
    return CameraMotion()
