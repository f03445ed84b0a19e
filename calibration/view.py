"""What a calibration says about each pixel of pictures of one size."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from .geometry import Floats, Optics, Point, Size, centre_of

DIE_CENTRE_MM = 8.0  # how high the centre of a usual die is


def _encloses(polygon: Floats, point: Floats) -> bool:
    return cv2.pointPolygonTest(polygon.astype(np.float32), point.tolist(), False) >= 0


class TrayView:
    """Made by `Profile.view`. With only an outline, the measuring methods give None.

    The floor's origin is what the picture's centre sees; x runs right, and y up the picture.
    """

    def __init__(
        self,
        size_wh: Size,
        calibrated_wh: Size,
        scale: float,
        outline: ArrayLike,
        optics: Optics | None,
    ) -> None:
        self.size_wh = size_wh
        self._scale = scale
        self._shift = centre_of(size_wh) - centre_of(calibrated_wh) * scale
        self._optics = optics
        self._outline = np.asarray(outline, float) * scale + self._shift
        self._floor_outline = None if optics is None else optics.floor(outline)

    def _as_calibrated(self, x: float, y: float) -> Floats:
        return np.asarray((np.array([x, y]) - self._shift) / self._scale)

    @property
    def outline(self) -> list[Point]:
        return [(x, y) for x, y in self._outline.tolist()]

    @property
    def bounds_xyxy(self) -> tuple[int, int, int, int]:
        """The outline's box, cut to the picture. A die against the wall can reach beyond it."""
        left, top = np.clip(np.floor(self._outline.min(axis=0)), 0, self.size_wh).tolist()
        right, bottom = np.clip(np.ceil(self._outline.max(axis=0)) + 1, 0, self.size_wh).tolist()
        return int(left), int(top), int(right), int(bottom)

    def contains(self, x: float, y: float) -> bool:
        """Whether a die whose centre is seen there lies in the tray."""
        if _encloses(self._outline, np.array([x, y], float)):
            return True
        # Seen at a slant, a die against the far wall has its centre beyond the floor's edge.
        foot = self.floor_mm(x, y, DIE_CENTRE_MM)
        if foot is None or self._floor_outline is None:
            return False
        return _encloses(self._floor_outline, np.array(foot))

    def up_at(self, x: float, y: float) -> tuple[float, float, float] | None:
        """The floor's unit normal, seen along that pixel's ray: right, down, toward the camera."""
        if self._optics is None:
            return None
        right, down, toward = self._optics.up(self._as_calibrated(x, y)).tolist()
        return right, down, toward

    def px_per_mm(self, x: float, y: float) -> float | None:
        """How large a die lying there looks, not foreshortened."""
        if self._optics is None:
            return None
        return self._scale * self._optics.px_per_mm(self._as_calibrated(x, y), DIE_CENTRE_MM)

    def floor_mm(self, x: float, y: float, height_mm: float = 0.0) -> Point | None:
        """The floor point under what is seen at that pixel, that high above the floor."""
        if self._optics is None:
            return None
        floor_x, floor_y = self._optics.floor(self._as_calibrated(x, y), height_mm).tolist()
        return floor_x, floor_y
