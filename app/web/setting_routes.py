"""The game master's settings, and the links that let phones in."""

import segno
from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import Field

from ...sessions.log import Log
from ...sessions.records import Record
from ..discord import is_webhook, set_webhook
from ..play.refusals import ensure
from .guard import host_name, is_loopback, set_key_cookie
from .keys import TITLES, Role
from .parts import Body, GameMaster, Visit

routes = APIRouter(prefix="/api", tags=["settings"])


class Settings(Record):
    photo_budget_mb: int
    photos_mb: float
    webhook: bool = Field(description="Whether one is set. Its address is never given back.")
    webhook_trouble: str | None
    lan: bool
    folder: str


class SettingsChange(Body):
    photo_budget_mb: int | None = Field(None, ge=0, le=1_000_000)
    webhook: str | None = Field(None, max_length=300, description="An empty text removes it.")


class Link(Record):
    role: Role
    title: str
    url: str
    qr: str = Field(description="The link as a QR code, in a data URI.")


@routes.get("/settings")
def get_settings(visit: GameMaster) -> Settings:
    store = visit.parts.table.store
    with store.reading() as log:
        return Settings(
            photo_budget_mb=log.photo_budget_mb(),
            photos_mb=round(log.photos.total_bytes() / 10**6, 1),
            webhook=bool(log.recall("webhook")),
            webhook_trouble=visit.parts.webhook.trouble,
            lan=visit.parts.access.lan,
            folder=str(store.folder),
        )


@routes.patch("/settings")
def change_settings(visit: GameMaster, body: SettingsChange) -> Settings:
    """A lower photo budget removes the oldest photos at once."""
    address = body.webhook and body.webhook.strip()
    if address and not is_webhook(address):
        raise HTTPException(
            422, "That is not a Discord webhook. It starts with https://discord.com/api/webhooks/"
        )

    def change(log: Log) -> None:
        if body.photo_budget_mb is not None:
            log.remember("photo_budget_mb", body.photo_budget_mb)
            log.remember("photos_removed", 0)
            log.keep_photo_budget()
        if address is not None:
            set_webhook(log, address or None)

    visit.parts.table.do(change)
    return get_settings(visit)


def _links(request: Request, visit: Visit) -> dict[Role, str]:
    ensure(visit.parts.access.lan, "Phones cannot reach this server. Start it with --lan.")
    reached_by = None if is_loopback(host_name(request)) else request.headers["host"]
    return visit.parts.access.keys.links(reached_by)


@routes.get("/keys")
def list_links(request: Request, response: Response, visit: GameMaster) -> list[Link]:
    response.headers["Cache-Control"] = "no-store"
    return [
        Link(
            role=role,
            title=TITLES[role],
            url=url,
            qr=segno.make_qr(url).svg_data_uri(scale=6, light="white"),
        )
        for role, url in _links(request, visit).items()
    ]


@routes.post("/keys/{role}")
def replace_key(request: Request, response: Response, visit: GameMaster, role: Role) -> list[Link]:
    """Shuts out everyone who holds the old link, except the game master who asks."""
    _links(request, visit)
    visit.parts.access.keys.replace(role)
    set_key_cookie(response, _links(request, visit)["gm"].rpartition("=")[2])
    visit.parts.table.announce()
    return list_links(request, response, visit)
