"""The three keys of a data folder, and the links that carry them."""

import json
import os
import secrets
import socket
from contextlib import suppress
from pathlib import Path
from typing import Literal, get_args

from pydantic import BaseModel, Field, ValidationError

from ...sessions.errors import LogError
from ..folders import DEFAULT_PORT

Role = Literal["watcher", "player", "gm"]
ROLES: tuple[Role, ...] = get_args(Role)  # each may do all that the ones before it may
TITLES: dict[Role, str] = {"gm": "Game master", "player": "Players", "watcher": "Watchers"}
VERSION = 1


def _new_key() -> str:
    return secrets.token_hex(12)


class _Stored(BaseModel):
    version: int = VERSION
    port: int = DEFAULT_PORT  # where the server last listened, for the links
    gm: str = Field(min_length=16)
    player: str = Field(min_length=16)
    watcher: str = Field(min_length=16)


class Keys:
    """Reads the file at each use, so that keys replaced by the command count at once."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "keys.json"

    def _read(self) -> _Stored | None:
        try:
            stored = _Stored.model_validate_json(self.path.read_text("utf-8-sig"))
        except FileNotFoundError:
            return None
        except (OSError, ValidationError, UnicodeDecodeError) as error:
            cause = error.strerror if isinstance(error, OSError) else "it is damaged"
            raise LogError(
                f"{self.path} cannot be read ({cause}). "
                "`dicewatch keys --replace all` writes it anew."
            ) from None
        if stored.version > VERSION:
            raise LogError(f"{self.path} was written by a newer Dicewatch. Upgrade to use it.")
        return stored

    def _write(self, stored: _Stored) -> None:
        draft = self.path.with_suffix(".new")
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with open(draft, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                json.dump(stored.model_dump(), file, indent=1)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.path)
        except OSError as error:
            raise LogError(f"{self.path} cannot be written ({error.strerror}).") from None

    def ensure(self, port: int | None = None) -> None:
        stored = self._read()
        if stored is None:
            self.replace(*ROLES, port=port)
        elif port not in (None, stored.port):
            with suppress(LogError):  # a read-only disk must not keep the server from saying so
                self._write(stored.model_copy(update={"port": port}))

    def replace(self, *roles: Role, port: int | None = None) -> None:
        fields: dict[str, object] = {role: _new_key() for role in ROLES}
        try:
            stored = self._read()
        except LogError:
            if set(roles) != set(ROLES):
                raise
            stored = None
        if stored:
            fields |= stored.model_dump(exclude=set[str](roles))
        self._write(_Stored.model_validate(fields | ({"port": port} if port else {})))

    def role_of(self, key: str) -> Role | None:
        with suppress(LogError):
            if stored := self._read():
                for role in ROLES:
                    if secrets.compare_digest(key.encode(), getattr(stored, role).encode()):
                        return role
        return None

    def links(self, host: str | None = None) -> dict[Role, str]:
        """`host` may carry a port. Without it, the links name this machine's own address."""
        self.ensure()
        stored = self._read()
        assert stored
        host = host or f"{lan_address()}:{stored.port}"
        return {role: f"http://{host}/?key={getattr(stored, role)}" for role in TITLES}


def lan_address() -> str:
    """The address on the default route. Connecting a UDP socket sends nothing."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    return f"{socket.gethostname().split('.')[0]}.local"
