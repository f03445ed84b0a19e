"""What every command shares: the --json flag, and where results and errors go."""

import json
import sys
from typing import Annotated, NoReturn

import typer

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]


def print_json(line: object) -> None:
    print(json.dumps(line), flush=True)


def complain(message: object) -> None:
    print(f"dicewatch: {message}", file=sys.stderr, flush=True)


def fail(message: object) -> NoReturn:
    complain(message)
    raise typer.Exit(1)
