"""Which candidates are dice, judged by what the networks said and by the dice beside them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...models.folder import Fitted
from ...models.labels import FATE_VALUES
from ..warping import Floats
from .faces import Verdict
from .pose import Candidate, Face

_A_HANDFUL = 4
_WORTH_ASKING = 0.55
_DISPUTED = 0.85  # under any threshold for a sure die
_BEYOND_DISPUTE = 0.9
_LIKE_IN_SIZE = 1.35
_FOR_A_BLANK = 2.5  # log odds
_FATE_ODDS = 5.0  # how much likelier a sign is beside Fate dice
_LARGER_THAN_A_PIP = 7.0  # times: what holds a die so small is a tray, whatever the die shows
_OVERLAP = 0.42  # of the larger one's size
_MAX_FROM_DETECTOR = 0.6  # it is as sure of a round cup as of a die


@dataclass(frozen=True)
class Read:
    """A candidate whose top face has been read, and how it compares with the others."""

    candidate: Candidate
    top: Face
    verdict: Verdict
    fitted: Fitted
    like_the_others: float = 0.0  # in size, from 0 to 1
    unlike_the_others: float = 0.0
    in_a_handful: bool = False  # of plain dice of its size
    among_fate_dice: bool = False

    @property
    def is_one_pip(self) -> bool:
        return self.verdict.style == "d6-pips" and next(iter(self.verdict.chances)) == 1

    @property
    def evidence(self) -> dict[str, float]:
        """By the name of each fitted weight, what it multiplies in the log odds of a die."""
        face = _log_odds(self.verdict.is_a_face)
        first, is_blank = _first_evidence(self.candidate), self.verdict.symbol == "blank"
        if is_blank and self.among_fate_dice:  # the other networks take a bare cube for a bead
            first |= {"finder": _log_odds(_MAX_FROM_DETECTOR), "pose": first["pose"] + _FOR_A_BLANK}
        return first | {
            "face": max(face, 0.0) if self.candidate.at_edge else face,  # it may be cut off
            "lone_blank": float(is_blank and not self.among_fate_dice),
            "one_pip": float(self.is_one_pip),
            "like_the_others": self.like_the_others,
            "unlike_the_others": self.unlike_the_others,
        }

    @cached_property
    def presence(self) -> float:
        """The chance that this is a die at all."""
        evidence = self.evidence
        chance = chance_of(_scored(evidence, self.fitted))
        # Only the pose network has seen dominoes and boards. Alone and faint, a thing needs more.
        is_borne_out = self.like_the_others or self.candidate.score > _MAX_FROM_DETECTOR
        if evidence["pose"] < (0 if is_borne_out else _log_odds(_BEYOND_DISPUTE)):
            chance = min(chance, _DISPUTED)
        if self.verdict.symbol and not self.among_fate_dice:  # a pawn, or a cross for a 1
            chance = min(chance, _WORTH_ASKING if evidence["lone_blank"] else _DISPUTED)
        # Its face may be past reading, but a question is better than a roll that is a die short.
        if self.in_a_handful and min(evidence["finder"], evidence["pose"]) > 0:
            return max(chance, _WORTH_ASKING)
        return chance

    @property
    def confidence(self) -> float:
        return self.presence * self.verdict.best_chance


def _log_odds(chance: float) -> float:
    return math.log((chance + 0.003) / (1.003 - chance))


def chance_of(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


def _first_evidence(candidate: Candidate) -> dict[str, float]:
    score = 1.0 if candidate.fills_picture else candidate.score  # then it has no outline to find
    return {
        "prior": 1.0,
        "finder": _log_odds(min(score, _MAX_FROM_DETECTOR)),
        "pose": _log_odds(1 - float(candidate.styles[0])),
    }


def _scored(evidence: dict[str, float], fitted: Fitted) -> float:
    return sum(float(getattr(fitted.presence, name)) * part for name, part in evidence.items())


def first_odds(candidate: Candidate, fitted: Fitted) -> float:
    """The log odds of a die, before any face is read."""
    return _scored(_first_evidence(candidate), fitted)


def overlap(one: Candidate, other: Candidate) -> bool:
    return abs(one.centre - other.centre) < _OVERLAP * max(one.size, other.size)


def _compared(candidates: Sequence[Candidate]) -> tuple[NDArray[np.bool_], Floats]:
    """For each pair, whether they overlap, and the first one's size over the second's."""
    centres = np.array([each.centre for each in candidates])
    sizes = np.array([each.size for each in candidates])
    gaps, ratios = np.abs(centres - centres[:, None]), sizes[:, None] / sizes
    # A side face lies near its die's outline, where no much smaller die could.
    reach = np.where(np.maximum(ratios, ratios.T) > 1.5, 0.5, _OVERLAP)
    return gaps < reach * np.maximum.outer(sizes, sizes), ratios


def _first_in_each_place(order: Iterable[int], clashes: NDArray[np.bool_]) -> list[int]:
    kept, taken = [], np.zeros(len(clashes), bool)
    for index in order:
        if not taken[index]:
            kept.append(index)
            taken |= clashes[index]
    return kept


def _spans_two(
    candidates: Sequence[Candidate], overlaps: NDArray[np.bool_], ratios: Floats
) -> NDArray[np.bool_]:
    """Two pip dice side by side also pass for one larger die, between them."""
    pips = np.array([each.style == "d6-pips" for each in candidates], bool)
    likely = pips & np.array([min(c.score, 1 - c.styles[0]) > 0.5 for c in candidates], bool)
    parts = (overlaps & likely & (ratios > 1.2) & (ratios < 2)).astype(np.float32)
    return np.asarray(pips & (parts @ ~overlaps * parts).any(axis=1))


def without_repeats(candidates: Sequence[Candidate], fitted: Fitted) -> list[Candidate]:
    """One candidate for each die. A small one inside a large one is kept."""
    ranked = sorted(candidates, key=lambda each: -first_odds(each, fitted))
    overlaps, ratios = _compared(ranked)
    same = overlaps & (ratios < 1.7) & (ratios.T < 1.7)
    singles = np.flatnonzero(~_spans_two(ranked, overlaps, ratios)).tolist()
    return [ranked[index] for index in _first_in_each_place(singles, same)]


def suppress_overlaps(reads: Sequence[Read], least: float = 0.5) -> list[Read]:
    """One for each die, of those whose presence is over `least`.

    Of two in one place, the more believable is kept. A pip is no die, and nor is a dish.
    """
    reads = [read for read in reads if read.presence > least]
    overlaps, ratios = _compared([read.candidate for read in reads])
    if overlaps.sum() == len(reads):
        return reads
    clear = np.array([read.confidence > 0.5 and not read.is_one_pip for read in reads])
    plain = np.array([read.presence > 0.97 for read in reads]) & (ratios > _LARGER_THAN_A_PIP)
    over_inner = (ratios * (overlaps & (clear | plain))).max(axis=1).tolist()

    def merit(index: int) -> float:
        read = reads[index]
        own, style = read.presence + read.confidence, read.verdict.style
        if style == "d6-pips" and over_inner[index] > 2.5:  # dice in a dish
            return own - 1
        is_polyhedral = not style.startswith("d6") and read.presence > 0.95
        if is_polyhedral and 1.4 < over_inner[index] < 3:  # one of its faces looks like a d8
            return own + 1
        return own

    order = sorted(range(len(reads)), key=merit, reverse=True)
    return [reads[index] for index in _first_in_each_place(order, overlaps)]


def in_company(reads: Sequence[Read]) -> list[Read]:
    """The same reads, given that dice in one picture are much of a size."""
    likely = suppress_overlaps(reads)
    best = max((read.presence for read in likely), default=1.0)
    plain = [read.candidate for read in likely if read.presence >= max(0.97, best - 0.003)]
    sizes = [(each, math.log(each.size)) for each in plain]

    def compared(read: Read) -> Read:
        each, size = read.candidate, math.log(read.candidate.size)
        gaps = [abs(size - other_size) for other, other_size in sizes if other is not each]
        ratio = math.exp(min(gaps)) if gaps else 1.5
        if alike := sum(gap < math.log(_LIKE_IN_SIZE) for gap in gaps):
            return replace(read, like_the_others=1.0, in_a_handful=alike >= _A_HANDFUL)
        unlike = min(1.0, max(0.0, ratio - 1.5)) if each not in plain else 0.0
        return replace(read, unlike_the_others=unlike) if unlike else read

    return _with_fate_dice_told([compared(read) for read in reads])


def is_beside(one: Candidate, other: Candidate) -> bool:
    """They are of a size, and in different places."""
    return 1 / _LIKE_IN_SIZE < other.size / one.size < _LIKE_IN_SIZE and not overlap(one, other)


def _as_fate_die(read: Read) -> Read:
    """The same read, given that its likeliest sign is what the dice beside it would suggest."""
    symbol = read.verdict.symbol or "minus"
    value = FATE_VALUES[symbol]
    total = 1 + (_FATE_ODDS - 1) * read.verdict.chances[value]
    chances = {each: chance / total for each, chance in read.verdict.chances.items()}
    chances[value] *= _FATE_ODDS
    ranked = dict(sorted(chances.items(), key=lambda item: -item[1]))
    if next(iter(ranked)) != value:
        return read
    verdict = replace(read.verdict, chances=ranked, symbol=symbol)
    return replace(read, verdict=verdict, among_fate_dice=True)


def _as_plain_one(read: Read) -> Read:
    """On its own, a bar is more often a 1 than a minus."""
    bar = read.verdict.chances[1] + read.verdict.chances[2]
    chances = {1: 0, 2: 0} | read.verdict.chances | {1: 0.6 * bar, 2: 0.4 * bar}
    return replace(read, verdict=replace(read.verdict, chances=chances, symbol=None))


def _with_fate_dice_told(reads: list[Read]) -> list[Read]:
    """Fate dice are thrown several at a time, so each sign is borne out by another beside it.

    Only another sign bears out a minus or a blank: two bars may be ones, and two blanks sugar.
    """
    signs = [read for read in reads if read.verdict.symbol and read.confidence > 0.4]

    def told(read: Read) -> Read:
        symbol = read.verdict.symbol
        if not symbol and (read.verdict.style, next(iter(read.verdict.chances), 0)) != ("d6", 1):
            return read
        same = None if symbol == "plus" else symbol or "minus"
        others = [each for each in signs if each.verdict.symbol != same]
        if any(is_beside(read.candidate, each.candidate) for each in others):
            return _as_fate_die(read)
        return _as_plain_one(read) if symbol == "minus" else read

    return [told(read) for read in reads]
