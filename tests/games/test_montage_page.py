def plan(player, *shares):
    player.fill({"If it succeeds": "The witness is saved", "If it fails": "The roof comes down"})
    for seat, share in enumerate(shares):
        for name, value in zip(("name", "dice", "skill", "points"), share, strict=False):
            player.panel.locator(f"[name={name}{seat}]").fill(str(value))


def test_ten_dice_are_shared_raised_and_narrated(join):
    gm = join("montage")
    plan(gm, ("Ana", 3, "Climbing", 2), ("Bo", 6))
    gm.tap("Begin the montage")
    gm.is_refused("Share out exactly 10 dice; this is 9")
    plan(gm, (), ("Bo", 7))
    gm.tap("Begin the montage")

    gm.is_asked("Ana: 3d6 for Climbing")
    gm.throws("three-d6")
    gm.sees("Bo throws next")
    gm.types("5 5 6 1 2 2 4")
    gm.sees("Ana has 2 points")
    gm.tap("Raise Ana's 4")
    gm.tap("Raise Bo's 4")
    gm.sees("Every point is spent")
    gm.tap("Line up the storyboard")
    gm.sees("A step back")
    gm.tap("Reveal the outcome")
    gm.sees("6 successes against 4 failures. The witness is saved")


def test_the_d20_form_takes_the_tables_thresholds(join):
    gm = join("montage")
    gm.fill({"Players": 1, "Die": "d20"})
    gm.fill({"Success from": 12})
    plan(gm, ("Ana",))
    gm.tap("Begin the montage")
    gm.is_asked("Ana: 10d20")
    gm.types("12 12 12 12 12 11 11 11 5 1")
    gm.tap("Reveal the outcome")
    gm.sees("A mixed outcome")
