"""The finishes of dearer dice, which hide their marks: glitter, marbling and gilt in deep cuts."""

from dataclasses import replace
from random import Random

import numpy as np

from .arrays import Colour
from .dice import Die
from .materials import hsv


def _gold(rng: Random) -> Colour:
    return hsv(rng.uniform(0.06, 0.15), rng.uniform(0.35, 0.85), rng.uniform(0.55, 1))


def _grooved(die: Die, rng: Random) -> Die:
    return replace(die, material=die.material._replace(groove=rng.uniform(0.2, 0.8)))


def _glittering(die: Die, rng: Random) -> Die:
    """Flakes as bright as the ink, which is thin and often metallic."""
    hue = rng.random()
    ink = rng.choice((_gold(rng), _gold(rng), hsv(0, 0, rng.uniform(0.65, 1))))
    material = die.material._replace(
        body=hsv(hue, rng.uniform(0.5, 1), rng.uniform(0.12, 0.55)),
        vein=rng.choice((ink, hsv(hue + rng.gauss(0, 0.06), rng.uniform(0.2, 0.9), 1))),
        ink=ink,
        accent_ink=ink,
        vein_amount=0.0,
        glitter=rng.uniform(0.5, 1),
        foil=rng.uniform(0, 1.6),
        groove=rng.uniform(0.2, 0.8),
        rim=0.0,
    )
    cut = die.cut._replace(weight=die.cut.weight - rng.uniform(0, 0.015))
    return replace(die, material=material, cut=cut)


def _marbled(die: Die, rng: Random) -> Die:
    """Streaks and swirls of every brightness, so that only hue and depth set the marks apart."""
    hue, is_gilt = rng.random(), rng.random() < 0.6
    ink = _gold(rng) if is_gilt else hsv(hue + rng.uniform(0.3, 0.7), 0.8, rng.uniform(0.6, 1))
    pale, dark = hsv(hue, 0.3 * rng.random(), rng.uniform(0.75, 1)), hsv(hue, rng.random(), 0.15)
    body, vein = rng.sample((pale, dark, hsv(hue, rng.uniform(0.5, 1), rng.uniform(0.4, 0.9))), 2)
    material = die.material._replace(
        body=body,
        vein=vein,
        ink=ink,
        accent_ink=ink,
        vein_amount=rng.uniform(0.6, 1),
        vein_scale=rng.choice((rng.uniform(0.6, 1.6), rng.uniform(1.5, 6))),
        vein_sharpness=rng.uniform(3, 12),
        vein_level=rng.uniform(0.48, 0.68),
        swirl=rng.uniform(1, 9),
        foil=rng.uniform(0, 0.8) * is_gilt,
        groove=rng.uniform(0.25, 0.8),
        clearness=0.0,
        wear=0.0,
        rim=0.0,
    )
    return replace(die, material=material)


def _flat_ended(die: Die, rng: Random) -> Die:
    """An arched d4 is round at one end of each face, and square at the other."""
    if die.style != "d4-barrel":
        return die
    end = (rng.choice((-1, 1)), 0, 0, die.cut.face_radius * rng.uniform(1.2, 1.6))
    cut = die.cut._replace(corner_radius=die.cut.face_radius * rng.uniform(1.8, 2.1))
    return replace(die, planes=np.vstack([die.planes, end]), cut=cut)


def with_finishes(die: Die, rng: Random) -> Die:
    numbered = die.style != "d6-pips"
    for change, share in (
        (_grooved, 0.25),
        (_marbled, 0.06 if numbered else 0.22),
        (_glittering, 0.12 if numbered else 0.04),
        (_flat_ended, 0.4),
    ):
        if rng.random() < share:
            die = change(die, rng)
    return die
