"""Step five: which candidates are dice, judged by all three networks and by each other."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from .faces import Verdict
from .posing import Candidate, Face

# Log odds. The weights are rounded from a logistic fit to candidates in real photos.
_PRIOR = -2.0
_FINDER, _POSE, _FACE, _UNREADABLE = 1.8, 1.0, 0.9, 0.5
_MOST_FROM_FINDER = 0.6  # it is as sure of a round cup as of a die
_ONE_PIP = -1.5  # a crumb on dark felt, or a pip of a larger die, looks the same
_LIKE_THE_OTHERS, _UNLIKE_THE_OTHERS = 0.7, -5.0  # in size


@dataclass(frozen=True)
class Read:
    candidate: Candidate
    top: Face
    verdict: Verdict
    company: float = 0.0  # what the picture's other dice add to the log odds

    @property
    def is_one_pip(self) -> bool:
        return self.verdict.style == "d6-pips" and next(iter(self.verdict.chances)) == 1

    @property
    def presence(self) -> float:
        """The chance that this is a die at all."""
        verdict, odds = self.verdict, first_odds(self.candidate) + self.company
        face = _FACE * _log_odds(verdict.is_a_face)
        face += _UNREADABLE * min(0.0, _log_odds(verdict.best_chance)) * (not verdict.emblem)
        if verdict.style != "d4":  # it has no top face
            odds += max(face, 0.0) if self.candidate.at_edge else face
        if self.is_one_pip:
            odds += _ONE_PIP
        return 1 / (1 + math.exp(-odds))

    @property
    def confidence(self) -> float:
        return self.presence * self.verdict.best_chance


def _log_odds(chance: float) -> float:
    return math.log((chance + 0.003) / (1.003 - chance))


def first_odds(candidate: Candidate) -> float:
    """The log odds of a die, before any face is read."""
    posed = 1 - float(candidate.styles[0])
    return (
        _PRIOR
        + _FINDER * _log_odds(min(candidate.score, _MOST_FROM_FINDER))
        + _POSE * _log_odds(posed)
    )


def _overlap(one: Candidate, other: Candidate) -> bool:
    return abs(one.centre - other.centre) < 0.42 * max(one.size, other.size)


def _size_ratio(one: Candidate, other: Candidate) -> float:
    return max(one.size / other.size, other.size / one.size)


def without_repeats(candidates: Sequence[Candidate]) -> list[Candidate]:
    """One candidate for each die. A small one inside a large one is left for `dice_among`."""
    kept: list[Candidate] = []
    for each in sorted(candidates, key=lambda each: -first_odds(each)):
        if not any(_overlap(each, other) and _size_ratio(each, other) < 1.7 for other in kept):
            kept.append(each)
    return kept


def _uppermost(reads: Sequence[Read]) -> list[Read]:
    """Of two in one place, keep the more believable. A pip is no die, and nor is a dish."""
    clear = [read.candidate for read in reads if read.confidence > 0.5 and not read.is_one_pip]

    def merit(read: Read) -> float:
        each, style = read.candidate, read.verdict.style
        plain = read.presence + read.confidence
        inner = [each.size / other.size for other in clear if _overlap(each, other)]
        if style == "d6-pips" and max(inner, default=1) > 2.5:  # dice in a dish
            return plain - 1
        is_polyhedral = not style.startswith("d6") and read.presence > 0.95
        if is_polyhedral and 1.4 < max(inner, default=1) < 3:  # one of its faces looks like a d8
            return plain + 1
        return plain

    kept: list[Read] = []
    for read in sorted(reads, key=lambda read: -merit(read)):
        if not any(_overlap(read.candidate, other.candidate) for other in kept):
            kept.append(read)
    return kept


def dice_among(reads: Sequence[Read], least: float = 0.5) -> list[Read]:
    """Those with a presence over `least`, given that dice in one picture are much of a size."""
    likely = _uppermost([read for read in reads if read.presence > 0.5])
    best = max((read.presence for read in likely), default=1.0)
    plain = [read.candidate for read in likely if read.presence >= max(0.97, best - 0.003)]

    def in_company(read: Read) -> Read:
        each = read.candidate
        ratio = min((_size_ratio(each, other) for other in plain if other is not each), default=1.5)
        if ratio < 1.35:
            return replace(read, company=_LIKE_THE_OTHERS)
        unlike = min(1.0, max(0.0, ratio - 1.5)) if each not in plain else 0.0
        return replace(read, company=_UNLIKE_THE_OTHERS * unlike)

    return _uppermost([read for read in map(in_company, reads) if read.presence > least])
