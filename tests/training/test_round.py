"""A tiny round of the real training command. It needs the `train` extra."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

from dicewatch.models.runners import NAMES, SHIPPED
from dicewatch.samples import PICTURES
from dicewatch.vision.reader import Reader
from tests.vision.parts import sample, sample_dice, values

needs_torch = pytest.mark.skipif(
    not importlib.util.find_spec("torch"), reason="training needs the `train` extra"
)


def train(work, scale, *options):
    command = [sys.executable, "-m", "training", "--work", work, "--fonts", work, "--scale", scale]
    subprocess.run([*command, *options], check=True, cwd=Path(__file__).parents[2])


@needs_torch
def test_training_goes_on_from_the_shipped_weights_and_then_from_its_checkpoint(tmp_path):
    train(tmp_path, "0.0004", "--real", PICTURES)
    exported = {name: (tmp_path / "models" / f"{name}.onnx").read_bytes() for name in NAMES}
    assert all(exported[name] != (SHIPPED / f"{name}.onnx").read_bytes() for name in NAMES)
    assert values(Reader(models=tmp_path / "models").read(sample("three-d6"))) == sample_dice(
        "three-d6"
    )
    assert (tmp_path / "real-close-ups" / "00000.npy").exists()

    # A run that started afresh would lose the ability to read.
    train(tmp_path, "0.0008", "--only", "face", "--from-scratch")
    assert (tmp_path / "models" / "face.onnx").read_bytes() != exported["face"]
    assert values(Reader(models=tmp_path / "models").read(sample("three-d6"))) == sample_dice(
        "three-d6"
    )


def test_the_shipped_weights_fit_in_15_megabytes():
    assert sum(path.stat().st_size for path in SHIPPED.glob("*.onnx")) < 15e6
