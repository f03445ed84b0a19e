"""Rendered films from a camera that is held in a hand."""

import pytest

from simulation.staging import moves
from simulation.staging.photos import PhotoStage, look_away, move_closer, refocus, rendered_scenery
from simulation.staging.sets import SETS
from tests.vision.tabletop import Tabletop


@pytest.mark.parametrize("room", ["green tray", "plain red cloth"])
def test_a_hand_held_camera_whose_exposure_pumps_logs_the_throw_and_nothing_more(room):
    table = Tabletop(room=SETS[room])
    table.stage.sway_px, table.stage.pumping = 10, 0.3
    table.throw(4, 4, then_s=2)
    assert table.logged == [[4, 4]]


def filmed_by_hand(room):
    table = Tabletop()
    table.stage = PhotoStage(0, rendered_scenery(SETS[room]), fps=15)
    table.stage.tremor_px = 12
    return table


@pytest.mark.parametrize("move", [move_closer, look_away, refocus])
@pytest.mark.parametrize("room", ["green tray", "tan dice on wood"])
def test_a_camera_that_goes_for_a_better_look_does_not_log_the_dice_again(room, move):
    table = filmed_by_hand(room)
    table.throw(2, 3, 5)
    table.play(move(table.stage))
    assert (table.logged, table.in_view) == ([[2, 3, 5]], [2, 3, 5])


def test_a_lone_die_in_a_box_that_is_shaken_hard_is_a_throw_each_time():
    table = filmed_by_hand("green tray")
    table.throw(4)
    for _ in range(4):
        table.play(moves.shake_box(table.stage), then_s=0.5)
    assert table.logged == table.thrown


def test_the_grain_of_wood_is_no_hand():
    table = Tabletop(room=SETS["tan dice on wood"], fps=60, dice_across=11)
    table.stage.sway_px = 6
    table.play(moves.pass_hand(table.stage), then_s=2)
    assert table.watcher.hidden_share == 0
