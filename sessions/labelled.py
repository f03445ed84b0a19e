"""Rolls that a person checked, as a labelled folder for `dicewatch eval`."""

import json
from collections.abc import Iterable, Iterator

from .errors import LogError
from .log import Log, RollFilter
from .records import Json, LoggedDie, Photo


def _label(die: LoggedDie, photo: Photo) -> Json:
    label: Json = {"kind": die.kind, "value": die.value if die.sure else None}
    if die.x is not None and die.y is not None:
        label["at"] = [round(die.x / photo.width, 4), round(die.y / photo.height, 4)]
    return label


def labelled_files(log: Log, sessions: Iterable[int]) -> Iterator[tuple[str, bytes]]:
    """Each file's path in the folder, and its content."""
    lines = []
    for session in sessions:
        for roll in log.rolls(session, RollFilter(hidden=True)):
            if not (roll.checked and roll.status == "played" and roll.photo):
                continue
            if jpeg := log.photos.read(session, roll.photo.id):
                name = f"images/roll-{roll.id}.jpg"
                # A die that was read but has no place was gone when a later photo was taken.
                shown = [d for d in roll.dice if d.x is not None or d.confidence is None]
                dice = [_label(die, roll.photo) for die in (*shown, *roll.resting)]
                lines.append(json.dumps({"image": name, "dice": dice}) + "\n")
                yield name, jpeg
    if not lines:
        raise LogError(
            "No roll with a photo has been confirmed or corrected yet. "
            "Open a roll and choose All correct."
        )
    yield "labels.jsonl", "".join(lines).encode()
