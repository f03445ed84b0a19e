import cv2
import numpy as np
import pytest

from benchmarks.rigs import Rig
from dicewatch.calibration.checks import check_setup
from tests.calibration.scenes import RIG, SIZE, profile_of, tray


def faults(picture, spots, rig=RIG, calibrated=True):
    view = profile_of(rig).view(picture.shape[1::-1]) if calibrated else None
    findings = check_setup(picture, view, spots)
    return {found.topic: found.text for found in findings if found.ok is False}


def lamp(picture, x, y, radius):
    glow = cv2.circle(np.zeros_like(picture), (round(x), round(y)), round(radius), (255,) * 3, -1)
    return cv2.addWeighted(picture, 1, cv2.blur(glow, (15, 15)), 1, 0)


@pytest.mark.parametrize("calibrated", [True, False])
def test_a_good_set_up_has_nothing_to_change(calibrated):
    picture, spots = tray()
    assert faults(picture, spots, calibrated=calibrated) == {}
    assert faults(cv2.GaussianBlur(picture, (0, 0), 1), spots, calibrated=calibrated) == {}


@pytest.mark.parametrize("dice_found", [True, False])
def test_small_dice(dice_found):
    picture, spots = tray()
    small = cv2.resize(picture, None, fx=0.375, fy=0.375, interpolation=cv2.INTER_AREA)
    found = faults(small, (np.array(spots) * 0.375).tolist() if dice_found else [])
    assert list(found) == ["size"]
    assert "Move the camera closer" in found["size"]


@pytest.mark.parametrize("dice_found", [True, False])
def test_out_of_focus_even_under_sensor_noise(dice_found):
    picture, spots = tray()
    noise = np.random.default_rng(0).normal(0, 4, picture.shape)
    soft = (cv2.GaussianBlur(picture, (0, 0), 3.5) + noise).clip(0, 255).astype(np.uint8)
    assert list(faults(soft, spots if dice_found else [])) == ["focus"]


def test_glare_on_the_floor_or_on_a_die():
    picture, spots = tray()
    assert "glare on the tray" in faults(lamp(picture, 640, 480, 60), spots)["glare"]
    x, y, size = spots[0]
    assert "glare on a die" in faults(lamp(picture, x, y, size * 0.4), spots)["glare"]


def test_glare_beside_the_tray_does_not_matter():
    picture, spots = tray()
    assert faults(lamp(picture, 60, 60, 50), spots) == {}


def test_too_dark():
    picture, spots = tray()
    assert list(faults(picture // 5, spots)) == ["light"]


def test_a_black_tray_in_good_light_is_not_too_dark():
    picture, spots = tray()
    black_felt = np.where(picture.max(axis=2, keepdims=True) < 110, picture // 6, picture)
    assert faults(black_felt, spots) == {}


def test_too_steep():
    picture, spots = tray(rig_tilt=42)
    assert "over the middle" in faults(picture, spots, Rig.of(42, size_wh=SIZE))["angle"]


def test_a_wide_lens_hung_low_is_told_to_go_higher():
    rig = Rig.of(0, size_wh=SIZE, focal_share=0.33)
    assert "Raise the camera" in faults(rig.ground(), [], rig)["angle"]


def test_a_bare_floor_with_no_calibration_says_what_it_cannot_check():
    findings = check_setup(np.full((480, 640, 3), 120, np.uint8), None, [])
    assert [found.topic for found in findings if found.ok is None] == ["size", "focus", "angle"]
