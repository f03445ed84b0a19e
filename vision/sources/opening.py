"""From the SOURCE of the command line to an open source."""

import re
from pathlib import Path

from .clip import Clip
from .pi import PiCamera
from .source import Source
from .webcam import Webcam


def is_camera(spec: str) -> bool:
    return re.fullmatch(r"pi|[0-9]{1,3}", spec, re.IGNORECASE) is not None


def open_source(spec: str, *, realtime: bool) -> Source:
    """`spec` is `pi`, a webcam's number or a clip's path. `realtime` paces a clip."""
    if not is_camera(spec):
        return Clip(Path(spec), realtime)
    return Webcam(int(spec)) if spec.isdigit() else PiCamera()
