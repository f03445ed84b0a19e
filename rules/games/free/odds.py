"""Exact odds of a roll in dice notation.

A distribution is a polynomial: the coefficient of x**total is the number of ways to roll it.
Packing the coefficients side by side into one integer lets Python's own multiplication do the
convolutions.
"""

import math
from collections import Counter
from fractions import Fraction
from itertools import accumulate

from ...results import Chance
from .notation import Expression, Term
from .scoring import MAX_EXPLOSIONS

# Past these, counting would hold up the table.
_MAX_PACKED_BYTES = 200_000
_MAX_KEEP_WORK = 500_000_000
_QUANTILES = (90, 75, 50, 25, 10)
_MAX_ROWS = 6


def ways_by_total(expression: Expression) -> dict[int, int] | None:
    """Equally likely ways to roll each total, lowest first; None when too costly to count."""
    terms = expression.terms
    if any(term.explodes and term.keep for term in terms):
        return None
    singles = [_one_die(term) for term in terms]
    outcomes = math.prod(
        one.total() ** term.count for term, one in zip(terms, singles, strict=True)
    )
    width = outcomes.bit_length() // 8 + 1
    low = high = expression.bonus
    for term, one in zip(terms, singles, strict=True):
        low += min(one) * len(term.kept(term.count))
        high += max(one) * len(term.kept(term.count))
    size = (high - low + 1) * width
    keep_steps = sum(term.sides * term.count**2 // 2 for term in terms if term.keep)
    if size > _MAX_PACKED_BYTES or size * keep_steps > _MAX_KEEP_WORK:
        return None
    packed = math.prod(
        _pack(term, one, 8 * width) for term, one in zip(terms, singles, strict=True)
    ).to_bytes(size, "little")
    ways = (int.from_bytes(packed[at : at + width], "little") for at in range(0, size, width))
    return {total: count for total, count in enumerate(ways, low) if count}


def chances(expression: Expression) -> tuple[Chance, ...]:
    """A few rows of "N or more", spread over the likely totals."""
    ways = ways_by_total(expression)
    if ways is None:
        return ()
    outcomes = sum(ways.values())
    at_least = dict(zip(reversed(ways), accumulate(reversed(ways.values())), strict=True))
    totals = list(ways)[1:]
    if len(totals) > _MAX_ROWS:
        totals = sorted(
            {
                min(totals, key=lambda total: abs(100 * at_least[total] - percent * outcomes))
                for percent in _QUANTILES
            }
        )
    return tuple(
        Chance.of(f"{total} or more", Fraction(at_least[total], outcomes)) for total in totals
    )


def _one_die(term: Term) -> Counter[int]:
    """Ways for one die, with all that it explodes into, to add each amount."""
    ways: Counter[int] = Counter()
    last = MAX_EXPLOSIONS if term.explodes else 0
    for explosions in range(last + 1):
        before = explosions * term.score(term.sides)
        for face in range(1, term.sides + (explosions == last)):
            ways[term.sign * (before + term.score(face))] += term.sides ** (last - explosions)
    return ways


def _pack(term: Term, one: Counter[int], bits: int) -> int:
    least = min(one)
    if not term.keep:
        single = sum(ways << bits * (amount - least) for amount, ways in one.items())
        return int(single**term.count)
    # Deal out the faces from the lowest; placed[n] covers the n lowest dice.
    kept = term.kept(term.count)
    placed = [1] + [0] * term.count
    for face in range(1, term.sides + 1):
        shift = bits * (term.sign * term.score(face) - least)
        placed = [
            sum(
                placed[lower] * math.comb(dice, lower)
                << shift * len(range(max(lower, kept.start), min(dice, kept.stop)))
                for lower in range(dice + 1)
            )
            for dice in range(term.count + 1)
        ]
    return placed[-1]
