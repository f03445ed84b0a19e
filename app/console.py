"""What every command shares: the --json flag, and where results and errors go."""

import json
import sys
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]


def print_json(line: object) -> None:
    print(json.dumps(line), flush=True)


def print_table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Plain columns that stay whole in a narrow terminal or a pipe. No rows print nothing."""
    if not rows:
        return
    widths = [max(map(len, column)) for column in zip(heads, *rows, strict=True)]
    for first, *rest in (heads, *rows):
        cells = [first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]
        print("  " + "  ".join(cells).rstrip())
    print(flush=True)


def complain(message: object) -> None:
    print(f"dicewatch: {message}", file=sys.stderr, flush=True)


def fail(message: object) -> NoReturn:
    complain(message)
    raise typer.Exit(1)
