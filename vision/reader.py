"""Reading every die in a picture: find, pose, choose the top face, read it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..calibration import TrayView
from ..models.runners import SHIPPED, Networks
from . import flags
from .faces import Verdict, kind_of, read_faces
from .finding import Spot, find_spots
from .posing import Candidate, Face, look_at
from .reading import Flag, Picture, SeenDie
from .upward import tops_from_picture, tops_from_up

SURE_FROM = 0.9
_SECOND_LOOK_BELOW = 0.96
_TYPICAL_DIE_MM = 21.0
_FIRST_ANGLES_DEG = (0, 135)
_FURTHER_ANGLES_DEG = (70, 205, 290)

Lap = Callable[[str, float], None]


@dataclass(frozen=True)
class _Read:
    candidate: Candidate
    top: Face
    verdict: Verdict

    @property
    def presence(self) -> float:
        """The chance that this is a die at all."""
        return _presence(
            self.candidate, self.verdict.is_a_face if self.verdict.style != "d4" else 0.5
        )

    @property
    def confidence(self) -> float:
        return self.presence * next(iter(self.verdict.chances.values()), 0.0)


def _odds(chance: float) -> float:
    return (chance + 0.003) / (1.003 - chance)


def _presence(candidate: Candidate, is_a_face: float = 0.5) -> float:
    odds = (
        _odds(candidate.score) ** 1.5
        * _odds(1 - float(candidate.styles[0]))
        * _odds(is_a_face) ** 0.5
    )
    return float(odds / (1 + odds))


def _distinct(merits: dict[Candidate, float], enough: float = 0.0) -> list[Candidate]:
    """Where two candidates are the same die, or one is a part of the other, keep the better.

    A pip in a die looks like a die in a dish, so the outer one wins only with `enough` merit.
    """

    def hides(better: Candidate, other: Candidate) -> bool:
        smaller, larger = sorted((better.size, other.size))
        settled = larger < 1.7 * smaller or merits[better] > enough
        return settled and abs(better.centre - other.centre) < 0.4 * larger

    kept: list[Candidate] = []
    for each in sorted(merits, key=lambda each: -merits[each]):
        if not any(hides(better, each) for better in kept):
            kept.append(each)
    return kept


def _up_at(candidate: Candidate, view: TrayView | None) -> tuple[float, float, float] | None:
    return view.up_at(candidate.centre.real, candidate.centre.imag) if view else None


def _seen(read: _Read, stacked: bool, size_wh: tuple[int, int], view: TrayView | None) -> SeenDie:
    verdict, up = read.verdict, _up_at(read.candidate, view)
    flag: Flag | None = None
    if stacked:
        flag = "stacked"
    elif up and flags.is_cocked(read.top, verdict.style, up):
        flag = "cocked"
    elif flags.is_cut(read.top, verdict.style, size_wh):
        flag = "cut"
    elif verdict.emblem:
        flag = "emblem"
    kind, likeliest = kind_of(verdict.style), tuple(verdict.chances)[:3]
    if verdict.emblem and verdict.chances:  # makers put it on the highest face, or else the lowest
        likeliest = tuple(dict.fromkeys((max(verdict.chances), min(verdict.chances), *likeliest)))[
            :3
        ]
    return SeenDie(
        kind=kind,
        value=likeliest[0] if likeliest else None,
        x=read.candidate.centre.real,
        y=read.candidate.centre.imag,
        confidence=read.confidence,
        sure=read.confidence >= SURE_FROM and flag is None and kind != "d4",
        size=read.candidate.size,
        likeliest=likeliest,
        flag=flag,
    )


class Reader:
    """Reads pictures with the shipped networks, or those in `models`. Threads may share one."""

    def __init__(self, *, models: Path = SHIPPED, threads: int = 0) -> None:
        self._networks = Networks(models, threads)

    def read(
        self, picture: Picture, view: TrayView | None = None, *, lap: Lap | None = None
    ) -> list[SeenDie]:
        """Every die in a BGR picture, from the top edge down.

        `view` is a calibration at this picture's size. `lap` is told each stage's name and seconds.
        """
        marks = [time.perf_counter()]

        def finished(stage: str) -> None:
            marks.append(time.perf_counter())
            if lap:
                lap(stage, marks[-1] - marks[-2])

        size_wh = picture.shape[1], picture.shape[0]
        candidates = [Candidate(picture, spot) for spot in self._spots(picture, view)]
        finished("find")
        for angle in _FIRST_ANGLES_DEG:
            look_at(self._networks, candidates, (angle,))
            candidates = [each for each in candidates if _presence(each) > 0.03]
        distinct = _distinct({each: _presence(each) for each in candidates}, enough=0.995)
        faces = {each: each.faces() for each in distinct}
        finished("pose")
        reads = self._read_tops(faces, list(faces), size_wh, view, thorough=False)
        finished("read")
        doubtful = [each for each, read in reads.items() if read.confidence < _SECOND_LOOK_BELOW]
        look_at(self._networks, doubtful, _FURTHER_ANGLES_DEG)
        faces |= {each: each.faces() for each in doubtful}
        reads |= self._read_tops(faces, doubtful, size_wh, view, thorough=True)
        present = _distinct(
            {
                each: read.presence + read.confidence
                for each, read in reads.items()
                if read.presence > 0.5
            }
        )
        stacked = flags.stacked(present, [reads[each].top for each in present])
        dice = [
            _seen(reads[each], piled, size_wh, view)
            for each, piled in zip(present, stacked, strict=True)
        ]
        finished("second look")
        return sorted(dice, key=lambda die: (die.y, die.x))

    def _spots(self, picture: Picture, view: TrayView | None) -> list[Spot]:
        height, width = picture.shape[:2]
        if view is None:
            # The finder cannot see the outline of a die that overflows a tight crop.
            whole = Spot((width - 1) / 2, (height - 1) / 2, 0.95 * min(width, height), 0.1)
            return [*find_spots(self._networks, picture), whole]
        left, top, right, bottom = view.bounds_xyxy
        px_per_mm = view.px_per_mm((left + right) / 2, (top + bottom) / 2)
        die_px = px_per_mm * _TYPICAL_DIE_MM if px_per_mm else None
        margin = die_px or 0.1 * width
        x, y = max(0, int(left - margin)), max(0, int(top - margin))
        tray = picture[y : int(bottom + margin), x : int(right + margin)]
        spots = find_spots(self._networks, tray, die_px) if tray.size else []
        moved = [spot._replace(x=spot.x + x, y=spot.y + y) for spot in spots]
        return [spot for spot in moved if view.contains(spot.x, spot.y)]

    def _read_tops(
        self,
        faces: dict[Candidate, list[Face]],
        chosen: Sequence[Candidate],
        size_wh: tuple[int, int],
        view: TrayView | None,
        thorough: bool,
    ) -> dict[Candidate, _Read]:
        if not chosen:
            return {}
        tops = {
            each: tops_from_up(faces[each], up) for each in chosen if (up := _up_at(each, view))
        }
        if len(tops) < len(chosen):
            tops = dict(zip(faces, tops_from_picture(list(faces.values()), size_wh), strict=True))
        verdicts = read_faces(
            self._networks, [(each, faces[each], tops[each]) for each in chosen], thorough
        )
        return {
            each: _Read(each, faces[each][int(np.argmax(tops[each]))], verdict)
            for each, verdict in zip(chosen, verdicts, strict=True)
        }
