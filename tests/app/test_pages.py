"""The dashboard in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.app.parts import die, hide, outcomes, pool, settle_all, start_focus, throw
from tests.serving import PHONE, PHONE_HOST
from tests.vision.parts import sample_dice, sample_path

RECORD_SPEECH = "spoken = []; speechSynthesis.speak = (words) => spoken.push(words.text); 0"


@pytest.fixture
def server(start_server):
    return start_server(lan=True, host_names=[PHONE_HOST])


@pytest.fixture
def phone(server, new_page):
    """A player's, under a host name and over plain HTTP."""
    page = new_page(**PHONE)
    page.goto(server.link("player"))
    expect(page.locator("#latest")).to_contain_text("Ready for the first roll")
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).last  # a dialog comes last


def tap(page, *names):
    for name in names:
        button(page, name).click()


def shows(page, words, where="#latest"):
    expect(page.locator(where)).to_contain_text(words)


def test_a_phone_types_corrects_notes_and_undoes(server, phone):
    assert "key" not in phone.url and not phone.evaluate("isSecureContext")
    tap(phone, "Type a roll", "17", "4", "Log the roll")
    shows(phone, "Total 21")
    tap(phone, "Correct or note", "d20 4, typed", "9")
    shows(phone, "worked out again", "dialog")
    tap(phone, "d20 9, corrected")
    shows(phone, "First typed as 4", "dialog")
    phone.get_by_label("Note").fill("<b>Ouch</b>")
    tap(phone, "Close")
    shows(phone, "<b>Ouch</b>", "#history")
    tap(phone, "Undo the change to roll 1", "Undo setting a die of roll 1")
    shows(phone, "Total 21")
    phone.locator("#upload").set_input_files(sample_path("three-d6"))
    shows(phone, "Roll 2")
    truth = [value for _, value in sample_dice("three-d6")]
    settle_all(server, [[17, 4], truth])
    shows(phone, f"Total {sum(truth)}")
    button(phone, "Not a roll").dblclick(delay=150)
    shows(phone, "Total 21")
    assert outcomes(server) == ["Total 21"]


def test_an_unsure_die_is_settled_by_keyboard_and_the_result_is_spoken(server, phone):
    phone.evaluate(RECORD_SPEECH)
    tap(phone, "Speak results")
    start_focus(server)
    shows(phone, "Mira: 2d6", "#request")
    throw(server, die(2), die(5, 200, sure=False))
    throw(server, die(4))
    shows(phone, "1 later throw is queued")
    expect(phone.get_by_role("img", name="Close-up of the die")).to_be_in_viewport(ratio=1)
    phone.locator("#question button").first.press("Enter")
    shows(phone, "Total 4")
    assert (outcomes(server), pool(server)) == (["Goal achieved", "Total 4"], 10)
    assert phone.evaluate("document.activeElement.textContent") == "Correct or note"
    shows(phone, "Goal achieved", "#announcer")
    assert "Goal achieved" in phone.evaluate("spoken.at(-1)")


def test_a_phone_catches_up_and_a_lost_answer_does_not_log_twice(server, phone):
    server.type_roll("d6", 1)
    shows(phone, "Total 1")
    phone.context.set_offline(True)
    shows(phone, "Not connected", "#banners")
    server.set_die(server.rolls()[0], 0, 6)
    server.type_roll("d6", 2)
    phone.context.set_offline(False)
    expect(phone.locator("#banners")).to_be_empty()

    def lose_the_answer(route):
        request = route.request
        key = {"Idempotency-Key": request.headers["idempotency-key"]}
        server.client_for("player").post("/api/rolls", json=request.post_data_json, headers=key)
        route.abort()

    phone.route("**/api/rolls", lose_the_answer, times=1)
    tap(phone, "Type a roll", "3", "Log the roll")
    expect(phone.locator("dialog")).to_have_count(0)
    expect(phone.locator("#history .entry strong")).to_have_text(["Total 3", "Total 2", "Total 6"])
    server.refuse_writes(True)
    tap(phone, "Undo roll 3")
    shows(phone, "read-only", "#banners")


def test_the_overlay_is_transparent_and_never_shows_a_secret(server, page):
    page.goto(f"{server.url}/overlay?seconds=0")
    server.type_roll("d20", 11, player="<i>Bo</i>")
    shows(page, "<i>Bo</i>Total 11", "#overlay")
    hide(server, True)
    server.type_roll("d20", 19)
    server.set_die(server.rolls()[0], 0, 12)
    shows(page, "Total 12", "#overlay")
    assert "19" not in page.content()
    colours = (
        "[document.body, document.documentElement].map((e) => getComputedStyle(e).backgroundColor)"
    )
    assert set(page.evaluate(colours)) == {"rgba(0, 0, 0, 0)"}


def test_a_night_is_named_exported_deleted_and_imported_on_a_small_phone(
    server, new_page, tmp_path
):
    server.change_session(players=["<b>Bo", "W" * 60], turn="<b>Bo")
    throw(server, die(6))
    server.type_roll("d20", 3)
    page = new_page(**PHONE | {"viewport": {"width": 320, "height": 640}}, color_scheme="dark")
    page.goto(server.link("gm"))

    def go(link, words):
        page.get_by_role("link", name=link).first.click()
        shows(page, words, "main")
        assert page.evaluate("document.documentElement.scrollWidth") == 320

    go("Table", "Total 3")
    go("Statistics", "Too few rolls to judge")
    go("Sessions", "2 rolls")
    go("Our campaign", "Export")
    tap(page, "Rename")
    page.get_by_label("Name", exact=True).fill("=1+1 <u>")
    tap(page, "Save")
    shows(page, "=1+1 <u>", "#other-page h2")
    page.get_by_label("Value was").select_option("read")
    expect(page.locator(".gallery .entry strong")).to_have_text(["Total 6"])
    with page.expect_download() as download:
        page.get_by_role("link", name="Archive with photos").click()
    download.value.save_as(tmp_path / "night.zip")
    tap(page, "Delete", "Delete the session")
    shows(page, "There are no sessions", "main")
    page.locator("#archive").set_input_files(tmp_path / "night.zip")
    expect(page.locator(".gallery .entry")).to_have_count(2)
    go("Settings", "Scan a code")
    expect(page.get_by_role("img", name="QR code of the link: Players")).to_be_visible()


def test_a_phone_whose_key_is_replaced_is_asked_for_the_new_one(server, phone):
    server.client.post("/api/keys/player")
    phone.get_by_label("Or type the key").fill(server.link("watcher").rpartition("=")[2])
    tap(phone, "Come in")
    shows(phone, "No rolls yet")
    expect(phone.locator("#tools")).to_be_hidden()
