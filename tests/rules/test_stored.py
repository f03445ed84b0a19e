"""States as release 0.1 stored them, in the middle of play. The files must never be changed."""

import json
from pathlib import Path

import pytest

from dicewatch.rules import RuleError, all_games, find_game
from tests.rules.play import Play, named

STORED = Path(__file__).parent / "version-1"


def opened(name):
    return Play(name, json.loads((STORED / f"{name}.json").read_text("utf-8")))


def test_degrees_goes_on_from_a_luck_throw():
    play = opened("degrees")
    assert play.request.text == "Mira: 1d20 under Strength 11, in place of the 15"
    assert "Troll's armour absorbs 1. Troll takes 1 harm." in play.throw(2).detail
    [mira] = play.view["heroes"]
    assert (mira["stories"], mira["items"][0]["quality"]) == (["The gate"], 8)
    assert [each["left"] for each in play.view["resources"]["Mira"]] == [1, 0, 2, 2, 2, 4]


def test_focus_goes_on_between_two_handfuls():
    facts = opened("focus").throw(6, 2).facts
    assert (facts["critical"], facts["pool"]) == (True, 31)


def test_bags_goes_on_from_a_pushed_six():
    play = opened("bags")
    assert play.throw(5).facts == {"hits": 3, "drawback": False, "owed": 0}
    assert play.view["total_stress"] == {"Zed": 1, "Ivy": 1}
    assert play.view["safety"]["veils"] == ["Spiders"]
    assert named(play.view["sheets"], "Group")["tags"][0]["part_of"] == "Ship"


def test_lachesis_goes_on_in_its_own_pack():
    play = opened("lachesis")
    assert play.view["page"]["text"] == "Whose name is said in someone's sleep?"
    play.move("spend_fate", die=0, by=1)
    assert play.view["page"]["text"] == "What does he ask you to drive past?"
    assert len(play.game.documents(play.state)) == 2


def test_montage_goes_on_with_its_second_player():
    play = opened("montage")
    play.throw(5, 5, 4)
    play.move("raise_die", by="Ana", player="Bo", die=2)
    play.move("line_up")
    assert play.move("conclude").detail.endswith("Hurt.")


def test_free_play_goes_on_from_an_explosion():
    play = opened("free")
    assert (play.throw(4).text, play.view["recent"]) == ("Total 15", ["3d6!+2", "2d20kh1"])


@pytest.mark.parametrize("name", all_games())
def test_every_game_has_a_stored_state_that_carries_over_to_a_new_session(name):
    play = opened(name)
    assert play.state["version"] == 1
    assert play.game.view(play.game.next_session(play.state)) != play.game.view(play.game.start())


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"version": 2}, "saved by a newer Dicewatch"),
        ({"game": "bags"}, "not a saved game of Focus"),
        ({"state": {"characters": 3}}, "damaged"),
    ],
)
def test_a_state_that_cannot_be_opened_says_why(changes, reason):
    with pytest.raises(RuleError, match=reason):
        find_game("focus").view(opened("focus").state | changes)
