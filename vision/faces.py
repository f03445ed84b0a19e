"""Step four: each likely top face is warped upright and read."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..models.labels import FACE_PX, FACES, STYLES, SYMMETRY
from ..models.runners import Networks
from ..rules.dice import faces as values_of
from .posing import Candidate, Face
from .reading import Picture
from .warping import Floats

_LEAST_TOP_CHANCE = 0.03
_CLOCK_TURNS = 12  # the face network forgives 19 degrees either way
_THOROUGH_VIEWS = ((0.0, 1.0), (-0.17, 0.9), (0.17, 1.1))  # angle and zoom
_NONE, _TURNED, _EMBLEM = (FACES.index(name) for name in ("none", "turned", "emblem"))
_PIPS = STYLES.index("d6-pips")


def kind_of(style: str) -> str:
    return style.split("-")[0]


def _texts(style: str) -> dict[int, int]:
    """The value of each entry of FACES that this style of die can show."""
    if style in ("none", "d4"):
        return {}
    spelling = {"d6-pips": "pips {}", "d100": "{:02}"}.get(style, "{}")
    texts = {FACES.index(spelling.format(value)): value for value in values_of(kind_of(style))}
    return texts | {FACES.index("0"): 10} if style == "d10" else texts


VALUE_OF_TEXT = {style: _texts(style) for style in STYLES}
_CAN_SHOW = np.array(
    [[text in VALUE_OF_TEXT[style] for text in range(len(FACES))] for style in STYLES]
)


@dataclass(frozen=True)
class Verdict:
    style: str
    chances: dict[int, float]  # by value, best first; what is missing from 1 is "cannot tell"
    emblem: bool
    is_a_face: float

    @property
    def best_chance(self) -> float:
        return next(iter(self.chances.values()), 0.0)


def _angles(face: Face, candidate: Candidate, thorough: bool) -> list[float]:
    style = candidate.style
    symmetry = SYMMETRY.get(style)
    if not symmetry or candidate.styles[1:].max() < 0.7 * candidate.styles[1:].sum():
        return [math.tau * step / _CLOCK_TURNS for step in range(_CLOCK_TURNS)]
    count = 1 + thorough if style == "d6-pips" else symmetry
    return [face.angles[symmetry] + math.tau * step / symmetry for step in range(count)]


def _text_chances(texts: Floats) -> Floats:
    """(views, turns, FACES) to (FACES,). Pips read alike at any turn; a numeral at only one."""
    chances = texts.max(axis=1).mean(axis=0)
    any_turn = [
        index for index, name in enumerate(FACES) if index in (_NONE, _EMBLEM) or "pips" in name
    ]
    chances[any_turn] = texts.mean(axis=(0, 1))[any_turn]
    chances[_TURNED] = 0
    return np.asarray(chances)


def _one_upright(chances: Floats) -> Floats:
    """(STYLES, FACES). Only one turn is upright, so what the turns read, as 6 and 9, competes."""
    odds = chances / (1.01 - chances)
    shares = np.minimum(chances, 1.03 * odds / (1 + odds.sum(axis=1, keepdims=True)))
    shares[_PIPS] = chances[_PIPS]
    return np.asarray(shares)


def _verdict(
    candidate: Candidate, tops: Sequence[float], seen: Sequence[tuple[Floats, Floats]]
) -> Verdict:
    by_style = np.zeros(_CAN_SHOW.shape)
    second_opinion, overall = np.zeros(len(STYLES)), np.zeros(len(FACES))
    for top, (texts, styles) in zip(tops, seen, strict=True):
        chances = _text_chances(texts)
        by_style += top * _one_upright(chances * _CAN_SHOW)
        second_opinion += top * styles.mean(axis=0)
        overall += top * chances
    readable = by_style.sum(axis=1) + overall[_EMBLEM] + 0.05
    if candidate.style == "d4":  # it has no top face to give an opinion
        styles = candidate.styles[1:] / candidate.styles[1:].sum()
    else:
        styles = (candidate.styles * np.sqrt(second_opinion + 0.002) * readable)[1:]
        styles = styles / styles.sum()
    best = 1 + int(styles.argmax())
    by_value: dict[int, float] = {}
    for text, value in VALUE_OF_TEXT[STYLES[best]].items():
        by_value[value] = by_value.get(value, 0.0) + float(styles[best - 1] * by_style[best, text])
    ranked = dict(sorted(by_value.items(), key=lambda item: -item[1]))
    emblem = bool(overall[_EMBLEM] > max(0.5, by_style[best].max()))
    return Verdict(STYLES[best], ranked, emblem, 1 - float(overall[_NONE]) / sum(tops))


def read_faces(
    networks: Networks,
    dice: Sequence[tuple[Candidate, Sequence[Face], Floats]],
    thorough: bool,
) -> list[Verdict]:
    """`dice` holds each die's faces and the chance that each is on top. One batch reads all."""
    views = _THOROUGH_VIEWS if thorough else _THOROUGH_VIEWS[:1]
    crops: list[Picture] = []
    plans = []
    for candidate, faces, tops in dice:
        plan = []
        for face, top in zip(faces, tops.tolist(), strict=True):
            if top > _LEAST_TOP_CHANCE:
                first, angles = len(crops), _angles(face, candidate, thorough)
                frames = [
                    face.frame(angle + nudge, zoom) for nudge, zoom in views for angle in angles
                ]
                crops += [candidate.cut(face.centre, frame, FACE_PX) for frame in frames]
                plan.append((top, slice(first, len(crops))))
        plans.append(plan)
    if not crops:
        return []
    texts, styles = networks.face(np.stack(crops))
    return [
        _verdict(
            candidate,
            [top for top, _ in plan],
            [(texts[rows].reshape(len(views), -1, len(FACES)), styles[rows]) for _, rows in plan],
        )
        for (candidate, _, _), plan in zip(dice, plans, strict=True)
    ]
