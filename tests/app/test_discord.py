"""The webhook, against a stand-in on this machine."""

import email
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from dicewatch.app import discord as webhook
from tests.app.parts import change, die, hide, refusal, throw
from tests.serving import PATIENCE_S, ok, wait_for

PATH = "/api/webhooks/1/secret-token"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        channel, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        channel.calls += 1
        channel.answering.wait(PATIENCE_S)
        status, reply = channel.fault or self._keep(body)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_PATCH = do_POST  # noqa: N815

    def _keep(self, body):
        parts = {"payload_json": body}
        if (form := self.headers["Content-Type"]).startswith("multipart"):
            whole = email.message_from_bytes(f"Content-Type: {form}\n\n".encode() + body)
            parts = {
                part.get_param("name", header="content-disposition"): part.get_payload(decode=True)
                for part in whole.get_payload()
            }
        messages = self.server.messages
        if self.command == "POST":
            assert self.path == f"{PATH}?wait=true"
            number = len(messages)
        else:
            number = int(self.path.removeprefix(f"{PATH}/messages/"))
        photo = {"photo": parts["files[0]"]} if "files[0]" in parts else {}
        messages[number] = messages.get(number, {}) | json.loads(parts["payload_json"]) | photo
        return 200, {"id": str(number)}

    def log_message(self, *_):
        pass


@pytest.fixture
def channel(server, monkeypatch):
    monkeypatch.setattr(webhook, "_FIRST_RETRY_S", 0.01)
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as stand_in:
        stand_in.messages, stand_in.calls, stand_in.fault = {}, 0, None
        stand_in.answering = threading.Event()
        stand_in.answering.set()
        threading.Thread(target=stand_in.serve_forever, args=(0.01,), daemon=True).start()
        server.type_roll("d20", 1, note="from before the webhook")
        address = f"http://127.0.0.1:{stand_in.server_port}{PATH}"
        settings = server.client.patch("/api/settings", json={"webhook": address})
        assert ok(settings)["webhook"] and "secret-token" not in settings.text
        yield stand_in
        stand_in.shutdown()


def posted(channel, words):
    """Every message's text, once one has these words."""
    wait_for(lambda: any(words in each["content"] for each in list(channel.messages.values())))
    return [each["content"] for each in channel.messages.values()]


def test_a_roll_is_posted_with_its_photo_and_edited_when_corrected(server, channel):
    server.change_session(players=["@everyone **Bo**"], turn="@everyone **Bo**")
    throw(server, die(3))
    assert posted(channel, "Total 3") == ["**Total 3** (@everyone \\*\\*Bo\\*\\*, roll 2)\n1d6: 3"]
    assert channel.messages[0]["allowed_mentions"] == {"parse": []}
    assert channel.messages[0]["photo"] == server.client.get("/api/rolls/2/photo").content
    server.set_die(server.rolls()[1], 0, 5)
    assert len(posted(channel, "5 (corrected from 3)")) == 1
    change(server, server.rolls()[1], dismissed=True)
    assert len(posted(channel, "withdrawn")) == 1


def test_hidden_and_unsure_rolls_are_not_posted(server, channel):
    hide(server, True)
    throw(server, die(6))
    hide(server, False)
    throw(server, die(2, 200, sure=False), resting=[die(6)])
    server.set_die(server.rolls()[-1], 0, 4)
    assert len(posted(channel, "Total 4")) == channel.calls == 1
    assert "photo" not in channel.messages[0]


def test_rolls_do_not_wait_for_a_hung_webhook(server, channel):
    channel.answering.clear()
    server.type_roll("d6", 1)
    wait_for(lambda: channel.calls)
    server.type_roll("d6", 2)
    assert (len(server.rolls()), channel.messages) == (3, {})
    channel.answering.set()
    assert len(posted(channel, "Total 2")) == 2


def test_it_catches_up_in_order_after_an_outage_and_a_restart(server, start_server, channel):
    channel.fault = (429, {"retry_after": 0.01})
    for value in (1, 2, 3):
        server.type_roll("d6", value)
    wait_for(lambda: channel.calls > 1)
    channel.fault = (503, {})
    assert "posted later" in wait_for(lambda: server.table()["notices"])[0]["text"]
    server.stop()
    channel.fault = None
    start_server()
    assert [text[2:9] for text in posted(channel, "Total 3")] == ["Total 1", "Total 2", "Total 3"]


def test_a_deleted_webhook_is_not_called_again(server, channel):
    channel.fault = (404, {"code": 10015})
    for value in (1, 2):
        server.type_roll("d6", value)
    assert "no longer knows" in wait_for(lambda: server.table()["notices"])[0]["text"]
    server.type_roll("d6", 3)
    server.stop()
    assert channel.calls == 1


def test_only_a_webhooks_address_is_taken(server):
    reply = server.client.patch("/api/settings", json={"webhook": "my channel"})
    assert "not a Discord webhook" in refusal(reply, 422)
    assert webhook.is_webhook(f"https://discord.com{PATH}?thread_id=5")
    assert not webhook.is_webhook(f"https://discord.com.elsewhere.test{PATH}")
