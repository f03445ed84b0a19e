"""From frames to the page, through the real reader: the sample clip and a stand-in webcam."""

import json
import os
import subprocess
import sys

import numpy as np
from playwright.sync_api import expect

from benchmarks.serving import connect
from dicewatch.app.capture import secret_dice
from dicewatch.samples import CLIP
from tests.app.parts import hide, outcomes, refusal, settle_all, values
from tests.serving import ok, wait_for
from tests.vision.parts import run, sample

THROWS = [values(roll) for roll in json.loads(CLIP.with_name("clips.jsonl").read_text())["rolls"]]


def tray_of(client, **params):
    return ok(client.get("/api/tray", params=params))


def test_the_sample_clips_throws_appear_on_the_page_each_once(clip_server, page):
    page.goto(clip_server.url)
    expect(page.locator("#history .entry").first).to_be_visible()
    expect(page.locator("#tray")).to_contain_text("The clip has ended")
    settle_all(clip_server, THROWS)
    assert outcomes(clip_server) == [f"Total {sum(throw)}" for throw in THROWS]
    expect(page.locator("#history .entry")).to_have_count(len(THROWS))
    expect(page.locator("#latest .headline")).to_have_text(f"Total {sum(THROWS[-1])}")
    drawn = page.locator("#latest .photo text").all_text_contents()
    assert sorted(map(int, drawn)) == sorted(THROWS[-1])
    page.locator("#tray").scroll_into_view_if_needed()  # its picture is fetched only while in sight
    expect(page.locator("#tray img")).to_be_visible()


def test_throws_made_behind_the_screen_are_hidden(clip_server):
    hide(clip_server, True)
    clip_server.dashboard.tray.viewer_came.set()
    assert wait_for(clip_server.rolls)[0]["hidden"]
    assert ok(clip_server.client_for("player").get("/api/rolls")) == []


def test_dice_lying_there_are_shown_not_logged_and_the_camera_comes_back(
    webcam, start_server, page
):
    server = start_server(source="0")
    page.goto(server.url)
    expect(page.locator("#tray")).to_contain_text("In the tray: ")
    webcam.unplug()
    expect(page.locator("#banners")).to_contain_text("The tray is not being watched")
    server.type_roll("d6", 1)
    webcam.plug_in()
    expect(page.locator("#banners")).to_be_empty()
    expect(page.locator("#tray")).to_contain_text("In the tray: ")
    assert [roll["source"] for roll in server.rolls()] == ["typed"]


def test_the_live_picture_is_withheld_until_hidden_dice_have_left(
    webcam, start_server, monkeypatch
):
    monkeypatch.setattr(secret_dice, "CLEAR_FOR_S", 0.1)
    server = start_server(source="0", lan=True)
    player = server.client_for("player")
    wait_for(lambda: tray_of(player)["dice"])
    assert player.get("/api/tray/picture").content.startswith(b"\xff\xd8")
    for hiding in (True, False):
        hide(server, hiding)
        assert "screen" in refusal(player.get("/api/tray/picture"), 403)
        assert tray_of(player)["dice"] == []
        assert server.client.get("/api/tray/picture").is_success
    bare = webcam.picture.copy()
    for die in tray_of(server.client, hidden=True)["dice"]:
        x, y, reach = round(die["x"]), round(die["y"]), round(0.7 * die["size"])
        floor_beside = bare[y - reach : y + reach, x - 3 * reach : x - reach]
        bare[y - reach : y + reach, x - reach : x + reach] = floor_beside
    webcam.picture = bare
    wait_for(lambda: player.get("/api/tray/picture").is_success)


def test_the_demo_prints_its_address_plays_the_clip_and_keeps_nothing(tmp_path):
    main = "from dicewatch.app.cli import main; main()"
    command = [sys.executable, "-c", main, "demo", "--port", "0", "--json"]
    scratch = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=scratch) as demo:
        try:
            started = json.loads(demo.stdout.readline())
            with connect(started["url"]) as client, client.stream("GET", "/api/events"):
                [first, *_] = wait_for(lambda: ok(client.get("/api/rolls")))
                assert first["source"] == "camera" and list(tmp_path.glob("dicewatch-demo-*"))
        finally:
            demo.terminate()
    assert (demo.returncode, list(tmp_path.glob("dicewatch-demo-*"))) == (0, [])


def test_serve_names_what_is_in_its_way(server, tmp_path):
    for options, cause in (
        (("--data", server.folder, "--port", 0), "already using"),
        (("--data", tmp_path / "other", "--port", server.dashboard.port), "in use"),
        (("--data", tmp_path / "other", "--source", tmp_path / "no.mp4"), "no such clip"),
        (("--data", server.folder / "log.sqlite", "--port", 0), "cannot be opened"),
    ):
        result = run("serve", *options)
        assert (result.exit_code, result.stdout) == (1, "") and cause in result.stderr


def test_what_is_learned_of_a_camera_outlasts_a_restart(webcam, start_server):
    webcam.picture = np.full_like(sample("ten-d6"), 90)
    server, size_wh = start_server(source="0"), webcam.picture.shape[1::-1]
    wait_for(lambda: webcam.decodes > 5)
    webcam.picture = sample("ten-d6")
    learned = wait_for(lambda: server.dashboard.tray.loop.learned.die_px(size_wh))
    wait_for(lambda: (server.folder / "learned" / "0.json").exists())
    server.stop()
    assert start_server(source="0").dashboard.tray.loop.learned.die_px(size_wh) == learned
