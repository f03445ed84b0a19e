"""`dicewatch read`: the dice in pictures."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..console import JsonFlag, complain, print_json, print_table

if TYPE_CHECKING:
    from ...vision.reading import SeenDie


def register(cli: typer.Typer) -> None:
    cli.command()(read)


def _pictures_in(folder: Path) -> list[Path]:
    from ...vision.pictures import SUFFIXES

    named = (path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES)
    return sorted(path for path in named if path.is_file() and not path.name.startswith("."))


def _rows(dice: Sequence["SeenDie"], fate: int | None) -> Iterator[tuple[str, ...]]:
    for index, die in enumerate(dice):
        notes = ["Fate Die" * (index == fate), "unsure" * (not die.sure), die.flag]
        value, place = "?" if die.value is None else str(die.value), f"{die.x:.0f}, {die.y:.0f}"
        yield die.kind, value, place, f"{die.confidence:.1%}", ", ".join(filter(None, notes))


def _write_new(folder: Path, stem: str, jpeg: bytes) -> None:
    """Never over another file: two inputs may share a name, and the folder may be their own."""
    folder.mkdir(parents=True, exist_ok=True)
    path, copies = folder / f"{stem}-read.jpg", 1
    while path.exists():
        copies += 1
        path = folder / f"{stem}-read-{copies}.jpg"
    path.write_bytes(jpeg)


def read(
    pictures: Annotated[list[str], typer.Argument(help="Picture files, or folders of them.")],
    annotated: Annotated[
        Path | None,
        typer.Option(
            "--annotate", metavar="FOLDER", help="Write pictures with the values drawn on."
        ),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Read every die in pictures."""
    from ...rules.fate import fate_die
    from ...vision.annotate import annotate
    from ...vision.pictures import PictureError, encode_jpeg, open_picture
    from ...vision.reader import Reader

    reader, failed = Reader(), False
    for given in pictures:
        names = (
            [str(path) for path in _pictures_in(Path(given))] if Path(given).is_dir() else [given]
        )
        if not names:
            complain(f"{given}: the folder holds no pictures")
            failed = True
        for name in names:
            try:
                picture = open_picture(Path(name))
            except PictureError as error:
                complain(f"{name}: {error}")
                failed = True
                continue
            dice = reader.read(picture)
            fate = fate_die([(die.x, die.y) for die in dice])
            if as_json:
                height, width = picture.shape[:2]
                seen = [die.to_json() for die in dice]
                print_json(
                    {"image": name, "width": width, "height": height, "dice": seen, "fate": fate}
                )
            else:
                count = "1 die" if len(dice) == 1 else f"{len(dice) or 'no'} dice"
                print(f"{typer.format_filename(name)}: {count}")
                print_table(("Kind", "Value", "At", "Confidence", "Notes"), list(_rows(dice, fate)))
            try:
                if annotated:
                    _write_new(
                        annotated, Path(name).stem, encode_jpeg(annotate(picture, dice, fate))
                    )
            except OSError as error:
                complain(f"{annotated}: cannot be written to ({error.strerror})")
                failed = True
    raise typer.Exit(int(failed))
