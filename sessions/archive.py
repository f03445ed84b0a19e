"""A whole session with its photos as one zip file, out and in again."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from itertools import count
from typing import IO, Any, Literal

from pydantic import BaseModel, ValidationError

from ..rules import Die, RuleError, faces, find_game
from .errors import LogError
from .exports import VERSION, export_text, summary
from .log import ARCHIVE_ONLY, Log, RollFilter
from .records import MOST_NAME_CHARS, Json, LoggedMove, LoggedRoll, Play, Session
from .zipping import Files

MOST_ARCHIVE_MB = 4000  # packed or unpacked
_MOST_PART_MB = 50  # a photo, session.json, or one line
_PARTS = {"session.json", "rolls.jsonl", "events.jsonl"}


class _Summary(BaseModel):
    session: Session
    states: dict[str, Json]
    moves: list[LoggedMove]


class _PastEvent(BaseModel):
    type: Literal["roll", "waiting", "changed", "move", "session", "undo"]
    at: str
    data: Json


def archive_files(log: Log, session: Session) -> Files:
    rolls = log.roll_bodies(session.id, RollFilter(hidden=True, dismissed=True))
    photos = log.photos.of_session(session.id)
    return {
        "session.json": json.dumps(summary(log, session), indent=1),
        "journal.md": export_text(log, session, "md", hidden=True),
        "rolls.jsonl": "".join(f"{roll}\n" for roll in rolls),
        "events.jsonl": "".join(f"{json.dumps(event)}\n" for event in log.history(session.id)),
        **{f"photos/{photo}.jpg": log.photos.path(session.id, photo) for photo in photos},
    }


def import_archive(log: Log, file: IO[bytes]) -> Session:
    """Adds it as an ended session. Call it in a transaction, so that a bad archive adds nothing."""
    try:
        with zipfile.ZipFile(file) as archive:
            return _Import(log, archive).run()
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
        raise LogError("This is not a zip file, or it is cut off or damaged.") from None
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))[:80]
        raise LogError(f"The archive is damaged: {where}: {first['msg']}.") from None
    except RuleError as error:
        raise LogError(f"The archive cannot be used. {error}") from None
    except (ValueError, RuntimeError) as error:  # bad JSON, deep nesting, a password
        raise LogError(f"The archive cannot be read: {str(error)[:120]}.") from None


class _Import:
    def __init__(self, log: Log, archive: zipfile.ZipFile) -> None:
        self._log, self._archive = log, archive
        self._id = log.next_id("sessions")
        self._photos: dict[int, int] = {}  # each of these maps the archive's ids to ours
        self._rolls: dict[int, int] = {}
        self._moves: dict[int, int] = {}

    def run(self) -> Session:
        stored = self._read_summary()
        for name in (stored.session.game, *(move.game for move in stored.moves)):
            find_game(name)
        for name, state in stored.states.items():
            find_game(name).view(state)
        play = Play(
            states={
                name: self._log.add_blob(self._id, each) for name, each in stored.states.items()
            }
        )
        self._add_photos()
        for line in self._lines("rolls.jsonl"):
            roll = _checked(LoggedRoll.model_validate_json(line))
            self._rolls[roll.id] = self._log.next_id("rolls")
            self._log.store_roll(self._renumbered(roll))
            play.rolls = max(play.rolls, roll.number)
        for move in stored.moves:
            self._moves[move.id] = self._log.next_id("moves")
            ids = {"id": self._moves[move.id], "session": self._id}
            self._log.store_move(move.model_copy(update=ids))
        for line in self._lines("events.jsonl"):
            self._add_event(_PastEvent.model_validate_json(line))
        campaign = self._unused_name(stored.session.campaign)
        changes = {"id": self._id, "status": "ended", "campaign": campaign}
        session = stored.session.model_copy(update=changes)
        self._log.put_campaign(campaign, stored.states)
        self._log.put_session(session, play)
        self._log.keep_photo_budget()
        return session

    def _read_summary(self) -> _Summary:
        if sum(part.file_size for part in self._archive.infolist()) > MOST_ARCHIVE_MB * 10**6:
            raise LogError(f"The archive unpacks to more than the limit of {MOST_ARCHIVE_MB} MB.")
        if missing := _PARTS - set(self._archive.namelist()):
            raise LogError(
                f"This is not a Dicewatch archive: it has no {max(missing)} at its top level."
            )
        stored = json.loads(self._part("session.json"))
        version = stored.get("version") if isinstance(stored, dict) else None
        if isinstance(version, int) and version > VERSION:
            raise LogError("This archive was written by a newer Dicewatch. Upgrade to import it.")
        return _Summary.model_validate(stored)

    def _part(self, name: str) -> bytes:
        with self._archive.open(name) as part:
            return _within_limit(name, part.read(_MOST_PART_MB * 10**6 + 1))

    def _lines(self, name: str) -> Iterator[bytes]:
        with self._archive.open(name) as part:
            while line := part.readline(_MOST_PART_MB * 10**6 + 1):
                if line.strip():
                    yield _within_limit(name, line)

    def _add_photos(self) -> None:
        for name in self._archive.namelist():
            number = name.removeprefix("photos/").removesuffix(".jpg")
            if name == f"photos/{number}.jpg" and number.isdecimal():
                jpeg = self._part(name)
                if not jpeg.startswith(b"\xff\xd8"):
                    raise LogError(f"The archive is damaged: {name} is not a JPEG.")
                self._photos[int(number)] = self._log.photos.add(self._id, jpeg)

    def _renumbered(self, roll: LoggedRoll) -> LoggedRoll:
        if roll.id not in self._rolls:
            raise LogError(f"The archive is damaged: roll {roll.id} is not in rolls.jsonl.")
        # No photo has the id 0, so one that the budget had taken stays missing.
        photo = roll.photo and roll.photo.model_copy(
            update={"id": self._photos.get(roll.photo.id, 0)}
        )
        ids = {"id": self._rolls[roll.id], "session": self._id, "photo": photo}
        return roll.model_copy(update=ids)

    def _add_event(self, event: _PastEvent) -> None:
        roll = None
        data: dict[str, Any] = event.data
        if event.type in ("roll", "waiting", "changed"):
            data = self._renumbered(LoggedRoll.model_validate(data)).model_dump(mode="json")
            roll = data["id"]
        elif event.type == "move":
            move = LoggedMove.model_validate(data)
            data = {**data, "id": self._moves.get(move.id), "session": self._id}
        elif event.type == "session":
            data = {**data, "id": self._id}
        self._log.add_event(self._id, event.type, json.dumps(data), roll, ARCHIVE_ONLY, event.at)

    def _unused_name(self, campaign: str) -> str:
        """An import never replaces the characters of a campaign that is already here."""
        taken = self._log.campaigns()
        names = (f"{campaign[: MOST_NAME_CHARS - 6]} ({number})" for number in count(2))
        return campaign if campaign not in taken else next(n for n in names if n not in taken)


def _within_limit(name: str, data: bytes) -> bytes:
    if len(data) > _MOST_PART_MB * 10**6:
        raise LogError(f"{name} in the archive is over the limit of {_MOST_PART_MB} MB.")
    return data


def _checked(roll: LoggedRoll) -> LoggedRoll:
    find_game(roll.game)
    for die in (*roll.dice, *roll.resting, *roll.removed):
        faces(die.kind) if die.value is None else Die(die.kind, die.value)
    if not roll.dice or (roll.status == "played" and not (roll.settled and roll.outcome)):
        raise LogError(f"The archive is damaged: roll {roll.number} lacks a value or its outcome.")
    return roll
