"""Make a model folder: python -m training --help. Run it again to go on after a stop."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Annotated

import cv2
import typer
from platformdirs import user_cache_path
from rich.progress import Progress

from dicewatch.models.folder import SHIPPED, ModelError
from dicewatch.models.runners import Networks
from dicewatch.vision.evaluation.labelled import LabelledPicture, find_labelled
from dicewatch.vision.pictures import PictureError

from .reader import stages
from .rounds import Round

# Each of these packages has a module `stages`, whose `train(round)` writes into `round.models`.
_OTHER_PARTS = ("appearance", "occlusion", "throws")
_SCORING = "scoring"  # the fit alone; it also follows the training of any of the reader's networks
_PARTS = (*stages.COURSES, _SCORING, *_OTHER_PARTS)


def _photos(folder: Path | None, kind: str | None, option: str) -> list[LabelledPicture]:
    photos, faults = find_labelled(folder, kind) if folder else ([], [])
    faults += [f"{photo.path}: no such picture" for photo in photos if not photo.path.is_file()]
    if faults:
        raise typer.BadParameter(faults[0], param_hint=option)
    return photos


def _run(this: Round, parts: Sequence[str], scored_on: Sequence[LabelledPicture]) -> None:
    this.copy_start()
    networks = [name for name in parts if name in stages.COURSES]
    if networks or _SCORING in parts:
        stages.train(this, networks)
        stages.fit_scoring(this)
        stages.score(this, scored_on)
    for name in _OTHER_PARTS:  # they read with the networks that were just trained
        if name in parts:
            import_module(f"training.{name}.stages").train(this)


def main(
    work: Annotated[
        Path, typer.Option(help="Where renders, checkpoints and models/ go.")
    ] = user_cache_path("dicewatch") / "training",  # noqa: B008
    scale: Annotated[float, typer.Option(min=1e-5, help="Multiplies renders and steps.")] = 1.0,
    longer: Annotated[float, typer.Option(min=1e-5, help="Multiplies the steps alone.")] = 1.0,
    only: Annotated[list[str] | None, typer.Option(help=f"One of {', '.join(_PARTS)}.")] = None,
    start: Annotated[Path, typer.Option(help="The model folder to go on from.")] = SHIPPED,
    from_scratch: Annotated[bool, typer.Option(help="Start from random weights.")] = False,
    freeze_stem: Annotated[
        bool,
        typer.Option(help="Leave the first layers of pose and face as they are, to save time."),
    ] = False,
    rate: Annotated[float, typer.Option(min=0, help="The peak rate; 0 only exports.")] = 0.002,
    seed: Annotated[int, typer.Option(help="A new seed starts a new round.")] = 0,
    fonts: Annotated[Path, typer.Option(help="A folder of fonts.")] = Path("/usr/share/fonts"),
    backgrounds: Annotated[
        list[Path] | None, typer.Option(exists=True, help="A folder of photographs with no dice.")
    ] = None,
    hands: Annotated[
        Path | None, typer.Option(exists=True, help="A folder of cut-outs of hands.")
    ] = None,
    real: Annotated[Path | None, typer.Option(help="Labelled photos to train and fit on.")] = None,
    check: Annotated[Path | None, typer.Option(help="Other labelled photos, to score on.")] = None,
    kind: Annotated[str | None, typer.Option(help="For class names with only a value.")] = None,
) -> None:
    """Render dice, train the networks, fit the reader to them, and score WORK/models."""
    if unknown := set(only or ()) - set(_PARTS):
        raise typer.BadParameter(f"no part is called {min(unknown)}", param_hint="--only")
    if start.resolve() == (work / "models").resolve():
        raise typer.BadParameter("this round would overwrite it; copy it", param_hint="--start")
    try:
        Networks(start)
    except ModelError as error:
        raise typer.BadParameter(str(error), param_hint="--start") from None
    trained_on, scored_on = _photos(real, kind, "--real"), _photos(check, kind, "--check")
    if both := {p.path.resolve() for p in trained_on} & {p.path.resolve() for p in scored_on}:
        raise typer.BadParameter(f"{min(both)} is also in --real", param_hint="--check")
    cv2.setNumThreads(1)  # the pictures are too small to gain from more
    with Progress() as progress:
        this = Round(
            work=work,
            progress=progress,
            start=start,
            scale=scale,
            longer=longer,
            rate=rate,
            seed=seed,
            from_scratch=from_scratch,
            freeze_stem=freeze_stem,
            fonts=fonts,
            backgrounds=backgrounds or (),
            hands=hands,
            photos=trained_on,
        )
        try:
            _run(this, only or _PARTS, scored_on)
        except PictureError as error:
            raise typer.BadParameter(str(error)) from None
    print(f"The model folder is {this.models}")


if __name__ == "__main__":
    typer.run(main)
