"""The example in the docs, added as a sixth game with no other change."""

import re
import sys
from pathlib import Path

import pytest

from dicewatch.rules import all_games, games
from tests.games.player import Player

GUIDE = Path(__file__).parents[2] / "docs" / "games" / "new-game.md"
CODE = dict(re.findall(r"```(\w+)\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL))


@pytest.fixture
def example(tmp_path, monkeypatch):
    (tmp_path / "record.py").write_text(CODE["python"])
    monkeypatch.setattr(games, "__path__", [*games.__path__, str(tmp_path)])
    all_games.cache_clear()
    yield
    all_games.cache_clear()
    sys.modules.pop(f"{games.__name__}.record", None)


def test_one_module_and_one_panel_make_a_game(example, server, new_page):
    def page_with_the_panel(**options):
        page = new_page(**options)
        panel = {"body": CODE["js"], "content_type": "text/javascript"}
        page.route("**/static/games/record.js", lambda route: route.fulfill(**panel))
        return page

    ana = Player(page_with_the_panel, server, "record")
    ana.fill({"Name": "Ana"})
    ana.tap("Challenge")
    ana.is_asked("Ana: 2d6 to beat 0")
    ana.types("4 5")
    ana.sees("Ana holds the record, with 9")
    ana.fill({"Name": "Ana"})
    ana.tap("Challenge")
    ana.is_refused("Ana already holds the record")
