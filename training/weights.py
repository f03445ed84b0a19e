"""Networks to and from ONNX. Nothing is folded on export, so training can go on from a file."""

import warnings
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import nn


def export(network: nn.Module, side_px: int, outputs: tuple[str, ...], path: Path) -> None:
    free = {0: "count", 2: "height", 3: "width"} if outputs == ("centres",) else {0: "count"}
    partial = path.with_suffix(".partial")
    path.parent.mkdir(parents=True, exist_ok=True)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            (torch.zeros(2, 3, side_px, side_px),),
            partial,
            input_names=["pictures"],
            output_names=list(outputs),
            dynamic_axes={"pictures": free} | {name: {0: "count"} for name in outputs},
            opset_version=17,
            do_constant_folding=False,
            dynamo=False,
        )
    partial.replace(path)


def load_exported(network: nn.Module, path: Path) -> None:
    stored = {
        tensor.name: torch.from_numpy(numpy_helper.to_array(tensor).copy())
        for tensor in onnx.load(path).graph.initializer
    }
    counters = {name: value for name, value in network.state_dict().items() if value.ndim == 0}
    network.load_state_dict(counters | stored)
