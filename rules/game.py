"""The one protocol through which the app drives any game, with JSON states and pure steps.

- A state is opaque JSON that names its game and version. Store it with each step.
- Undo: go back to `rewind(current, earlier)`.
- Correcting or amending the latest roll: `throw` it again, with the same seed, from
  `rewind(current, the state before it)`.
- Queued throws: `throw` each in order, once its dice are settled.
- Claiming: a roll whose step was not `used` may be offered while `fits` is true; `claim` applies
  it, and its outcome replaces the roll's.
- Hidden rolls never enter a game, whose view every phone sees. Give them `describe(roll)`.
- A new session starts from `next_session(the last state)`.
"""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic

from pydantic import TypeAdapter, ValidationError

from .dice import Die, Roll, faces, name_dice
from .errors import RuleError, require
from .results import Json, Outcome, Request, describe
from .ruleset import Ruleset, S, arguments_model, check_arguments, explain

MAX_MOVE_BYTES = 1_000_000  # the largest move carries a whole prompt pack
_VIRTUAL_TRAY_MM = 200.0


@dataclass(frozen=True)
class Step:
    state: Json
    outcome: Outcome | None  # always there for a throw; for a move, when it is worth logging
    used: bool = True  # false: the game did not take the throw, which can be claimed later


@dataclass(frozen=True)
class _Stored:
    game: str
    version: int
    state: dict[str, Any]
    held: tuple[Die, ...]  # the handfuls thrown so far toward the request


_STORED = TypeAdapter(_Stored)


class Game(Generic[S]):
    def __init__(self, rules: Ruleset[S]) -> None:
        self._rules = rules
        self.name = rules.name
        self.title = rules.title
        self.summary = rules.summary
        self.credit = rules.credit

    def start(self) -> Json:
        return self._dump(self._rules.state_type())

    def move(self, state: Json, move: Mapping[str, object], seed: int) -> Step:
        """Plays `{"move": NAME, ...}`, or raises RuleError. Every game has the move "cancel".

        An outcome with `fate` set revises the marks on the last roll that was used.
        """
        current, held = self._load(state)
        asked = self._rules.request(current)
        name = move.get("move")
        if name == "cancel":
            if asked is None:
                raise RuleError("No roll is waiting.")
            require(asked.can_cancel, f"This roll has to be made: {asked.text}.")
            return Step(self._dump(self._rules.cancel(current)), None)
        if not isinstance(name, str) or name not in self._rules.moves:
            raise RuleError(f"{self.title} has no move called {str(name)[:40]!r}.")
        chosen = self._rules.moves[name]
        if asked and not chosen.anytime:
            cancel = " or cancel" if asked.can_cancel else ""
            raise RuleError(f"First make{cancel} the roll that is waiting: {asked.text}.")
        arguments = {key: value for key, value in move.items() if key != "move"}
        after, outcome = chosen.play(current, arguments, seed)
        return Step(self._dump(after, held if self._rules.request(after) == asked else ()), outcome)

    def throw(self, state: Json, roll: Roll, seed: int) -> Step:
        """Takes any roll. One that is unasked or does not fit changes nothing and is not `used`."""
        current, held = self._load(state)
        asked = self._remaining(current, held)
        if asked is None:
            return Step(state, describe(roll), used=False)
        if problem := _misfit(asked, roll):
            return Step(state, replace(describe(roll), detail=problem, tone="warn"), used=False)
        gathered = held + roll.dice
        if still := self._remaining(current, gathered):
            count = f"{len(gathered)} of {len(gathered) + len(still.dice)} dice"
            outcome = Outcome(count, f"Now throw {name_dice(still.dice)} more.", who=asked.who)
            return Step(self._dump(current, gathered), outcome)
        after, outcome = self._rules.answer(current, Roll(gathered) if held else roll, seed)
        return Step(self._dump(after), replace(outcome, who=outcome.who or asked.who))

    def request(self, state: Json) -> Request | None:
        """The dice still awaited."""
        return self._remaining(*self._load(state))

    def fits(self, state: Json, roll: Roll) -> bool:
        asked = self.request(state)
        return asked is not None and not _misfit(asked, roll)

    def claim(self, state: Json, roll: Roll, seed: int) -> Step:
        """Answers the request with a roll thrown before it was made, or raises RuleError."""
        asked = self.request(state)
        if asked is None:
            raise RuleError("First choose who rolled and what for, then claim the throw.")
        if problem := _misfit(asked, roll):
            raise RuleError(problem)
        return self.throw(state, roll, seed)

    def view(self, state: Json) -> Json:
        """What the game's panel is given. It holds the private fields, so it is for pages only."""
        current, _ = self._load(state)
        return {
            **self._adapter.dump_python(current, mode="json"),
            "waiting": self._rules.request(current) is not None,
            "credit": self.credit,
            **self._rules.view(current),
        }

    def is_private(self, move: Mapping[str, object]) -> bool:
        """True for a safety move, which anyone may make at any time, watchers too.

        Store the new state, but not who moved. Keep the move out of the history, undo, exports
        and webhooks.
        """
        chosen = self._rules.moves.get(str(move.get("move")))
        return chosen is not None and chosen.private

    def exportable(self, state: Json) -> Json:
        """The state without its private fields. It still opens."""
        return self.rewind(self.start(), state)

    def rewind(self, current: Json, earlier: Json) -> Json:
        """The earlier state, with the private fields of the current one."""
        if not self._rules.private_fields:
            return earlier
        now, then = self._dump(*self._load(current)), self._dump(*self._load(earlier))
        private = {name: now["state"][name] for name in self._rules.private_fields}
        return {**then, "state": {**then["state"], **private}}

    def next_session(self, state: Json) -> Json:
        """Characters carry over; a roll that nobody made is dropped."""
        current, _ = self._load(state)
        asked = self._rules.request(current)
        if asked and asked.can_cancel:
            current = self._rules.cancel(current)
        return self._dump(self._rules.next_session(current))

    def documents(self, state: Json) -> dict[str, str]:
        """Markdown that play has produced, such as finished stories, by file name."""
        return self._rules.documents(self._load(state)[0])

    def resolve(self, values: Sequence[int], settings: Mapping[str, str]) -> Outcome:
        """One roll's outcome with no session. Its `facts` are what `--json` prints."""
        resolve = type(self._rules).resolve
        if resolve is None:
            raise RuleError(f"{self.title} has no single roll to resolve.")
        model = arguments_model(resolve)
        known = f"takes {', '.join(model.model_fields) or 'no settings'}"
        for name in settings:
            require(name in model.model_fields, f"{self.title} {known}, not {name[:40]!r}.")
        for name, setting in model.model_fields.items():
            given = name in settings or not setting.is_required()
            require(given, f"{self.title} needs the setting {name}.")
        return resolve(tuple(values), **check_arguments(model, settings))

    @cached_property
    def _adapter(self) -> TypeAdapter[S]:
        return TypeAdapter(self._rules.state_type)

    def _remaining(self, state: S, held: tuple[Die, ...]) -> Request | None:
        asked = self._rules.request(state)
        if asked is None or not held:
            return asked
        left = tuple((Counter(asked.dice) - Counter(die.kind for die in held)).elements())
        text = f"{asked.text} ({name_dice(left)} still to throw)"
        return replace(asked, text=text, dice=left, odds=()) if left else None

    def _dump(self, state: S, held: tuple[Die, ...] = ()) -> Json:
        fields = self._adapter.dump_python(state, mode="json")
        stored = _Stored(self.name, self._rules.version, fields, held)
        dumped: Json = _STORED.dump_python(stored, mode="json")
        return dumped

    def _load(self, state: Json) -> tuple[S, tuple[Die, ...]]:
        try:
            stored = _STORED.validate_python(state)
            require(stored.game == self.name, f"This is not a saved game of {self.title}.")
            newer = f"This game of {self.title} was saved by a newer Dicewatch. Upgrade to open it."
            require(stored.version <= self._rules.version, newer)
            fields = self._rules.upgrade(stored.state, stored.version)
            return self._adapter.validate_python(fields), stored.held
        except ValidationError as error:
            raise RuleError(f"The saved game is damaged. {explain(error)}") from None


def _misfit(asked: Request, roll: Roll) -> str | None:
    thrown, wanted = Counter(die.kind for die in roll.dice), Counter(asked.dice)
    if thrown == wanted or (thrown and thrown < wanted and not asked.one_throw):
        return None
    together = " in one throw" if asked.one_throw else ""
    return (
        f"The game needs {name_dice(asked.dice)}{together}, and this is "
        f"{name_dice(thrown.elements())}. Throw again, or correct the dice."
    )


def virtual_roll(request: Request, seed: int) -> Roll:
    """The requested dice, rolled from the seed, and scattered if their places matter."""
    chance = random.Random(f"dice {seed}")  # apart from the game's own use of the same seed
    dice = tuple(Die(kind, chance.choice(faces(kind))) for kind in request.dice)
    if not request.one_throw:
        return Roll(dice)
    places = tuple(
        (chance.uniform(0, _VIRTUAL_TRAY_MM), chance.uniform(0, _VIRTUAL_TRAY_MM)) for _ in dice
    )
    return Roll(dice, places, unit="mm")
