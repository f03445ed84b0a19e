import math
from random import Random

import pytest

from dicewatch.rules import fate_die
from dicewatch.rules.fate import fate_candidates

CLUSTER = [(0, 0), (16, 0), (0, 16), (16, 16)]


@pytest.mark.parametrize("count", range(3))
def test_under_three_dice_there_is_none(count):
    assert fate_die(CLUSTER[:count]) is None


def test_it_agrees_with_measuring_every_gap():
    rng = Random(0)
    for _ in range(200):
        places = [(rng.uniform(0, 200), rng.uniform(0, 200)) for _ in range(rng.randint(3, 10))]
        away = [sorted(math.dist(one, other) for other in places)[1:] for one in places]
        best = max(range(len(places)), key=lambda die: (away[die][0], sum(away[die])))
        assert fate_die(places) == fate_candidates(places, 2)[0] == best


def test_a_far_pair_that_touches_wins_only_by_mean_distance():
    places = [*CLUSTER, (-60, 0), (200, 0), (216, 0)]
    assert fate_candidates(places, 2) == (4,)
    assert fate_candidates(places, 2, "mean") == (6,)


def test_two_dice_that_are_each_others_nearest_are_no_tie():
    assert fate_candidates([*CLUSTER, (150, 0), (200, 0)], 2) == (5,)


@pytest.mark.parametrize(("x", "candidates"), [(67, (5, 4)), (68, (5, 4)), (68.1, (5,))])
def test_different_gaps_within_the_margin_are_left_to_the_player(x, candidates):
    assert fate_candidates([*CLUSTER, (-50, 0), (x, 0)], 2) == candidates
