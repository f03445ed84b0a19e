"""What a die is made of: its colours, pattern, polish and the cut of its marks."""

import colorsys
from random import Random
from typing import NamedTuple

from .arrays import Colour


class Material(NamedTuple):
    """The colours and finish of a die's body and ink."""

    body: Colour
    vein: Colour
    ink: Colour
    accent_ink: Colour  # the 1 and 4 of many pip dice are red
    vein_amount: float = 0.0
    vein_scale: float = 1.0
    vein_sharpness: float = 1.0
    vein_level: float = 0.5
    swirl: float = 0.0
    noise_offset: float = 50.0
    clearness: float = 0.0
    metal: float = 0.0
    gloss: float = 0.25
    shininess: float = 80.0
    relief: float = 0.5  # how deep the marks are cut; negative stands proud
    wear: float = 0.0
    frame_inset: float = 0.0  # a line round each face, in face radii from its edge
    frame_width: float = 0.0
    ornament: float = 0.0
    ornament_scale: float = 8.0
    ornament_width: float = 0.057
    ornament_gap: float = 0.22  # kept clear round the numeral, in face radii
    rim: float = 0.0  # how much ink covers a cube, but for a disc on each face
    inlay: float = 1.0  # that disc, in face radii
    glint: float = 0.0  # streaks of light along the edges
    foil: float = 0.0  # metallic ink, bright in some places and dark in others
    glitter: float = 0.0  # flakes in the body, which flash on the faces that catch a lamp
    groove: float = 0.0  # how dark the wall of a cut mark is, on the side away from the lamp


def luma(colour: Colour) -> float:
    return 0.114 * colour[0] + 0.587 * colour[1] + 0.299 * colour[2]


def hsv(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(hue % 1, saturation, value)
    return blue, green, red


def any_colour(rng: Random) -> Colour:
    return hsv(rng.random(), rng.random() ** 0.7, rng.uniform(0.1, 1))


def _white(rng: Random) -> Colour:
    return hsv(rng.uniform(0.08, 0.17), rng.random() ** 2 * 0.35, rng.uniform(0.8, 1))


def _black(rng: Random) -> Colour:
    return hsv(rng.random(), rng.random() * 0.4, rng.uniform(0.03, 0.22))


def _gold(rng: Random) -> Colour:
    return hsv(rng.uniform(0.09, 0.15), rng.uniform(0.35, 0.85), rng.uniform(0.65, 1))


def _red(rng: Random) -> Colour:
    return hsv(rng.uniform(-0.03, 0.03), rng.uniform(0.7, 1), rng.uniform(0.45, 0.95))


def _vivid(rng: Random) -> Colour:
    return hsv(rng.random(), rng.uniform(0.5, 1), rng.uniform(0.3, 1))


def _ink_for(body: Colour, rng: Random) -> Colour:
    contrast = rng.choice((0.14, 0.25, 0.35))
    while True:
        ink = rng.choices((_white, _black, _gold, _red, any_colour), (5, 5, 2.5, 0.5, 1.5))[0](rng)
        if abs(luma(ink) - luma(body)) > contrast:
            return ink


def random_material(rng: Random, pips: bool) -> Material:
    palette = (_white, _black, _vivid, _red, _gold, any_colour)
    body = rng.choices(palette, (6 if pips else 1.5, 2, 4, 1.2, 0.7, 2))[0](rng)
    ink = _ink_for(body, rng)
    pattern = rng.choices(
        ("plain", "marble", "speckle", "two-tone"), (9 if pips else 4, 3, 1.5, 1)
    )[0]
    shade = rng.choice((rng.uniform(0.3, 0.7), rng.uniform(1.3, 1.9)))
    lift = rng.uniform(0, 0.3) * (shade > 1)
    blue, green, red = (min(1.0, channel * shade + lift) for channel in body)
    scale, sharpness, level = {
        "plain": (rng.uniform(2, 12), 2.0, 0.5),
        "marble": (rng.uniform(1.5, 5), rng.uniform(2, 8), rng.uniform(0.45, 0.62)),
        "speckle": (rng.uniform(9, 26), rng.uniform(6, 20), rng.uniform(0.55, 0.8)),
        "two-tone": (rng.uniform(0.6, 1.6), rng.uniform(4, 20), 0.5),
    }[pattern]
    vein = any_colour(rng) if rng.random() < 0.35 else (blue, green, red)
    # A maker keeps the veins from hiding the ink.
    boldest = (1 - 0.12 / abs(luma(ink) - luma(body))) * (luma(ink) - luma(body))
    toward_ink = (luma(vein) - luma(body)) / boldest
    most_vein = 1.0 if pattern == "speckle" and level > 0.72 else 1 / max(1.0, toward_ink)
    framed = rng.random() < (0.03 if pips else 0.1)
    return Material(
        body=body,
        vein=vein,
        ink=ink,
        accent_ink=_red(rng) if pips and luma(body) > 0.6 and rng.random() < 0.3 else ink,
        vein_amount=rng.uniform(0, 0.15)
        if pattern == "plain"
        else rng.uniform(0.45, 1) * most_vein,
        vein_scale=scale,
        vein_sharpness=sharpness,
        vein_level=level,
        swirl=0.0 if pattern == "speckle" else rng.uniform(0, 5),
        noise_offset=rng.uniform(40, 400),
        clearness=rng.uniform(0.25, 0.85) if rng.random() < 0.2 else 0.0,
        metal=rng.uniform(0.4, 0.9) if rng.random() < 0.08 else 0.0,
        gloss=rng.random() ** 1.3,
        shininess=10 ** rng.uniform(1, 2.5),
        relief=rng.choices((0.0, rng.uniform(0.3, 1.1), -0.6), (1.5, 8, 0.5))[0],
        wear=rng.uniform(0.2, 0.8) if rng.random() < 0.2 else 0.0,
        frame_inset=rng.choice((0.0, rng.uniform(0.08, 0.2))),
        frame_width=rng.uniform(0.03, 0.11) * framed,
        ornament=rng.uniform(0.4, 1) if rng.random() < (0.01 if pips else 0.035) else 0.0,
        rim=rng.uniform(0.6, 1) if pips and rng.random() < 0.13 else 0.0,
        inlay=rng.uniform(0.65, 1),
        glint=rng.uniform(0.3, 1) if rng.random() < 0.3 else 0.0,
        foil=rng.uniform(0.4, 1.3) if rng.random() < 0.2 else 0.0,
    )


def everyday_material(rng: Random) -> Material:
    """White, ivory or one bright colour, with bold marks."""
    body = rng.choices((_white, _red, _vivid, _gold), (6, 1.2, 2, 0.5))[0](rng)
    ink = _black(rng) if luma(body) > 0.55 else _white(rng)
    return plain_material(body, ink)._replace(gloss=rng.random() ** 2, relief=rng.random())


def plain_material(body: Colour, ink: Colour) -> Material:
    """Opaque plastic with a little shine, for scenes that should be easy."""
    return Material(body, body, ink, ink)
