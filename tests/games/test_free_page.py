from playwright.sync_api import expect


def test_a_roll_is_asked_for_and_explodes(join):
    player = join("free")
    player.throws("two-d20")
    player.is_told("Total 27")
    player.fill({"Roll": "3d7"})
    player.tap("Ask for it")
    player.is_refused("At position 3")
    player.sees("3d▸7")
    expect(player.field("Roll")).to_have_value("3d7")

    player.fill({"Roll": "2D20 kh1 + 5"})
    player.tap("Ask for it")
    player.tap("Use roll 1")
    player.is_told("Total 25")

    player.fill({"Roll": "3d6!"})
    player.tap("Ask for it")
    player.is_asked("or more")
    player.sees("2d20kh1+5")
    player.throws("three-d6")
    player.is_told("Throw 1d6 more")
    player.types("2")
    player.is_told("Total 15")
