"""Carries the camera's throws into the log, and holds them while the disk refuses."""

from collections import deque
from collections.abc import Hashable
from dataclasses import replace

from ...sessions.errors import StorageError
from .rolls import Landed, Screen, Sighting, log_throw
from .table import Table

_MOST_HELD_PHOTOS = 200  # past this, held throws keep their dice but not their pictures


class Recorder:
    """For one thread. A throw with the name of the one before it amends that one."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._held: deque[tuple[Hashable, Sighting, Screen]] = deque()
        self._last: tuple[Hashable, Landed | None] = (None, None)

    @property
    def unsaved(self) -> int:
        return len(self._held)

    def record(self, name: Hashable, seen: Sighting, screen: Screen) -> None:
        if len(self._held) >= _MOST_HELD_PHOTOS:
            seen = replace(seen, jpeg=None)
        self._held.append((name, seen, screen))
        self.save_held()

    def save_held(self) -> None:
        while self._held:
            try:
                self._save(*self._held[0])
            except StorageError:
                return
            except Exception:
                self._held.popleft()  # or it would bar every later throw
                raise
            self._held.popleft()

    def _save(self, name: Hashable, seen: Sighting, screen: Screen) -> None:
        last_name, landed = self._last
        amends = landed if name == last_name else None
        self._last = (name, self._table.do(lambda log: log_throw(log, seen, amends, screen)))
