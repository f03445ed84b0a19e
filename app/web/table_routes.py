"""The table as it stands: the game and its moves, undo, the screen and the live tray."""

import json
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import Field

from ...rules import KINDS, all_games, faces
from ...rules.dice import name_dice
from ...sessions.log import Log
from ...sessions.records import Json, LoggedMove, Record, Result
from ..play import rolls
from ..play.action import Action
from ..play.refusals import ForbiddenError, ensure
from .limits import MOST_NESTING, nests_too_deep
from .parts import MOST_ID, Actor, Body, GameMaster, Player, Step, Watcher
from .stream import table_view

routes = APIRouter(prefix="/api", tags=["table"])


class Move(Body):
    move: Json = Field(description='A move of the open game, such as {"move": "cancel"}.')
    step: Step = None


class Moved(Record):
    outcome: Result | None
    step: int


class Undo(Body):
    id: int | None = Field(None, description="The table's `undo.id` as last seen. If changed: 409.")


class Undone(Record):
    label: str


class Hiding(Body):
    hiding: bool


@routes.get("/table")
async def get_table(visit: Watcher, hidden: bool = False) -> Json:
    """The same as the stream's `table` event."""
    return table_view(visit, hidden and visit.is_gm)


@routes.get("/games")
def list_games(visit: Watcher) -> Json:
    """The games, and the faces of each kind of die."""
    games = [{"name": g.name, "title": g.title, "summary": g.summary} for g in all_games().values()]
    return {"games": games, "faces": {kind: faces(kind) for kind in KINDS}}


@routes.get("/moves")
def list_moves(
    visit: Watcher,
    session: Annotated[int | None, Query(ge=1, le=MOST_ID)] = None,
    limit: Annotated[int | None, Query(ge=1, le=MOST_ID, description="The newest so many.")] = None,
) -> list[LoggedMove]:
    with visit.parts.table.store.reading() as log:
        chosen = log.session(session) if session else log.open_session()
        return log.moves(chosen.id, limit) if chosen else []


def _check_shape(move: Json) -> None:
    if nests_too_deep(move):
        raise HTTPException(422, f"A move may nest at most {MOST_NESTING} deep.")
    try:
        json.dumps(move, allow_nan=False, ensure_ascii=False).encode()
    except ValueError:
        raise HTTPException(422, "A move holds only finite numbers and valid text.") from None


@routes.post("/moves", response_model=Moved)
def make_move(visit: Actor, body: Move) -> Json:
    """Plays a move. Safety moves, such as the X-card, are open to watchers and leave no event."""
    _check_shape(body.move)

    def play(log: Log) -> Moved:
        action = Action.on_open_session(log)
        if action.game.is_private(body.move):
            action.move_in_private(body.move)
            return Moved(outcome=None, step=action.play.step)
        visit.need("player")
        action.require_step(body.step)
        earlier = action.request
        outcome = action.move(body.move)
        asked = action.request
        if asked and asked != earlier:
            action.finish(f"asking for {name_dice(asked.dice)}")
        else:
            action.finish(f"“{body.move['move'].replace('_', ' ')}”")
        return Moved(outcome=outcome, step=action.play.step)

    return visit.do(play)


@routes.post("/undo", response_model=Undone)
def undo(visit: Player, body: Undo) -> Json:
    """Takes back the open session's last action. Again, it takes back the one before."""

    def take_back(log: Log) -> Undone:
        action = Action.on_open_session(log)
        last = action.undoable(hidden=visit.is_gm)
        ensure(body.id in (None, action.play.undo), "Something else happened first. Look again.")
        ensure(last, "There is nothing to undo.")
        assert last
        action.undo(last)
        action.finish()
        return Undone(label=last["label"])

    return visit.do(take_back)


@routes.put("/screen")
def set_screen(visit: GameMaster, body: Hiding) -> Hiding:
    """While hiding, throws and the live picture reach only the game master."""
    visit.parts.table.do(lambda log: rolls.hide_rolls(log, body.hiding))
    return body


@routes.get("/tray")
async def get_tray(visit: Watcher, hidden: bool = False) -> Json:
    """The same as the stream's `tray` event."""
    return visit.parts.tray.view(hidden=hidden and visit.is_gm)


@routes.get("/tray/picture", response_class=Response)
def get_tray_picture(visit: Watcher) -> Response:
    """What the camera sees now, as a small JPEG."""
    jpeg = visit.parts.tray.live_jpeg()
    if not visit.is_gm and visit.parts.table.standing.screen != "open":
        raise ForbiddenError("The game master has the tray behind the screen.")
    if jpeg is None:
        raise HTTPException(409, visit.parts.tray.view(hidden=False)["message"])
    return Response(jpeg, media_type="image/jpeg", headers={"Cache-Control": "no-store"})
