"""The dashboard running in a thread, with short ways to do what a table does."""

import json
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

from dicewatch.app.serving import Dashboard

PATIENCE_S = 30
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


def connect(url, **options):
    # Plain HTTP needs no certificates, and loading them is most of a client's start-up.
    return httpx.Client(base_url=url, timeout=PATIENCE_S, trust_env=False, verify=False, **options)


@contextmanager
def follow(client, **request):
    """The event stream, as (type, id, data)."""

    def events(lines):
        fields = {}
        for line in lines:
            name, _, value = line.partition(": ")
            fields[name] = value
            if not line:
                if "event" in fields:
                    event = int(fields["id"]) if "id" in fields else None
                    yield fields["event"], event, json.loads(fields["data"])
                fields = {}

    with client.stream("GET", "/api/events", **request) as reply:
        assert reply.status_code == 200
        yield events(reply.iter_lines())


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
