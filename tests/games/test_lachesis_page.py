from playwright.sync_api import expect

from dicewatch.rules import fate_die
from dicewatch.rules.games.lachesis import ATTRIBUTION
from tests.rules.packs import filled_pack


def test_one_throw_becomes_a_story_that_downloads(join, server):
    writer = join("lachesis")
    writer.is_asked("10d6 in one throw")
    writer.sees("The Last Letter")
    roll = writer.throws("ten-d6")
    fate = fate_die([(die["x"], die["y"]) for die in roll["dice"]])
    points = roll["dice"][fate]["value"]
    expect(writer.page.locator("#latest .photo .fate")).to_have_text(f"{points} Fate")
    expect(writer.page.locator("#latest .photo .decisive")).to_contain_text("px")

    act = server.table()["game"]["view"]["story"]["acts"][0]
    writer.sees(f"Step 1 of 22. Concept {sum(act)},")
    writer.fill({"Your answer": "It was <b>raining</b>."})
    by = 1 if act[0] < 6 else -1
    writer.tap("Raise die 1" if by > 0 else "Lower die 1")
    writer.sees(f"Concept {sum(act) + by},")
    writer.tap("Next")
    writer.sees(f"Step 2 of 22. Prompt {act[0] + by}.")
    expect(writer.field("Your answer")).to_have_value("")
    for step in range(1, 21):
        server.move("write", step=step, text=f"Answer {step}")
    writer.sees("The closing")
    writer.fill({"Your answer": "And then the water."})
    writer.tap("Finish the story")
    writer.sees("It was <b>raining</b>.")
    writer.fill({"Its title": "Dawn"})
    writer.tap("Save title")

    with writer.page.expect_download() as download:
        writer.tap("Download as Markdown")
    story = download.value.path().read_text("utf-8")
    assert download.value.suggested_filename == "Dawn.md"
    for words in ("# Dawn", r"It was \<b\>raining", "Answer 20", "the water.", ATTRIBUTION):
        assert words in story


def test_a_typed_throw_plays_an_authors_own_pack_in_a_reduced_form(join, tmp_path):
    writer = join("lachesis")
    pack, text = tmp_path / "mine.txt", filled_pack("1d3 final die")
    writer.unfold("Your own prompts")
    pack.write_text(text.replace("ending 2:", "# "))
    writer.panel.locator("[type=file]").set_input_files(pack)
    writer.is_refused("Ending 2 is missing")
    pack.write_text(text)
    writer.panel.locator("[type=file]").set_input_files(pack)
    writer.is_asked("4d6 in one throw")
    writer.unfold("Shorter forms")
    writer.sees("Dice an act")

    writer.types("3 4 4 6")
    writer.sees("Which is the Fate Die?")
    writer.tap("Choose the 6")
    writer.sees("3 Fate points")
    writer.sees("Words of concept 2")
