"""BAGS, the Build-A-Game System: everything is a tag, and a tag is a handful of d6."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from ...dice import Roll, check_values
from ...results import Json, Outcome, Request
from ...ruleset import Moves, Ruleset
from . import actions, hits, scenes, sheets
from .state import TICKS_A_STEP, State


class Bags(Ruleset[State]):
    name = "bags"
    title = "BAGS"
    summary = "Any story, told with tags. Fives and sixes hit, and sixes roll again."
    credit = (
        "The Build-A-Game System (https://groovasaur.itch.io/bags) is by Groov Games, under "
        "CC BY 4.0: https://creativecommons.org/licenses/by/4.0/"
    )
    moves = Moves({**sheets.moves, **actions.moves, **scenes.moves})
    private_fields = ("safety",)
    state_type = State

    def request(self, state: State) -> Request | None:
        if state.side_roll:
            return scenes.side_request(state.side_roll)
        action = state.action
        if action is None or not action.owed:
            return None
        more = bool(action.values)
        text = f"{action.character}: {action.owed}d6{' more' * more} for {action.tag}"
        return Request(
            text + ", in a flashback" * action.flashback,
            ("d6",) * action.owed,
            action.character,
            hits.odds(action.owed, action.hits),
            can_cancel=not (more or action.pushed_by or action.flashback),
        )

    def answer(self, state: State, roll: Roll, seed: int) -> tuple[State, Outcome]:
        if state.side_roll:
            return scenes.side_answer(state, state.side_roll, roll.values)
        action = state.action
        assert action
        if not action.values and not action.pushed_by:
            state = actions.begun(state, action)
        values = action.values + roll.values
        # The page shows only the last throw, which alone would not explain the hits.
        so_far = f"All the dice: {', '.join(map(str, values))}." if action.values else ""
        return actions.report(state, replace(action, values=values), so_far)

    def cancel(self, state: State) -> State:
        return replace(state, side_roll=None) if state.side_roll else replace(state, action=None)

    def view(self, state: State) -> Json:
        action = state.action
        result = action and {
            "hits": action.hits,
            "hits_left": action.hits - action.hits_spent,
            "drawback_due": action.drawback_due,
            "can_push": action.can_push,
        }
        stress = {sheet.name: sheet.total_stress for sheet in state.characters}
        return {"result": result, "total_stress": stress, "ticks_a_step": TICKS_A_STEP}

    def next_session(self, state: State) -> State:
        return replace(sheets.after_session(state), safety=replace(state.safety, x_card=False))

    @staticmethod
    def resolve(values: Sequence[int], pool: Annotated[int, Field(ge=0, le=100)]) -> Outcome:
        check_values(values, "d6")
        return hits.judge(pool, values)


RULES = Bags()
