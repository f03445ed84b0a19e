"""Rendered films in which hands, cups and lamps throw nothing."""

from dataclasses import replace
from itertools import chain

import numpy as np
import pytest

from simulation.staging import moves, props
from simulation.staging.sets import SETS
from tests.vision.parts import values
from tests.vision.tabletop import Tabletop


def test_dice_shaken_in_a_hand_are_not_logged(table):
    table.play(moves.shake_in_view(table.stage, table.pieces(1, 3, 4)))
    assert table.logged == []


DISTURBANCES = {
    "hand": moves.pass_hand,
    "shadow": moves.pass_shadow,
    "dimming": lambda stage: moves.change_light(stage, 0.5),
    "darkness": lambda stage: chain(
        moves.change_light(stage, 0.01), moves.wait(stage, 5), moves.change_light(stage, 1)
    ),
    "drift": lambda stage: moves.drift(stage, 30 - 20j),
    "lamp": lambda stage: moves.change_light(stage, 1.7, 0),
    "bump": lambda stage: moves.bump(stage, 45j),
    "nudge": lambda stage: moves.nudge(stage, stage.pieces[0]),
    "turned by hand": lambda stage: moves.turn_by_hand(stage, stage.pieces[0]),
    "knocked by a finger": lambda stage: moves.flick(stage, stage.pieces[0]),
    "lining up": moves.line_up,
    "picked up and put back": lambda stage: moves.put_back(stage, stage.pieces[0]),
    "clutter laid in the tray": moves.move_clutter,
}


@pytest.mark.parametrize("name", DISTURBANCES)
def test_a_disturbance_logs_nothing_and_the_values_stand(table, name):
    table.throw(1, 3, 6)
    table.play(DISTURBANCES[name](table.stage))
    assert (len(table.reports), table.logged, table.in_view) == (1, [[1, 3, 6]], [1, 3, 6])


@pytest.mark.parametrize("room", list(SETS)[1:])
def test_in_any_colours_a_throw_is_logged_and_a_nudge_is_not(room):
    table = Tabletop(room=SETS[room], fps=10)
    table.play(then_s=0.1)
    table.throw(2, 3, 5)
    table.play(moves.nudge(table.stage, table.stage.pieces[0]))
    assert table.logged == [[2, 3, 5]]


def test_picking_dice_up_one_by_one_logs_nothing(table):
    table.throw(2, 3, 5)
    for piece in list(table.stage.pieces):
        table.play(moves.pick_up(table.stage, piece))
    assert (table.logged, table.in_view) == ([[2, 3, 5]], [])


def test_dice_that_a_hand_sets_down_are_offered_and_one_tap_logs_them(table):
    table.play(moves.set_down(table.stage, table.pieces(2, 5)))
    assert (table.logged, values(table.watcher.strays)) == ([], [("d6", 2), ("d6", 5)])
    assert values(table.watcher.take_strays().thrown_dice) == [("d6", 2), ("d6", 5)]


def is_ever_bare(table, die, *films):
    for frame in chain(*films):
        table.reports += table.watcher.feed(frame)
        if table.watcher.is_bare(die.x, die.y, die.size):
            return True
    return False


@pytest.mark.parametrize("card", [False, True])
def test_a_die_under_a_cup_or_card_is_hidden_and_not_logged_again(table, card):
    table.throw(3)
    (die,), stage = table.watcher.in_view, table.stage
    assert not is_ever_bare(table, die, moves.hide(stage, stage.pieces[0], 8, card))
    assert table.watcher.hidden_share > 0.05
    assert not is_ever_bare(table, die, moves.lift_cover(stage), moves.wait(stage, 1.5))
    assert (table.logged, table.in_view) == ([[3]], [3])
    table.play(moves.sweep(stage), then_s=1)
    assert table.watcher.is_bare(die.x, die.y, die.size) and table.watcher.hidden_share == 0


@pytest.mark.parametrize("name", ["hand", "shadow", "darkness", "lamp", "bump", "turned by hand"])
def test_the_floor_under_a_die_is_never_bare(table, name):
    table.throw(3)
    (die,) = table.watcher.in_view
    assert not is_ever_bare(table, die, DISTURBANCES[name](table.stage), moves.wait(table.stage, 1))


def test_a_cup_that_lay_there_from_the_start_leaves_no_mark_when_it_goes():
    table = Tabletop()
    list(moves.hide(table.stage, table.pieces(1)[0], 0))
    table.stage.cover.at = 320 + 240j
    table.play(moves.wait(table.stage, 0.5), moves.lift_cover(table.stage), then_s=1.5)
    assert table.watcher.hidden_share == 0


@pytest.mark.parametrize("room", ["blue tray, black gloves", "infrared, white gloves"])
def test_a_die_that_a_glove_sets_down_is_offered_though_a_request_fits_it(room):
    table = Tabletop(room=SETS[room])
    table.watcher.requests = [["d6"]]
    table.play()
    table.play(moves.set_down(table.stage, table.pieces(4)))
    assert (table.logged, values(table.watcher.strays)) == ([], [("d6", 4)])


@pytest.mark.parametrize("shade", [0.93, 1.07])
def test_a_cup_of_the_felts_own_colour_still_hides_a_die(table, monkeypatch, shade):
    table.throw(3)
    (die,), stage = table.watcher.in_view, table.stage
    cup, felt = props.cup(stage.rng), np.median(stage.shoot().small, axis=(0, 1))
    alpha, grey = cup.pixels[..., 3:], cup.pixels[..., :3].mean(axis=2, keepdims=True)
    dyed = np.dstack([grey / np.median(grey[alpha == 255]) * felt * shade, alpha]).astype(np.uint8)
    monkeypatch.setattr(props, "cup", lambda rng: replace(cup, pixels=dyed))
    assert not is_ever_bare(table, die, moves.hide(stage, stage.pieces[0], 3))
