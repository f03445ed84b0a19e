"""`dicewatch bench`: how fast the reader is on this machine."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ..console import JsonFlag, fail, print_json, print_table

_STAGES = ("decode", "find", "pose", "read", "second look")


def register(cli: typer.Typer) -> None:
    cli.command()(bench)


def bench(
    yardstick: Annotated[
        Path | None, typer.Option(metavar="MODEL", help="An ONNX model to compare the times with.")
    ] = None,
    runs: Annotated[int, typer.Option(min=1, max=1000, help="Readings a case.")] = 20,
    threads: Annotated[int, typer.Option(min=0, max=64, help="0 means one a core.")] = 0,
    as_json: JsonFlag = False,
) -> None:
    """Time the reader, stage by stage, and measure its memory."""
    from ...calibration import Profile
    from ...samples import PICTURES
    from ...vision.reader import Reader
    from ...vision.timing import timings, yardstick_runner

    try:
        unit = yardstick_runner(yardstick, threads) if yardstick else None
    except Exception as error:  # onnxruntime's errors share no base class of their own
        fail(f"{yardstick}: not an ONNX model that can be run ({str(error).splitlines()[0]})")
    photo = (PICTURES / "images" / "ten-d6.jpg").read_bytes()
    profile = Profile.from_json((PICTURES / "ten-d6-calibration.json").read_text())
    rows = []
    for timing in timings(Reader(threads=threads), photo, profile.view, unit, runs):
        if as_json:
            print_json(asdict(timing) | {"ratio": timing.ratio})
            continue
        times = [*(timing.stages_ms.get(stage, 0) for stage in _STAGES), timing.total_ms]
        ratio = f"{timing.ratio:.2f}" if timing.ratio else "-"
        rows.append(
            (
                timing.case,
                str(timing.dice),
                *(f"{ms:.1f}" for ms in times),
                ratio,
                f"{timing.peak_memory_mb:.0f}",
            )
        )
    print_table(("Case", "Dice", *_STAGES, "total ms", "x yardstick", "peak MB"), rows)
