"""Sessions, their exports and the statistics."""

import tempfile
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import Field

from ...rules import find_game
from ...sessions.archive import archive_files, import_archive
from ...sessions.errors import StorageError
from ...sessions.exports import TextFormat, export_text
from ...sessions.fairness import Tally, tallies
from ...sessions.labelled import labelled_files
from ...sessions.log import Log
from ...sessions.records import MOST_PLAYERS, Json, Name, Session
from ...sessions.zipping import Files, zipped
from ..play import nights
from ..play.action import Action
from ..play.refusals import ensure
from .parts import MOST_ID, Body, GameMaster, Id, Player, Watcher

routes = APIRouter(prefix="/api", tags=["sessions"])
_MEDIA = {"csv": "text/csv", "json": "application/json", "md": "text/markdown"}
_UNDO_LABELS = {
    "game": "the change of game",
    "players": "the change of players",
    "turn": "the change of turn",
    "take_turns": "the change of turns",
}


class Listed(Session):
    rolls: int


class NewSession(Body):
    name: Name | None = None
    campaign: Name | None = Field(None, description="By default the last session's.")
    game: str | None = None
    ends: int | None = Field(
        None, description="The open session as last seen, 0 for none. If another is open: 409."
    )


class SessionChange(Body):
    name: Name | None = None
    status: Literal["playing", "paused", "ended"] | None = None
    game: str | None = None
    players: tuple[Name, ...] | None = Field(None, max_length=MOST_PLAYERS)
    turn: Name | None = None
    take_turns: bool | None = None


@routes.get("/sessions")
def list_sessions(visit: Watcher) -> list[Listed]:
    """The newest first."""
    with visit.parts.table.store.reading() as log:
        counts = log.count_rolls(hidden=visit.is_gm)
        return [Listed(**dict(each), rolls=counts.get(each.id, 0)) for each in log.sessions()]


@routes.post("/sessions", response_model=Session)
def start_session(visit: Player, body: NewSession) -> Json:
    """Ends the open session and starts the next, with the campaign's characters."""

    def start(log: Log) -> Session:
        as_seen = body.ends in (None, log.recall("open_session") or 0)
        ensure(as_seen, "Someone else has just started or ended a session. Look again.")
        return nights.start_session(log, body.name, body.campaign, body.game)

    return visit.do(start)


@routes.patch("/sessions/{session}", response_model=Session)
def change_session(visit: Player, session: Id, body: SessionChange) -> Json:
    """Names, pauses, resumes or ends it, or sets its game, players or turn."""

    def change(log: Log) -> Session:
        current = log.session(session)
        if current.status == "ended" and body.status in ("playing", "paused"):
            current = nights.reopen_session(log, session)
        changes = {name: value for name, value in body if value is not None}
        if "turn" in body.model_fields_set:
            changes["turn"] = body.turn
        ending = changes.get("status") == "ended" and changes.pop("status")
        label = next((label for name, label in _UNDO_LABELS.items() if name in changes), None)
        ensure(
            not (label and current.status == "ended"), "That session has ended. Resume it first."
        )
        if body.game is not None:
            find_game(body.game)
        players = changes["players"] = tuple(dict.fromkeys(changes.get("players", current.players)))
        ensure(body.turn in (None, *players), f"{body.turn} is not one of the players.")
        if changes.get("turn", current.turn) not in players:
            changes["turn"] = None
        action = Action(log, current)
        action.change_session(**changes)
        action.finish(label)
        if ending and current.status != "ended":
            nights.end_open_session(log)
        return log.session(session)

    return visit.do(change)


@routes.delete("/sessions/{session}", status_code=204)
def delete_session(visit: GameMaster, session: Id) -> None:
    """Deletes its rolls and photos for good. The campaign keeps its characters."""
    visit.parts.table.do(lambda log: nights.delete_session(log, session))


def _attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}


def _file_name(session: Session, suffix: str) -> str:
    return f"dicewatch {session.started_at:%Y-%m-%d} {session.name}.{suffix}"


def _zip_download(name: str, files: Files) -> Response:
    return StreamingResponse(zipped(files), media_type="application/zip", headers=_attachment(name))


@routes.get("/sessions/{session}/export.{form}", response_class=Response)
def export_session(
    visit: Watcher,
    session: Id,
    form: TextFormat,
    hidden: Annotated[bool, Query(description="With hidden rolls, for the game master.")] = False,
) -> Response:
    with visit.parts.table.store.reading() as log:
        chosen = log.session(session)
        text = export_text(log, chosen, form, hidden=hidden and visit.is_gm)
    return Response(text, media_type=_MEDIA[form], headers=_attachment(_file_name(chosen, form)))


@routes.get("/sessions/{session}/archive", response_class=Response)
def export_archive(visit: GameMaster, session: Id) -> Response:
    """The whole session as a zip file, with its photos and hidden rolls."""
    with visit.parts.table.store.reading() as log:
        chosen = log.session(session)
        return _zip_download(_file_name(chosen, "zip"), archive_files(log, chosen))


@routes.post(
    "/archives",
    response_model=Session,
    openapi_extra={"requestBody": {"required": True, "content": {"application/zip": {}}}},
)
async def import_session(request: Request, visit: GameMaster) -> Json:
    """Adds the archive in the body as an ended session."""
    try:
        with tempfile.TemporaryFile(dir=visit.parts.table.store.folder) as file:
            async for chunk in request.stream():
                await run_in_threadpool(file.write, chunk)
            return await run_in_threadpool(visit.do, lambda log: import_archive(log, file))
    except OSError as error:
        raise StorageError(f"The archive cannot be stored ({error.strerror}).") from None


@routes.get("/labelled", response_class=Response)
def export_labelled(visit: GameMaster) -> Response:
    """Confirmed and corrected rolls of every session, as a zipped folder for `dicewatch eval`."""
    with visit.parts.table.store.reading() as log:
        files = labelled_files(log, [each.id for each in log.sessions()])
    return _zip_download("my-dice.zip", {f"my-dice/{name}": each for name, each in files.items()})


@routes.get("/statistics")
def get_statistics(
    visit: Watcher, session: Annotated[int | None, Query(ge=1, le=MOST_ID)] = None
) -> list[Tally]:
    """By player and kind of die, over one session or all. Virtual rolls are left out."""
    with visit.parts.table.store.reading() as log:
        return tallies(log.count_faces(session and log.session(session).id, hidden=visit.is_gm))
