"""Hidden rolls, and the safety moves that must leave no trace."""

import io
import zipfile

import pytest

from benchmarks.serving import follow
from tests.app.parts import die, hide, pool, start_focus, throw, until_table, values
from tests.serving import ok


@pytest.fixture
def server(start_server):
    return start_server(lan=True)


def test_a_hidden_roll_reaches_nobody_else_by_any_route(server):
    server.change_session(players=["Ann"], turn="Ann")
    start_focus(server)
    hide(server, True)
    throw(server, die(6), die(6, 200))
    server.type_roll("d6", 5, 5, note="the ambush")
    assert [(roll["hidden"], roll["player"]) for roll in server.rolls()] == [(True, None)] * 2
    assert pool(server) == 12
    player, asking = server.client_for("player"), {"hidden": True, "after": 0}
    for path in ("rolls", "statistics"):
        assert ok(player.get(f"/api/{path}", params=asking)) == []
    for path in ("rolls/1", "rolls/1/photo"):
        assert player.get(f"/api/{path}").status_code == 404
    assert player.put("/api/rolls/1/dice/0", json={"value": 1}).status_code == 404
    assert player.post("/api/rolls/1/claim", json={}).status_code == 404
    assert player.post("/api/undo", json={}).status_code == 409
    for form in ("csv", "json", "md"):
        export = f"/api/sessions/1/export.{form}"
        assert (
            "ambush" not in player.get(export, params=asking).text + server.client.get(export).text
        )
        assert "ambush" in server.client.get(export, params=asking).text
    # The second is the overlay, on the game master's own machine.
    for client, params in ((player, asking), (server.client, {"after": 0})):
        with follow(client, params=params) as events:
            told, table = until_table(events)
        assert {kind for kind, _, _ in told} == {"session", "move"}
        assert (table["latest"], table["claimable"]) == (None, [])


def test_only_the_game_master_rolls_in_secret(server):
    hide(server, True)
    player, typed = server.client_for("player"), {"dice": [{"kind": "d6", "value": 1}]}
    assert player.post("/api/rolls", json={**typed, "hidden": True}).status_code == 403
    assert not ok(player.post("/api/rolls", json=typed))["hidden"]


def test_hidden_dice_left_in_the_tray_stay_out_of_later_photos(server):
    player = server.client_for("player")
    hide(server, True)
    throw(server, die(6))
    hide(server, False)
    throw(server, die(2, 200), resting=[die(6)])
    [roll] = ok(player.get("/api/rolls"))
    assert (values(roll), roll["resting"]) == ([2], [])
    assert player.get("/api/rolls/2/photo").status_code == 403
    throw(server, die(3))
    assert player.get("/api/rolls/3/photo").is_success


def test_revealing_one_roll_shows_no_other_even_after_undo(server):
    player = server.client_for("player")
    hide(server, True)
    throw(server, die(6))
    throw(server, die(2, 200), resting=[die(6)])
    server.set_die(server.rolls()[1], 0, 3)
    ok(server.client.post("/api/rolls/2/reveal"))
    server.undo()
    [roll] = ok(player.get("/api/rolls"))
    assert (values(roll), roll["resting"]) == ([2], [])
    assert player.get("/api/rolls/2/photo").status_code == 403


def test_a_watcher_taps_the_x_card_and_no_record_has_it(server):
    server.choose_game("bags")
    server.move("set_limit", topic="spiders", kind="line")
    before = server.table()
    ok(server.client_for("watcher").post("/api/moves", json={"move": {"move": "x_card"}}))
    table = server.table()
    assert table["game"]["view"]["safety"]["x_card"]
    assert (table["event"], table["undo"]) == (before["event"], before["undo"])
    archive = zipfile.ZipFile(io.BytesIO(server.client.get("/api/sessions/1/archive").content))
    everything = b"".join(map(archive.read, archive.namelist()))
    assert b"spiders" not in everything and b'"x_card": true' not in everything
