"""Actions that log a roll or change one. Each runs inside the table's transaction."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from ...rules import Request, Roll, virtual_roll
from ...sessions.errors import NotFoundError
from ...sessions.log import Log
from ...sessions.records import LoggedDie, LoggedRoll, Photo, Record
from . import dice
from .action import Action, new_seed
from .refusals import ensure

# "hiding": throws are the game master's alone. "covered": no longer, but hidden dice may still
# lie in the tray, so its picture stays private until it has been seen without them.
Screen = Literal["open", "hiding", "covered"]


@dataclass(frozen=True)
class Sighting:
    """Dice that the reader saw, ready to be logged."""

    thrown: tuple[LoggedDie, ...]
    resting: tuple[LoggedDie, ...]
    jpeg: bytes | None
    size_wh: tuple[int, int]
    unit: Literal["mm", "px"]
    near_tie: float


class Revised(Record):
    roll: LoggedRoll
    message: str | None = Field(description="What the change did to play.")


def screen(log: Log) -> Screen:
    current: Screen = log.recall("screen", "open")
    return current


def hide_rolls(log: Log, hiding: bool) -> None:
    if hiding or screen(log) == "hiding":
        log.remember("screen", "hiding" if hiding else "covered")


def uncover(log: Log) -> None:
    if screen(log) == "covered":
        log.remember("screen", "open")


def _in_play(log: Log) -> Action:
    action = Action.on_open_session(log)
    ensure(action.session.status == "playing", "The session is paused. Resume it to log rolls.")
    return action


def _logged(action: Action, player: str | None, **fields: object) -> LoggedRoll:
    roll = action.add_roll(**fields, **({"player": player} if player else {}))
    action.finish(f"roll {action.play.rolls}")
    return action.roll(roll)


def log_typed(
    log: Log, roll: Roll, *, player: str | None, note: str, hidden: bool, step: int | None
) -> LoggedRoll:
    action = _in_play(log)
    action.require_step(step)
    typed = dice.from_game(roll, "typed")
    return _logged(action, player, source="typed", dice=typed, note=note, hidden=hidden)


def log_virtual(
    log: Log, kinds: Sequence[str] | None, *, player: str | None, hidden: bool, step: int | None
) -> LoggedRoll:
    """Rolls these kinds of dice, or else the ones that the game has asked for."""
    action = _in_play(log)
    action.require_step(step)
    request = Request("", tuple(kinds)) if kinds else action.request
    ensure(request, "The game has not asked for dice. Say which to roll.")
    assert request
    if not kinds:
        action.require_settled()
    seed = new_seed()
    roll = virtual_roll(request, seed)
    rolled = dice.from_game(roll, "virtual")
    return _logged(
        action, player, source="virtual", dice=rolled, unit=roll.unit, seed=seed, hidden=hidden
    )


def _with_photo(action: Action, seen: Sighting, private: bool) -> dict[str, object]:
    """A roll is worth keeping even when there is no room for its photo."""
    photo = None
    with suppress(OSError):
        if seen.jpeg:
            photo_id = action.log.photos.add(action.session.id, seen.jpeg)
            width, height = seen.size_wh
            photo = Photo(id=photo_id, width=width, height=height, private=private)
    if action.log.recall("photo_failed", False) != (photo is None):
        action.log.remember("photo_failed", photo is None)
    action.log.keep_photo_budget()
    return {"photo": photo, "unit": seen.unit, "near_tie": seen.near_tie}


def log_upload(log: Log, seen: Sighting, *, player: str | None, hidden: bool) -> LoggedRoll:
    action = _in_play(log)
    photo = _with_photo(action, seen, private=False)
    return _logged(action, player, source="photo", dice=seen.thrown, hidden=hidden, **photo)


@dataclass(frozen=True)
class Landed:
    """Where a throw from the camera went, for the sake of a late die."""

    roll: int
    redid_cocked: bool = False


def log_throw(log: Log, seen: Sighting, amends: Landed | None, shown: Screen) -> Landed | None:
    """A throw from the camera, made while the screen was as `shown`. None while paused."""
    session = log.open_session()
    if session is None or session.status != "playing" or not seen.thrown:
        return None
    action = Action(log, session)
    hidden = shown == "hiding"
    last = log.last_roll(session.id, hidden=hidden)
    earlier = _earlier(log, amends, session.id)
    if earlier and earlier.status == "dismissed":
        return amends
    if shown == "covered" and not seen.resting:
        uncover(log)
        shown = "open"
    private = shown != "open" and not (earlier.hidden if earlier else hidden)
    resting = () if private else seen.resting
    thrown: Sequence[LoggedDie] = seen.thrown

    def revise(roll: LoggedRoll, label: str, **changes: object) -> None:
        action.revise(roll.model_copy(update=changes | _with_photo(action, seen, private)))
        action.finish(f"{label} of roll {roll.number}")

    if earlier and amends and not amends.redid_cocked:
        revise(earlier, "the late die", dice=dice.amended(earlier, thrown), resting=resting)
        return amends
    if earlier:
        thrown = dice.not_yet_in(earlier, thrown)
        resting = (*resting, *(die for die in seen.thrown if die not in thrown))
        if not thrown:
            return amends
    if last and last.status == "waiting" and last.source == "camera" and last.hidden == hidden:
        again = dice.thrown_again(last, thrown, resting)
        if again:
            revise(last, "the second throw", dice=again[0], resting=again[1])
            return Landed(last.id, redid_cocked=True)
    photo = _with_photo(action, seen, private)
    fields = {"source": "camera", "dice": tuple(thrown), "resting": resting, "hidden": hidden}
    return Landed(_logged(action, None, **fields, **photo).id)


def _earlier(log: Log, amends: Landed | None, session: int) -> LoggedRoll | None:
    with suppress(NotFoundError):
        if amends and (roll := log.roll(amends.roll)).session == session:
            return roll
    return None


def change_roll(
    log: Log,
    roll_id: int,
    change: Callable[[LoggedRoll], LoggedRoll],
    label: str,
    *,
    hidden: bool,
    revision: int | None = None,
) -> Revised:
    """`hidden` says whether the person may see hidden rolls."""
    roll = log.roll(roll_id, hidden=hidden)
    ensure(revision in (None, roll.revision), "Someone else just changed this roll. Look again.")
    action = Action(log, log.session(roll.session))
    changed = change(roll)
    message = action.revise(changed)
    revealed = roll.hidden and not changed.hidden
    action.finish(None if revealed else f"{label} roll {roll.number}")
    return Revised(roll=action.roll(roll_id), message=message)


def claim(log: Log, roll_id: int, *, hidden: bool, step: int | None) -> LoggedRoll:
    action = Action.on_open_session(log)
    action.require_step(step)
    roll = log.roll(roll_id, hidden=hidden)
    action.claim(roll)
    action.finish(f"claiming roll {roll.number}")
    return action.roll(roll_id)
