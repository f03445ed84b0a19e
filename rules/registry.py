"""Finds the games: each module in `games` has a `RULES`."""

import importlib
import pkgutil
from collections.abc import Mapping
from functools import cache
from types import MappingProxyType
from typing import Any

from . import games as game_modules
from .errors import RuleError
from .game import Game

DEFAULT_GAME = "free"


@cache
def all_games() -> Mapping[str, Game[Any]]:
    """Every game by name, free play first."""
    found = [
        Game(importlib.import_module(f"{game_modules.__name__}.{module.name}").RULES)
        for module in pkgutil.iter_modules(game_modules.__path__)
    ]
    found.sort(key=lambda game: (game.name != DEFAULT_GAME, game.title))
    return MappingProxyType({game.name: game for game in found})


def find_game(name: str) -> Game[Any]:
    games = all_games()
    if name not in games:
        raise RuleError(f"There is no game called {name[:40]!r}. Choose from {', '.join(games)}.")
    return games[name]
