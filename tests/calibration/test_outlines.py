import math

import numpy as np
import pytest

from benchmarks.rigs import Rig
from dicewatch.calibration import CalibrationError, Profile
from dicewatch.calibration.outlines import outline_from_marks

SIZE = (1000, 800)
BOX = [(100, 100), (900, 100), (900, 700), (100, 700)]


def view_of(shape, marks, size=SIZE):
    return Profile(size_wh=size, outline=outline_from_marks(shape, marks, size)).view(size)


def ring(count, radius, centre=(0, 0)):
    angles = np.arange(count) * math.tau / count
    return np.column_stack([np.cos(angles), np.sin(angles)]) * radius + centre


@pytest.mark.parametrize(
    ("shape", "marks", "reason"),
    [
        ("rectangle", [], "4 corners, and 0"),
        ("rectangle", [BOX[0], BOX[1], BOX[3], BOX[2]], "sides cross"),
        ("rectangle", [(100, 100), (300, 301), (500, 500), (700, 699)], "on one line"),
        ("rectangle", [(100, 100), (500, 104), (900, 100), (500, 700)], "Mark 2 is on one line"),
        ("rectangle", [BOX[0], BOX[1], (901, 101), BOX[3]], "Marks 2 and 3 are on the same spot"),
        ("rectangle", [BOX[0], BOX[1], (300, 250), BOX[3]], "Mark 3 points inward"),
        ("rectangle", [(10, 10), (50, 10), (50, 50), (10, 50)], "under 1%"),
        ("rectangle", [*BOX[:3], (1e300, 5)], "outside the picture"),
        ("rectangle", [*BOX[:3], (math.nan, 5)], "outside the picture"),
        ("hexagon", BOX, "6 corners, and 4"),
        ("polygon", BOX[:2], "3 to 64 marks"),
        ("polygon", ring(5, 300, (500, 400))[[0, 2, 4, 1, 3]].tolist(), "sides cross"),
        ("polygon", [(100, 100), (500, 100), (900, 100)], "on one line"),
        ("round", BOX, "5 to 64 marks"),
        ("round", [*ring(6, 300, (500, 400)).tolist(), (500, 400)], "not lie on a circle"),
        ("round", [*BOX, (500, 400)], "not lie on a circle"),
    ],
)
def test_marks_that_outline_nothing_are_refused_with_the_reason(shape, marks, reason):
    with pytest.raises(CalibrationError, match=reason):
        outline_from_marks(shape, marks, SIZE)


def test_a_hexagon_leaves_out_the_corners_of_its_box():
    view = view_of("hexagon", ring(6, 300, (500, 400)).tolist())
    assert view.contains(780, 400)
    assert not view.contains(780, 640)
    assert view.bounds_xyxy == (200, 140, 801, 661)


def test_a_polygon_may_be_concave_to_leave_out_a_rack_of_spare_dice():
    view = view_of("polygon", [*BOX[:3], (500, 700), (500, 400), (100, 400)])
    assert view.contains(700, 600)
    assert not view.contains(300, 600)


def test_five_marks_in_any_order_follow_a_round_tray_seen_at_a_slant():
    rig = Rig.of(35, bearing_deg=50)
    view = view_of("round", rig.pixels(ring(5, 90))[[0, 3, 1, 4, 2]].tolist(), rig.camera.size_wh)
    assert all(view.contains(x, y) for x, y in rig.pixels(ring(37, 89)))
    assert not any(view.contains(x, y) for x, y in rig.pixels(ring(37, 91)))


def test_an_outline_alone_measures_nothing():
    view = view_of("rectangle", BOX)
    assert (view.up_at(500, 400), view.px_per_mm(500, 400), view.floor_mm(500, 400, 8)) == (
        (None,) * 3
    )
