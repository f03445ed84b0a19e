"""Posts rolls to a Discord webhook from the log, so that no roll ever waits for it."""

import json
import logging
import re
import threading
from contextlib import suppress
from importlib.metadata import version

import httpx

from ..sessions.errors import NotFoundError, StorageError
from ..sessions.log import Log
from ..sessions.records import Event, Json, LoggedRoll
from ..sessions.wording import NOT_REWOUND, as_text, dice_in_words
from .play.table import Table

# Discord itself, or a relay on this machine.
_ADDRESS = re.compile(
    r"(https://((canary|ptb)\.)?discord(app)?\.com|http://(localhost|127\.0\.0\.1)(:\d{1,5})?)"
    r"/api(/v\d+)?/webhooks/\d+/[\w-]+(\?thread_id=\d+)?",
    re.ASCII,
)
_MOST_CONTENT_CHARS = 2000
_SUPPRESS_EMBEDS = 1 << 2
_UNKNOWN_MESSAGE = 10008
_FIRST_RETRY_S, _LONGEST_RETRY_S = 1.0, 60.0

_log = logging.getLogger(__name__)


def is_webhook(address: str) -> bool:
    return bool(_ADDRESS.fullmatch(address))


def set_webhook(log: Log, address: str | None) -> None:
    """Rolls from before now are not posted."""
    log.remember("webhook", address and {"address": address, "after": log.last_event()})
    log.forget_posts()


def message_for(roll: LoggedRoll) -> str:
    title = as_text(", ".join(filter(None, (roll.who, f"roll {roll.number}"))))
    if roll.status != "played" or roll.outcome is None:
        return f"~~{title}~~ {'was withdrawn' if roll.status == 'dismissed' else 'is in doubt'}."
    lines = (
        roll.asked,
        dice_in_words(roll),
        roll.outcome.detail if roll.used else None,
        NOT_REWOUND if roll.not_rewound else None,
    )
    headline = f"**{as_text(roll.outcome.text)}** ({title})"
    content = "\n".join((headline, *map(as_text, filter(None, lines))))
    if len(content) > _MOST_CONTENT_CHARS:
        return content[: _MOST_CONTENT_CHARS - 1].rstrip("\\") + "…"
    return content


class _LaterError(Exception):
    def __init__(self, reason: str, wait_s: float | None = None) -> None:
        super().__init__(reason)
        self.wait_s = wait_s


def _field(reply: httpx.Response, name: str) -> object:
    with suppress(ValueError, AttributeError):
        return reply.json().get(name)
    return None


class Webhook:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._trouble: str | None = None
        self._seen = 0  # events that needed no post are skipped without a write
        self._news, self._stopped = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        table.listeners.append(self._news.set)

    def start(self) -> None:
        self._news.set()
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._news.set()
        self._thread.join(timeout=2)

    @property
    def trouble(self) -> str | None:
        return self._trouble

    def _report(self, trouble: str | None) -> None:
        if trouble != self._trouble:
            self._trouble = trouble
            self._table.announce()

    def _run(self) -> None:
        retry_s = _FIRST_RETRY_S
        while self._news.wait() and not self._stopped.is_set():
            self._news.clear()
            try:
                self._catch_up()
                retry_s = _FIRST_RETRY_S
            except Exception as error:  # the thread must outlive any fault, or posts end unseen
                later = error if isinstance(error, _LaterError) else _LaterError("A post failed.")
                if later is not error:  # not its text, which may hold the address
                    _log.error("Posting to Discord failed: %s", type(error).__name__)
                if later.wait_s is None:
                    self._report(f"{later} The rolls are kept, and will be posted later.")
                self._stopped.wait(later.wait_s or retry_s)
                retry_s = min(2 * retry_s, _LONGEST_RETRY_S)
                self._news.set()

    def _catch_up(self) -> None:
        while not self._stopped.is_set():
            with self._table.store.reading() as log:
                hook, until = log.recall("webhook"), log.last_event()
                if not hook or "refused" in hook:
                    return self._report(hook and hook["refused"])
                events = log.events(max(hook["after"], self._seen), until, hidden=False, limit=1)
            if not events:
                self._seen = until
                return self._report(None)
            self._tell(hook, events[0])
            self._seen = events[0].id
        return None

    def _tell(self, hook: Json, event: Event) -> None:
        if event.type not in ("roll", "changed"):
            return
        with self._table.store.reading() as log:
            try:
                roll = log.roll(json.loads(event.data)["id"], hidden=False)
            except NotFoundError:
                return
            posted = log.post(roll.id)
            photo = roll.photo.id if roll.photo and not roll.photo.private else None
            post: Json = {**(posted or {}), "content": message_for(roll), "photo": photo}
            if post == posted or not (posted or event.type == "roll"):
                return
            is_new_photo = photo and photo != (posted or {}).get("photo")
            jpeg = log.photos.read(roll.session, photo) if photo and is_new_photo else None
        reply = self._send(hook["address"], post, f"roll-{roll.number}.jpg", jpeg)
        changes: Json = {"after": event.id}
        if reply.status_code in (401, 403, 404) and _field(reply, "code") != _UNKNOWN_MESSAGE:
            changes["refused"] = "Discord no longer knows this webhook. Set a new one in Settings."
        message = str(_field(reply, "id")) if reply.is_success else ""
        self._store(
            hook, changes, roll.id, {**post, "id": message} if message.isdecimal() else None
        )

    def _send(self, address: str, post: Json, name: str, jpeg: bytes | None) -> httpx.Response:
        url = httpx.URL(address)
        if "id" in post:
            method, url = "PATCH", url.copy_with(path=f"{url.path}/messages/{post['id']}")
        else:
            method, url = "POST", url.copy_merge_params({"wait": "true"})
        payload: Json = {
            "content": post["content"],
            "allowed_mentions": {"parse": []},
            "flags": _SUPPRESS_EMBEDS,
        }
        body: Json = {"json": payload}
        if jpeg:
            payload["attachments"] = [{"id": 0, "filename": name}]  # an edit drops the old photo
            files = {"files[0]": (name, jpeg, "image/jpeg")}
            body = {"data": {"payload_json": json.dumps(payload)}, "files": files}
        agent = {"User-Agent": f"DiscordBot (Dicewatch, {version('dicewatch')})"}
        try:
            secure = url.scheme == "https"  # a relay on this machine needs no proxy or certificates
            reply = httpx.request(
                method, url, headers=agent, timeout=20, trust_env=secure, verify=secure, **body
            )
        except httpx.HTTPError:  # its text may hold the address, which is a secret
            raise _LaterError("Discord cannot be reached.") from None
        if reply.status_code == 429:
            wait_s = _field(reply, "retry_after")
            raise _LaterError(
                "Discord is busy.", wait_s if isinstance(wait_s, int | float) else None
            )
        if reply.is_server_error:
            raise _LaterError("Discord is having trouble.")
        return reply

    def _store(self, hook: Json, changes: Json, roll: int, post: Json | None) -> None:
        """Waits out a full disk here, or the roll would be posted a second time."""
        while not self._stopped.is_set():
            with suppress(StorageError):
                with self._table.store.writing() as log:
                    if log.recall("webhook") == hook:  # else it was replaced meanwhile
                        log.remember("webhook", hook | changes)
                        if post:
                            log.put_post(roll, post)
                return
            self._stopped.wait(_FIRST_RETRY_S)
