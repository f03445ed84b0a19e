"""The dashboard running in a thread, with short ways to do what a table does."""

import threading
import time
from pathlib import Path

from benchmarks.serving import PATIENCE_S, connect
from dicewatch.app.serving import Dashboard

PHONE_HOST = "tray.test"  # Chromium maps it to loopback
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def ok(reply):
    assert reply.is_success, reply.text
    return reply.json() if reply.content else None


class Server:
    """`client` is the game master, by being on the same machine."""

    def __init__(self, folder, **options):
        self.folder = folder
        self.dashboard = Dashboard(folder, **options)
        self.url = self.dashboard.url
        self.client = connect(self.url)
        self._clients = [self.client]
        self._thread = threading.Thread(target=self.dashboard.run_until_stopped, daemon=True)
        self._thread.start()

    def stop(self):
        for client in self._clients:
            client.close()
        self.dashboard.should_exit = True
        self._thread.join(PATIENCE_S)

    def link(self, role):
        """As a phone gets it. The server needs lan=True and host_names=[PHONE_HOST]."""
        return self.dashboard.keys.links(f"{PHONE_HOST}:{self.dashboard.port}")[role]

    def client_for(self, role):
        key = self.link(role).rpartition("=")[2]
        self._clients.append(connect(self.url, headers={"Authorization": f"Bearer {key}"}))
        return self._clients[-1]

    def table(self):
        return ok(self.client.get("/api/table", params={"hidden": True}))

    def rolls(self, **filters):
        return ok(self.client.get("/api/rolls", params=filters))

    def change_session(self, **changes):
        return ok(self.client.patch(f"/api/sessions/{self.table()['session']['id']}", json=changes))

    def choose_game(self, name):
        self.change_session(game=name)

    def move(self, name, /, **arguments):
        return ok(self.client.post("/api/moves", json={"move": {"move": name, **arguments}}))

    def type_roll(self, kind, *values, **more):
        dice = [{"kind": kind, "value": value} for value in values]
        return ok(self.client.post("/api/rolls", json={"dice": dice, **more}))

    def upload(self, picture, **params):
        """A picture's path or bytes, through the real reader."""
        data = picture if isinstance(picture, bytes) else Path(picture).read_bytes()
        return ok(self.client.post("/api/photos", content=data, params=params))

    def set_die(self, roll, die, value, **more):
        address = f"/api/rolls/{roll['id']}/dice/{roll['dice'][die]['id']}"
        return ok(self.client.put(address, json={"value": value, **more}))

    def undo(self):
        return ok(self.client.post("/api/undo", json={}))

    def refuse_writes(self, refuse):
        """SQLite then answers as it does on a read-only disk."""
        self.dashboard.table.store._db.execute(f"PRAGMA query_only = {refuse}")
