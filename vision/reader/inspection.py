"""One picture's candidates, and all that the networks have said of them so far."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from ...calibration import TrayView
from ...models.labels import STYLES
from ...models.runners import Networks
from ..appearance.taught_matcher import TaughtFaceMatcher
from ..camera_model import mirroring, tilt
from ..camera_model.learned_camera import UNLIKELY_MIRRORED, LearnedCamera
from ..camera_model.tilt import Tilt, Up
from ..seen_die import Flag, Picture
from ..warping import Floats
from . import flags, ground
from .d4 import read_tetrahedra
from .detection import Detection
from .evidence import Evidence, with_stacks_flagged
from .faces import kind_of, verdict_of
from .pose import Candidate, observe
from .posed_die import SETTLED_FROM, Posed, read_faces, read_tops
from .scoring import (
    Read,
    chance_of,
    first_odds,
    in_company,
    is_beside,
    overlap,
    suppress_overlaps,
    without_repeats,
)

_HOPELESS = -2.5  # log odds that no clear face could make up for
_PLAINLY_FOUND, _GRACE = 0.7, 2.0  # a finder's score, and log odds
_WORTH_A_LOOK = 0.05
_PLAIN_FROM = 0.9
_FIRST_ANGLE_DEG, _SECOND_ANGLE_DEG, _FURTHER_ANGLES_DEG = 0, 135, (70, 250)
_CLEAR_STYLE = 0.95
_A_CROWD = 3  # dice of one style, past which a doubtful die is likely one more
_MIRRORING_IN_DOUBT = 2.5  # log odds
_VOTES_TO_SHOW_TILT = 3.5
_CLEAR_TOP = 0.995  # a chance past which the ground is not looked at
_SURE_TOP = 0.98  # higher than for a value, since a side face reads as clearly as the top
_SURE_TOP_AT_A_SLANT = 0.99  # nothing but the light speaks for such a top
_SLANTED, _SETTLED_AT_A_SLANT = 0.5, 0.98  # the sine of 30 degrees, and a chance
_SIDE_FACE_DEG = 35.0
_TOP_IN_DOUBT = 0.85  # under any threshold for a sure die


def _is_clear_at_once(candidate: Candidate) -> bool:
    """One well-aimed look will do, but for the shapes whose top depends on exact normals."""
    is_plain = candidate.observations > 0 and candidate.styles[1:].max() > _CLEAR_STYLE
    return bool(is_plain) and candidate.style not in ("d4", "d20")


def _is_settled(read: Read) -> bool:
    """A numeral seen from a slant has few pixels, so one look at it must be all but flawless."""
    is_slanted = abs(read.top.normal) > _SLANTED and read.verdict.style not in ("d4", "d6-pips")
    return read.confidence >= (_SETTLED_AT_A_SLANT if is_slanted else SETTLED_FROM)


class Inspection:
    """Reads the detections that it is given in one picture, and weighs them against each other."""

    def __init__(
        self,
        networks: Networks,
        picture: Picture,
        view: TrayView | None,
        camera: LearnedCamera | None,
        finished: Callable[[str], None] = lambda _: None,
        turn_deg: float = 0.0,
    ) -> None:
        """`finished` is told each stage's name as it ends. All looks are turned by `turn_deg`."""
        self._networks, self._fitted, self._picture = networks, networks.fitted, picture
        self._view, self._camera = view, camera
        self._finished, self._turn_deg = finished, turn_deg
        self._size_wh = picture.shape[1], picture.shape[0]
        self._mirror_odds = camera.mirror_odds if camera else UNLIKELY_MIRRORED
        self._mirrored = self._mirror_odds > 0
        self._mirror_votes: dict[Detection, float] = {}
        self._posed: dict[Candidate, Posed] = {}
        self._belief = tilt.ANY_CAMERA
        self.reads: list[Read] = []  # of every candidate whose face was read, refused or not
        self.tried: set[Detection] = set()

    @property
    def plain_dice(self) -> list[Read]:
        """Those that are dice beyond doubt, whatever they show."""
        return [read for read in suppress_overlaps(self.reads) if self._is_plain(read)]

    @property
    def larger_dice(self) -> list[Detection]:
        """Where a die would lie whose one face has been taken for the whole."""
        likely = (read.candidate for read in suppress_overlaps(self.reads))
        faces = [each for each in likely if self._posed[each].may_be_one_face]
        return [Detection(e.centre.real, e.centre.imag, 2 * e.size, e.score) for e in faces]

    def _is_plain(self, read: Read) -> bool:
        posed = self._posed[read.candidate]
        marks = posed.top_marks
        clear = marks is not None and marks.clarity > _PLAIN_FROM and not read.is_one_pip
        return clear and read.presence > 0.97 and not posed.may_be_one_face

    def examine(self, detections: Sequence[Detection]) -> None:
        """Take a first look at these detections."""
        candidates = [
            Candidate(self._picture, detection, self._mirrored) for detection in detections
        ]
        self.tried.update(detections)
        self._look(candidates, [_FIRST_ANGLE_DEG])
        looked_at, candidates = candidates, self._hopeful(candidates)
        unclear = [each for each in candidates if not _is_clear_at_once(each)]
        self._look(unclear, [_SECOND_ANGLE_DEG])
        kept = without_repeats([*self._posed, *self._hopeful(candidates)], self._fitted)
        self._posed = {each: self._posed.get(each) or Posed(each, self._size_wh) for each in kept}
        self._finished("pose")
        if any(each in self._posed for each in candidates):
            self._read()
        self._find_blanks([each for each in looked_at if each not in self._posed])
        self._finished("read")

    def _find_blanks(self, refused: Sequence[Candidate]) -> None:
        """Beside Fate dice, read what was refused after all: a blank hardly looks like a die."""
        signs = [read.candidate for read in self.reads if read.verdict.symbol in ("minus", "plus")]
        beside = [
            each
            for each in refused
            if any(is_beside(each, sign) for sign in signs)
            and not any(overlap(each, other) for other in self._posed if other.size < 2 * each.size)
        ]
        if beside:
            kept = without_repeats(beside, self._fitted)
            self._posed |= {each: Posed(each, self._size_wh) for each in kept}
            self._read()

    def check_mirroring(self) -> None:
        """If the numerals read better the other way round, start again that way."""
        numbered = [
            self._posed[read.candidate]
            for read in suppress_overlaps(self.reads, _WORTH_A_LOOK)
            if read.verdict.style != "d6-pips"
            and not read.verdict.symbol
            and first_odds(read.candidate, self._fitted) > 0
        ]
        learning = bool(self._camera and self._camera.learns)
        self._mirror_votes = mirroring.votes(self._networks, numbered, self._mirror_odds, learning)
        self._mirror_odds += sum(self._mirror_votes.values())
        if (self._mirror_odds > 0) != self._mirrored:
            detections = [each.detection for each in self._posed]
            self._mirrored, self._posed, self.reads = not self._mirrored, {}, []
            self.examine(detections)

    def look_again(self, at_all: bool = False) -> None:
        """Look from more angles, and read at more zooms, at the doubtful dice or at all."""
        hopeful = suppress_overlaps(self.reads, _WORTH_A_LOOK)
        doubtful = [read.candidate for read in hopeful if at_all or not _is_settled(read)]
        if not doubtful:
            return
        counts = Counter(read.verdict.style for read in hopeful if self._is_plain(read))
        crowds = np.clip([counts[style] / _A_CROWD for style in STYLES[1:]], 1, 4) ** 2
        self._look(doubtful, _FURTHER_ANGLES_DEG)
        for each in doubtful:
            each.style_prior = crowds
            self._posed[each] = Posed(each, self._size_wh, before=self._posed[each])
        self._read()

    def dice(self, matcher: TaughtFaceMatcher | None = None) -> dict[Detection, Evidence]:
        reads = self.reads
        if matcher:
            things = [
                read.candidate for read in suppress_overlaps(reads) if matcher.is_no_die(read)
            ]
            reads = [read for read in reads if not any(overlap(read.candidate, t) for t in things)]
        dice = {}
        for read in suppress_overlaps(reads):
            evidence, posed = self._evidence(read), self._posed[read.candidate]
            dice[read.candidate.detection] = (
                matcher.revised(evidence, posed) if matcher else evidence
            )
        return dict(zip(dice, with_stacks_flagged(list(dice.values())), strict=True))

    def side_values(self) -> dict[complex, set[int]]:
        """By each die's centre, the values that are legible on its faces other than the top."""
        dice = [self._posed[read.candidate] for read in suppress_overlaps(self.reads)]
        sides = [
            (die, index)
            for die in dice
            for index, face in enumerate(die.faces)
            if face is not die.top and die.candidate.style != "d4"
        ]
        read_faces(self._networks, sides, thorough=False)
        found = {die.candidate.centre: set[int]() for die in dice}
        for die, index in sides:
            chances = verdict_of(die.candidate, [(1.0, die.marks[index])]).chances
            found[die.candidate.centre] |= {value for value, p in chances.items() if p > 0.5}
        return found

    def _look(self, candidates: Sequence[Candidate], angles_deg: Sequence[float]) -> None:
        observe(self._networks, candidates, [angle + self._turn_deg for angle in angles_deg])

    def _hopeful(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """What the finder is sure of is not given up on the word of one look."""
        return [
            each
            for each in candidates
            if first_odds(each, self._fitted) > _HOPELESS - _GRACE * (each.score > _PLAINLY_FOUND)
        ]

    def _calibrated_up(self, candidate: Candidate) -> Up | None:
        centre = candidate.centre
        return self._view.up_at(centre.real, centre.imag) if self._view else None

    def _votes(self) -> list[float]:
        """Each candidate's say on the camera's tilt. One face of a larger die has none."""
        presences = {read.candidate: read.presence for read in suppress_overlaps(self.reads)}
        sizes = np.array([each.size for each in presences])
        centres = np.array([each.centre for each in presences])
        for each, posed in self._posed.items():
            if not posed.read and not (np.abs(centres - each.centre) < sizes / 2).any():
                presences[each] = chance_of(first_odds(each, self._fitted))
        return [
            0.0 if each.style == "d4" else max(0.0, 2 * presences.get(each, 0.0) - 1)
            for each in self._posed
        ]

    def _tops(self) -> list[Floats]:
        """For each die, the chance that each of its faces is on top."""
        ups = [self._calibrated_up(each) for each in self._posed]
        if all(ups):
            rows = zip(self._posed.values(), filter(None, ups), strict=True)
            return [tilt.tops_from_up(posed.faces, up) for posed, up in rows]
        votes = self._votes()
        tops = self._tops_by_vote(votes)
        # A few d20s fit a wrong tilt as well as the true one, however likely the usual tilt is.
        few = sum(votes) < _VOTES_TO_SHOW_TILT
        in_doubt = [
            posed
            for posed, vote, chances in zip(self._posed.values(), votes, tops, strict=True)
            if vote and posed.ways_up is None
            if chances.max() < _CLEAR_TOP or (few and posed.candidate.style == "d20")
        ]
        if not in_doubt:
            return tops
        found = ground.ways_up(self._networks, [posed.candidate for posed in in_doubt])
        for posed, ways_up in zip(in_doubt, found, strict=True):
            posed.ways_up = ways_up
        return self._tops_by_vote(votes)

    def _tops_by_vote(self, votes: Sequence[float]) -> list[Floats]:
        """Also sets the belief about the camera, from all the dice together."""
        fits = [posed.fits for posed in self._posed.values()]
        sizes = [each.size for each, vote in zip(self._posed, votes, strict=True) if vote > 0.5]
        expected = self._camera.belief(sizes, self._size_wh) if self._camera else tilt.ANY_CAMERA
        self._belief = tilt.normalised(expected * tilt.likelihood(fits, votes))
        return [
            tilt.tops_from_belief(*each, self._belief) for each in zip(fits, votes, strict=True)
        ]

    def _read(self) -> None:
        """Choose every top anew, since all dice vote on the tilt, and read what is not yet read."""
        changed = []
        for posed, tops in zip(self._posed.values(), self._tops(), strict=True):
            if np.abs(tops - posed.tops).max() > 0.005:
                posed.tops = tops
                changed.append(posed)
        d4s = [each for each in changed if each.candidate.style == "d4"]
        others = [each for each in changed if each not in d4s]
        asked = [(each.candidate, each.faces, self._known_up(each.candidate)) for each in d4s]
        verdicts = [*read_tetrahedra(self._networks, asked), *read_tops(self._networks, others)]
        for posed, verdict in zip(d4s + others, verdicts, strict=True):
            posed.read = Read(posed.candidate, posed.top, verdict, self._fitted)
        self.reads = in_company([posed.read for posed in self._posed.values() if posed.read])

    def _known_up(self, candidate: Candidate) -> Up | None:
        """By the calibration, or by what the other dice show, if they agree."""
        if up := self._calibrated_up(candidate):
            return up
        tilt = Tilt.of(self._belief)
        return tilt.up_at(self._posed[candidate].normals.place) if tilt.is_known else None

    def _top_is_in_doubt(self, read: Read) -> bool:
        """Another face could be on top, or the top is a face that was not found."""
        posed = self._posed[read.candidate]
        least = _SURE_TOP_AT_A_SLANT if abs(read.top.normal) > _SLANTED else _SURE_TOP
        if posed.tops.max() < least or posed.may_be_one_face:
            return True
        up = self._known_up(read.candidate)
        return up is not None and tilt.degrees_from_up(read.top, up) > _SIDE_FACE_DEG

    def _evidence(self, read: Read) -> Evidence:
        each, verdict = read.candidate, read.verdict
        kind, has_top, up = kind_of(verdict.style), verdict.style != "d4", self._calibrated_up(each)
        raised: dict[Flag, bool] = {
            "cocked": has_top and up is not None and flags.is_cocked(read.top, verdict.style, up),
            "cut": flags.is_cut(read.top, verdict, self._size_wh),
            "emblem": verdict.emblem,
        }
        most = 1.0
        is_numeral = verdict.style != "d6-pips" and not verdict.symbol
        if is_numeral and abs(self._mirror_odds) < _MIRRORING_IN_DOUBT:
            most *= chance_of(abs(self._mirror_odds))  # a 2 in a mirror is a flawless 5
        if has_top and self._top_is_in_doubt(read):
            most = min(most, _TOP_IN_DOUBT / max(verdict.best_chance, _TOP_IN_DOUBT))
        return Evidence(
            x=each.centre.real,
            y=each.centre.imag,
            size=each.size,
            presence=read.presence,
            kinds={kind: 1.0},
            faces={(kind, value): most * chance for value, chance in verdict.chances.items()},
            flags={flag: 1.0 for flag, is_raised in raised.items() if is_raised},
            normal=read.top.normal if has_top else 0.6,
            normals=self._posed[each].normals if has_top else None,
            mirror_odds=self._mirror_votes.get(each.detection, 0.0),
            symbol=verdict.symbol,
            sure_from=self._fitted.sure_from,
        )
