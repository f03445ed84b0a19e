"""`dicewatch eval`: how well the reader does on labelled pictures."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..console import JsonFlag, complain, fail, print_json, print_table

if TYPE_CHECKING:
    from ...vision.scoring.figures import Figures, Scored


def register(cli: typer.Typer) -> None:
    cli.command("eval")(evaluate)


def _summary(results: Sequence["Scored"]) -> dict[str, object]:
    from ...vision.scoring.figures import by_confidence, by_kind, by_source, figures

    def numbers(found: "Figures") -> dict[str, object]:
        return {**found.shares, "counts": asdict(found)}

    return {
        **numbers(figures(results)),
        "by_kind": {kind: numbers(found) for kind, found in by_kind(results).items()},
        "by_source": {source: numbers(found) for source, found in by_source(results).items()},
        "by_confidence": {
            band: {"dice": count, "right": right}
            for band, (count, right) in by_confidence(results).items()
        },
    }


def _score_folders(
    folders: Sequence[Path], models: Path | None
) -> tuple[list["Scored"], list[str]]:
    from rich.console import Console
    from rich.progress import track

    from ...models.runners import NAMES, SHIPPED
    from ...vision.pictures import PictureError, open_picture
    from ...vision.reader import Reader
    from ...vision.scoring.figures import score
    from ...vision.scoring.labelled import find_labelled

    if models and not all((models / f"{name}.onnx").is_file() for name in NAMES):
        fail(f"{models}: must hold {', '.join(f'{name}.onnx' for name in NAMES)}")
    found = [find_labelled(folder) for folder in folders]
    faults = [fault for _, folder_faults in found for fault in folder_faults]
    pictures = [picture for folder_pictures, _ in found for picture in folder_pictures]
    known = [each for each in pictures if all(label.value is not None for label in each.labels)]
    reader, results = Reader(models=models or SHIPPED), []
    for labelled in track(known, "Reading", console=Console(stderr=True), transient=True):
        try:
            picture = open_picture(labelled.path)
        except PictureError as error:
            faults.append(f"{labelled.path}: {error}")
        else:
            results.append(
                score(labelled, reader.read(picture), (picture.shape[1], picture.shape[0]))
            )
    return results, faults


def evaluate(
    folders: Annotated[
        list[Path], typer.Argument(help="Folders with a labels.jsonl in or below them.")
    ],
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write an HTML report with every misread.")
    ] = None,
    min_right: Annotated[
        float, typer.Option(min=0, max=100, metavar="PERCENT", help="Fail if fewer dice are right.")
    ] = 0,
    models: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Score these networks, not the shipped ones."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Score the reader on labelled pictures."""
    from ...vision.scoring.figures import figures
    from ...vision.scoring.report import html_report
    from ...vision.scoring.tables import tables

    if 0 < min_right <= 1:
        fail(f"--min-right is a percentage: for {min_right:.0%} give {min_right * 100:g}")
    results, faults = _score_folders(folders, models)
    for fault in faults:
        complain(fault)
    if not results:
        fail("there is no picture to score")
    if as_json:
        print_json(_summary(results))
    else:
        for table in tables(results):
            print_table(*table)
    if report:
        try:
            report.write_text(html_report(results), encoding="utf-8", errors="replace")
        except OSError as error:
            fail(f"{report}: cannot be written ({error.strerror})")
    right = figures(results).shares["dice_right"]
    if right is not None and round(right * 100, 9) < min_right:
        fail(f"{right:.1%} of dice are right, which is below {min_right:g}%")
    raise typer.Exit(int(bool(faults)))
