"""A campaign moves between machines, and no play is lost, doubled or overwritten on the way."""

import io
import itertools
import json
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Event

import pytest

from dicewatch.rules import all_games, virtual_roll
from dicewatch.rules.registry import find_system
from dicewatch.sessions.archive.copying import SessionCopy
from dicewatch.sessions.storage.campaigns import Campaigns
from dicewatch.sessions.storage.game_states import exportable
from tests.app.parts import die, pool, throw
from tests.rules.play import Play
from tests.rules.test_random_play import try_a_move
from tests.serving import PATIENCE_S, ok
from tests.sessions.test_exports import repacked
from tests.vision.parts import run


@pytest.fixture
def new_machine(start_server, tmp_path):
    numbers = itertools.count()
    return lambda: start_server(tmp_path / f"machine {next(numbers)}")


def start(server, **fields):
    return ok(server.client.post("/api/sessions", json=fields))


def spend(server, dice, character="Mira"):
    server.move("roll", character=character, dice=dice)
    server.type_roll("d6", *[5] * dice)


def first_night(server, character="Mira", players=("Ann", "Bo")):
    server.change_session(game="focus", players=players, name="First")
    server.move("create", name=character)
    spend(server, 1, character)


def tonight(server):
    return server.client.get(f"/api/sessions/{server.table()['session']['id']}/archive").content


def as_released(packed):
    """The first release wrote no identity."""

    def without(head):
        return json.dumps(
            {key: each for key, each in json.loads(head).items() if key != "campaign"}
        )

    return repacked(packed, {"session.json": without})


def three_nights(server):
    """Mira ends them with 11, 9 and 6 dice."""
    first_night(server)
    archives = [tonight(server)]
    for dice in (2, 3):
        start(server, name=f"Night {dice}")
        spend(server, dice)
        archives.append(tonight(server))
    return archives


def bring(server, packed):
    return ok(server.client.post("/api/archives", content=packed))


def choose(server, question, words):
    choice = next(each for each in question["choices"] if words in each["label"])
    ok(server.client.patch(f"/api/campaigns/{choice['campaign']}", json=choice["change"]))


def campaigns(server):
    return ok(server.client.get("/api/campaigns"))


def names(server):
    return [each["name"] for each in campaigns(server)]


def whole_campaign(server):
    return server.client.get(f"/api/campaigns/{campaigns(server)[0]['id']}/archive").content


def dice_counted(server):
    tallies = ok(server.client.get("/api/statistics"))
    return sum(each["rolled"] for each in tallies if each["player"] is None)


def resume(server, session):
    return ok(server.client.patch(f"/api/sessions/{session}", json={"status": "playing"}))


@pytest.mark.parametrize("written", [bytes, as_released])
def test_nights_join_in_any_order_with_the_latest_characters(server, new_machine, written):
    archives = [written(each) for each in three_nights(server)]
    for order in ((0, 1, 2), (2, 0, 1), (1, 2, 0)):
        other = new_machine()
        answers = [bring(other, archives[night]) for night in order]
        assert [each["question"] for each in answers] == [None] * 3
        assert (names(other), pool(other), dice_counted(other)) == (["Our campaign"], 6, 6)
        assert other.table()["session"]["players"] == ["Ann", "Bo"]
        again = bring(other, archives[1])
        assert again["already_imported"] and "already imported" in again["message"]
        resume(other, answers[order.index(2)]["id"])
        spend(other, 1)
        assert (start(other)["game"], pool(other), dice_counted(other)) == ("focus", 5, 7)


def test_play_goes_to_another_machine_and_comes_back(server, new_machine):
    first_night(server)
    other, first = new_machine(), tonight(server)
    bring(other, first)
    ok(other.client.patch(f"/api/campaigns/{campaigns(other)[0]['id']}", json={"name": "Away"}))
    spend(other, 2)
    start(server)
    assert bring(server, tonight(other))["campaign"] == "Our campaign"
    assert (names(server), pool(server)) == (["Our campaign"], 9)
    spend(server, 3)
    assert bring(server, first)["already_imported"] and pool(server) == 6


@pytest.mark.parametrize("written", [bytes, as_released])
def test_newer_play_is_never_overwritten_unasked(server, new_machine, written):
    archives = [written(each) for each in three_nights(server)]
    other = new_machine()
    bring(other, archives[0])
    spend(other, 7)
    added = bring(other, archives[2])
    assert (names(other), pool(other)) == (["Our campaign"], 4)
    if written is bytes:  # by its date, a released archive may simply be the older
        choose(other, added["question"], "Night 3")
        assert pool(other) == 6
        assert bring(other, archives[1])["question"] is None and pool(other) == 6
        kept = ok(other.client.get("/api/sessions/1/export.json"))["states"]["focus"]["state"]
        assert kept["characters"][0]["pool"] == 4


def test_a_longer_copy_replaces_a_shorter_and_a_forked_one_is_kept_beside_it(server, new_machine):
    first_night(server)
    other, short = new_machine(), tonight(server)
    bring(other, short)
    spend(server, 2)
    longer = bring(other, tonight(server))
    assert "replaces the shorter copy" in longer["message"]
    assert (dice_counted(other), pool(other)) == (3, 9)
    assert bring(other, short)["already_imported"]
    resume(other, longer["id"])
    spend(other, 1)
    spend(server, 4)
    forked = bring(other, tonight(server))
    assert "both copies are kept" in forked["message"] and forked["question"]
    assert pool(other) == 8 and bring(other, tonight(server))["already_imported"]
    assert dice_counted(other) == 3 + 1 + 4  # the first three are in both copies
    ok(other.client.delete(f"/api/sessions/{longer['id']}"))
    assert dice_counted(other) == 3 + 4


def test_a_stranger_with_the_same_name_stays_apart_and_an_unclear_one_is_asked(server, new_machine):
    first_night(server)
    packed = tonight(server)
    known, unknown = new_machine(), new_machine()
    for other in (known, unknown):
        first_night(other, "Zed", ["Cy"])
    added = bring(known, packed)
    assert (added["campaign"], added["question"]) == ("Our campaign (2)", None)
    assert start(known)["campaign"] == "Our campaign"  # the one last played, not the import
    start(server)
    spend(server, 2)
    assert bring(known, tonight(server))["campaign"] == "Our campaign (2)"

    added = bring(unknown, as_released(packed))
    assert names(unknown) == ["Our campaign", "Our campaign (2)"]
    choose(unknown, added["question"], "characters of First")
    assert names(unknown) == ["Our campaign"]
    assert unknown.table()["game"]["view"]["characters"][0]["name"] == "Mira"


def test_a_restart_does_not_change_what_is_offered(start_server):
    server = start_server()
    start(server, campaign="Dragons", game="bags")
    server.change_session(status="ended")
    server.stop()
    server = start_server()
    assert server.table()["session"]["game"] == "free"
    assert [campaigns(server)[0][key] for key in ("name", "game")] == ["Dragons", "bags"]
    assert start(server)["game"] == "bags"


def test_lines_and_veils_stay_at_their_table(server, new_machine):
    server.choose_game("bags")
    server.move("set_limit", topic="Spiders", kind="veil")
    start(server)
    other = new_machine()
    bring(other, whole_campaign(server))
    other.move("add_pool", name="Doom", goal=4)
    bring(server, tonight(other))
    for machine, veils in ((server, ["Spiders"]), (other, [])):
        view = machine.table()["game"]["view"]
        assert (view["safety"]["veils"], len(view["pools"])) == (veils, 1)


def test_a_game_that_is_gone_blocks_nothing_and_its_state_stays_at_this_table(server, new_machine):
    first_night(server)
    files = ("session.json", "rolls.jsonl", "events.jsonl")
    renamed = dict.fromkeys(files, lambda text: text.replace(b'"focus"', b'"gone"'))
    other = new_machine()
    added = bring(other, repacked(tonight(server), renamed))
    assert start(other)["game"] == "free"
    assert "## gone" in other.client.get(f"/api/sessions/{added['id']}/export.md").text
    other.type_roll("d6", 1)
    with other.dashboard.table.store.reading() as log:
        assert log.states(log.open_session().id)["gone"]["state"]["characters"][0]["pool"] == 11
    for packed in (tonight(other), whole_campaign(other)):  # it may hold lines and veils
        archive = zipfile.ZipFile(io.BytesIO(packed))
        heads = [name for name in archive.namelist() if name.endswith(".json")]
        assert heads and not any(b'"characters"' in archive.read(name) for name in heads)
        assert "no characters of gone" in bring(new_machine(), packed)["message"]


@pytest.mark.parametrize("disk_fills", [False, True])
def test_rolls_go_on_during_an_import_which_shows_whole_or_not_at_all(
    server, new_machine, monkeypatch, disk_fills
):
    throw(server, die(3))
    other, copy, halfway, go_on = new_machine(), SessionCopy.copy, Event(), Event()

    def paused(self):
        copy(self)
        halfway.set()
        assert go_on.wait(PATIENCE_S)
        if disk_fills:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(SessionCopy, "copy", paused)
    with ThreadPoolExecutor() as threads:
        reply = threads.submit(other.client.post, "/api/archives", content=tonight(server))
        assert halfway.wait(PATIENCE_S)
        other.type_roll("d6", 1)
        assert dice_counted(other) == len(ok(other.client.get("/api/sessions"))) == 1
        go_on.set()
    assert reply.result().is_success != disk_fills
    assert dice_counted(other) - 1 == len(list(other.folder.rglob("*.jpg"))) == (not disk_fills)


def test_an_import_pushes_out_no_photo(server, new_machine):
    throw(server, die(3))
    other = new_machine()
    throw(other, die(4))
    with other.dashboard.table.store.writing() as log:
        log.remember("photo_budget_mb", 1)
        log.photos.add(1, bytes(10**6 - log.photos.total_bytes()))
    assert "1 photo did not fit" in bring(other, tonight(server))["message"]
    assert other.client.get("/api/rolls/1/photo").is_success
    ok(other.client.patch("/api/settings", json={"photo_budget_mb": None}))
    assert "1 missing photo is back" in bring(other, tonight(server))["message"]
    assert other.client.get("/api/rolls/2/photo").is_success


def test_importing_a_night_that_is_here_restores_its_lost_photos(server):
    throw(server, die(3))
    throw(server, die(4))
    packed, photo = tonight(server), server.client.get("/api/rolls/2/photo").content
    ok(server.client.patch("/api/settings", json={"photo_budget_mb": 0}))
    ok(server.client.patch("/api/settings", json={"photo_budget_mb": None}))
    server.set_die(server.rolls()[1], 0, 6)
    added = bring(server, packed)
    assert added["already_imported"] and "2 missing photos are back" in added["message"]
    assert server.client.get("/api/rolls/2/photo").content == photo


def test_a_longer_copy_keeps_the_replays_of_the_one_that_it_replaces(server, new_machine):
    throw(server, die(3))
    store, other = server.dashboard.table.store, new_machine()
    with store.writing() as log:
        log.photos.put_replay(1, 1, b"film", private=True)
    resume(other, bring(other, tonight(server))["id"])
    other.type_roll("d6", 1)
    longer = bring(server, tonight(other))["id"]
    roll = server.rolls(session=longer)[0]
    with store.reading() as log:
        seen = [log.photos.replay(longer, roll["id"], sees_secrets=each) for each in (True, False)]
    assert (roll["replay"], seen) == (True, [b"film", None])


def test_a_clock_before_1980_breaks_no_archive(server, new_machine, monkeypatch):
    throw(server, die(3))
    with monkeypatch.context() as patch:
        patch.setattr(time, "localtime", lambda *_: time.gmtime(0))
        packed = whole_campaign(server)
    assert bring(new_machine(), packed)["sessions_added"] == 1


def test_the_command_line_backs_a_campaign_up_and_restores_it(server, start_server, tmp_path):
    three_nights(server)
    backup, folder = tmp_path / "backup.zip", tmp_path / "restored"
    assert run("export", "campaign", backup, "--data", server.folder).exit_code == 0
    told = run("import", backup, backup, "--data", folder).stdout
    assert "Imported 3 sessions into Our campaign" in told and "already imported" in told
    restored = start_server(folder)
    assert (start(restored)["players"], pool(restored)) == (["Ann", "Bo"], 6)


def play_at_random(server, name, rng, steps):
    """Moves are tried on a copy of the state, and the legal ones go to the server."""
    store, game = server.dashboard.table.store, all_games()[name]
    for _ in range(steps):
        with store.reading() as log:
            play = Play(name, log.states(log.open_session().id).get(name))
        if play.request and rng.random() < 0.7:
            dice = virtual_roll(play.request, rng.getrandbits(32)).dice
            typed = [{"kind": each.kind, "value": each.value} for each in dice]
            ok(server.client.post("/api/rolls", json={"dice": typed}))
            continue

        def also_at_the_table(move, /, play=play, **arguments):
            Play.move(play, move, **arguments)
            server.move(move, **arguments)

        play.move = also_at_the_table
        any(try_a_move(play, game._rules.moves, rng) for _ in range(30))


def everything(server):
    """The campaign's identity, characters and nights, but for the ids that an import changes."""
    with server.dashboard.table.store.reading() as log:
        found = Campaigns(log)
        campaign = found.named("Saga")
        nights = [
            (each.name, each.players, each.game, exportable(log.states(each.id)))
            for each in found.sessions(campaign)
        ]
        ids = [each.id for each in found.sessions(campaign)]
        states, history = found.characters(campaign)
    told = [
        {**each, "id": None, "session": None}
        for session in ids
        for route in ("rolls", "moves")
        for each in ok(server.client.get(f"/api/{route}?session={session}&dismissed=true"))
    ]
    return campaign.id, exportable(states), history, nights, told


@pytest.mark.parametrize(
    "name", [n for n in all_games() if n in ("vampire", "five-dice") or not find_system(n)]
)
def test_export_then_import_gives_the_same_campaign(server, new_machine, name):
    rng, other = Random(name), new_machine()
    for night in ("One", "Two"):
        start(server, campaign="Saga", game=name, name=night)
        play_at_random(server, name, rng, steps=20)
    assert bring(other, whole_campaign(server))["sessions_added"] == 2
    assert everything(other) == everything(server)
    assert everything(server)[1][name] != all_games()[name].start()
    for machine in (server, other):
        start(machine, campaign="Saga")
    views = [{**machine.table()["game"]["view"], "safety": None} for machine in (server, other)]
    assert views[0] == views[1]
