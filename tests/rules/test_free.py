from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicewatch.rules import Die, Roll, RuleError
from dicewatch.rules.games.free.notation import NotationError, parse
from dicewatch.rules.games.free.odds import ways_by_total
from tests.rules.play import Play


def asked(notation):
    play = Play("free")
    play.move("ask", notation=notation)
    return play


@pytest.mark.parametrize(
    ("notation", "throws", "text"),
    [
        ("2d20kh1+5", [(3, 17)], "Total 22"),
        (" 2 D20 KL \N{MINUS SIGN} 1", [(3, 17)], "Total 2"),
        ("8d6", [(1, 2, 3, 4), (5, 6, 1, 2)], "Total 24"),
        ("4d6dl1", [(1, 1, 5, 6)], "Total 12"),
        ("10d6 > = 5", [(1, 2, 3, 4, 5, 6, 6, 1, 1, 1)], "3 successes"),
        ("3d6!", [(6, 6, 1), (6, 2), (3,)], "Total 24"),
        ("1d6!", [(6,)] * 11, "Total 66"),
        ("d%", [(0, 10)], "Total 100"),
        ("2d100", [(30, 10), (0, 4)], "Total 34"),
        ("d3+d2", [(3,), (4,)], "Total 4"),
        ("d20+2d4", [(20, 1, 2)], "Total 23"),
        ("2d6-1d6", [(1, 1), (6,)], "Total -4"),
    ],
)
def test_notation_asks_for_these_throws_and_adds_them_up(notation, throws, text):
    play = asked(notation)
    outcomes = [play.throw(*values) for values in throws]
    assert (outcomes[-1].text, play.request) == (text, None)


def test_mixed_dice_may_land_in_any_order():
    roll = Roll((Die("d4", 2), Die("d20", 9), Die("d20", 15)))
    assert asked("2d20kh1-d4").throw_roll(roll).text == "Total 13"


@pytest.mark.parametrize(
    ("notation", "position", "reason"),
    [
        ("", 1, "Expected dice"),
        ("12", 1, "needs some dice"),
        ("2d", 3, "sides"),
        ("2d7", 3, "sides"),
        ("0d6", 1, "at least one"),
        ("2d6 +", 6, "Expected dice"),
        ("2d6 x 2", 5, "Expected . or -"),
        ("2d6kh3", 4, "Cannot keep 3 of 2"),
        ("2d6dl2", 4, "Cannot drop 2 of 2"),
        ("2d6>=", 6, "number to compare"),
        ("60d6+41d8", 6, "at most 100 dice"),
        ("d6+10000", 4, "up to 9999"),
    ],
)
def test_a_mistake_is_shown_with_its_position(notation, position, reason):
    with pytest.raises(NotationError, match=f"{reason}.* At position {position}:"):
        parse(notation)


def test_length_is_limited():
    Play("free").refuses("100 characters long", "ask", notation="d6+" * 10_000)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from([*"12d%!+-=< ", "d6", "d20", "kh", "dl", ">="]), max_size=8))
def test_any_text_is_refused_or_reads_the_same_once_tidied(pieces):
    try:
        expression = parse("".join(pieces))
    except RuleError as error:
        assert "At position" in str(error)
    else:
        assert parse(str(expression)) == expression


@pytest.mark.parametrize(
    ("notation", "sides", "total"),
    [
        ("3d6", (6, 6, 6), lambda *dice: sum(dice)),
        ("2d20kh1+5", (20, 20), lambda *dice: max(dice) + 5),
        ("4d6dl1", (6,) * 4, lambda *dice: sum(dice) - min(dice)),
        ("4d4kl2", (4,) * 4, lambda *dice: sum(sorted(dice)[:2])),
        ("4d6>=5", (6,) * 4, lambda *dice: sum(die >= 5 for die in dice)),
        ("3d6dh1<3", (6,) * 3, lambda *dice: sum(die < 3 for die in sorted(dice)[:2])),
        ("d8-2d4kh1", (8, 4, 4), lambda first, *rest: first - max(rest)),
        ("d%", (100,), lambda die: die),
    ],
)
def test_odds_agree_with_every_throw(notation, sides, total):
    totals = [total(*dice) for dice in product(*(range(1, each + 1) for each in sides))]
    assert ways_by_total(parse(notation)) == Counter(totals)
    odds = asked(notation).odds
    assert odds
    for label, chance in odds.items():
        least = int(label.removesuffix(" or more"))
        assert chance == Fraction(sum(each >= least for each in totals), len(totals))


@pytest.mark.parametrize("notation", ["2d4!", "2d4!>=3"])
def test_odds_of_exploding_dice_agree_with_playing_every_way_out(notation):
    seen, open_plays = Counter(), [(asked(notation), Fraction(1))]
    while open_plays:
        play, chance = open_plays.pop()
        for value in range(1, 5):
            outcome = (after := play.fork()).throw(value)
            if after.request:
                open_plays.append((after, chance / 4))
            else:
                seen[outcome.facts["total"]] += chance / 4
    ways = ways_by_total(parse(notation))
    assert seen == {total: Fraction(count, sum(ways.values())) for total, count in ways.items()}


@pytest.mark.parametrize("notation", ["4d6!kh3", "100d%"])
def test_a_roll_too_costly_to_count_says_that_it_has_no_odds(notation):
    play = asked(notation)
    assert (play.odds, play.view["no_odds"]) == ({}, True)
