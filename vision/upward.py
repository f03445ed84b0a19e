"""Step three: which face of each die is on top.

Past 21 degrees of tilt, the face of a d20 that faces the camera is a side face. So we need to
know which way is up. A calibration says. Without one, all the dice in a picture share one
camera, and together they show how it leans.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .posing import Face
from .warping import Floats

_LEAN_ERROR = 0.12  # of the pose network's normals, with the error of a flat guess at the lens
_TRUST_IN_SHADING = 0.2  # real lamps mislead the pose network more than rendered ones do
_STEPS = np.linspace(-0.72, 0.72, 13)
_TILTS = (_STEPS + 1j * _STEPS[:, None]).ravel()
_FOCAL_LENGTHS = (0.9, 3.0)  # in picture widths: a whole frame, and a crop from one
_LEAST_VIEW = 25.0  # in face radii


def _bell(offsets: NDArray[np.complexfloating], across: float, along: float) -> Floats:
    spread = (offsets.real / across) ** 2 + (offsets.imag / along) ** 2
    return np.asarray(np.exp(-spread / 2) / (math.tau * across * along))


# Most cameras look straight down, hand-held ones lean toward the top edge, a few lean any way.
_TILT_PRIOR = (
    0.5 * _bell(_TILTS, 0.11, 0.11)
    + 0.38 * _bell(_TILTS + 0.3j, 0.11, 0.22)
    + 0.12 * _bell(_TILTS, 0.3, 0.3)
)


def _trained_prior(leans: NDArray[np.complexfloating]) -> Floats:
    """How often a top face leaned so in training: the network's own guess includes this."""
    return np.asarray(0.55 * _bell(leans, 0.17, 0.17) + 0.45 * _bell(leans, 0.42, 0.42))


def tops_from_picture(dice: Sequence[Sequence[Face]], size_wh: tuple[int, int]) -> list[Floats]:
    """For each die, the chance that each of its faces is on top."""
    faces = [face for die in dice for face in die]
    if not faces:
        return []
    leans = np.array([face.lean for face in faces])
    off_centre = np.array([face.centre for face in faces]) - complex(*size_wh) / 2
    # No camera is so close that one die fills a wide view: such a picture is a crop.
    width = max(*size_wh, _LEAST_VIEW * float(np.median([face.size for face in faces])))
    off_centre = off_centre / width
    ups = np.concatenate(
        [_TILTS + (off_centre / focal)[:, None] for focal in _FOCAL_LENGTHS], axis=1
    )
    evidence = np.array([face.looks_on_top + 1e-4 for face in faces]) / _trained_prior(leans)
    evidence **= _TRUST_IN_SHADING
    # (faces, cameras); the floor lets a cocked die disagree with the rest
    fits = evidence[:, None] * (_bell(ups - leans[:, None], _LEAN_ERROR, _LEAN_ERROR) + 0.01)
    starts = np.cumsum([0, *map(len, dice)])
    die_fits = np.add.reduceat(fits, starts[:-1])
    log_cameras = np.log(die_fits).sum(axis=0) + np.log(np.tile(_TILT_PRIOR, len(_FOCAL_LENGTHS)))
    cameras = np.exp(log_cameras - log_cameras.max())
    chances = (fits / np.repeat(die_fits, np.diff(starts), axis=0)) @ (cameras / cameras.sum())
    return list(np.split(chances, starts[1:-1]))


def degrees_from_up(face: Face, up: tuple[float, float, float]) -> float:
    toward = math.sqrt(max(0.0, 1 - abs(face.lean) ** 2))
    cosine = face.lean.real * up[0] + face.lean.imag * up[1] + toward * up[2]
    return math.degrees(math.acos(max(-1.0, min(1.0, cosine))))


def tops_from_up(faces: Sequence[Face], up: tuple[float, float, float]) -> Floats:
    misses = np.array([degrees_from_up(face, up) for face in faces]) / math.degrees(_LEAN_ERROR)
    fits = np.exp((misses.min() ** 2 - misses**2) / 2)
    return np.asarray(fits / fits.sum())
