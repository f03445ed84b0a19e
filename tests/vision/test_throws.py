"""Each case is a short rendered film, watched through the real reader."""

import gc
import tracemalloc
import weakref
from itertools import chain, count, islice

import cv2
import pytest

from benchmarks.throws import Tally, play, sceneries_in
from dicewatch.vision.frame import Frame
from dicewatch.vision.throws import ThrowWatcher, draw_snapshot
from simulation.staging import moves
from simulation.staging.evenings import Evening, without_stills
from simulation.staging.stage import Stage
from tests.vision.parts import reader, sample, sample_dice, values
from tests.vision.tabletop import Tabletop


def test_dice_swept_up_within_half_a_second_are_logged(table):
    table.throw(2, 5, 6, then_s=0.2)
    table.play(moves.sweep(table.stage))
    assert (table.logged, table.in_view) == ([[2, 5, 6]], [])


def test_a_lone_die_that_pops_to_its_old_face_is_a_throw(table):
    table.throw(2)
    (piece,) = table.stage.pieces
    hop = moves.Tumble(piece, piece.at, piece.at + 5, 2, 0, 0.1, 0.3)
    table.play(moves.tumble(table.stage, [hop]))
    assert table.logged == [[2], [2]]


def test_a_one_that_spins_back_to_the_very_same_look_is_a_throw(table):
    table.throw(1)
    (piece,) = table.stage.pieces
    angle = piece.angle
    table.play(
        moves.tumble(table.stage, [moves.Tumble(piece, piece.at, piece.at, 1, 0, 0.1, 0.4)]),
        then_s=0,
    )
    piece.angle = angle
    table.play()
    assert table.logged == [[1], [1]]


@pytest.mark.parametrize(("first", "last"), [(5, 4), (4, 5), (6, 4), (3, 5)])
def test_a_die_that_turns_to_a_like_face_just_after_it_is_read_logs_the_last(table, first, last):
    table.throw(first, then_s=0.07)
    table.stage.pieces[0].value = last
    table.play()
    assert table.logged == [[last]]


@pytest.mark.parametrize("move", [moves.shake_box, moves.tap_box, moves.pop, moves.roll_by_machine])
def test_throws_a_second_apart_with_no_hand_in_view(move):
    table = Tabletop()
    table.lay(1, 2, 3)
    table.play()
    for _ in range(3):
        table.play(move(table.stage), then_s=0.45)
    assert table.logged == table.thrown
    assert len(table.logged) == 3


def test_a_cup_that_is_slammed_down_and_lifted_is_one_throw(table):
    for _ in range(2):
        table.play(moves.slam_cup(table.stage, table.pieces(1, 1, 1)))
        table.play(moves.sweep(table.stage))
    assert table.logged == table.thrown
    assert len(table.logged) == 2


@pytest.mark.parametrize("fps", [10, 60])
def test_any_frame_rate(fps):
    table = Tabletop(fps=fps)
    table.throw(1, 5, then_s=0.3)
    assert table.logged == [[1, 5]]


def test_a_clip_that_drops_its_still_frames_loses_no_throw():
    stage = Stage(0)

    def film():
        for value in (1, 2, 3):
            yield from moves.cut_to(stage, [])
            yield from moves.throw(stage, [stage.new_piece("d6-pips", value)])
            yield from moves.wait(stage, 0.5)

    throws = ThrowWatcher(reader(), live=False).follow(without_stills(film()))
    assert [values(throw.thrown_dice) for throw in throws] == [[("d6", v)] for v in (1, 2, 3)]


def test_forty_dice_at_once():
    table = Tabletop(size_wh=(960, 720), dice_across=18.75, fps=10)
    table.throw(*[1, 2, 3, 4, 5] * 8, then_s=0.5)
    assert table.logged == table.thrown


def test_a_die_that_lands_on_another_is_flagged(table):
    table.throw(3)
    table.play(moves.land_on(table.stage, *table.pieces(6), table.stage.pieces[0]))
    assert [(die.sure, die.flag) for die in table.reports[-1].thrown_dice] == [(False, "stacked")]


def test_dice_that_belong_to_no_roll_are_strays_until_they_are_taken():
    table = Tabletop()
    table.lay(2, 4)
    table.play()
    table.throw(6)
    assert (table.logged, values(table.watcher.strays)) == ([[6]], [("d6", 2), ("d6", 4)])
    taken = table.watcher.take_strays()
    assert (taken.number, values(taken.thrown_dice)) == (2, [("d6", 2), ("d6", 4)])
    table.play(moves.pass_hand(table.stage))
    assert (table.logged, table.watcher.strays, table.watcher.take_strays()) == ([[6]], (), None)


def test_reading_now_gives_all_that_lies_there_as_it_shows_and_only_once(table):
    assert table.watcher.read_now() is None
    table.throw(1, 3)
    table.play(moves.turn_by_hand(table.stage, table.stage.pieces[0]))
    throw = table.watcher.read_now()
    assert (throw.number, values(throw.thrown_dice)) == (2, [("d6", 2), ("d6", 3)])
    table.play()
    assert (table.logged, table.in_view) == ([[1, 3]], [2, 3])


@pytest.mark.parametrize(("expected", "first_report"), [(None, 1), (2, 2)])
def test_when_the_game_asked_for_more_dice_the_tray_is_searched_before_answering(
    expected, first_report
):
    three = sample("three-d6")
    die = max(reader().read(three), key=lambda die: die.value)
    close_up = cv2.getRectSubPix(three, (round(1.4 * die.size),) * 2, (die.x, die.y))
    empty = cv2.resize(close_up[:2, :2], (640, 480))

    def with_dice(*sides_and_lefts):
        picture = empty.copy()
        for side, left in sides_and_lefts:
            picture[150 : 150 + side, left : left + side] = cv2.resize(close_up, (side, side))
        return picture

    watcher = ThrowWatcher(reader(), live=False)
    watcher.expected = expected
    shots = (with_dice((230, 20)), 6), (empty, 6), (with_dice((230, 400), (104, 280)), 9)
    reports = [throw for throw in watcher.follow(film(*shots)) if throw.number == 2]
    assert (len(reports[0].thrown), len(reports[-1].thrown)) == (first_report, 2)


def test_a_slow_reader_that_sees_five_frames_a_second_loses_no_throw(table):
    for shown in ((2, 5), (1, 6)):
        moments = moves.throw(table.stage, table.pieces(*shown)), moves.wait(table.stage, 0.45)
        table.play(islice(chain(*moments, moves.sweep(table.stage)), 0, None, 3), then_s=0.1)
    assert table.logged == [[2, 5], [1, 6]]


def test_a_die_that_spins_on_belongs_to_the_throw(table):
    table.throw(1, 2, 6, spin_s=2.5)
    assert (len(table.reports), table.logged) == (1, [[1, 2, 6]])


def test_a_die_that_arrives_within_a_second_amends_the_throw(table):
    table.throw(1, 2, 6, late_s=0.5)
    assert [throw.amends for throw in table.reports] == [False, True]
    assert table.logged == [[1, 2, 6]]


def test_a_die_knocked_by_a_thrown_one_keeps_its_value(table):
    table.throw(3)
    table.play(moves.throw_into(table.stage, table.stage.new_piece("d6", 5), table.stage.pieces[0]))
    assert (table.logged, table.in_view) == ([[3], [5]], [3, 5])


def test_when_like_dice_collide_the_player_is_asked_which_was_thrown(table):
    table.throw(3)
    table.play(moves.throw_into(table.stage, *table.pieces(6), table.stage.pieces[0]))
    (die,) = table.reports[-1].thrown_dice
    assert (die.sure, sorted(die.likeliest)) == (False, [4, 6])


def test_a_short_throw_after_a_cut_is_logged(table):
    table.throw(3)
    gone = table.stage.pieces.pop()
    table.play()
    (piece,) = table.pieces(3)
    start = table.stage.free_spot(near=gone, gap=1.7)
    table.play(moves.tumble(table.stage, [moves.Tumble(piece, start, gone.at, 3, 0, 0.5)]))
    assert table.logged == [[3], [3]]


@pytest.mark.parametrize("value", [2, 4])
def test_one_die_thrown_again_is_a_throw_even_with_the_same_value(table, value):
    table.throw(2, 5, 6)
    piece = next(piece for piece in table.stage.pieces if piece.value == 2)
    table.play(moves.throw_again(table.stage, piece, value))
    assert (table.logged, len(table.reports[-1].dice)) == ([[2, 5, 6], [value]], 3)


def test_further_dice_are_a_throw_of_their_own(table):
    table.throw(6, 6)
    table.throw(1, 6)
    assert table.logged == [[6, 6], [1, 6]]


@pytest.mark.parametrize(("live", "logged"), [(True, []), (False, [[2, 4]])])
def test_dice_there_at_the_start_are_logged_from_a_clip_only(live, logged):
    table = Tabletop(live)
    table.lay(2, 4)
    table.play()
    assert (table.logged, table.in_view) == (logged, [2, 4])


def test_a_clip_that_ends_as_the_dice_stop_logs_them(table):
    table.throw(3, 5, then_s=0.07)
    table.reports += table.watcher.finish()
    assert table.logged == [[3, 5]]


def film(*shots):
    pictures = [picture for picture, times in shots for _ in range(times)]
    return [Frame.of(index / 15, picture) for index, picture in enumerate(pictures)]


def test_cuts_between_resting_dice_are_throws():
    names = ["three-d6", "two-d20", "empty", "ten-d6"]
    throws = ThrowWatcher(reader(), live=False).follow(
        film(*((sample(name), 20) for name in names))
    )
    assert [values(throw.thrown_dice) for throw in throws] == [
        sample_dice(name) for name in names if name != "empty"
    ]


def test_a_film_that_repeats_gives_its_throws_again():
    stage = Stage(0, fps=10)
    dice = [stage.new_piece("d6-pips") for _ in range(2)]
    once = chain(moves.throw(stage, dice), moves.wait(stage, 0.3), moves.cut_to(stage, []))
    shots = [(frame.picture(), 1) for frame in once]
    shots += shots[-1:] * 6
    assert len(list(ThrowWatcher(reader(), live=False).follow(film(*shots * 2)))) == 2


def test_a_doubtful_die_is_read_again_before_the_player_is_asked():
    sharp = sample("two-d20")
    blurred = cv2.GaussianBlur(sharp, (0, 0), 4.5)
    assert not all(die.sure for die in reader().read(blurred))
    small = Frame.of(0, sharp).small
    frames = [
        Frame(index / 15, small, lambda index=index: blurred if index < 2 else sharp)
        for index in range(10)
    ]
    (throw,) = ThrowWatcher(reader(), live=False).follow(frames)
    assert all(die.sure for die in throw.dice)
    assert values(throw.dice) == sample_dice("two-d20")


def test_a_thrown_die_that_stays_doubtful_is_still_logged():
    picture = sample("emblem")
    (die,) = reader().read(picture)
    disc = cv2.circle(
        picture[..., 0] * 0, (round(die.x), round(die.y)), round(0.6 * die.size), 1, -1
    )
    empty = cv2.inpaint(picture, disc, 3, cv2.INPAINT_TELEA)

    def rolling(steps_left):
        matrix = cv2.getRotationMatrix2D((die.x, die.y), 50 * steps_left, 1)
        matrix[0, 2] -= 0.6 * die.size * steps_left
        moved, mask = (cv2.warpAffine(each, matrix, disc.shape[::-1]) for each in (picture, disc))
        return cv2.copyTo(moved, mask, empty.copy()), 1

    shots = (empty, 2), *map(rolling, range(5, 0, -1)), (picture, 8)
    (throw,) = ThrowWatcher(reader(), live=False).follow(film(*shots))
    assert [die.sure for die in throw.thrown_dice] == [False]


def test_a_short_evening_has_no_phantom_missed_or_doubled_throw():
    tally = Tally()
    play(reader(), Evening(2), 6, tally)
    assert (tally.throws, tally.faults) == (6, [])


def test_an_evening_with_dice_cut_out_of_photos(tmp_path):
    for value in range(1, 7):
        stage = Stage(value)
        next(moves.cut_to(stage, [stage.new_piece("d6-pips", value)]))
        (tmp_path / f"d6-{value}").mkdir()
        cv2.imwrite(str(tmp_path / f"d6-{value}" / "a.png"), stage.shoot().picture())
    tally, sceneries = Tally(), sceneries_in(tmp_path, reader())
    play(reader(), Evening(0, sceneries=sceneries), 4, tally)
    assert (len(sceneries), tally.throws, tally.faults) == (1, 4, [])


def test_a_throw_leaves_no_picture_and_under_eight_kilobytes_behind():
    stage = Stage(0, size_wh=(400, 300), fps=10, dice_across=9)
    dice = [stage.new_piece("d6-pips") for _ in range(2)]
    moments = moves.throw(stage, dice), moves.wait(stage, 0.4), moves.sweep(stage)
    pictures = [frame.picture() for frame in chain(*moments, moves.wait(stage, 0.8))]
    watcher, clock, alive = (
        ThrowWatcher(reader(), live=True),
        count(),
        weakref.WeakValueDictionary(),
    )

    def bytes_after(throws):
        for picture in pictures * throws:
            index = next(clock)
            alive[index] = view = picture.view()
            watcher.feed(Frame.of(index / 10, view))
        gc.collect()
        # The learned camera fills a store of its own, which has a fixed size.
        others = tracemalloc.Filter(False, "*/learned_camera.py")
        return sum(each.size for each in tracemalloc.take_snapshot().filter_traces([others]).traces)

    tracemalloc.start()
    try:
        before, after = bytes_after(4), bytes_after(8)
    finally:
        tracemalloc.stop()
    assert sum(each.answer == "logged" for each in watcher.decisions) == 12
    assert len(alive) <= 12  # of 300
    assert (after - before) / 8 < 8000  # the last hundred decisions are kept


def test_dice_that_roll_out_of_a_hand_are_logged_with_their_colour_and_picture(table):
    table.play(moves.throw_from_hand(table.stage, table.pieces(2, 5)))
    (throw,) = table.reports
    seen = [(die.value, die.colour) for die in reader().read(throw.picture)]
    assert [(die.value, die.colour) for die in throw.thrown_dice] == seen
    assert table.logged == [[2, 5]] and all(colour for _, colour in seen)


def test_looking_marks_nothing_and_dice_can_be_offered_again(table):
    table.throw(2, 5)
    seen = table.watcher.look_now()
    table.watcher.offer_again(seen.dice)
    assert values(table.watcher.strays) == values(seen.dice)
    assert (table.watcher.mark_logged(seen.dice).number, table.watcher.strays) == (2, ())
    drawn = draw_snapshot(seen.picture, table.watcher.snapshot())
    assert (drawn != seen.picture).any()
