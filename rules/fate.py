"""The Fate Die: the one that lands furthest from the others."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Places = Sequence[tuple[float, float]]
Measure = Literal["gap", "mean"]


@dataclass(frozen=True)
class Isolation:
    """How far one die lies from the others."""

    die: int
    nearest: int
    gap: float  # to the nearest die
    mean: float  # to all the others


def isolations(places: Places, measure: Measure = "gap") -> list[Isolation]:
    """Every die, the most isolated first."""
    found = []
    for die, place in enumerate(places):
        away = {other: math.dist(place, at) for other, at in enumerate(places) if other != die}
        nearest = min(away, key=away.__getitem__)
        found.append(Isolation(die, nearest, away[nearest], math.fsum(away.values()) / len(away)))
    if measure == "mean":
        return sorted(found, key=lambda each: (-each.mean, -each.gap))
    return sorted(found, key=lambda each: (-each.gap, -each.mean))


def fate_die(places: Places) -> int | None:
    """The index of the die with the widest gap to its nearest neighbour; None under three dice."""
    return isolations(places)[0].die if len(places) >= 3 else None


def fate_candidates(places: Places, near_tie: float, measure: Measure = "gap") -> tuple[int, ...]:
    """The Fate Die alone, or the dice that are too close to call, the best first."""
    ranked = isolations(places, measure)
    if measure == "mean":
        return tuple(each.die for each in ranked if ranked[0].mean - each.mean <= near_tie)
    by_die = {each.die: each for each in ranked}

    def loses_to_partner(each: Isolation) -> bool:
        # Two dice that are each other's nearest share one gap, which is no near tie.
        partner = by_die[each.nearest]
        return partner.gap == each.gap and partner.mean > each.mean

    return tuple(
        each.die
        for each in ranked
        if ranked[0].gap - each.gap <= near_tie and not loses_to_partner(each)
    )
