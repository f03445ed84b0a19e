"""One action on one session: the queue, the game's steps, replay after a correction, and undo."""

import json
import secrets
from typing import Any

from ...rules import Game, Outcome, Request, RuleError, Step, describe, find_game
from ...sessions.log import EVERYONE, GAME_MASTER, Log
from ...sessions.records import Json, LoggedMove, LoggedRoll, Play, Replay, Result, Session, now
from .dice import for_game, revealed
from .refusals import ensure

TRAIL_ROLLS = 4  # how far back a throw can be claimed
_MOST_REPLAYED_MOVES = 50
_UNDONE_FIELDS = {"game", "players", "turn", "take_turns"}
RECOMPUTED = "The outcome was worked out again."
NOT_REWOUND = "The record is mended. Play had moved on, and was not rewound."


def new_seed() -> int:
    return secrets.randbits(48)  # exact in JavaScript


def _result(outcome: Outcome | None) -> Result | None:
    return Result.model_validate(outcome.to_json()) if outcome else None


class Action:
    """Gathers changes to rolls, so that `finish` tells each as one event."""

    def __init__(self, log: Log, session: Session) -> None:
        self.log = log
        self.session = session
        self.play = log.play(session.id)
        self._session_before = session
        self._play_before = self.play.model_copy(deep=True)
        self._rolls: dict[int, LoggedRoll] = {}
        self._rolls_before: dict[int, LoggedRoll | None] = {}
        self._moves_before: list[LoggedMove] = []
        self._game_moved = False

    @classmethod
    def on_open_session(cls, log: Log) -> "Action":
        session = log.open_session()
        ensure(session, "No session is open. Start one first.")
        assert session
        return cls(log, session)

    @property
    def game(self) -> Game[Any]:
        return find_game(self.session.game)

    @property
    def state(self) -> Json:
        return self._stored(self.session.game, self.play.states.get(self.session.game))

    @property
    def request(self) -> Request | None:
        return self.game.request(self.state)

    def _stored(self, game: str, blob: int | None) -> Json:
        return find_game(game).start() if blob is None else self.log.blob(blob)

    def _keep(self, state: Json, game: str | None = None) -> None:
        game = game or self.session.game
        if state != self._stored(game, self.play.states.get(game)):
            self.play.states[game] = self.log.add_blob(self.session.id, state)
            self._game_moved = True

    def change_session(self, **changes: object) -> None:
        if changes.get("game", self.session.game) != self.session.game:
            self.require_settled()
            self.play.trail = []
            self._game_moved = True
        self.session = self.session.model_copy(update=changes)

    def require_settled(self) -> None:
        ensure(not self.play.queue, "The game is waiting for an unsure die. Settle it first.")

    def require_step(self, step: int | None) -> None:
        stale = step is not None and step != self.play.step
        ensure(not stale, "Someone else got there first. Look again before you repeat it.")

    def roll(self, roll_id: int) -> LoggedRoll:
        return self._rolls.get(roll_id) or self.log.roll(roll_id)

    def put(self, roll: LoggedRoll, **changes: object) -> None:
        if roll.id not in self._rolls_before:
            self._rolls_before[roll.id] = self.log.roll(roll.id)
        self._rolls[roll.id] = roll.model_copy(update=changes)

    # Throws

    def add_roll(self, **fields: Any) -> int:
        self.play.rolls += 1
        player = None if fields["hidden"] else self.session.turn
        roll = LoggedRoll(
            **{"seed": new_seed(), "player": player, **fields},
            id=self.log.next_id("rolls"),
            session=self.session.id,
            number=self.play.rolls,
            at=now(),
            status="waiting",
            game=self.session.game,
        )
        self._rolls_before[roll.id] = None
        if roll.hidden:
            self._put_outside_game(roll)
            return roll.id
        self.put(roll)
        self.play.queue.append(roll.id)
        if self.request is None:  # at once, since the next player will not wait for an unsure die
            self._pass_turn()
        self._play_queue()
        return roll.id

    def _pass_turn(self) -> None:
        players, turn = self.session.players, self.session.turn
        if self.session.take_turns and turn in players:
            self.change_session(turn=players[(players.index(turn) + 1) % len(players)])

    def _give_turn_back(self, dismissed: LoggedRoll) -> None:
        is_last = dismissed.number == self.play.rolls and not dismissed.hidden
        if is_last and self.session.take_turns and dismissed.player in self.session.players:
            self.change_session(turn=dismissed.player)

    def _put_outside_game(self, roll: LoggedRoll) -> None:
        """A roll that no game will see again: its outcome stands if it had one, or is a total."""
        if roll.status == "dismissed":
            self.put(roll)
        elif not roll.settled:
            self.put(roll, status="waiting", outcome=roll.outcome if roll.used else None)
        else:
            outcome = roll.outcome if roll.used else _result(describe(for_game(roll)))
            self.put(roll, status="played", outcome=outcome)

    def _play_queue(self) -> None:
        while self.play.queue and (roll := self.roll(self.play.queue[0])).settled:
            self.play.queue.pop(0)
            step = self.game.throw(self.state, for_game(roll), roll.seed)
            self._take(roll, step)
            if step.used and self.request is None:
                self._pass_turn()

    def release_queue(self) -> None:
        """The session is ending, so throws that wait behind an unsure die stand by themselves."""
        while self.play.queue:
            self._put_outside_game(self.roll(self.play.queue.pop(0)))

    def _take(self, roll: LoggedRoll, step: Step) -> None:
        asked = self.request
        replay = Replay(roll=roll.id, before=self.play.states.get(self.session.game))
        self.play.trail = [*self.play.trail, replay][-TRAIL_ROLLS:]
        self._keep(step.state)
        outcome = _result(step.outcome)
        self.put(
            roll,
            status="played",
            game=self.session.game,
            outcome=outcome,
            used=step.used,
            asked=asked.text if asked and step.used else None,
            player=roll.player or (outcome and outcome.who),
        )

    def claimable(self) -> list[LoggedRoll]:
        """Recent throws that no game took and that would answer the request, newest first."""
        if self.play.queue or self.request is None:
            return []
        recent = (self.roll(replay.roll) for replay in reversed(self.play.trail))
        unused = [roll for roll in recent if roll.status == "played" and not roll.used]
        return [roll for roll in unused if self.game.fits(self.state, for_game(roll))]

    def claim(self, roll: LoggedRoll) -> None:
        self.require_settled()
        recent = [replay.roll for replay in self.play.trail]
        ensure(not roll.used, "That throw has already been used.")
        ensure(
            roll.id in recent and roll.status == "played",
            f"Only one of the last {TRAIL_ROLLS} open throws can be claimed.",
        )
        step = self.game.claim(self.state, for_game(roll), roll.seed)
        self._leave_trail(recent.index(roll.id))
        self._take(roll, step)

    def _leave_trail(self, index: int) -> None:
        gone = self.play.trail.pop(index)
        if index:
            self.play.trail[index - 1].moves += gone.moves

    # Corrections

    def revise(self, roll: LoggedRoll) -> str | None:
        """Stores a roll whose dice or standing changed, and says what that did to play."""
        old = self.roll(roll.id)
        if roll.status == "dismissed" != old.status:
            self._give_turn_back(roll)
        if roll.id in self.play.queue:
            self.put(roll)
            if roll.status == "dismissed":
                self.play.queue.remove(roll.id)
            self._play_queue()
            return None
        if _as_thrown(roll) == _as_thrown(old):
            self.put(roll)
            return None
        trail = [replay.roll for replay in self.play.trail]
        if trail[-1:] == [roll.id] and self._replay(roll):
            return RECOMPUTED if roll.status != "dismissed" else None
        if roll.id in trail and not roll.used and roll.status == "dismissed":
            self._leave_trail(trail.index(roll.id))
        latest = self.log.last_roll(self.session.id, hidden=False)
        is_open = self.session.status != "ended"
        is_newest = is_open and not roll.used and (latest is None or latest.id <= roll.id)
        if is_newest and not roll.hidden and old.status == "dismissed" != roll.status:
            self.put(roll, status="waiting")
            self.play.queue.append(roll.id)
            self._play_queue()
            return None
        self._put_outside_game(roll.model_copy(update={"not_rewound": roll.used}))
        return None if is_newest or roll.hidden else NOT_REWOUND

    def _replay(self, roll: LoggedRoll) -> bool:
        """Plays the latest roll again, then the moves since. False if they no longer can be."""
        replay = self.play.trail[-1]
        state = self.game.rewind(self.state, self._stored(self.session.game, replay.before))
        stands = roll.status != "dismissed" and roll.settled
        first = self.game.throw(state, for_game(roll), roll.seed) if stands else None
        asked = self.game.request(state)
        steps = [first or Step(state, None, used=False)]
        made = [self.log.blob(blob) for blob in replay.moves]
        try:
            for move in made:
                steps.append(self.game.move(steps[-1].state, move["move"], move["seed"]))
        except RuleError:
            return False
        self._keep(steps[-1].state)
        used = steps[0].used
        self.put(
            roll,
            status="waiting" if roll.status != "dismissed" and not stands else roll.status,
            outcome=_result(first.outcome) if first else None,
            used=used,
            asked=asked.text if asked and used else None,
            not_rewound=False,
        )
        for move, step in zip(made, steps[1:], strict=True):
            self._retell(self.log.move(move["id"]), step.outcome)
        if not stands:
            self._leave_trail(len(self.play.trail) - 1)
            if roll.status != "dismissed":
                self.play.queue.insert(0, roll.id)
        return True

    def _retell(self, move: LoggedMove, outcome: Outcome | None) -> None:
        if move.outcome != (result := _result(outcome)):
            self._moves_before.append(move)
            self.log.put_move(move.model_copy(update={"outcome": result}))
        self._mark_fate(result)

    # Moves

    def move(self, move: Json) -> Result | None:
        self.require_settled()
        seed = new_seed()
        step = self.game.move(self.state, move, seed)
        self._keep(step.state)
        self._game_moved = True
        logged = LoggedMove(
            id=self.log.next_id("moves"),
            session=self.session.id,
            after=self.play.rolls,
            at=now(),
            game=self.session.game,
            name=move["move"],
            seed=seed,
            outcome=_result(step.outcome),
        )
        self.log.put_move(logged)
        self._moves_before.append(logged.model_copy(update={"undone": True}))
        self._mark_fate(logged.outcome)
        if self.play.trail:
            made = {"id": logged.id, "move": move, "seed": seed}
            self.play.trail[-1].moves.append(self.log.add_blob(self.session.id, made))
            if len(self.play.trail[-1].moves) > _MOST_REPLAYED_MOVES:
                self.play.trail = []
        return logged.outcome

    def sequel(self, roll: LoggedRoll) -> Result | None:
        """What the newest move has told since the game took this roll."""
        if not self.play.trail or self.play.trail[-1].roll != roll.id:
            return None
        made = (self.log.move(self.log.blob(b)["id"]) for b in reversed(self.play.trail[-1].moves))
        return next((move.outcome for move in made if move.outcome), None)

    def move_in_private(self, move: Json) -> None:
        """Leaves the new state and nothing else: no event, no undo, no step."""
        self._keep(self.game.move(self.state, move, new_seed()).state)
        self.log.put_session(self.session, self.play)

    def _mark_fate(self, result: Result | None) -> None:
        if not (result and result.fate):
            return
        for replay in reversed(self.play.trail):
            if (roll := self.roll(replay.roll)).used and roll.outcome:
                self.put(roll, outcome=roll.outcome.model_copy(update={"fate": result.fate}))
                return

    # Finishing and undoing

    def finish(self, undo_label: str | None = None) -> None:
        """Writes the events. With a label, the action becomes the one that Undo takes back."""
        changed = [roll for roll in self._rolls.values() if roll != self._rolls_before[roll.id]]
        for roll in changed:
            before = self._rolls_before[roll.id]
            self.put(roll, revision=before.revision + 1 if before else 0)
            self.log.put_roll(self._rolls[roll.id])
        did_something = changed or self._game_moved or self.session != self._session_before
        if undo_label and did_something and self.session.status != "ended":
            self.play.undo = self.log.add_blob(self.session.id, self._undo(undo_label, changed))
        if self._game_moved:
            self.play.step = max(self.play.step + 1, self.log.last_event())
        self.log.put_session(self.session, self.play)

    def _undo(self, label: str, changed: list[LoggedRoll]) -> Json:
        rolls = (
            self._rolls_before[roll.id] or roll.model_copy(update=_NEVER_PLAYED) for roll in changed
        )
        return {
            "label": label,
            "hidden": any(roll.hidden for roll in changed),
            "session": self._session_before.model_dump(mode="json", include=_UNDONE_FIELDS),
            "play": self._play_before.model_dump(mode="json"),
            "rolls": [roll.model_dump(mode="json") for roll in rolls],
            "moves": [move.model_dump(mode="json") for move in self._moves_before],
        }

    def undoable(self, *, hidden: bool) -> Json | None:
        """The last action, unless it concerns a hidden roll and those are not to be seen."""
        undo = self.log.blob(self.play.undo) if self.play.undo else None
        return undo if undo and (hidden or not undo["hidden"]) else None

    def undo(self, undo: Json) -> None:
        earlier = Play.model_validate(undo["play"])
        for game, blob in dict(self.play.states).items():
            if blob != earlier.states.get(game):
                then = self._stored(game, earlier.states.get(game))
                self._keep(find_game(game).rewind(self.log.blob(blob), then), game)
        self._game_moved |= undo["session"]["game"] != self.session.game
        self.session = Session.model_validate(dict(self.session) | undo["session"])
        self.play.queue, self.play.trail = earlier.queue, earlier.trail
        self.play.undo = earlier.undo
        for roll in map(LoggedRoll.model_validate, undo["rolls"]):
            self.put(roll if self.roll(roll.id).hidden or not roll.hidden else revealed(roll))
        for move in undo["moves"]:
            self.log.put_move(LoggedMove.model_validate(move))
        audience = GAME_MASTER if undo["hidden"] else EVERYONE
        told = json.dumps({"label": undo["label"]})
        self.log.add_event(self.session.id, "undo", told, audience=audience)


_NEVER_PLAYED = {"status": "dismissed", "used": False, "outcome": None, "asked": None}


def _as_thrown(roll: LoggedRoll) -> object:
    return roll.status, [(die.kind, die.value, die.sure, die.place) for die in roll.dice]
