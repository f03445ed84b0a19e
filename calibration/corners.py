"""The camera's pose from the marked corners of something of known size."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from .fitting import Hints, fit_pose
from .geometry import Floats, Point, Size
from .outlines import checked_corners
from .profile import Pose


def _anticlockwise(marks: Sequence[Point], count: int, size_wh: Size) -> Floats:
    points = checked_corners(marks, count, size_wh)
    clockwise = cv2.contourArea(points.astype(np.float32), oriented=True) > 0
    return points[::-1].copy() if clockwise else points


def pose_from_rectangle(
    marks: Sequence[Point], sides_mm: tuple[float, float], size_wh: Size, hints: Hints
) -> Pose:
    """The marks may start at any corner and go round either way."""
    unit = np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)])
    layouts = [unit * sides_mm, unit * sides_mm[::-1]]
    return fit_pose(_anticlockwise(marks, 4, size_wh), layouts, size_wh, hints)


def pose_from_hexagon(
    marks: Sequence[Point], across_mm: float, size_wh: Size, hints: Hints
) -> Pose:
    """`across_mm` is from one flat side of a regular hexagon to the opposite one."""
    angles = np.arange(6) * math.tau / 6
    layout = np.column_stack([np.cos(angles), np.sin(angles)]) * across_mm / math.sqrt(3)
    return fit_pose(_anticlockwise(marks, 6, size_wh), [layout], size_wh, hints)
