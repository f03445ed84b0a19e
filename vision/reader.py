"""Reading every die in a picture: find, pose, choose the top face, read it."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from ..calibration import TrayView
from ..models.runners import SHIPPED, Networks
from . import flags
from .faces import kind_of, read_faces
from .finding import Spot, find_spots
from .posing import Candidate, Face, look_at
from .reading import Flag, Picture, SeenDie
from .upward import tops_from_picture, tops_from_up
from .weighing import Read, dice_among, first_odds, without_repeats

SURE_FROM = 0.9
_SECOND_LOOK_BELOW = 0.96
_HOPELESS = -4.0  # log odds that no clear face could make up for
_WORTH_A_LOOK = 0.05
_TYPICAL_DIE_MM = 21.0
_FIRST_ANGLES_DEG = (0, 135)
_FURTHER_ANGLES_DEG = (70, 205, 290)

Lap = Callable[[str, float], None]


def _up_at(candidate: Candidate, view: TrayView | None) -> tuple[float, float, float] | None:
    return view.up_at(candidate.centre.real, candidate.centre.imag) if view else None


def _seen(read: Read, stacked: bool, size_wh: tuple[int, int], view: TrayView | None) -> SeenDie:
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
            candidates = [each for each in candidates if first_odds(each) > _HOPELESS]
        faces = {each: each.faces() for each in without_repeats(candidates)}
        finished("pose")
        reads = self._read_tops(faces, list(faces), size_wh, view, thorough=False)
        finished("read")
        hopeful = dice_among(list(reads.values()), least=_WORTH_A_LOOK)
        doubtful = [read.candidate for read in hopeful if read.confidence < _SECOND_LOOK_BELOW]
        look_at(self._networks, doubtful, _FURTHER_ANGLES_DEG)
        faces |= {each: each.faces() for each in doubtful}
        reads |= self._read_tops(faces, doubtful, size_wh, view, thorough=True)
        present = dice_among(list(reads.values()))
        stacked = flags.stacked(
            [read.candidate for read in present], [read.top for read in present]
        )
        dice = [_seen(*each, size_wh, view) for each in zip(present, stacked, strict=True)]
        finished("second look")
        return sorted(dice, key=lambda die: (die.y, die.x))

    def _spots(self, picture: Picture, view: TrayView | None) -> list[Spot]:
        height, width = picture.shape[:2]
        if view is None:
            # The finder cannot see the outline of a die that overflows a tight crop.
            whole = Spot((width - 1) / 2, (height - 1) / 2, 0.95 * min(width, height), 0.4)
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
    ) -> dict[Candidate, Read]:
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
            each: Read(each, faces[each][int(np.argmax(tops[each]))], verdict)
            for each, verdict in zip(chosen, verdicts, strict=True)
        }
