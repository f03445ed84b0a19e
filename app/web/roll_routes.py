"""Logging, listing and correcting rolls."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, StrictInt

from ...rules import Die, Roll
from ...sessions.errors import NotFoundError
from ...sessions.log import Log, RollFilter
from ...sessions.records import MOST_DICE, Json, LoggedRoll, Name, Note, Origin
from ...vision.pictures import decode_picture
from ..play import dice, rolls
from ..play.refusals import ForbiddenError
from ..play.rolls import Revised
from ..play.sightings import jpeg_within, sighting
from .parts import MOST_ID, Body, Id, Player, Step, Visit, Watcher

THUMBNAIL_PX = 240
routes = APIRouter(prefix="/api", tags=["rolls"])
Hidden = Annotated[
    bool | None, Field(description="Game master only. Left out, it follows the table's `screen`.")
]


class TypedDie(BaseModel):  # other keys are let through, so that a die from `read` can be posted
    kind: str
    value: StrictInt


class TypedRoll(BaseModel):
    dice: list[TypedDie] = Field(min_length=1, max_length=MOST_DICE)
    player: Name | None = None
    note: Note = ""
    hidden: Hidden = None
    step: Step = None


class VirtualRoll(Body):
    dice: list[str] | None = Field(
        None, min_length=1, max_length=MOST_DICE, description="Kinds; by default those requested."
    )
    player: Name | None = None
    hidden: Hidden = None
    step: Step = None


class DieValue(Body):
    value: StrictInt
    kind: str | None = None


class AddedDie(Body):
    kind: str
    value: StrictInt
    at: tuple[float, float] | None = Field(None, description="Where it lies in the photo.")
    revision: int | None = Field(None, description="The roll's, as last seen. If changed: 409.")


class RollChange(Body):
    note: Note | None = None
    player: Name | None = None
    dismissed: bool | None = None


class Claim(Body):
    step: Step = None


def _hides(visit: Visit, log: Log, hidden: bool | None) -> bool:
    if hidden:
        visit.need("gm")
    return visit.is_gm and rolls.screen(log) == "hiding" if hidden is None else hidden


@routes.get("/rolls", response_model=list[LoggedRoll])
def list_rolls(
    visit: Watcher,
    session: Annotated[int | None, Query(ge=1, le=MOST_ID)] = None,
    limit: Annotated[int | None, Query(ge=1, le=MOST_ID, description="The newest so many.")] = None,
    before: Annotated[int | None, Query(ge=1, le=MOST_ID, description="A roll's id.")] = None,
    player: Name | None = None,
    kind: Name | None = None,
    origin: Origin | None = None,
    text: Name | None = None,
    dismissed: Annotated[bool, Query(description="With throws that were not rolls.")] = False,
) -> Response:
    """A session's rolls, oldest first. By default all those of the open session."""
    wanted = RollFilter(visit.is_gm, dismissed, before, limit, player, kind, origin, text)
    with visit.parts.table.store.reading() as log:
        chosen = log.session(session) if session else log.open_session()
        bodies = log.roll_bodies(chosen.id, wanted) if chosen else []
    return Response(f"[{','.join(bodies)}]", media_type="application/json")


@routes.post("/rolls", response_model=LoggedRoll)
def type_roll(visit: Player, body: TypedRoll) -> Json:
    """Logs typed values, and answers once they are on disk."""
    roll = Roll(tuple(Die(die.kind, die.value) for die in body.dice))
    return visit.do(
        lambda log: rolls.log_typed(
            log,
            roll,
            player=body.player,
            note=body.note,
            hidden=_hides(visit, log, body.hidden),
            step=body.step,
        )
    )


@routes.post("/rolls/virtual", response_model=LoggedRoll)
def roll_virtually(visit: Player, body: VirtualRoll) -> Json:
    return visit.do(
        lambda log: rolls.log_virtual(
            log,
            body.dice,
            player=body.player,
            hidden=_hides(visit, log, body.hidden),
            step=body.step,
        )
    )


@routes.post(
    "/photos",
    response_model=LoggedRoll,
    openapi_extra={"requestBody": {"required": True, "content": {"image/*": {}}}},
)
async def upload_photo(
    request: Request, visit: Player, player: Name | None = None, hidden: bool | None = None
) -> Json:
    """Reads the picture in the body, and logs its dice as one roll."""

    def read(data: bytes) -> rolls.Sighting:
        picture = decode_picture(data)
        found = visit.parts.reader().read(picture)
        if not found:
            raise HTTPException(422, "No dice were found. Try from closer and straight above.")
        return sighting(picture, found, range(len(found)), None)

    data = await request.body()
    async with request.app.state.one_upload:  # a phone's photo unpacks to hundreds of megabytes
        seen = await run_in_threadpool(read, data)
    return await run_in_threadpool(
        visit.do,
        lambda log: rolls.log_upload(log, seen, player=player, hidden=_hides(visit, log, hidden)),
    )


@routes.get("/rolls/{roll}")
def get_roll(visit: Watcher, roll: Id) -> LoggedRoll:
    with visit.parts.table.store.reading() as log:
        return log.roll(roll, hidden=visit.is_gm)


@routes.get("/rolls/{roll}/photo", response_class=Response)
def get_photo(
    visit: Watcher,
    roll: Id,
    small: bool = False,
    v: Annotated[str | None, Query(description="Any text that names this photo: cache it.")] = None,
) -> Response:
    """A JPEG, or 410 once the photo budget has taken it."""
    with visit.parts.table.store.reading() as log:
        found = log.roll(roll, hidden=visit.is_gm)
        if found.photo is None:
            raise NotFoundError("This roll has no photo.")
        if found.photo.private and not visit.is_gm:
            raise ForbiddenError("Hidden dice may lie in this photo.")
        jpeg = log.photos.read(found.session, found.photo.id)
    if jpeg is None:
        raise HTTPException(410, "The photo was removed to keep within the photo budget.")
    if small:
        jpeg = jpeg_within(decode_picture(jpeg), THUMBNAIL_PX, quality=75)
    cached = v and not (found.hidden or found.photo.private)
    caching = "private, max-age=86400" if cached else "no-store"
    return Response(jpeg, media_type="image/jpeg", headers={"Cache-Control": caching})


def _change(
    visit: Visit,
    roll: int,
    label: str,
    change: Callable[[LoggedRoll], LoggedRoll],
    revision: int | None = None,
) -> Json:
    return visit.do(
        lambda log: rolls.change_roll(
            log, roll, change, label, hidden=visit.is_gm, revision=revision
        )
    )


@routes.patch("/rolls/{roll}", response_model=Revised)
def change_roll(visit: Player, roll: Id, body: RollChange) -> Json:
    """Sets its note or player, dismisses it as not a roll, or brings it back."""

    def change(old: LoggedRoll) -> LoggedRoll:
        changes = body.model_dump(include={"player"}, exclude_unset=True)
        if body.note is not None:
            changes["note"] = body.note
        new = old.model_copy(update=changes)
        return new if body.dismissed is None else dice.dismissed(new, body.dismissed)

    return _change(visit, roll, "dismissing" if body.dismissed else "the change to", change)


@routes.put("/rolls/{roll}/dice/{die}", response_model=Revised)
def set_die(visit: Player, roll: Id, die: Id, body: DieValue) -> Json:
    """Settles an unsure die, or corrects any other. `die` is the die's `id`."""
    return _change(
        visit, roll, "setting a die of", lambda old: dice.set_die(old, die, body.kind, body.value)
    )


@routes.post("/rolls/{roll}/dice", response_model=Revised)
def add_die(visit: Player, roll: Id, body: AddedDie) -> Json:
    die = Die(body.kind, body.value)
    return _change(
        visit, roll, "adding a die to", lambda old: dice.add_die(old, die, body.at), body.revision
    )


@routes.delete("/rolls/{roll}/dice/{die}", response_model=Revised)
def remove_die(visit: Player, roll: Id, die: Id) -> Json:
    return _change(visit, roll, "removing a die from", lambda old: dice.remove_die(old, die))


@routes.post("/rolls/{roll}/confirm", response_model=Revised)
def confirm_roll(visit: Player, roll: Id) -> Json:
    """Says that every die was read right."""
    return _change(visit, roll, "confirming", dice.confirm_all)


@routes.post("/rolls/{roll}/reveal", response_model=Revised)
def reveal_roll(visit: Player, roll: Id) -> Json:
    """Shows a hidden roll to everyone. It cannot be undone."""
    visit.need("gm")
    return _change(visit, roll, "revealing", dice.revealed)


@routes.post("/rolls/{roll}/claim", response_model=LoggedRoll)
def claim_roll(visit: Player, roll: Id, body: Claim) -> Json:
    """Answers the game's request with a throw that was made before it."""
    return visit.do(lambda log: rolls.claim(log, roll, hidden=visit.is_gm, step=body.step))
