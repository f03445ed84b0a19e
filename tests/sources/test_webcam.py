import threading

import numpy as np
import pytest

from dicewatch.vision.sources import SourceError, open_source, webcam
from tests.serving import wait_for
from tests.sources.webcam_stand_in import StandInWebcam


@pytest.fixture
def camera(monkeypatch, tmp_path):
    return StandInWebcam(monkeypatch, tmp_path)


def test_a_slow_reader_gets_the_present_and_nothing_is_decoded_meanwhile(camera):
    with open_source("0", realtime=False) as source:
        frames = source.frames()
        first = next(frames)
        camera.picture = np.full((48, 64, 3), 200, np.uint8)
        grabs = camera.grabs
        wait_for(lambda: camera.grabs > grabs + 10)
        second = next(frames)
    assert (first.picture().max(), second.picture().min()) == (0, 200)
    assert second.at_s > first.at_s
    assert (camera.decodes, camera.open) == (2, 0)


def test_the_dark_first_frames_are_left_out(camera, monkeypatch):
    monkeypatch.setattr(webcam, "WARM_UP_S", 0.1)
    with open_source("0", realtime=False) as source:
        assert next(source.frames()).at_s >= 0.1


def test_a_garbled_frame_is_skipped(camera):
    camera.garbled = 2
    with open_source("0", realtime=False) as source:
        assert next(source.frames()).picture().shape == (48, 64, 3)


def test_a_missing_webcam(camera):
    with pytest.raises(SourceError, match=r"There is no webcam 7\. Plug it in"):
        open_source("7", realtime=False)


def test_a_busy_webcam(camera):
    camera.busy = True
    with pytest.raises(SourceError, match="in use"), open_source("0", realtime=False) as source:
        next(source.frames())


def test_a_webcam_that_this_user_may_not_open(camera, monkeypatch):
    camera.busy = True
    monkeypatch.setattr(webcam.os, "access", lambda path, mode: False)
    with pytest.raises(SourceError, match="-aG video"), open_source("0", realtime=False) as source:
        next(source.frames())


def test_an_unplugged_webcam_is_released(camera):
    with open_source("0", realtime=False) as source:
        frames = source.frames()
        next(frames)
        camera.unplug()
        with pytest.raises(SourceError, match="has gone") as caught:
            list(frames)
    assert (caught.value.fault, camera.open) == ("unplugged", 0)


def test_a_hung_webcam_holds_nobody_up(camera, monkeypatch):
    monkeypatch.setattr(webcam, "HUNG_AFTER_S", 0.05)
    camera.flowing.clear()
    with pytest.raises(SourceError) as caught, open_source("0", realtime=False) as source:
        next(source.frames())
    assert caught.value.fault == "hung"
    camera.flowing.set()
    wait_for(lambda: camera.open == 0)


def test_stop_ends_a_wait_for_a_frame(camera):
    camera.flowing.clear()
    with open_source("0", realtime=False) as source:
        threading.Timer(0.02, source.stop).start()
        assert list(source.frames()) == []
        camera.flowing.set()
