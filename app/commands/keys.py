"""`dicewatch keys`: the links that let phones in."""

from enum import StrEnum
from typing import Annotated

import typer

from ..console import JsonFlag, fail, print_json
from ..folders import DataOption, data_folder


class Whose(StrEnum):
    GM = "gm"
    PLAYER = "player"
    WATCHER = "watcher"
    ALL = "all"


def register(cli: typer.Typer) -> None:
    cli.command()(keys)


def keys(
    data: DataOption = None,
    replace: Annotated[
        Whose | None,
        typer.Option(help="Shut out whoever holds the old link. No restart is needed."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Print the links for the game master, players and watchers, each with its QR code."""
    import segno

    from ...sessions.errors import LogError
    from ..web.keys import ROLES, TITLES, Keys

    stored = Keys(data_folder(data))
    try:
        if replace:
            stored.replace(*(role for role in ROLES if replace in (role, Whose.ALL)))
        links = stored.links()
    except LogError as error:
        fail(error)
    for role, url in links.items():
        if as_json:
            print_json({"role": role, "url": url, "key": url.rpartition("=")[2]})
        else:
            print(f"{TITLES[role]}: {url}")
            segno.make_qr(url).terminal(compact=True, border=2)
            print()
    if not as_json:
        print("These work while `dicewatch serve --lan` runs.")
