"""Where a dashboard lives unless told otherwise: its data folder and its port."""

from pathlib import Path
from typing import Annotated

import platformdirs
import typer

DEFAULT_PORT = 8000
DataOption = Annotated[
    Path | None,
    typer.Option(
        "--data", metavar="FOLDER", help="Where sessions are kept. By default your user's folder."
    ),
]


def data_folder(chosen: Path | None) -> Path:
    if chosen is None:
        return platformdirs.user_data_path("dicewatch", appauthor=False)
    return chosen.expanduser()
