"""Render, train and export: python -m training --help. Run it again to go on after a stop."""

import shutil
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated

import cv2
import typer
from platformdirs import user_cache_path
from rich.progress import Progress

from dicewatch.models.runners import NAMES, SHIPPED, Networks
from dicewatch.vision.scoring.labelled import find_labelled

from . import examples, shards
from .assets import Assets, load_assets
from .decoys import Decoys
from .fit import Run, fit
from .real import cut_real_examples

# What a round of --scale 1 does.
_RENDERS = {"close-ups": 150_000, "decoy-close-ups": 30_000, "tiles": 40_000}
_STEPS = {"finder": 6_000, "pose": 8_000, "face": 8_000}


def _render(
    work: Path,
    scale: float,
    seed: int,
    fonts: Path,
    backgrounds: Sequence[Path],
    networks: Networks,
    progress: Progress,
) -> None:
    @cache
    def assets() -> Assets:
        return load_assets(fonts, backgrounds)

    makers: tuple[shards.Maker, ...] = (examples.close_up, Decoys(networks), examples.tile)
    for (name, count), make in zip(_RENDERS.items(), makers, strict=True):
        missing = list(shards.missing_shards(work / name, max(1, round(count * scale))))
        for path, size in progress.track(missing, description=f"Rendering {name}"):
            shards.render_shard(path, size, make, assets(), seed)


def _cut_real(work: Path, folder: Path, models: Path, progress: Progress) -> None:
    photos, faults = find_labelled(folder)
    if faults:
        raise typer.BadParameter(faults[0], param_hint="--real")
    cut_real_examples(
        iter(progress.track(photos, description="Cutting real photos")), Networks(models), work
    )


def _train(run: Run, work: Path, progress: Progress) -> None:
    task = progress.add_task(run.name, total=run.steps)

    def report(step: int, losses: str) -> None:
        progress.update(task, completed=step, description=f"{run.name}: {losses}")

    fit(run, work, work / "models", report)


def main(
    work: Annotated[
        Path, typer.Option(help="Where renders, checkpoints and models/ go.")
    ] = user_cache_path("dicewatch") / "training",  # noqa: B008
    scale: Annotated[float, typer.Option(min=1e-5, help="Multiplies renders and steps.")] = 1.0,
    only: Annotated[list[str] | None, typer.Option(help="finder, pose or face.")] = None,
    start: Annotated[Path, typer.Option(exists=True, help="The networks to go on from.")] = SHIPPED,
    from_scratch: Annotated[bool, typer.Option(help="Start from random weights.")] = False,
    rate: Annotated[float, typer.Option(min=0, help="The peak learning rate.")] = 0.003,
    seed: Annotated[int, typer.Option(help="A new seed starts a new round.")] = 0,
    fonts: Annotated[Path, typer.Option(help="A folder of fonts.")] = Path("/usr/share/fonts"),
    backgrounds: Annotated[
        list[Path] | None, typer.Option(exists=True, help="A folder of photographs with no dice.")
    ] = None,
    real: Annotated[
        Path | None, typer.Option(help="Labelled photos that may be trained on.")
    ] = None,
) -> None:
    """Render dice, train the three networks, and export them to WORK/models."""
    if unknown := set(only or ()) - set(NAMES):
        raise typer.BadParameter(f"no network is called {min(unknown)}", param_hint="--only")
    cv2.setNumThreads(1)  # the pictures are too small to gain from more
    (work / "models").mkdir(parents=True, exist_ok=True)
    with Progress() as progress:
        _render(work, scale, seed, fonts, backgrounds or (), Networks(start), progress)
        if real and not (work / "real-tiles").exists():
            _cut_real(work, real, start, progress)
        for name in NAMES:
            exported = work / "models" / f"{name}.onnx"
            if name in (only or NAMES):
                first = None if from_scratch else start / exported.name
                _train(
                    Run(name, max(2, round(_STEPS[name] * scale)), rate, seed, first),
                    work,
                    progress,
                )
            elif not exported.exists():
                shutil.copy(start / exported.name, exported)
    print(f"Score them with: dicewatch eval FOLDER --models {work / 'models'}")


if __name__ == "__main__":
    typer.run(main)
