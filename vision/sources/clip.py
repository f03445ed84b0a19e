"""Frames from a video file or a GIF, on its own timestamps."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from ..frame import Frame
from .source import Source, SourceError

_QUIET = "-8"
_TEXT_AS_VIDEO = int.from_bytes(b"ansi", "little")  # FFmpeg would play a text file


class Clip(Source):
    """With `realtime` it waits for each frame's time, but never skips one to catch up."""

    live = False

    def __init__(self, path: Path, realtime: bool) -> None:
        super().__init__()
        self._path, self._realtime = path, realtime
        try:
            with path.open("rb") as file:
                empty = not file.read(1)
        except OSError as error:
            raise SourceError(
                "failed",
                f"{path}: cannot be opened ({error.strerror}).",
                "A source is pi, a webcam's number or a clip's path.",
            ) from None
        if empty:
            raise SourceError("failed", f"{path}: the file is empty.")
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", _QUIET)
        # An absolute path, or FFmpeg takes the start of "game:1.mp4" for a protocol.
        self._capture = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        if self._capture.get(cv2.CAP_PROP_FOURCC) == _TEXT_AS_VIDEO or not self._capture.grab():
            self._close()
            raise SourceError("failed", f"{path}: not a video or GIF that plays, or cut off.")

    def frames(self) -> Iterator[Frame]:
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        step_s = 1 / rate if rate > 0 else 1 / 30
        began, at_s, count = time.monotonic(), -step_s, 0
        decoded, picture = self._capture.retrieve()
        while decoded:
            stamp_s = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            at_s = stamp_s if stamp_s > at_s else at_s + step_s  # raw streams carry no times
            if self._stopped.wait(began + at_s - time.monotonic() if self._realtime else 0):
                return
            yield Frame.of(at_s, np.asarray(picture, np.uint8))
            count += 1
            decoded, picture = self._capture.read()
        # The stated length is an estimate in some formats, so only a large shortfall counts.
        length_s = self._capture.get(cv2.CAP_PROP_FRAME_COUNT) * step_s
        if max(at_s, count * step_s) < 0.75 * length_s - 0.5:
            raise SourceError(
                "failed", f"{self._path}: cut off or damaged at {at_s:.1f} s of {length_s:.1f} s."
            )

    def _close(self) -> None:
        self._capture.release()
