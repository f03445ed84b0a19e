"""What the dice thrown for a term come to, and how many it still needs."""

from collections.abc import Sequence

from .notation import Term

MAX_EXPLOSIONS = 10  # in a row, of one die


def owed(term: Term, values: Sequence[int]) -> int:
    start, end = 0, term.count
    for _ in range(MAX_EXPLOSIONS if term.explodes else 0):
        if len(values) < end:
            break
        start, end = end, end + values[start:end].count(term.sides)
    return end - len(values)


def kept_dice(term: Term, values: Sequence[int]) -> set[int]:
    lowest_first = sorted(range(len(values)), key=values.__getitem__)
    return {lowest_first[rank] for rank in term.kept(len(values))}


def subtotal(term: Term, values: Sequence[int]) -> int:
    return term.sign * sum(term.score(values[die]) for die in kept_dice(term, values))


def working(term: Term, values: Sequence[int]) -> str:
    """Such as "4d6dl1: 6, 4, 3 (dropped 1)"."""
    kept = kept_dice(term, values)
    counted = ", ".join(str(value) for die, value in enumerate(values) if die in kept)
    dropped = ", ".join(str(value) for die, value in enumerate(values) if die not in kept)
    shown = f"{'-' * (term.sign < 0)}{term}: {counted}"
    return f"{shown} (dropped {dropped})" if dropped else shown
