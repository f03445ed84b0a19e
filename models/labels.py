"""What the networks' outputs mean. Training and the reader share these tables."""

# "d6-pips" and "d4-barrel" are styles of a kind: the part before the hyphen.
STYLES = ("none", "d4", "d4-barrel", "d6-pips", "d6", "d8", "d10", "d100", "d12", "d20")

FACES = (
    "none",
    "turned",
    "emblem",
    *(f"pips {count}" for count in range(1, 7)),
    *(str(number) for number in range(21)),
    *("00", "30", "40", "50", "60", "70", "80", "90"),
)

FINDER_STRIDE = 4
FINDER_DIE_PX = (11.0, 40.0)  # the sizes of dice that the finder knows
POSE_PX = 64
POSE_STRIDE = 8
POSE_WINDOW = 1.4  # the pose network's crop, in die diameters
FACE_PX = 40
