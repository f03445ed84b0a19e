"""`dicewatch watch`: each throw in a clip or under a camera, once."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from ..console import JsonFlag, fail, print_json

if TYPE_CHECKING:
    from ...vision.throws import Throw


def register(cli: typer.Typer) -> None:
    cli.command()(watch)


def _final(throws: Iterable["Throw"]) -> Iterator["Throw"]:
    """Only the last form of each throw. A clip can wait to see whether a late die joins one."""
    held = None
    try:
        for throw in throws:
            if held and held.number != throw.number:
                yield held
            held = throw
    except ValueError:  # a clip that breaks off keeps the throws before the break
        yield from [held] if held else []
        raise
    yield from [held] if held else []


def _print(throw: "Throw", as_json: bool, amends: bool) -> None:
    from ...rules.fate import fate_die
    from ...vision.annotate import caption

    dice = throw.thrown_dice
    fate = fate_die([(die.x, die.y) for die in dice])
    if as_json:
        line = {"at_s": round(throw.at_s, 3), "dice": [die.to_json() for die in dice], "fate": fate}
        print_json(line | {"number": throw.number, "amends": amends})
    else:
        names = [caption(die) + " (Fate Die)" * (index == fate) for index, die in enumerate(dice)]
        print(
            f"{throw.at_s:7.2f} s  {', '.join(names)}{'  (amends the last)' * amends}", flush=True
        )


def watch(
    source: Annotated[str, typer.Argument(help="`pi`, a webcam's number, or a clip's path.")],
    settle: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="How long dice must lie still (0.15).")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Report each throw in a clip or under a camera."""
    from ...vision.reader import Reader
    from ...vision.sources import SourceError, open_source
    from ...vision.throws import DEFAULT_SETTLE_S, ThrowWatcher

    settle_s = DEFAULT_SETTLE_S if settle is None else settle
    if not 0 <= settle_s <= 10:
        fail("--settle must be from 0 to 10 seconds")
    try:
        with suppress(KeyboardInterrupt), open_source(source, realtime=False) as opened:
            throws = ThrowWatcher(Reader(), live=opened.live, settle_s=settle_s).follow(
                opened.frames()
            )
            for throw in throws if opened.live else _final(throws):
                _print(throw, as_json, opened.live and throw.amends)
    except SourceError as error:
        fail(error)
