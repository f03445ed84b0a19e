"""Free play, for any other game: totals, and rolls asked for in dice notation."""

from collections import defaultdict
from dataclasses import dataclass, replace

from ...dice import Roll, name_dice, percentile
from ...results import Chance, Json, Outcome, Request
from ...ruleset import Moves, OptionalName, Ruleset
from .notation import MAX_DICE, MAX_LENGTH, THROWN_AS, Term, parse
from .odds import chances
from .scoring import owed, subtotal, working

_RECENT = 6


@dataclass(frozen=True)
class Asked:
    notation: str
    who: str
    odds: tuple[Chance, ...]
    values: tuple[tuple[int, ...], ...]  # thrown so far, term by term


@dataclass(frozen=True)
class Table:
    asked: Asked | None = None
    recent: tuple[str, ...] = ()


moves = Moves()


@moves.add(anytime=True)
def ask(table: Table, notation: str, who: OptionalName = "") -> Table:
    expression = parse(notation)
    tidy = str(expression)
    if len(tidy) > MAX_LENGTH:  # "d6" has grown to "1d6", and must still parse
        tidy = "".join(notation.lower().split())
    recent = (tidy, *(other for other in table.recent if other != tidy))[:_RECENT]
    return Table(Asked(tidy, who, chances(expression), ((),) * len(expression.terms)), recent)


def _next_throw(asked: Asked) -> list[tuple[int, Term, int]]:
    """Index, term and count of the dice to throw now.

    Dice that look alike but count differently cannot share a throw: nothing says which is which.
    """
    throw = []
    uses: dict[str, object] = {}
    for index, term in enumerate(parse(asked.notation).terms):
        alone = term.keep or term.explodes or term.sides == 100
        use = index if alone else replace(term, count=0)
        count = owed(term, asked.values[index])
        kinds = THROWN_AS[term.sides]
        if count and all(uses.get(kind, use) == use for kind in kinds):
            uses.update(dict.fromkeys(kinds, use))
            throw.append((index, term, 1 if term.sides == 100 else count))
    return throw


def _kinds(throw: list[tuple[int, Term, int]]) -> tuple[str, ...]:
    return tuple(kind for _, term, count in throw for kind in THROWN_AS[term.sides] * count)


def _take(term: Term, by_kind: dict[str, list[int]]) -> int:
    if term.sides == 100:
        return percentile(by_kind["d100"].pop(0), by_kind["d10"].pop(0))
    if term.sides < 4:
        return (by_kind["d6"].pop(0) - 1) * term.sides // 6 + 1
    return by_kind[f"d{term.sides}"].pop(0)


class FreePlay(Ruleset[Table]):
    name = "free"
    title = "Free play"
    summary = "For any game: every throw is totalled, and you can ask for a roll like 2d20kh1+5."
    moves = moves
    state_type = Table

    def request(self, state: Table) -> Request | None:
        asked = state.asked
        if asked is None:
            return None
        throw = _next_throw(asked)
        dice = _kinds(throw)
        text = f"{asked.who}: {asked.notation}" if asked.who else asked.notation
        begun = any(asked.values)
        if begun or len(dice) != sum(term.count for term in parse(asked.notation).terms):
            parts = " + ".join(str(term) for _, term, _ in throw)
            text += f", throw {name_dice(dice)}" + (f" for {parts}" * (len(asked.values) > 1))
        return Request(text, dice, asked.who or None, () if begun else asked.odds)

    def answer(self, state: Table, roll: Roll, seed: int) -> tuple[Table, Outcome]:
        assert state.asked
        by_kind = defaultdict(list)
        for die in roll.dice:
            by_kind[die.kind].append(die.value)
        values = list(state.asked.values)
        for index, term, count in _next_throw(state.asked):
            values[index] += tuple(_take(term, by_kind) for _ in range(count))
        asked = replace(state.asked, values=tuple(values))
        expression = parse(asked.notation)
        thrown = [pair for pair in zip(expression.terms, values, strict=True) if pair[1]]
        if following := _kinds(_next_throw(asked)):
            so_far = ", ".join(str(value) for each in values for value in each)
            outcome = Outcome(f"Throw {name_dice(following)} more", f"So far: {so_far}.")
            return replace(state, asked=asked), outcome
        total = expression.bonus + sum(subtotal(*pair) for pair in thrown)
        detail = [working(*pair) for pair in thrown]
        detail += [f"{expression.bonus:+}"] if expression.bonus else []
        counts = all(term.target for term in expression.terms)
        text = f"{total} success{'es' * (total != 1)}" if counts else f"Total {total}"
        facts = {"total": total, "notation": asked.notation}
        return self.cancel(state), Outcome(text, "; ".join(detail), facts=facts)

    def cancel(self, state: Table) -> Table:
        return replace(state, asked=None)

    def view(self, state: Table) -> Json:
        uncounted = state.asked is not None and not state.asked.odds
        return {"asked": None, "no_odds": uncounted, "max_dice": MAX_DICE, "max_length": MAX_LENGTH}


RULES = FreePlay()
