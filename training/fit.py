"""The training loop, the same for all three networks."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from torch import Tensor, nn

from dicewatch.models.labels import FACE_PX, POSE_PX

from . import batches, losses, networks
from .examples import TILE_PX
from .optimiser import Optimiser
from .weights import export, load_exported

_SAVE_EVERY_S = 60
_WARM_UP_STEPS = 60


@dataclass(frozen=True)
class Recipe:
    network: Callable[[], nn.Module]
    stock: str
    example: Callable[[batches.Stock, Random], list[batches.Example]]
    loss: Callable[[Sequence[Tensor], Sequence[Tensor]], losses.Parts]
    batch_size: int
    side_px: int
    outputs: tuple[str, ...]


RECIPES = {
    "finder": Recipe(
        networks.Finder,
        "tiles",
        batches.finder_examples,
        losses.finder_loss,
        24,
        TILE_PX,
        ("centres",),
    ),
    "pose": Recipe(
        networks.Pose,
        "close-ups",
        batches.pose_examples,
        losses.pose_loss,
        96,
        POSE_PX,
        ("style", "place", "cells"),
    ),
    "face": Recipe(
        networks.Face,
        "close-ups",
        batches.face_examples,
        losses.face_loss,
        128,
        FACE_PX,
        ("text", "style"),
    ),
}


@dataclass(frozen=True)
class Run:
    name: str  # a key of RECIPES
    steps: int
    rate: float
    seed: int
    start_from: Path | None  # an ONNX file


def _rate(run: Run, step: int) -> float:
    return run.rate * min((step + 1) / _WARM_UP_STEPS, 1.0, 0.02 + 1.6 * (1 - step / run.steps))


def fit(run: Run, work: Path, out: Path, report: Callable[[int, str], None]) -> None:
    """Train one network and export it to `out`, going on from a checkpoint in `work` if any."""
    recipe, checkpoint = RECIPES[run.name], work / f"{run.name}-{run.seed}.pt"
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(run.seed)
    torch.set_flush_denormal(True)
    network, first_step = recipe.network(), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu")
        network.load_state_dict(saved["weights"])
        first_step = saved["step"]
    elif run.start_from:
        load_exported(network, run.start_from)
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser, stock = Optimiser(network), batches.Stock.open(work, recipe.stock)
    means: dict[str, float] = {}
    saved_at = time.monotonic()
    for step in range(first_step, run.steps):
        arrays = batches.batch(
            recipe.example, stock, Random(f"{run.seed} {step}"), recipe.batch_size
        )
        pictures, *targets = (torch.from_numpy(array).to(device) for array in arrays)
        parts = recipe.loss(network(pictures.permute(0, 3, 1, 2).float()), targets)
        network.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        optimiser.step(_rate(run, step))
        for name, part in parts.items():
            means[name] = 0.98 * means.get(name, part.item()) + 0.02 * part.item()
        report(step + 1, " ".join(f"{name} {mean:.3f}" for name, mean in means.items()))
        if time.monotonic() - saved_at > _SAVE_EVERY_S or step + 1 == run.steps:
            torch.save(
                {"weights": network.state_dict(), "step": step + 1}, work / f"{run.name}.partial"
            )
            (work / f"{run.name}.partial").replace(checkpoint)
            saved_at = time.monotonic()
    export(network.cpu(), recipe.side_px, recipe.outputs, out / f"{run.name}.onnx")
