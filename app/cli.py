"""The `dicewatch` command. Each module in `commands` adds its own subcommands."""

import importlib
import io
import pkgutil
import sys

import typer

from . import commands


def build_cli() -> typer.Typer:
    cli = typer.Typer(
        help="Reads real dice with a camera, applies the game's rules and logs the roll.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    cli.callback()(lambda: None)
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(cli)
    return cli


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name may not fit the terminal's encoding
    build_cli()()
