"""Every request passes here first: host name, origin, rate, key and size."""

import ipaddress
import socket
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from fastapi import HTTPException
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from . import limits
from .keys import Keys, Role

STATIC = Path(__file__).parents[1] / "static"
PAGES = {"/": "index.html", "/overlay": "overlay.html", "/calibrate": "calibrate/index.html"}
COOKIE = "dicewatch_key"
_COOKIE_S = 400 * 24 * 3600  # the longest that browsers keep one
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:;"
    " object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def _as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _as_address(host)
    return host == "localhost" or bool(address and address.is_loopback)


def _split(url: str) -> tuple[str, str]:
    """Its host name, and the same with the port."""
    try:
        parts = urlsplit(url)
        return (parts.hostname or "").rstrip("."), parts.netloc.lower()
    except ValueError:
        return "", ""


def host_name(request: Request) -> str:
    return _split(f"//{request.headers.get('host', '')}")[0]


@dataclass(frozen=True)
class Access:
    keys: Keys
    lan: bool
    names: frozenset[str]

    @classmethod
    def of(cls, keys: Keys, lan: bool, more_names: Iterable[str]) -> "Access":
        own = socket.gethostname()
        short = own.split(".")[0]
        names = (*more_names, own, short, *(f"{short}.{end}" for end in ("local", "lan", "home")))
        return cls(keys, lan, frozenset(name.lower() for name in names))

    def serves(self, host: str) -> bool:
        """A bare address is safe to answer: only a name can be pointed here by another site."""
        return is_loopback(host) or (self.lan and bool(host in self.names or _as_address(host)))

    def role_of(self, request: Request) -> Role | None:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        given = bearer if scheme.lower() == "bearer" else request.query_params.get("key")
        if given is not None:
            return self.keys.role_of(given.strip())
        # Both ends must be local: what a proxy on this machine passes on needs a key.
        local = request.client and is_loopback(request.client.host)
        if local and is_loopback(host_name(request)) and "x-forwarded-for" not in request.headers:
            return "gm"
        return self.keys.role_of(request.cookies.get(COOKIE, ""))


def _from_another_site(request: Request) -> bool:
    if request.method == "GET" and request.url.path in PAGES:
        return False  # a link followed from a chat; no other site may frame or read the page
    # Browsers send Sec-Fetch-Site only to localhost and HTTPS, so phones are judged by the rest.
    if request.headers.get("sec-fetch-site") in ("cross-site", "same-site"):
        return True
    source = request.headers.get("origin") or request.headers.get("referer")
    return source is not None and _split(source)[1] != request.headers.get("host", "").lower()


def set_key_cookie(response: Response, key: str) -> None:
    response.set_cookie(COOKIE, key, _COOKIE_S, httponly=True, samesite="lax")


def _refuse(status: int, reason: str, **headers: str) -> Response:
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return JSONResponse({"detail": reason}, status, named)


def _too_large(most: int) -> str:
    limit = f"{most // 10**6} MB" if most >= 10**6 else f"{most // 1000} kB"
    return f"That is over the limit of {limit}."


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access
        self._buckets = limits.Buckets()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        most = left = limits.most_bytes(scope["path"])

        async def receive_within_limit() -> Message:
            nonlocal left
            message = await receive()
            left -= len(message.get("body", b""))
            if left < 0:
                raise HTTPException(413, _too_large(most))
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self._turn_away(Request(scope), most) or self._app
        return await answer(scope, receive_within_limit, send_with_headers)

    def _turn_away(self, request: Request, most: int) -> Response | None:
        if not self._access.serves(host_name(request)):
            fix = "--host-name" if self._access.lan else "--lan"
            return _refuse(403, f"Dicewatch does not answer to this host name. See {fix}.")
        if _from_another_site(request):
            return _refuse(403, "Requests from other sites' pages are refused.")
        path = request.url.path
        address = request.client.host if request.client else ""
        if not self._buckets.allow(address, limits.rate_for(request.method, path)):
            return _refuse(429, "Too many requests. Wait a moment.", retry_after="1")
        if path.startswith("/static/"):
            return None
        role = self._access.role_of(request)
        if role is None and path in PAGES:
            return FileResponse(STATIC / "locked.html", 401)
        if role is None:
            reason = "A key is needed. Ask the game master for a link."
            return _refuse(401, reason, www_authenticate="Bearer")
        if path in PAGES and (key := request.query_params.get("key")):
            # The key moves from the address bar, where others could read it, to a cookie.
            rest = request.url.remove_query_params("key").query
            redirect = RedirectResponse(f"{path}?{rest}" if rest else path, 303)
            set_key_cookie(redirect, key.strip())
            return redirect
        if int(request.headers.get("content-length", 0)) > most:
            return _refuse(413, _too_large(most))
        request.state.role = role
        return None
