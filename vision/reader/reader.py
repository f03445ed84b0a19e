"""Reading every die in a picture: find, pose, choose the top face, read it."""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ...calibration import TrayView
from ...models.folder import SHIPPED
from ...models.runners import Networks
from ..appearance.describer import DiceDescriber
from ..appearance.taught_faces import TaughtFaces
from ..appearance.taught_matcher import TaughtFaceMatcher
from ..camera_model.learned_camera import LearnedCamera
from ..pictures import PictureSource, open_picture
from ..seen_die import Picture, SeenDie
from .detection import Detection, Search, detect_dice
from .evidence import Evidence
from .inspection import Inspection
from .scoring import Read

_STRONG = 0.5  # a detector's score
_SIZES_APART = 1.7  # a weak detection this much larger or smaller than every plain die is no die
_SMALLEST_BESIDE = 0.5  # of a plain die: how small another beside it may be
_FAINTEST_BESIDE = 0.36  # of a plain die's score
_EXPECTED_WITHIN = 1.4
_TURN_AN_EFFORT_DEG = 23

Lap = Callable[[str, float], None]


class _Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self._mark = time.perf_counter()

    def finished(self, stage: str) -> None:
        before, self._mark = self._mark, time.perf_counter()
        self.seconds[stage] += self._mark - before


def _least_size(plain: Sequence[Read]) -> float:
    """Of the plain dice, or 0 if they may mislead: a lone cube could be a dish or a box."""
    trusted = len(plain) > 1 or any(not read.verdict.style.startswith("d6") for read in plain)
    return min(read.candidate.size for read in plain) if trusted else 0.0


def _worth_a_look(detection: Detection, plain: Sequence[Read]) -> bool:
    """Plain dice show what size a die is, and where no other can lie."""
    dice = [read.candidate for read in plain]
    for die in dice:
        # A pip die may yet be a dish of dice, and a small die one face of a larger.
        may_replace = detection.score >= _STRONG and not 1 / 1.4 < detection.size / die.size < 1.4
        if (
            abs(complex(detection.x, detection.y) - die.centre) < 0.36 * die.size
            and not may_replace
        ):
            return False
    if detection.score >= _STRONG:
        return True
    if len(dice) < 2:
        return detection.size > _least_size(plain) / _SIZES_APART
    if detection.score < _FAINTEST_BESIDE * min(die.score for die in dice):
        return False
    return any(1 / _SIZES_APART < detection.size / die.size < _SIZES_APART for die in dice)


class Reader:
    """Reads pictures with the shipped networks, or those in `models`. Threads may share one."""

    def __init__(
        self, *, models: Path = SHIPPED, threads: int = 0, taught: TaughtFaces | None = None
    ) -> None:
        self.networks = Networks(models, threads)
        self._matcher = TaughtFaceMatcher(self.networks, taught) if taught else None
        self._describer = DiceDescriber(models, threads)
        self.model_id = self.networks.id

    def read(
        self,
        picture: PictureSource,
        view: TrayView | None = None,
        *,
        camera: LearnedCamera | None = None,
        lap: Lap | None = None,
    ) -> list[SeenDie]:
        """Every die in a picture, from the top edge down.

        `picture` is a path, a BGR array or a Pillow image; PictureError says why one is no use.
        `view` is a calibration at this picture's size. `camera` says what the view does not, and
        learns from the picture. `lap` is told each stage's name and seconds.
        """
        dice = (each.die for each in self.evidence(picture, view, camera=camera, lap=lap))
        return sorted(dice, key=lambda die: (die.y, die.x))

    def evidence(
        self,
        picture: PictureSource,
        view: TrayView | None = None,
        *,
        camera: LearnedCamera | None = None,
        lap: Lap | None = None,
    ) -> list[Evidence]:
        """As `read`, with all that was seen of each die."""
        picture, watch = open_picture(picture), _Stopwatch()
        inspection = self._inspect(picture, view, camera, watch.finished)
        dice = list(self._dice(picture, inspection).values())
        if camera:
            camera.learn(dice, (picture.shape[1], picture.shape[0]))
        watch.finished("second look")
        if lap:
            for stage, seconds in watch.seconds.items():
                lap(stage, seconds)
        return dice

    def scored_candidates(self, picture: Picture) -> list[Read]:
        """Every candidate whose face was read, refused or not: what the weights are fitted to."""
        return self._inspect(picture, None, None, lambda _: None).reads

    def side_values(
        self, picture: Picture, view: TrayView | None = None, *, camera: LearnedCamera | None = None
    ) -> dict[complex, set[int]]:
        """By each die's centre, the values on its faces other than the one taken for the top."""
        return self._inspect(picture, view, camera, lambda _: None).side_values()

    def find(
        self, picture: Picture, view: TrayView | None = None, *, die_px: float | None = None
    ) -> list[Detection]:
        """Where dice may be, the likeliest first. Many weak detections hold none.

        With `die_px`, the usual diameter in this picture, one small level is searched. With
        neither that nor a measured `view`, every size is.
        """
        return detect_dice(self.networks, picture, die_px, view)

    def read_detections(
        self,
        picture: Picture,
        detections: Sequence[Detection],
        view: TrayView | None = None,
        *,
        camera: LearnedCamera | None = None,
        effort: int = 0,
    ) -> list[Evidence | None]:
        """What lies at each detection: None for no die, or for one that another already has.

        Each `effort` above 0 looks harder, and from angles of its own. `camera` is used but
        not taught, since many frames show the same dice: give it each throw once.
        """
        turn_deg = _TURN_AN_EFFORT_DEG * effort
        inspection = Inspection(self.networks, picture, view, camera, turn_deg=turn_deg)
        inspection.examine(detections)
        inspection.check_mirroring()
        inspection.look_again(at_all=effort > 0)
        dice = self._dice(picture, inspection)
        return [dice.pop(detection, None) for detection in detections]

    def _dice(self, picture: Picture, inspection: Inspection) -> dict[Detection, Evidence]:
        dice = inspection.dice(self._matcher)
        colours = self._describer.colours(picture, [(d.x, d.y, d.size) for d in dice.values()])
        return {
            detection: replace(die, colour=colour)
            for (detection, die), colour in zip(dice.items(), colours, strict=True)
        }

    def _inspect(
        self,
        picture: Picture,
        view: TrayView | None,
        camera: LearnedCamera | None,
        finished: Callable[[str], None],
    ) -> Inspection:
        """The likeliest sizes and places go first, and the dice found there rule out the rest."""
        height, width = picture.shape[:2]
        search = Search(self.networks, picture, view)
        inspection = Inspection(self.networks, picture, view, camera, finished)
        plain: list[Read] = []

        def examine(detections: Sequence[Detection]) -> list[float]:
            """Gives the sizes of all the plain dice so far."""
            fresh = [detection for detection in detections if detection not in inspection.tried]
            fresh = [detection for detection in fresh if _worth_a_look(detection, plain)]
            finished("find")
            if fresh:
                inspection.examine(fresh)
                plain[:] = inspection.plain_dice
            return [read.candidate.size for read in plain]

        def examine_strong() -> list[float]:
            return examine(
                [detection for detection in search.detections if detection.score >= _STRONG]
            )

        expected = search.die_px or (camera.die_px((width, height)) if camera else None)
        sizes = []
        if expected:
            search.at_size(expected)
            sizes = examine_strong()
        ratio = statistics.median(sizes) / expected if expected and sizes else 0.0
        whole = []
        if not search.die_px and not 1 / _EXPECTED_WITHIN < ratio < _EXPECTED_WITHIN:
            search.for_large_dice()
            examine_strong()
            search.for_small_dice(_SMALLEST_BESIDE * _least_size(plain))
            examine_strong()
            if view is None:  # the detector cannot see the outline of a die that overflows a crop
                whole = [
                    Detection((width - 1) / 2, (height - 1) / 2, 0.95 * min(width, height), 0.4)
                ]
        examine([*search.detections, *whole])
        examine(inspection.larger_dice)
        inspection.check_mirroring()
        inspection.look_again()
        return inspection
