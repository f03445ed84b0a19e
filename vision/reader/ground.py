"""Which way is up at a die, by its shadow, the light on its faces and the table round it.

A lone d20 has the same outline from above as from 42 degrees, so its shape cannot say.
"""

import cmath
import math
from collections.abc import Sequence

import cv2
import numpy as np

from ...models.labels import (
    GROUND_ANGLES,
    GROUND_DIE_PX,
    GROUND_RADII,
    UP_DIRECTIONS,
    UP_TILT_STEP_DEG,
    UP_TILTS,
)
from ...models.runners import Networks, softmax
from ..seen_die import Picture
from ..warping import Floats, shrink
from .pose import Candidate, Face

_STEPS = np.linspace(0, 1, GROUND_RADII)
_RADII = 0.05 + 0.75 * _STEPS + 0.6 * _STEPS**3  # in diameters, and closest together on the die
_RINGS = np.exp(1j * math.tau * np.arange(GROUND_ANGLES) / GROUND_ANGLES)[:, None] * _RADII
_CELLS = np.outer(
    np.exp(1j * math.tau * np.arange(UP_DIRECTIONS) / UP_DIRECTIONS),
    np.sin(np.radians((np.arange(UP_TILTS) + 0.5) * UP_TILT_STEP_DEG)),
).ravel()
_NORMAL_ERROR = 0.1
_TRUST = 0.7  # real light misleads the network more than it knows


def unrolled(picture: Picture, centre: complex, diameter: complex) -> Picture:
    """(angles, radii, 3): the rings round `centre`. The first row lies along `diameter`."""
    points = (centre + diameter * _RINGS).astype(np.complex64)
    x, y = np.ascontiguousarray(points.real), np.ascontiguousarray(points.imag)
    rings = cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(rings, np.uint8)


def cell_of(normal: complex) -> tuple[int, int]:
    """The row and column of the ground network's output that stand for up lying that way."""
    tilt_deg = math.degrees(math.asin(min(1.0, abs(normal))))
    direction = round(cmath.phase(normal) / math.tau * UP_DIRECTIONS) % UP_DIRECTIONS
    return direction, min(UP_TILTS - 1, int(tilt_deg / UP_TILT_STEP_DEG))


def _surroundings(die: Candidate) -> Picture:
    reach = _RADII[-1] * die.size + 2
    height, width = die.picture.shape[:2]
    left, right = np.clip([die.centre.real - reach, die.centre.real + reach], 0, width - 1)
    top, bottom = np.clip([die.centre.imag - reach, die.centre.imag + reach], 0, height - 1)
    patch = die.picture[int(top) : int(bottom) + 1, int(left) : int(right) + 1]
    scale = min(1.0, GROUND_DIE_PX / die.size)
    centre = (die.centre - complex(int(left), int(top)) + 0.5 + 0.5j) * scale - 0.5 - 0.5j
    return unrolled(shrink(patch, scale), centre, die.size * scale)


def ways_up(networks: Networks, dice: Sequence[Candidate]) -> Floats:
    """(dice, cells): the likelihood of each way up, as a multiple of the mean."""
    scores = networks.ground(np.stack([_surroundings(die) for die in dice]))
    return softmax(scores.reshape(len(dice), -1)) * len(_CELLS)


def support_for(faces: Sequence[Face], ways: Floats) -> Floats:
    """How much the ground favours each face as the top, from one die's row of `ways_up`."""
    normals = np.array([face.normal for face in faces])
    near = np.exp(-0.5 * (np.abs(_CELLS - normals[:, None]) / _NORMAL_ERROR) ** 2) + 1e-30
    return np.asarray((near @ ways / near.sum(axis=1)) ** _TRUST, np.float32)
