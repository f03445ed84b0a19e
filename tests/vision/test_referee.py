"""The decision with the shipped weights, on segments. Places are in diameters, with no pictures."""

import itertools
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from dicewatch.calibration import Pose, Profile
from dicewatch.models.folder import SHIPPED, ModelError
from dicewatch.vision.seen_die import SeenDie
from dicewatch.vision.throws.features import Case
from dicewatch.vision.throws.referee import Referee
from dicewatch.vision.throws.scoring import decide, load_weights, options_for
from dicewatch.vision.tracking import Arrival, Departure, Moment, Segment, State
from dicewatch.vision.tracking.patches import Patch
from dicewatch.vision.tracking.stacks import standing_too_high

RED, BLUE = (30, 30, 200), (200, 60, 30)
NOTHING, HAND, CUP = 0.0, 0.5, 0.75
WEIGHTS = load_weights(SHIPPED)
IDS = itertools.count(1)


def landed(value, at, when_s, *, took_s=0.5, origin=-9j, confidence=0.99, size=1.0, **more):
    """`more` are fields of its Arrival or Segment. Each has a look of its own."""
    id, at = next(IDS), complex(at)
    die = SeenDie("d6", value, at.real, at.imag, confidence, confidence > 0.9, size)
    look = Patch(np.random.default_rng(id).integers(0, 255, (60, 60, 3), np.uint8), 30 + 30j, 26)
    own = {"presence": 1.0, "span": 0.1, "colour": RED, "look": look}
    own = {name: more.pop(name, default) for name, default in own.items()}
    more = {"tumbled": 5.0, "hand_in_view": "touch" in more} | more
    more["cup_area"] = 12.0 * (more.get("touch") == CUP)
    arrival = Arrival(when_s - took_s, when_s, at - origin, **more)
    return Segment(id, State.RESTING, die, arrival=arrival, **own)


def appeared(value, at, when_s, **more):
    return landed(value, at, when_s, tumbled=0, took_s=0, origin=at, **more)


class Tray:
    def __init__(self, *values, live=False):
        """It starts with a logged throw of `values`, three diameters apart, at one second."""
        self.referee, self.dice, self.rolls = (
            Referee(partial(decide, weights=WEIGHTS), live),
            {},
            {},
        )
        self.first = [landed(value, 3 * at, 1) for at, value in enumerate(values)]
        self.see(*self.first)

    def see(self, *new, now_s=None, requests=()):
        self.dice |= {die.id: die for die in new}
        now_s = now_s or max((die.arrival.stopped_s + 0.12 for die in new), default=0)
        for roll in self.referee.update(Moment(now_s, tuple(self.dice.values()), new), requests):
            self.rolls[roll.number] = [entry.logged for entry in roll.entries]

    def read_again(self, die, now_s, **reading):
        self.dice[die.id] = replace(die, die=replace(die.die, **reading))
        self.see(now_s=now_s)

    def lose(self, dice, at_s, touch=NOTHING, **more):
        others = sum(not die.departure for die in self.dice.values()) > len(dice)
        left = Departure(at_s - 0.05, at_s, touch, others, **more)
        self.dice |= {die.id: replace(die, state=State.GONE, departure=left) for die in dice}

    @property
    def logged(self):
        return [sorted(die.value for die in dice) for dice in self.rolls.values()]

    @property
    def last(self):
        return list(self.rolls.values())[-1]

    @property
    def offered(self):
        return [die.die.value for die in self.referee.lying if self.referee.is_offered(die)]


def test_no_dice_are_no_roll():
    assert Tray().logged == []


def test_every_feature_has_a_shipped_weight_and_no_other():
    tray = Tray(1)
    tray.lose(tray.first, 4)
    new = landed(2, 0, 5)
    options = options_for(new, Case([new], list(tray.dice.values())))
    used = {each.role: set(each.features) for each in options if each.features}
    assert used == {role: set(weights) for role, weights in WEIGHTS.roles.items()}


@pytest.mark.parametrize("text", ["", '{"version": 2, "roles": {}}', '{"roles": {"flung": {}}}'])
def test_damaged_weights_are_named(tmp_path, text):
    (tmp_path / "throws.json").write_text(text)
    with pytest.raises(ModelError, match=r"throws\.json"):
        load_weights(tmp_path)


@pytest.mark.parametrize(("moves_s", "logged"), [(0.1, [[4, 5]]), (0.5, [[1, 2], [4, 5]])])
def test_a_brief_rest_is_a_roll_if_a_long_shake_follows(moves_s, logged):
    tray = Tray(1, 2)
    tray.lose(tray.first, 1.25)
    hops = ((4, 0), (5, 3))
    tray.see(*(landed(v, at + 2j, 1.25 + moves_s, took_s=moves_s, origin=at) for v, at in hops))
    assert tray.logged == logged


@pytest.mark.parametrize(("sets_off_s", "logged"), [(1.8, [[1, 2, 6]]), (2.1, [[1, 2], [6]])])
def test_a_further_die_joins_the_roll_only_within_a_second(sets_off_s, logged):
    tray = Tray(1, 2)
    tray.see(landed(6, 9j, sets_off_s + 0.5))
    assert tray.logged == logged


HOP = {"tumbled": 2, "took_s": 0.4, "origin": 0}


@pytest.mark.parametrize(
    ("touch", "new", "thrown"),
    [
        pytest.param(CUP, appeared(1, 0.1j, 9, touch=CUP), None, id="hidden"),
        pytest.param(HAND, appeared(1, 8j, 5, touch=HAND), None, id="carried"),
        pytest.param(HAND, appeared(5, 0.4j, 5, touch=HAND), None, id="turned"),
        pytest.param(HAND, landed(5, 2j, 4.4, hand_in_view=True, **HOP), None, id="flicked"),
        pytest.param(NOTHING, appeared(1, 0.8j, 4), None, id="jolted"),
        pytest.param(HAND, landed(1, 1j, 6), 1, id="thrown again to the same value"),
        pytest.param(HAND, landed(5, 2j, 5.2, took_s=1.2, origin=0), 5, id="lifted and dropped"),
        pytest.param(CUP, appeared(5, 6j, 6, touch=CUP), 5, id="under a cup"),
        pytest.param(NOTHING, appeared(5, 0.4j, 4), 5, id="a cut"),
        pytest.param(NOTHING, appeared(1, 4j, 4.5), 1, id="a box, to the same value"),
        pytest.param(NOTHING, landed(1, 0.1j, 4.4, **HOP), 1, id="a dome"),
    ],
)
def test_what_became_of_one_die(touch, new, thrown):
    tray = Tray(1)
    tray.lose(tray.first, 4, touch)
    tray.see(new)
    assert tray.logged == [[1]] + [[thrown]] * bool(thrown)


def test_a_die_that_is_turned_by_hand_keeps_its_logged_value():
    tray, turned = Tray(1, 2), appeared(5, 0.4j, 5, touch=HAND)
    tray.lose(tray.first[:1], 4, HAND)
    tray.see(turned)
    assert (tray.referee.shown(turned).value, tray.offered) == (1, [])


def test_dice_that_are_set_down_are_offered_with_the_reason():
    tray = Tray()
    tray.see(appeared(2, 0, 3, touch=HAND), appeared(5, 2, 3, touch=HAND))
    (decision,) = tray.referee.decisions
    assert (tray.logged, tray.offered, decision.answer) == ([], [2, 5], "offered")
    assert decision.chance < 0.2 and "stopped under a hand" in decision.reasons


def test_an_open_request_that_the_dice_fit_counts_toward_a_throw():
    doubtful = [landed(2, 0, 3, tumbled=0.5, touch=0.1)]
    requests = ([], [["d20"]], [["d20"], ["d6"]])
    none, other, fitting = (decide(Case(doubtful, requests=r), WEIGHTS).chance for r in requests)
    assert none == other < fitting


def test_dice_that_all_shift_together_were_not_thrown():
    tray = Tray(1, 2, 3)
    tray.lose(tray.first, 4)
    tray.see(*(appeared(old.die.value, old.at + 7j, 4.2, look=old.look) for old in tray.first))
    assert tray.logged == [[1, 2, 3]]


def test_in_a_shaken_box_a_die_that_shows_its_old_face_counts_too():
    tray = Tray(1, 2, 3)
    tray.lose(tray.first, 4)
    tray.see(appeared(1, 0.1j, 4.4), appeared(5, 4j, 4.4), appeared(6, 7j, 4.4))
    assert tray.logged == [[1, 2, 3], [1, 5, 6]]


@pytest.mark.parametrize("shaken_s", [1.5, 4])
def test_a_shake_that_moves_most_of_the_dice_is_a_new_roll_of_them_all(shaken_s):
    tray = Tray(1, 2, 3)
    tray.lose(tray.first[1:], shaken_s)
    hops = ((5, 3 + 2j), (6, 6 + 2j))
    tray.see(*(landed(value, at, shaken_s + 0.5, origin=at - 2j) for value, at in hops))
    assert tray.logged == [[1, 2, 3], [1, 5, 6]]


@pytest.mark.parametrize(("touch", "lands_s"), [(HAND, 5), (NOTHING, 6)])
def test_a_die_that_a_player_keeps_is_not_in_the_next_roll(touch, lands_s):
    tray = Tray(1, 2, 3)
    tray.lose(tray.first[1:], 4, touch)
    tray.see(landed(5, 4j, lands_s), landed(6, 7j, lands_s))
    assert tray.logged == [[1, 2, 3], [5, 6]]


@pytest.mark.parametrize(
    ("new", "thrown"),
    [
        pytest.param(appeared(1, 2j, 9), False, id="back at the edge"),
        pytest.param(landed(1, 8j, 6, tumbled=0, slid=6), False, id="slid back over plain felt"),
        pytest.param(landed(1, 2j, 9), True, id="thrown in"),
    ],
)
def test_what_became_of_a_die_that_the_camera_left(new, thrown):
    tray = Tray(1)
    tray.lose(tray.first, 4, panned=5)
    tray.see(new)
    assert tray.logged == [[1]] * (1 + thrown)


def test_dice_lined_up_in_any_order_were_not_thrown():
    tray = Tray(1, 2)
    tray.lose(tray.first[:1], 4, HAND)
    tray.lose(tray.first[1:], 4.2, HAND)
    tray.see(appeared(2, 5j, 5, touch=HAND))
    tray.see(appeared(1, 1 + 5j, 6, touch=HAND))
    assert (tray.logged, tray.offered) == ([[1, 2]], [])


@pytest.mark.parametrize("values", [(1, 6), (6, 1)])
def test_a_cup_that_shows_its_dice_one_by_one_gives_one_whole_roll(values):
    tray = Tray(1, 2)
    tray.lose(tray.first, 4, CUP)
    tray.see(appeared(values[0], 5j, 6, touch=CUP))
    tray.see(appeared(values[1], 7j, 6.3, touch=CUP))
    assert tray.logged == [[1, 2], [1, 6]]


def test_a_die_that_the_hand_still_hid_joins_those_that_rolled_out_with_it():
    tray = Tray(1)
    tray.see(landed(4, 5j, 1.3, took_s=0.7, tumbled=0, touch=HAND))
    assert tray.logged == [[1, 4]]


def test_a_flick_is_no_throw_though_clutter_turns_up_with_it():
    tray = Tray(1)
    tray.lose(tray.first, 4, HAND)
    block = appeared(4, 6, 4.4, confidence=0.47, presence=0.53, was_there=True, touch=HAND)
    tray.see(landed(5, 2j, 4.4, hand_in_view=True, **HOP), block)
    assert tray.logged == [[1]]


def test_a_die_that_topples_just_after_its_roll_amends_it():
    tray = Tray(1, 2)
    tray.lose(tray.first[:1], 1.4)
    tray.see(landed(4, 0.7j, 1.6, tumbled=0.7, took_s=0.2, origin=0))
    assert tray.logged == [[2, 4]]


@pytest.mark.parametrize(("colour", "sure"), [(BLUE, True), (RED, False)])
def test_a_knocked_die_keeps_its_value_and_like_dice_are_asked_about(colour, sure):
    tray, knocked = Tray(3), landed(4, 2j, 4.4, **HOP)
    tray.lose(tray.first, 4)
    tray.see(landed(6, -1.3j, 4.2, colour=colour), knocked)
    assert (tray.logged, tray.referee.shown(knocked).value) == ([[3], [6]], 3)
    assert tray.last[0].sure == sure


@pytest.mark.parametrize(("size", "too_high"), [(60.3, False), (63.2, True), (80, False)])
def test_a_die_that_stands_a_die_too_high_is_found_in_a_measured_tray(size, too_high):
    pose = Pose(focal_px=900, rotation=(3.14159, 0, 0), position_mm=(0, 0, 300))
    profile = Profile(size_wh=(1000, 800), outline=((0, 0), (999, 0), (999, 799)), pose=pose)
    dice = [landed(1, 400 + 70 * at + 400j, 1, size=60 if at else size) for at in range(4)]
    assert list(standing_too_high(dice, profile.view((1000, 800)))) == dice[:1] * too_high


@pytest.mark.parametrize("odd", [{"was_there": True}, {"size": 4}, {"size": 0.25}])
def test_what_was_there_all_along_or_is_far_from_the_dices_size_is_passed_over(odd):
    tray = Tray(1)
    tray.see(appeared(3, 9j, 5, **odd))
    assert (tray.logged, tray.offered, tray.referee.decisions[-1].answer) == ([[1]], [], "passed")


PAWN, BLOCK = {"confidence": 0.05, "presence": 0.6}, {"confidence": 0.2}


@pytest.mark.parametrize(
    ("things", "logged"),
    [
        pytest.param([{}, PAWN, PAWN], [[1]], id="a die among pawns"),
        pytest.param([{}, BLOCK], [[1, 2]], id="one of two dice is blurred"),
        pytest.param([{}, BLOCK, BLOCK], [], id="letter blocks, of which one reads as a die"),
        pytest.param([{"span": 0.5}], [], id="a printed circle"),
    ],
)
def test_a_clip_opens_with_a_throw_only_if_it_shows_plain_dice(things, logged):
    tray = Tray()
    tray.see(*(appeared(n, 2 * n, 0, opening=True, **each) for n, each in enumerate(things, 1)))
    assert tray.logged == logged


def test_a_faint_thing_makes_a_roll_only_once_it_reads_as_a_die():
    tray, die = Tray(), appeared(3, 0, 1, confidence=0.2, presence=0.6)
    tray.see(die)
    assert tray.logged == []
    tray.read_again(replace(die, presence=1.0), 1.5, confidence=0.95, sure=True)
    assert tray.logged == [[3]]


def test_an_unreadable_speck_in_a_shaken_box_is_no_throw():
    tray = Tray()
    tray.see(landed(1, 0, 2, tumbled=0.5, restless_s=0.9, confidence=0.3, presence=0.8))
    assert tray.logged == []


def test_a_better_reading_replaces_a_doubtful_one():
    tray, die = Tray(), landed(9, 0, 1, confidence=0.4)
    tray.see(die)
    tray.read_again(die, 1.5, value=6, confidence=0.98, sure=True)
    assert (tray.logged, tray.last[0].sure) == ([[6]], True)


def test_a_sure_value_that_a_clearer_picture_disputes_is_asked_about():
    tray, die = Tray(), landed(4, 0, 1)
    tray.see(die)
    tray.read_again(die, 1.5, confidence=0.5, sure=False)
    assert (tray.logged, tray.last[0].sure) == ([[4]], False)
