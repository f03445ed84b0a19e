"""Rolls that a person checked, as a labelled folder for `dicewatch eval`."""

import json
from collections.abc import Iterable
from pathlib import Path

from .errors import LogError
from .log import Log, RollFilter
from .records import Json, LoggedDie, Photo
from .zipping import Files


def _label(die: LoggedDie, photo: Photo) -> Json:
    label: Json = {"kind": die.kind, "value": die.value if die.sure else None}
    if die.x is not None and die.y is not None:
        label["at"] = [round(die.x / photo.width, 4), round(die.y / photo.height, 4)]
    return label


def labelled_files(log: Log, sessions: Iterable[int]) -> Files:
    lines, photos = [], dict[str, Path]()
    for session in sessions:
        for roll in log.rolls(session, RollFilter(hidden=True)):
            if not (roll.checked and roll.status == "played" and roll.photo):
                continue
            if (path := log.photos.path(session, roll.photo.id)).exists():
                name = f"images/roll-{roll.id}.jpg"
                # A die that was read but has no place was gone when a later photo was taken.
                shown = [d for d in roll.dice if d.x is not None or d.confidence is None]
                dice = [_label(die, roll.photo) for die in (*shown, *roll.resting)]
                lines.append(json.dumps({"image": name, "dice": dice}) + "\n")
                photos[name] = path
    if not lines:
        raise LogError(
            "No roll with a photo has been confirmed or corrected yet. "
            "Open a roll and choose All correct."
        )
    return {**photos, "labels.jsonl": "".join(lines)}
