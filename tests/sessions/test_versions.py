"""What version 1 stored opens for ever. Never write these two zip files anew."""

import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from dicewatch.sessions.errors import LogError
from dicewatch.sessions.store import Store
from tests.app.parts import outcomes, pool
from tests.serving import ok

HERE = Path(__file__).parent
OUTCOMES = ["Goal achieved", "Total 13"]


@pytest.fixture
def folder(tmp_path):
    with zipfile.ZipFile(HERE / "version-1-folder.zip") as stored:
        stored.extractall(tmp_path / "old")
    return tmp_path / "old"


def test_a_version_1_folder_opens_and_plays_on(folder, start_server):
    server = start_server(folder, lan=True)
    assert (outcomes(server), pool(server)) == (OUTCOMES, 11)
    assert ok(server.client.get(f"/api/table?key={'p' * 24}"))["role"] == "player"
    assert server.client.get("/api/rolls/1/photo").content.startswith(b"\xff\xd8")
    server.set_die(server.rolls()[0], 1, 3)
    assert outcomes(server)[0] == "Goal, with a complication"
    for _ in ("that correction", "the hidden roll", "the die that came back"):
        server.undo()
    assert (outcomes(server), pool(server)) == (OUTCOMES[:1], 10)


def test_a_version_1_archive_imports(server):
    packed = (HERE / "version-1-archive.zip").read_bytes()
    added = ok(server.client.post("/api/archives", content=packed))
    ok(server.client.patch(f"/api/sessions/{added['id']}", json={"status": "playing"}))
    assert (outcomes(server), pool(server)) == (OUTCOMES, 11)
    assert server.rolls()[0]["dice"][1]["first"]["value"] == 3


@pytest.mark.parametrize("writer", [True, False])
def test_data_from_a_newer_version_is_refused_untouched(folder, writer):
    with closing(sqlite3.connect(folder / "log.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    before = (folder / "log.sqlite").read_bytes()
    with pytest.raises(LogError, match="newer Dicewatch"):
        Store(folder, writer=writer)
    assert (folder / "log.sqlite").read_bytes() == before


def test_a_file_that_is_no_log_is_refused_untouched(folder):
    (folder / "log.sqlite").write_text("a letter " * 100)
    with pytest.raises(LogError, match="not a database"):
        Store(folder, writer=True)
    assert (folder / "log.sqlite").read_text() == "a letter " * 100
