"""One round of training: its settings and work folder, and the steps that every part shares."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rich.progress import Progress

from dicewatch.models.folder import SHIPPED, model_file
from dicewatch.models.runners import Networks
from dicewatch.vision.evaluation.labelled import LabelledPicture

from . import shards
from .assets import Assets, load_assets
from .fit import Batches, Recipe, Run, describe, fit, validate

VALIDATION = "validation"  # the folder of renders that are never trained on
_VALIDATION_SHARE = 0.02
_VALIDATION_BATCHES = 20


@dataclass
class Round:
    """What the training command was told. Each step keeps its work, and can go on from it."""

    work: Path
    progress: Progress
    start: Path = SHIPPED  # the model folder to go on from
    scale: float = 1.0  # multiplies renders and steps
    longer: float = 1.0  # multiplies the steps alone
    rate: float = 0.002
    seed: int = 0
    from_scratch: bool = False
    freeze_stem: bool = False
    fonts: Path = Path("/usr/share/fonts")
    backgrounds: Sequence[Path] = ()
    hands: Path | None = None  # a folder of cut-outs
    photos: Sequence[LabelledPicture] = ()  # to train and fit on

    @property
    def models(self) -> Path:
        """The model folder that this round makes."""
        return self.work / "models"

    @cached_property
    def networks(self) -> Networks:
        """Those that the round starts from."""
        return Networks(self.start, threads=1)

    @cached_property
    def assets(self) -> Assets:
        return load_assets(self.fonts, self.backgrounds)

    def scaled(self, count: float) -> int:
        return max(2, round(count * self.scale))

    def copy_start(self) -> None:
        """Fill `models` with the starting files, but keep those that an earlier run trained."""
        self.models.mkdir(parents=True, exist_ok=True)
        for path in (*SHIPPED.glob("*.onnx"), *SHIPPED.glob("*.json")):
            source = model_file(self.start, path.name)
            if not (self.models / path.name).exists():
                shutil.copyfile(source, self.models / path.name)

    def render(self, name: str, count: int, make: shards.Maker) -> None:
        """`count` records (at scale 1) into the folder `name`, and a few into VALIDATION/`name`."""
        for folder, share, seed in (
            (self.work, 1.0, str(self.seed)),
            (self.work / VALIDATION, _VALIDATION_SHARE, VALIDATION),
        ):
            missing = list(shards.missing_shards(folder / name, self.scaled(count * share)))
            for path, size in self.progress.track(missing, description=f"Rendering {name}"):
                shards.render_shard(path, size, make, self.assets, seed)

    def train(
        self,
        name: str,
        recipe: Recipe,
        steps: int,
        batches: Batches,
        validation: Batches,
        real: Path | None = None,
    ) -> None:
        """Train `name`.onnx for `steps` (at scale 1) into `models`, and print its losses.

        `real` is the folder of any examples cut from photos; another one starts afresh.
        """
        given, exported = model_file(self.start, f"{name}.onnx"), self.models / f"{name}.onnx"
        start_from = given if given.exists() and not self.from_scratch else None
        steps = self.scaled(steps * self.longer)
        count = min(_VALIDATION_BATCHES, steps)
        steps *= self.rate > 0  # even at no rate, a step would shift the normalisations
        run = Run(name, steps, self.rate, self.seed, start_from, real, self.freeze_stem)
        task = self.progress.add_task(name, total=run.steps)

        def report(step: int, losses: str) -> None:
            self.progress.update(task, completed=step, description=f"{name}: {losses}")

        fit(run, recipe, batches, self.work, exported, report)
        for when, weights in (("before", start_from), ("after", exported)):
            if weights:
                losses = validate(recipe, weights, validation, count)
                print(f"{name} validation {when}: {describe(losses)}")
