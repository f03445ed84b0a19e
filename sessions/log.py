"""Queries and writes within one transaction.

`events` only grows, deleting a session aside. `rolls`, `moves` and `sessions` hold the newest
version of what the events tell, so that nothing has to be replayed.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from .errors import NotFoundError
from .photos import DEFAULT_BUDGET_MB, Photos
from .records import Event, Json, LoggedMove, LoggedRoll, Play, Session, now

_ID = "id INTEGER PRIMARY KEY AUTOINCREMENT"
SCHEMA = f"""
CREATE TABLE facts (name TEXT PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE campaigns (name TEXT PRIMARY KEY, states TEXT NOT NULL);
CREATE TABLE sessions ({_ID}, body TEXT NOT NULL, play TEXT NOT NULL);
CREATE TABLE rolls ({_ID}, session INTEGER NOT NULL, status TEXT NOT NULL,
    hidden INTEGER NOT NULL, body TEXT NOT NULL);
CREATE TABLE moves ({_ID}, session INTEGER NOT NULL, body TEXT NOT NULL);
CREATE TABLE events ({_ID}, session INTEGER, roll INTEGER, type TEXT NOT NULL,
    audience INTEGER NOT NULL, at TEXT NOT NULL, body TEXT NOT NULL);
CREATE TABLE blobs ({_ID}, session INTEGER NOT NULL, body BLOB NOT NULL);
CREATE TABLE replies (key TEXT PRIMARY KEY, session INTEGER, body TEXT NOT NULL);
CREATE TABLE posts (roll INTEGER PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE photos ({_ID}, session INTEGER NOT NULL, bytes INTEGER NOT NULL);
CREATE TABLE photo_total (bytes INTEGER NOT NULL);
INSERT INTO photo_total VALUES (0);
CREATE TRIGGER photo_added AFTER INSERT ON photos
    BEGIN UPDATE photo_total SET bytes = bytes + new.bytes; END;
CREATE TRIGGER photo_removed AFTER DELETE ON photos
    BEGIN UPDATE photo_total SET bytes = bytes - old.bytes; END;
CREATE INDEX rolls_of_session ON rolls (session);
CREATE INDEX rolls_to_count ON rolls (session, hidden, status);
CREATE INDEX moves_of_session ON moves (session);
CREATE INDEX events_of_roll ON events (roll);
"""
EVERYONE, GAME_MASTER, ARCHIVE_ONLY = range(3)  # an event's audience

_CONDITIONS = {
    "before": "id < :before",
    "player": "json_extract(body, '$.player') = :player",
    "origin": "EXISTS (SELECT 1 FROM json_each(body, '$.dice')"
    " WHERE json_extract(value, '$.origin') = :origin)",
    "kind": "EXISTS (SELECT 1 FROM json_each(body, '$.dice')"
    " WHERE json_extract(value, '$.kind') = :kind)",
    "text": "mentions(:text, json_extract(body, '$.note'), json_extract(body, '$.asked'),"
    " json_extract(body, '$.player'), json_extract(body, '$.outcome.text'),"
    " json_extract(body, '$.outcome.detail'))",
}


@dataclass(frozen=True)
class RollFilter:
    hidden: bool = False  # include hidden rolls
    dismissed: bool = False  # include dismissed throws
    before: int | None = None
    limit: int | None = None  # the newest so many
    player: str | None = None
    kind: str | None = None
    origin: str | None = None
    text: str | None = None


def _mentions(wanted: str, *texts: str | None) -> bool:
    return any(wanted.casefold() in text.casefold() for text in texts if text)


class Log:
    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        self._db = db
        self.photos = Photos(db, folder)

    def _value(self, query: str, *arguments: object) -> Any:
        row = self._db.execute(query, arguments).fetchone()
        return row[0] if row else None

    def next_id(self, table: Literal["sessions", "rolls", "moves", "events"]) -> int:
        return int(self._value("SELECT seq FROM sqlite_sequence WHERE name = ?", table) or 0) + 1

    def last_event(self) -> int:
        return self.next_id("events") - 1

    # Small facts, such as settings

    def recall(self, name: str, default: object = None) -> Any:
        body = self._value("SELECT body FROM facts WHERE name = ?", name)
        return default if body is None else json.loads(body)

    def remember(self, name: str, fact: object) -> None:
        self._db.execute("REPLACE INTO facts VALUES (?, ?)", (name, json.dumps(fact)))

    def photo_budget_mb(self) -> int:
        return int(self.recall("photo_budget_mb", DEFAULT_BUDGET_MB))

    def keep_photo_budget(self) -> None:
        if count := self.photos.trim(self.photo_budget_mb() * 10**6):
            self.remember("photos_removed", self.recall("photos_removed", 0) + count)

    # Game states, moves' arguments and undo records

    def add_blob(self, session: int, content: Json) -> int:
        add = "INSERT INTO blobs (session, body) VALUES (?, ?)"
        packed = zlib.compress(json.dumps(content).encode())
        return self._db.execute(add, (session, packed)).lastrowid or 0

    def blob(self, blob: int) -> Json:
        packed = self._value("SELECT body FROM blobs WHERE id = ?", blob)
        return dict(json.loads(zlib.decompress(packed)))

    def states(self, session: int) -> dict[str, Json]:
        return {game: self.blob(blob) for game, blob in self.play(session).states.items()}

    def campaigns(self) -> list[str]:
        return [name for (name,) in self._db.execute("SELECT name FROM campaigns ORDER BY name")]

    def campaign_states(self, campaign: str) -> dict[str, Json]:
        """Each game's state when the campaign's last session ended."""
        states = self._value("SELECT states FROM campaigns WHERE name = ?", campaign)
        return dict(json.loads(states or "{}"))

    def put_campaign(self, campaign: str, states: dict[str, Json]) -> None:
        self._db.execute("REPLACE INTO campaigns VALUES (?, ?)", (campaign, json.dumps(states)))

    # Sessions

    def session(self, session: int) -> Session:
        body = self._value("SELECT body FROM sessions WHERE id = ?", session)
        if body is None:
            raise NotFoundError(f"There is no session {session}.")
        return Session.model_validate_json(body)

    def open_session(self) -> Session | None:
        session = self.recall("open_session")
        return None if session is None else self.session(session)

    def sessions(self) -> list[Session]:
        """The newest first."""
        rows = self._db.execute("SELECT body FROM sessions ORDER BY id DESC")
        return [Session.model_validate_json(body) for (body,) in rows]

    def play(self, session: int) -> Play:
        body = self._value("SELECT play FROM sessions WHERE id = ?", session)
        return Play.model_validate_json(body)

    def put_session(self, session: Session, play: Play) -> None:
        body = session.model_dump_json()
        if body != self._value("SELECT body FROM sessions WHERE id = ?", session.id):
            self.add_event(session.id, "session", body)
        put = "REPLACE INTO sessions VALUES (?, ?, ?)"
        self._db.execute(put, (session.id, body, play.model_dump_json()))

    def delete_session(self, session: int) -> None:
        of_session = "SELECT id FROM rolls WHERE session = ?"
        self._db.execute(f"DELETE FROM posts WHERE roll IN ({of_session})", (session,))
        for table in ("rolls", "moves", "events", "blobs", "replies"):
            self._db.execute(f"DELETE FROM {table} WHERE session = ?", (session,))
        self._db.execute("DELETE FROM sessions WHERE id = ?", (session,))
        self.photos.remove_session(session)
        self.add_event(None, "session", json.dumps({"id": session, "status": "deleted"}))

    # Rolls and moves

    def roll(self, roll: int, *, hidden: bool = True) -> LoggedRoll:
        body = self._value("SELECT body FROM rolls WHERE id = ? AND hidden <= ?", roll, hidden)
        if body is None:
            raise NotFoundError(f"There is no roll {roll}.")
        return LoggedRoll.model_validate_json(body)

    def roll_bodies(self, session: int, wanted: RollFilter) -> list[str]:
        """The rolls as JSON, oldest first."""
        conditions = ["session = :session", "hidden <= :hidden"]
        conditions += [sql for name, sql in _CONDITIONS.items() if getattr(wanted, name)]
        if not wanted.dismissed:
            conditions.append("status != 'dismissed'")
        if wanted.text:
            self._db.create_function("mentions", -1, _mentions)
        rows = self._db.execute(
            f"SELECT body FROM rolls INDEXED BY rolls_of_session WHERE {' AND '.join(conditions)}"
            " ORDER BY id DESC LIMIT :limit",
            {**vars(wanted), "session": session, "limit": wanted.limit or -1},
        )
        return [body for (body,) in rows][::-1]

    def rolls(self, session: int, wanted: RollFilter) -> Iterator[LoggedRoll]:
        return map(LoggedRoll.model_validate_json, self.roll_bodies(session, wanted))

    def last_roll(self, session: int, *, hidden: bool) -> LoggedRoll | None:
        return next(self.rolls(session, RollFilter(hidden=hidden, limit=1)), None)

    def count_rolls(self, *, hidden: bool) -> dict[int, int]:
        count = "SELECT session, count(*) FROM rolls WHERE hidden <= ? AND status != 'dismissed'"
        return dict(self._db.execute(f"{count} GROUP BY session", (hidden,)))

    def count_faces(
        self, session: int | None, *, hidden: bool
    ) -> list[tuple[str | None, str, int, int]]:
        """Player, kind, value and how often it came up, for real dice in rolls that stand."""
        return self._db.execute(
            "SELECT json_extract(body, '$.player'), json_extract(die.value, '$.kind'),"
            " json_extract(die.value, '$.value'), count(*)"
            " FROM rolls, json_each(body, '$.dice') AS die"
            " WHERE status = 'played' AND hidden <= ? AND session = coalesce(?, session)"
            " AND json_extract(body, '$.source') != 'virtual' GROUP BY 1, 2, 3",
            (hidden, session),
        ).fetchall()

    def store_roll(self, roll: LoggedRoll) -> str:
        body = roll.model_dump_json()
        put = "REPLACE INTO rolls VALUES (?, ?, ?, ?, ?)"
        self._db.execute(put, (roll.id, roll.session, roll.status, roll.hidden, body))
        return body

    def put_roll(self, roll: LoggedRoll) -> None:
        """Each audience gets one "roll" event for it: when they first may act on its values."""
        audience = GAME_MASTER if roll.hidden else EVERYONE
        told = "SELECT type FROM events WHERE roll = ? AND audience IN (?, ?)"
        types = {kind for (kind,) in self._db.execute(told, (roll.id, audience, ARCHIVE_ONLY))}
        if roll.status == "played" and "roll" not in types:
            kind = "roll"
        else:
            kind = "waiting" if roll.status == "waiting" and not types else "changed"
        self.add_event(roll.session, kind, self.store_roll(roll), roll.id, audience)

    def move(self, move: int) -> LoggedMove:
        body = self._value("SELECT body FROM moves WHERE id = ?", move)
        return LoggedMove.model_validate_json(body)

    def moves(self, session: int, limit: int | None = None) -> list[LoggedMove]:
        newest = "SELECT body FROM moves WHERE session = ? ORDER BY id DESC LIMIT ?"
        rows = self._db.execute(newest, (session, limit or -1))
        return [LoggedMove.model_validate_json(body) for (body,) in rows][::-1]

    def store_move(self, move: LoggedMove) -> str:
        body = move.model_dump_json()
        self._db.execute("REPLACE INTO moves VALUES (?, ?, ?)", (move.id, move.session, body))
        return body

    def put_move(self, move: LoggedMove) -> None:
        self.add_event(move.session, "move", self.store_move(move))

    # Events

    def add_event(
        self,
        session: int | None,
        kind: str,
        body: str,
        roll: int | None = None,
        audience: int = EVERYONE,
        at: str | None = None,
    ) -> None:
        self._db.execute(
            "INSERT INTO events (session, roll, type, audience, at, body) VALUES (?,?,?,?,?,?)",
            (session, roll, kind, audience, at or now().isoformat(), body),
        )

    def events(self, after: int, until: int, *, hidden: bool, limit: int = 200) -> list[Event]:
        rows = self._db.execute(
            "SELECT id, type, body FROM events WHERE id > ? AND id <= ? AND audience <= ?"
            " ORDER BY id LIMIT ?",
            (after, until, GAME_MASTER if hidden else EVERYONE, limit),
        )
        return [Event(id=event, type=kind, data=body) for event, kind, body in rows]

    def history(self, session: int) -> Iterator[Json]:
        """Every event of a session, hidden ones too."""
        query = "SELECT type, at, body FROM events WHERE session = ? ORDER BY id"
        for kind, at, body in self._db.execute(query, (session,)):
            yield {"type": kind, "at": at, "data": json.loads(body)}

    # What was already answered or sent

    def reply(self, key: str) -> Any:
        body = self._value("SELECT body FROM replies WHERE key = ?", key)
        return None if body is None else json.loads(body)

    def put_reply(self, key: str, session: int | None, reply: Json) -> None:
        self._db.execute("INSERT INTO replies VALUES (?, ?, ?)", (key, session, json.dumps(reply)))

    def post(self, roll: int) -> Json | None:
        body = self._value("SELECT body FROM posts WHERE roll = ?", roll)
        return None if body is None else dict(json.loads(body))

    def put_post(self, roll: int, post: Json) -> None:
        self._db.execute("REPLACE INTO posts VALUES (?, ?)", (roll, json.dumps(post)))

    def forget_posts(self) -> None:
        self._db.execute("DELETE FROM posts")
