"""Who gets in, what each key may do, and the limits on what is sent."""

import json

import pytest

from dicewatch.app.web import limits
from tests.app.parts import die, refusal, throw
from tests.serving import PHONE_HOST, connect, ok
from tests.vision.parts import json_lines, run

TYPED = {"dice": [{"kind": "d20", "value": 17}]}
PHONE = {"Host": PHONE_HOST}
GAME_MASTERS = {
    "delete /api/sessions/{session}",
    "get /api/sessions/{session}/archive",
    "post /api/archives",
    "get /api/labelled",
    "get /api/settings",
    "patch /api/settings",
    "get /api/keys",
    "post /api/keys/{role}",
    "put /api/screen",
    "post /api/rolls/{roll}/reveal",
}


@pytest.fixture
def lan(start_server):
    return start_server(lan=True, host_names=[PHONE_HOST])


def test_by_default_only_this_machine_is_served(server):
    assert server.dashboard.address == "127.0.0.1"
    assert server.client.get("/api/rolls", headers={"Host": "localhost:8000"}).is_success
    assert "--lan" in refusal(server.client.get("/", headers=PHONE), 403)
    assert "--lan" in refusal(server.client.get("/api/keys"), 409)
    assert server.client.get("/api/rolls", headers={"X-Forwarded-For": "x"}).status_code == 401


def test_every_route_needs_a_key_and_the_right_one(lan):
    throw(lan, die(3))
    player, watcher = lan.client_for("player"), lan.client_for("watcher")
    paths = ok(lan.client.get("/openapi.json"))["paths"]
    routes = [(method, path) for path, methods in paths.items() for method in methods]
    assert {" ".join(route) for route in routes} > GAME_MASTERS
    for method, pattern in routes:
        path = pattern.format(session=1, roll=1, die=0, form="csv", role="gm", paper="a4")
        body = {"json": {"move": {"move": "cancel"}}} if method != "get" else {}
        assert lan.client.request(method, path, headers=PHONE, **body).status_code == 401, path
        if f"{method} {pattern}" in GAME_MASTERS or "calibration" in path:
            assert player.request(method, path, **body).status_code == 403, path
        if method != "get":
            assert watcher.request(method, path, **body).status_code == 403, path
    assert watcher.get("/api/rolls/1/photo").headers["content-type"] == "image/jpeg"
    assert player.post("/api/rolls", json=TYPED).is_success
    assert player.get("/calibrate").status_code == 403


def test_a_link_moves_its_key_from_the_address_into_a_cookie(lan):
    key = lan.link("player").rpartition("=")[2]
    with connect(lan.url, headers=PHONE) as phone:
        assert "A key is needed" in phone.get("/?key=wröng").text
        reply = phone.get("/overlay", params={"key": key, "seconds": 5})
        assert reply.headers["location"] == "/overlay?seconds=5"
        assert "HttpOnly" in reply.headers["set-cookie"]
        assert ok(phone.get("/api/table"))["role"] == "player"


def test_the_command_prints_and_replaces_keys_while_the_server_runs(lan):
    player, watcher = lan.client_for("player"), lan.client_for("watcher")
    printed = run("keys", "--data", lan.folder).stdout
    assert all(lan.link(role) in printed for role in ("gm", "player", "watcher"))
    assert "█" in printed
    lines = json_lines(run("keys", "--data", lan.folder, "--replace", "player", "--json"))
    assert {line["role"]: line["url"] for line in lines}["player"] == lan.link("player")
    assert (player.get("/api/rolls").status_code, watcher.get("/api/rolls").status_code) == (
        401,
        200,
    )
    assert (lan.folder / "keys.json").stat().st_mode & 0o077 == 0


def test_damaged_keys_let_nobody_in_until_they_are_replaced(lan):
    (lan.folder / "keys.json").write_text("{")
    assert lan.client.get("/api/rolls?key=").status_code == 401
    assert "--replace all" in run("keys", "--data", lan.folder).stderr
    assert run("keys", "--data", lan.folder, "--replace", "all").exit_code == 0
    assert lan.client_for("gm").get("/api/settings").is_success


def test_other_sites_and_foreign_names_are_refused_whatever_the_key(lan):
    master = lan.client_for("gm")
    for headers in (
        {"Host": "elsewhere.test"},
        {"Host": "localhost.elsewhere.test"},
        {"Origin": "http://elsewhere.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Referer": "http://elsewhere.test/page"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert master.post("/api/rolls", json=TYPED, headers=headers).status_code == 403, headers
        assert master.get("/api/rolls", headers=headers).status_code == 403, headers
    assert lan.rolls() == []
    assert master.get("/", headers={"Referer": "http://chat.test/"}).is_success


def test_bad_input_is_refused_with_its_cause(server):
    def typed(kind="d6", value=1, count=1, **more):
        return json.dumps({"dice": [{"kind": kind, "value": value}] * count, **more})

    deep = '{"move": {"move": "ask", "notation": ' + "[" * 50 + "]" * 50 + "}}"
    for path, body, status, cause in (
        ("rolls", typed(value=7), 422, "1 to 6"),
        ("rolls", typed(kind="d7"), 422, "no 'd7' die"),
        ("rolls", typed(value=True), 422, "integer"),
        ("rolls", typed(count=0), 422, "at least 1"),
        ("rolls", typed(count=201), 422, "at most 200"),
        ("rolls", typed(note="x" * 2001), 422, "2000 characters"),
        ("rolls", typed(player="\ud800"), 422, "player"),
        ("rolls", typed(kind="\ud800"), 422, "die"),
        ("rolls", typed()[:-1], 422, "not valid JSON"),
        ("rolls", "[" * 50_000, 400, "parsing"),
        ("rolls", typed(note="x" * 100_000), 413, "100 kB"),
        ("rolls", iter([b" " * 60_000] * 2), 413, "100 kB"),
        ("moves", deep, 422, "nest"),
        ("moves", '{"move": {"move": "ask", "notation": NaN}}', 422, "finite"),
        ("moves", '{"move": {}}', 422, "no move"),
        ("sessions", '{"game": "chess"}', 422, "chess"),
        ("photos", "", 422, "empty"),
        ("photos", "a letter", 422, "not a JPEG"),
        ("archives", "a letter", 422, "not a zip"),
    ):
        headers = {"Content-Type": "application/json"}
        reply = server.client.post(f"/api/{path}", content=body, headers=headers)
        assert cause in refusal(reply, status), cause
    assert "Content-Type" in refusal(server.client.post("/api/rolls", data={"a": 1}), 422)
    assert server.client.get(f"/api/rolls/{10**30}").status_code == 422
    assert (server.rolls(), server.table()["session"]["id"]) == ([], 1)


def test_a_flood_is_refused_but_reading_goes_on(server, monkeypatch):
    monkeypatch.setattr(limits, "WRITES", limits.Rate(per_second=0, burst=2))
    statuses = [server.client.post("/api/rolls", json=TYPED).status_code for _ in range(3)]
    assert (statuses, len(server.rolls())) == ([200, 200, 429], 2)


def test_twenty_rolls_a_second_never_meet_the_limit(monkeypatch):
    clock, buckets = iter(range(2000)), limits.Buckets()
    monkeypatch.setattr(limits, "monotonic", lambda: next(clock) / 20)
    assert all(buckets.allow("a", limits.rate_for("POST", "/api/rolls")) for _ in range(2000))
