"""Telling throws from every other movement over the tray."""

from .throw import Throw
from .watcher import DEFAULT_SETTLE_S, ThrowWatcher

__all__ = ["DEFAULT_SETTLE_S", "Throw", "ThrowWatcher"]
