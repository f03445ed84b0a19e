from functools import partial

import pytest

from tests.games.player import Player


@pytest.fixture
def join(new_page, server):
    """Another phone at the table, which may choose a game."""
    return partial(Player, new_page, server)
