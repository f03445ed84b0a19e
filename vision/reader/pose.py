"""Step two: a die's style, and where each of its faces lies.

Points and directions in the picture are complex numbers, x + iy, so that turning is multiplying.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...models import labels
from ...models.labels import POSE_PX, POSE_STRIDE, POSE_WINDOW, STYLES
from ...models.runners import Networks, sigmoid, softmax
from ..seen_die import Picture
from ..warping import Floats, shrink, turn, warp
from .detection import Detection

_SHARPEST_DIE_PX = 66  # the networks never saw a die in more detail
_FILLING = 0.7  # of the picture's longer side
_MAX_FACES = 4
_SAME_FACE = 0.13  # in die diameters
_STEPS = np.arange(0, POSE_PX, POSE_STRIDE) + (POSE_STRIDE - POSE_PX) / 2
_CELLS = (_STEPS + 1j * _STEPS[:, None]).ravel()
# The columns of a vote.
_TOP, _WEIGHT, _CENTRE, _SIZE, _SQUASH, _NORMAL, _THIRDS, _QUARTERS = range(8)


@dataclass(frozen=True)
class Face:
    """One face of a die as the picture shows it: its place, its shape and which way it points."""

    centre: complex
    size: float
    squash: complex  # foreshortening
    normal: complex  # the part of its normal that lies across the line of sight
    angles: dict[int, float]  # by symmetry
    top_chance: float  # the chance from the die's own crop, knowing nothing of the camera
    mirrored: bool = False

    def frame(self, angle: float, zoom: float = 1.0) -> Floats:
        """Its columns are half the face reader's window, rightward and downward."""
        way = cmath.rect(self.size * zoom, angle)
        bend = self.squash * way.conjugate()
        right, down = (way + bend) * (-1 if self.mirrored else 1), 1j * (way - bend)
        return np.array([[right.real, down.real], [right.imag, down.imag]])


def _within(place: float, side: int) -> int:
    return max(0, min(side - 1, int(place)))


class Candidate:
    """A place that may hold a die, and what every look at it has shown so far."""

    def __init__(self, picture: Picture, detection: Detection, mirrored: bool = False) -> None:
        self.picture, self.detection, self.mirrored = picture, detection, mirrored
        self.style_prior: Floats | None = None  # what the picture's other dice suggest
        self.centre, self.size, self.score = (
            complex(detection.x, detection.y),
            detection.size,
            detection.score,
        )
        self._styles: list[Floats] = []
        self._first_aim_missed = False
        self._votes: list[NDArray[np.complex128]] = []
        height, width = picture.shape[:2]
        self.at_edge = (
            min(detection.x, detection.y, width - detection.x, height - detection.y)
            < 0.3 * detection.size
        )
        self.fills_picture = detection.size > _FILLING * max(width, height)
        reach = 1.2 * detection.size
        left, top = _within(detection.x - reach, width), _within(detection.y - reach, height)
        right, bottom = (
            _within(detection.x + reach + 1, width),
            _within(detection.y + reach + 1, height),
        )
        patch = picture[top : bottom + 1, left : right + 1]
        self._patch = shrink(patch, min(1.0, _SHARPEST_DIE_PX / detection.size))
        self._corner = complex(left - 0.5, top - 0.5)
        self._scale = np.divide(self._patch.shape[1::-1], patch.shape[1::-1]).tolist()

    def cut(self, centre: complex, frame: Floats, side_px: int) -> Picture:
        at, (across, down) = centre - self._corner, self._scale
        (a, b), (c, d) = frame.tolist()
        scaled = (a * across, b * across), (c * down, d * down)
        return warp(self._patch, (at.real * across - 0.5, at.imag * down - 0.5), scaled, side_px)

    @property
    def styles(self) -> Floats:
        """The chance of each of STYLES."""
        if self.style_prior is None:
            return self._mean_styles
        dice = self._mean_styles[1:] * self.style_prior
        return np.append(self._mean_styles[0], dice * (self._mean_styles[1:].sum() / dice.sum()))

    @property
    def observations(self) -> int:
        """How many well-aimed ones it has had."""
        return len(self._styles) - (len(self._styles) == 1 and self._first_aim_missed)

    @property
    def style(self) -> str:
        return STYLES[1 + int(self.styles[1:].argmax())]

    def add_observation(
        self, styles: Floats, shift: complex, zoom: float, votes: NDArray[np.complex128]
    ) -> None:
        # A badly aimed first look only serves to aim the next.
        if len(self._styles) == 1 and self._first_aim_missed:
            self._styles, self._votes = [], []
        self._first_aim_missed = abs(shift) > 0.12 * self.size or not 0.82 < zoom < 1.22
        self._styles.append(styles)
        self._votes.append(votes)
        self._mean_styles: Floats = np.add.reduce(self._styles) / len(self._styles) + 1e-12
        share = (1 - float(styles[0])) / len(self._styles)
        self.centre += shift * share
        self.size *= zoom**share

    def faces(self) -> list[Face]:
        """The faces in view, from cells that agree on a centre."""
        votes = np.concatenate(self._votes)
        weights, faces = votes[:, _WEIGHT].real.copy(), list[Face]()
        while len(faces) < _MAX_FACES and len(votes):
            best = int(weights.argmax())
            if weights[best] < (0.3 if faces else 1e-9):
                break
            near = (np.abs(votes[:, _CENTRE] - votes[best, _CENTRE]) < _SAME_FACE * self.size) & (
                weights > 0
            )
            shares = weights * near
            mean = (shares @ votes / shares.sum()).tolist()
            angles = {3: cmath.phase(mean[_THIRDS]) / 3, 4: cmath.phase(mean[_QUARTERS]) / 4}
            on_top = float(votes[near, _TOP].real.sum()) / len(self._votes)
            shape = mean[_CENTRE], mean[_SIZE].real, mean[_SQUASH], mean[_NORMAL]
            faces.append(Face(*shape, angles, on_top, self.mirrored))
            weights[np.abs(votes[:, _CENTRE] - mean[_CENTRE]) < 1.5 * _SAME_FACE * self.size] = 0
        return faces


def _votes(
    cells: Floats,
    centres: NDArray[np.complex128],
    axes: NDArray[np.complex128],
    hands: Floats,
) -> NDArray[np.complex128]:
    """What each cell (n, 64) says of its face. `axes` are a step to the right in each crop.

    `hands` (n, 1) are -1 where a crop was mirrored.
    """

    def vector(first: int) -> NDArray[np.complex128]:
        return np.asarray(hands * cells[..., first] + 1j * cells[..., first + 1])

    def turning(first: int) -> NDArray[np.complex128]:
        return np.asarray(cells[..., first] + 1j * hands * cells[..., first + 1])

    axis = axes[:, None]
    way = axis / np.abs(axis)
    top, is_face = (
        softmax(cells[..., labels.IS_TOP].astype(np.float32)),
        sigmoid(cells[..., labels.IS_FACE].astype(np.float32)),
    )
    normal = vector(labels.NORMAL.start)
    middles = hands * _CELLS.real + 1j * _CELLS.imag
    columns = (
        top,
        is_face * (1.3 - np.abs(normal) ** 2) + 2 * top,
        centres[:, None] + (middles + vector(labels.OFFSET.start) * POSE_STRIDE) * axis,
        np.exp(cells[..., labels.SHAPE.start]) * labels.FACE_UNIT_PX * np.abs(axis),
        turning(labels.SHAPE.start + 1) * way**2,
        normal * way,
        turning(labels.ANGLE_OF_SYMMETRY[3].start) * way**3,
        turning(labels.ANGLE_OF_SYMMETRY[4].start) * way**4,
    )
    return np.stack(columns, axis=-1)


def observe(
    networks: Networks, candidates: Sequence[Candidate], angles_deg: Sequence[float]
) -> None:
    """Show every candidate to the pose network at each angle, all in one batch."""
    views = [(each, math.radians(angle)) for each in candidates for angle in angles_deg]
    if not views:
        return
    hands = np.array([-1.0 if each.mirrored else 1.0 for each, _ in views])
    crops = [
        each.cut(each.centre, turn(angle) * (hand, 1) * (each.size * POSE_WINDOW / 2), POSE_PX)
        for (each, angle), hand in zip(views, hands.tolist(), strict=True)
    ]
    centres = np.array([each.centre for each, _ in views])
    diameters = np.array([cmath.rect(each.size, angle) for each, angle in views])
    styles, places, cells = networks.pose(np.stack(crops))
    votes = _votes(cells, centres, diameters * (POSE_WINDOW / POSE_PX), hands[:, None])
    found_centres = (centres + (hands * places[:, 0] + 1j * places[:, 1]) * diameters).tolist()
    found_sizes = (np.abs(diameters) * np.exp(places[:, 2])).tolist()
    for index, (each, _) in enumerate(views):
        kept = votes[index][votes[index, :, _WEIGHT].real > 0.03]
        each.add_observation(
            styles[index], found_centres[index] - each.centre, found_sizes[index] / each.size, kept
        )
