"""A campaign on one machine: resuming its nights, its name, and who has played in it."""

from tests.app.parts import pool, refusal
from tests.serving import ok
from tests.sessions.test_campaigns import (
    campaigns,
    first_night,
    names,
    resume,
    spend,
    start,
    three_nights,
)


def test_resuming_keeps_each_nights_characters_and_undo(server):
    three_nights(server)
    stale = server.client.patch("/api/sessions/1", json={"status": "playing", "ends": 2})
    assert "Someone else" in refusal(stale, 409)
    assert ok(server.client.get("/api/sessions/1"))["superseded"]
    resume(server, 1)
    assert pool(server) == 11
    spend(server, 1)
    resume(server, 3)
    server.undo()
    assert pool(server) == 9
    start(server)
    assert pool(server) == 9
    old = ok(server.client.get("/api/sessions/1/export.json"))["states"]["focus"]["state"]
    assert old["characters"][0]["pool"] == 10


def test_renaming_moves_the_sessions_and_frees_the_name(server):
    first_night(server)
    address = f"/api/campaigns/{campaigns(server)[0]['id']}"
    ok(server.client.patch(address, json={"name": "Dragons/2"}))
    assert server.table()["session"]["campaign"] == "Dragons/2"
    start(server, campaign="Our campaign", game="focus")
    assert server.table()["game"]["view"]["characters"] == []
    assert "already" in refusal(server.client.patch(address, json={"name": "Our campaign"}), 409)
    start(server, campaign="Dragons/2")
    assert pool(server) == 11


def test_a_campaign_spelt_another_way_is_not_started_unasked(server):
    start(server, campaign="Curse of Strahd")
    refused = server.client.post("/api/sessions", json={"campaign": "curse of  strahd!"})
    assert "called Curse of Strahd" in refusal(refused, 409)
    for typed, offered in (("Curse of Strad", 1), ("Curse of Strahd 2", 0), ("Course", 0)):
        assert len(ok(server.client.get("/api/campaigns", params={"like": typed}))) == offered
    start(server, campaign="Curse of strahd", new_campaign=True)
    assert names(server) == ["Curse of strahd", "Curse of Strahd", "Our campaign"]


def test_a_removed_player_is_still_one_of_the_sessions(server):
    server.change_session(players=["Ann", "Bo"])
    server.type_roll("d6", 1, player="Guest")
    server.type_roll("d6", 1, player="Lurker", hidden=True)
    server.change_session(players=["Ann"])
    assert ok(server.client.get("/api/sessions"))[0]["everyone"] == ["Ann", "Bo"]
    assert ok(server.client.get("/api/sessions/1"))["everyone"] == ["Ann", "Bo", "Guest", "Lurker"]
