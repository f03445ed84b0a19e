"""The loop that joins the camera, the throw watcher and the table."""

import logging
import threading
import time
from collections.abc import Callable, Iterator

from ..sessions.errors import StorageError
from ..sessions.records import Json
from ..vision.frame import Frame
from ..vision.reader import Reader
from ..vision.reading import SeenDie
from ..vision.sources import Supervisor
from ..vision.throws import DEFAULT_SETTLE_S, Throw, ThrowWatcher
from .calibrating import Calibrations
from .play import rolls
from .play.recorder import Recorder
from .play.sightings import jpeg_within, sighting
from .play.table import Table

LIVE_SIDE_PX = 640
_LIVE_EVERY_S = 0.2
_RETRY_DISK_EVERY_S = 1.0
_EMPTY_TO_UNCOVER_S = 2.0
_NO_CAMERA = {"status": "none", "message": "No camera is in use.", "advice": ""}

_log = logging.getLogger(__name__)


class Tray:
    def __init__(
        self, source: str | None, table: Table, reader: Callable[[], Reader], settle_s: float | None
    ) -> None:
        self.calibrations = Calibrations(table.store.folder, on_change=table.announce)
        self.camera = Supervisor(source, lambda _: table.announce()) if source else None
        self.viewer_came = threading.Event()
        self._table, self._reader, self._settle_s = table, reader, settle_s
        self._recorder = Recorder(table)
        self._recording = threading.Lock()
        self._stopped = threading.Event()
        self._threads: list[threading.Thread] = []
        self._in_view: tuple[SeenDie, ...] = ()
        self._fault: str | None = None
        self._live: tuple[float, Frame, bytes] | None = None
        self._live_turn = threading.Lock()

    def start(self, wait_for_viewer_s: float = 0) -> None:
        if self.camera:
            jobs = (lambda: self._watch(wait_for_viewer_s), self._save_held)
            self._threads = [threading.Thread(target=job, daemon=True) for job in jobs]
            for thread in self._threads:
                thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self.viewer_came.set()
        if self.camera:
            self.camera.stop()
        for thread in self._threads:
            thread.join(timeout=10)

    def view(self, *, hidden: bool) -> Json:
        withheld = not hidden and self._table.standing.screen != "open"
        return {
            **(self.camera.state.to_json() if self.camera else _NO_CAMERA),
            "live": bool(self.camera and self.camera.live),
            "warning": self._fault or (self.calibrations.warning if self.camera else None),
            "unsaved": self._recorder.unsaved,
            "withheld": withheld,
            "dice": [] if withheld else [die.to_json() for die in self._in_view],
        }

    def live_jpeg(self) -> bytes | None:
        """Encoded only when someone looks, and once for everyone who does."""
        frame = self.camera.latest if self.camera else None
        if frame is None:
            return None
        with self._live_turn:
            at, encoded, jpeg = self._live or (0.0, None, b"")
            if frame is not encoded and time.monotonic() - at >= _LIVE_EVERY_S:
                jpeg = jpeg_within(frame.picture(), LIVE_SIDE_PX, quality=70)
                self._live = (time.monotonic(), frame, jpeg)
            return jpeg

    def _watch(self, wait_for_viewer_s: float) -> None:
        assert self.camera
        self.viewer_came.wait(wait_for_viewer_s)
        for frames in self.camera.connections():
            try:
                self._follow(frames, self.camera)
            except Exception as error:  # the page stays up, and a camera is opened anew
                _log.exception("Watching the tray failed.")
                self._fault = f"Watching the tray failed ({error}). Check the last roll."
            if self.camera.state.status != "ended":
                self._in_view = ()
            self._table.announce()

    def _new_watcher(self, camera: Supervisor) -> ThrowWatcher:
        settle_s = DEFAULT_SETTLE_S if self._settle_s is None else self._settle_s
        view_for = self.calibrations.view_for
        return ThrowWatcher(self._reader(), live=camera.live, settle_s=settle_s, view_for=view_for)

    def _follow(self, frames: Iterator[Frame], camera: Supervisor) -> None:
        watcher, revision = self._new_watcher(camera), self.calibrations.revision
        was_hiding, empty_since = False, None
        for frame in frames:
            self.calibrations.observe(frame, watcher.idle)
            if camera.live and watcher.idle and revision != self.calibrations.revision:
                # Dice that the old outline hid must not count as thrown.
                watcher, revision = self._new_watcher(camera), self.calibrations.revision
            # A throw is hidden if the screen was up at any time while its dice moved.
            was_hiding = self._table.standing.screen == "hiding" or (
                was_hiding and not watcher.idle
            )
            self._record(watcher, watcher.feed(frame), was_hiding)
            if watcher.in_view or not watcher.idle:
                empty_since = None
            elif empty_since is None:
                empty_since = frame.at_s
            elif frame.at_s - empty_since >= _EMPTY_TO_UNCOVER_S:
                empty_since = None
                self._uncover()
        if camera.state.status == "ended":
            self._record(watcher, watcher.finish(), was_hiding)

    def _record(self, watcher: ThrowWatcher, throws: list[Throw], was_hiding: bool) -> None:
        changed, self._in_view = watcher.in_view != self._in_view, watcher.in_view
        for throw in throws:
            height, width = throw.picture.shape[:2]
            view = self.calibrations.view_for((width, height))
            seen = sighting(throw.picture, throw.dice, throw.thrown, view)
            screen = "hiding" if was_hiding else self._table.standing.screen
            with self._recording:
                self._recorder.record((watcher, throw.number), seen, screen)
            self._fault = None
        if changed or throws:
            self._table.announce()

    def _uncover(self) -> None:
        if self._table.standing.screen == "covered":
            try:
                self._table.do(rolls.uncover)
            except StorageError:
                return  # it stays covered until the disk is back

    def _save_held(self) -> None:
        while not self._stopped.wait(_RETRY_DISK_EVERY_S):
            if self._recorder.unsaved:
                with self._recording:
                    self._recorder.save_held()
                self._table.announce()
