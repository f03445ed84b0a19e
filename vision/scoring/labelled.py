"""Labelled folders: a `labels.jsonl` with a line a picture, beside the pictures."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError, field_validator, model_validator

from ...rules.dice import Die, faces

LABELS_FILE = "labels.jsonl"


class Label(BaseModel, allow_inf_nan=False):
    kind: str
    value: int | None
    box: tuple[float, float, float, float] | None = None
    at: tuple[float, float] | None = None

    @field_validator("kind")
    @classmethod
    def _known_kind(cls, kind: str) -> str:
        kind = kind.strip().lower()
        faces(kind)
        return kind

    @model_validator(mode="after")
    def _possible_value(self) -> "Label":
        if self.value is not None:
            Die(self.kind, self.value)
        return self

    @property
    def centre(self) -> tuple[float, float] | None:
        """As fractions of the picture."""
        if self.box:
            return (self.box[0] + self.box[2]) / 2, (self.box[1] + self.box[3]) / 2
        return self.at


class _Line(BaseModel):
    image: str
    dice: list[Label]


@dataclass(frozen=True)
class LabelledPicture:
    source: str
    path: Path
    labels: tuple[Label, ...]


def _read_labels(path: Path, source: str) -> Iterator[LabelledPicture | str]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        yield f"{path}: cannot be opened ({error.strerror})"
        return
    except UnicodeDecodeError:
        yield f"{path}: not UTF-8 text; save it as UTF-8"
        return
    for number, text in enumerate(lines, 1):
        if not text.strip():
            continue
        try:
            line = _Line.model_validate_json(text)
        except ValidationError as error:
            first = error.errors()[0]
            where = "".join(f"{part}: " for part in first["loc"] if isinstance(part, str))
            yield f"{path}, line {number}: {where}{first['msg'].removeprefix('Value error, ')}"
        else:
            yield LabelledPicture(
                source, path.parent / line.image.replace("\\", "/"), tuple(line.dice)
            )


def find_labelled(folder: Path) -> tuple[list[LabelledPicture], list[str]]:
    """The pictures in and below `folder`, and what is wrong with the lines that were left out."""
    files = sorted(folder.rglob(LABELS_FILE))
    if not files:
        return [], [f"{folder}: {f'holds no {LABELS_FILE}' if folder.is_dir() else 'not a folder'}"]
    found = [item for path in files for item in _read_labels(path, path.parent.resolve().name)]
    pictures = [item for item in found if isinstance(item, LabelledPicture)]
    return pictures, [item for item in found if isinstance(item, str)]
