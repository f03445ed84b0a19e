"""Frames from a USB or built-in camera, never stale."""

import os
import queue
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from ..frame import Frame
from ..reading import Picture
from .source import Source, SourceError

DEVICES = Path("/dev") if sys.platform == "linux" else None
HUNG_AFTER_S = 5.0
WARM_UP_S = 1.0  # a webcam starts dark, and dice that fade in would look thrown

_WANTED = {
    cv2.CAP_PROP_FOURCC: int.from_bytes(b"MJPG", "little"),  # USB 2 is too slow for raw HD
    cv2.CAP_PROP_FRAME_WIDTH: 1920,
    cv2.CAP_PROP_FRAME_HEIGHT: 1080,
    cv2.CAP_PROP_FPS: 15,
}


def _why_not_open(number: int) -> SourceError:
    if DEVICES is None:
        return SourceError(
            "missing",
            f"Webcam {number} does not open.",
            "Plug it in, close other programs that use it, and allow this terminal to use the"
            " camera in the system's privacy settings.",
        )
    device = DEVICES / f"video{number}"
    if not device.exists():
        return SourceError(
            "missing",
            f"There is no webcam {number}.",
            "Plug it in, or find its number with `dicewatch doctor`.",
        )
    if not os.access(device, os.R_OK | os.W_OK):
        return SourceError(
            "failed",
            f"This user may not use webcam {number}.",
            "Run `sudo usermod -aG video $USER`, then log in again.",
        )
    return SourceError(
        "busy",
        f"Webcam {number} is in use, or is no camera.",
        f"Close the program that `fuser -v {device}` names, or try another number."
        " A camera on the Pi's ribbon cable is `--source pi`.",
    )


class Webcam(Source):
    """A thread keeps the driver's queue empty, and decodes a frame only when one is wanted."""

    live = True

    def __init__(self, number: int) -> None:
        super().__init__()
        self._number = number
        self._capture = cv2.VideoCapture(number, cv2.CAP_V4L2 if DEVICES else cv2.CAP_ANY)
        if not self._capture.isOpened():
            raise _why_not_open(number)
        for name, value in _WANTED.items():
            self._capture.set(name, value)  # the driver takes the nearest that it has
        self._wanted = threading.Event()
        self._handed: queue.SimpleQueue[tuple[float, Picture] | SourceError | None]
        self._handed = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._drain, name="webcam", daemon=True)
        self._thread.start()

    def _drain(self) -> None:
        began: float | None = None
        try:
            while not self._stopped.is_set() and self._capture.grab():
                now = time.monotonic()
                began = now if began is None else began
                if self._wanted.is_set() and now - began >= WARM_UP_S:
                    self._hand_over(now - began)
        finally:
            self._capture.release()
            unplugged = SourceError(
                "unplugged",
                f"Webcam {self._number} has gone.",
                "Plug it in again, straight into the computer or a powered hub.",
            )
            self._handed.put(_why_not_open(self._number) if began is None else unplugged)

    def _hand_over(self, at_s: float) -> None:
        try:
            decoded, picture = self._capture.retrieve()
        except cv2.error:
            return  # USB garbles a frame now and then
        if decoded:
            self._wanted.clear()
            self._handed.put((at_s, np.asarray(picture, np.uint8)))

    def frames(self) -> Iterator[Frame]:
        while not self._stopped.is_set():
            self._wanted.set()
            try:
                handed = self._handed.get(timeout=HUNG_AFTER_S + WARM_UP_S)
            except queue.Empty:
                raise SourceError(
                    "hung",
                    f"Webcam {self._number} has stopped sending pictures.",
                    "Unplug it and plug it in again. If it recurs, use a powered hub.",
                ) from None
            if handed is None or self._stopped.is_set():
                return
            if isinstance(handed, SourceError):
                raise handed
            yield Frame.of(*handed)

    def stop(self) -> None:
        super().stop()
        self._handed.put(None)

    def _close(self) -> None:
        self._thread.join(HUNG_AFTER_S)  # a hung driver keeps the thread, which releases later
