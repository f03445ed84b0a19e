import re

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from benchmarks.rigs import Rig
from dicewatch.app.cli import build_cli
from dicewatch.calibration import CalibrationError, Profile
from dicewatch.calibration.corners import pose_from_rectangle
from dicewatch.calibration.fitting import Hints
from dicewatch.calibration.sheet import PAPER_MM, pose_from_sheet, sheet_picture
from tests.calibration.scenes import with_sheet

SPOTS = np.array([(x, y) for x in (-110, -50, 0, 50, 110) for y in (-80, 0, 80)], float)


def worst_error_mm(rig, pose, bent=lambda pixels: pixels):
    size = rig.camera.size_wh
    view = Profile(size_wh=size, outline=rig.corners().tolist(), pose=pose).view(size)
    found = [view.floor_mm(x, y, 8) for x, y in bent(rig.pixels(SPOTS, 8))]
    return np.linalg.norm(found - rig.as_calibrated(SPOTS), axis=1).max()


@pytest.mark.parametrize(("tilt", "size"), [(15, (1280, 960)), (35, (1280, 960)), (25, (640, 480))])
def test_the_sheet_calibrates_an_unknown_lens_with_no_marks(tilt, size):
    rig = Rig.of(tilt, 30, 5, size, focal_share=0.95)
    assert worst_error_mm(rig, pose_from_sheet(with_sheet(rig), Hints())) < 0.6


def test_straight_above_the_sheet_needs_the_height_too():
    rig = Rig.of(0, size_wh=(1280, 960), focal_share=1.1)
    picture = with_sheet(rig)
    with pytest.raises(CalibrationError, match="enter that height"):
        pose_from_sheet(picture, Hints())
    assert worst_error_mm(rig, pose_from_sheet(picture, Hints(height_mm=400))) < 0.5


def test_the_sheet_corrects_a_fisheye_that_corners_cannot():
    rig = Rig.of(20, 30, size_wh=(1280, 960), focal_share=0.42)
    focal, centre = rig.camera.focal_px, rig.camera.centre_xy
    hints = Hints(height_mm=rig.camera.position[2])

    def bent(pixels, law=np.arctan):  # an equidistant lens, which is not the model that we fit
        radius = np.linalg.norm(pixels - centre, axis=-1, keepdims=True) / focal + 1e-9
        return centre + (pixels - centre) * law(radius) / radius

    grid = np.dstack(np.meshgrid(np.arange(1280.0), np.arange(960.0)))
    picture = cv2.remap(
        with_sheet(rig), bent(grid, np.tan).astype(np.float32), None, cv2.INTER_LINEAR
    )
    assert worst_error_mm(rig, pose_from_sheet(picture, hints), bent) < 1
    card = pose_from_rectangle(bent(rig.corners((100, 70))).tolist(), (100, 70), (1280, 960), hints)
    assert worst_error_mm(rig, card, bent) > 10


def test_a_sheet_that_the_printer_shrank_is_right_once_its_bar_is_measured():
    rig = Rig.of(20, size_wh=(1280, 960))
    picture = with_sheet(rig, scale=0.94)
    assert worst_error_mm(rig, pose_from_sheet(picture, Hints())) > 5
    assert worst_error_mm(rig, pose_from_sheet(picture, Hints(), bar_mm=94)) < 0.6


def test_a_sheet_cut_down_to_six_squares_a_side_will_do():
    rig = Rig.of(20, size_wh=(1280, 960))
    pose = pose_from_sheet(with_sheet(rig, squares=6), Hints(0.8275))
    assert worst_error_mm(rig, pose) < 2


@pytest.mark.parametrize(("squares", "reason"), [(0, "No calibration sheet"), (4, "Too little")])
def test_too_little_of_the_sheet_is_refused(squares, reason):
    with pytest.raises(CalibrationError, match=reason):
        pose_from_sheet(with_sheet(Rig.of(20, size_wh=(960, 720)), squares=squares), Hints(0.83))


@pytest.mark.parametrize("paper", PAPER_MM)
def test_the_command_writes_a_page_of_true_size_with_room_for_a_printers_margins(paper, tmp_path):
    path = tmp_path / "sheet.pdf"
    result = CliRunner().invoke(build_cli(), ["sheet", str(path), "--paper", paper.upper()])
    assert result.exit_code == 0, result.output
    box = re.search(rb"/MediaBox \[ ?0 0 ([\d.]+) ([\d.]+)", path.read_bytes())
    assert [float(side) / 72 * 25.4 for side in box.groups()] == pytest.approx(
        PAPER_MM[paper], abs=0.1
    )
    ink = ~np.asarray(sheet_picture(paper))
    assert ink[120:-120, 120:-120].sum() == ink.sum()


def test_the_command_names_a_folder_that_is_not_there(tmp_path):
    result = CliRunner().invoke(build_cli(), ["sheet", str(tmp_path / "no" / "sheet.pdf")])
    assert result.exit_code == 1
    assert "No such file or directory" in result.output
