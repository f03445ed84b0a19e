"""Hits: every 5 or 6 is one, and every 6 is rolled again."""

from collections.abc import Sequence
from fractions import Fraction
from math import comb

from ...errors import require
from ...named import counted
from ...results import Chance, Outcome


def count_hits(values: Sequence[int]) -> int:
    return sum(value >= 5 for value in values)


def owed(pool: int, values: Sequence[int]) -> int:
    return pool + values.count(6) - len(values)


def judge(pool: int, values: Sequence[int], extra_hits: int = 0) -> Outcome:
    for thrown in range(len(values)):
        too_many = f"A pool of {pool} ends after {counted(thrown, 'die', 'dice')} here, "
        require(owed(pool, values[:thrown]), f"{too_many}not {len(values)}.")
    hits, still = count_hits(values) + extra_hits, owed(pool, values)
    drawback = hits < 2 and not still
    facts = {"hits": hits, "drawback": drawback, "owed": still}
    text = counted(hits, "hit")
    if still:
        return Outcome(f"{text} so far", f"Throw {still}d6 more.", facts=facts)
    if drawback:
        return Outcome(f"{text}, and a drawback", tone="mixed" if hits else "bad", facts=facts)
    return Outcome(text, tone="good", facts=facts)


def chance_of_at_least(hits: int, dice: int) -> Fraction:
    # Each die is a run of sixes closed by another face, and one closing face in five is a hit.
    # So the hits are a negative binomial (the sixes) plus an independent binomial (the fives).
    if dice == 0:
        return Fraction(hits <= 0)
    fewer = sum(
        Fraction(comb(dice + sixes - 1, sixes) * comb(dice, fives) * 4 ** (dice - fives))
        / 6 ** (dice + sixes)
        for fives in range(min(hits, dice + 1))
        for sixes in range(hits - fives)
    )
    return Fraction(1 - fewer)


def odds(dice: int, hits_so_far: int = 0, *, drawbacks: bool = True) -> tuple[Chance, ...]:
    return tuple(
        Chance.of(
            f"{counted(hits_so_far + more, 'hit')} or more"
            + " (no drawback)" * (drawbacks and hits_so_far + more == 2),
            chance_of_at_least(more, dice),
        )
        for more in (1, 2, 3)
    )
