"""Random scenes for training: close-ups of one die, and tiles of several small ones."""

import math
from dataclasses import replace
from random import Random

import numpy as np

from dicewatch.models.labels import FACES, FINDER_DIE_PX, STYLES

from .assets import Assets
from .render.arrays import Array
from .render.camera import Camera
from .render.dice import Die, random_die, random_trinket
from .render.grounds import add_dish, random_ground
from .render.layouts import drop
from .render.scene import diameter_px, face_views, random_lighting, render

CLOSE_UP_PX = 112
CLOSE_UP_DIE_PX = 66
MOST_FACES = 10
TILE_PX = 128
MOST_TILE_DICE = 40

CLOSE_UP = np.dtype(
    [
        ("picture", np.uint8, (CLOSE_UP_PX, CLOSE_UP_PX, 3)),
        ("style", np.int8),
        ("faces", np.int8),  # how many of the rows below are in use
        ("top", np.int8),  # the row of the top face, or -1
        ("text", np.int8, MOST_FACES),  # indices of FACES, or -1 where unknown
        ("centre", np.float32, (MOST_FACES, 2)),
        ("frame", np.float32, (MOST_FACES, 2, 2)),
        ("normal", np.float32, (MOST_FACES, 3)),
    ]
)
TILE = np.dtype(
    [
        ("picture", np.uint8, (TILE_PX, TILE_PX, 3)),
        ("count", np.int8),
        ("dice", np.float32, (MOST_TILE_DICE, 3)),  # x, y, diameter
    ]
)

_STYLE_SHARES = {
    "d4": 2.5,
    "d4-barrel": 1.5,
    "d6-pips": 30,
    "d6": 11,
    "d8": 8,
    "d10": 8,
    "d100": 4.5,
    "d12": 7.5,
    "d20": 29,
}
_RADIUS_MM = 10.0


def _random_style(rng: Random) -> str:
    return rng.choices(list(_STYLE_SHARES), list(_STYLE_SHARES.values()))[0]


def _random_tilt(rng: Random) -> float:
    return abs(rng.gauss(0, 12)) if rng.random() < 0.55 else rng.uniform(10, 47)


def _companion(first: Die, assets: Assets, rng: Random, matching: bool) -> Die:
    if rng.random() < 0.06:
        return random_trinket(assets.atlas, rng, _RADIUS_MM * rng.uniform(0.6, 1.4))
    if matching:
        return first
    style = first.style if first.style != "clutter" and rng.random() < 0.5 else _random_style(rng)
    return random_die(
        style, assets.atlas, rng, _RADIUS_MM * rng.uniform(0.8, 1.25), emblem_chance=0.1
    )


def _label_faces(record: Array, die: Die, camera: Camera) -> None:
    centres, frames, normals = face_views(die, camera)
    seen = [face for face in np.argsort(-normals[:, 2])[:MOST_FACES] if normals[face, 2] > 0.28]
    record["faces"] = len(seen)
    record["top"] = seen.index(die.top) if die.top in seen else -1
    record["text"][: len(seen)] = [FACES.index(die.texts[face]) for face in seen]
    for field, values in (("centre", centres), ("frame", frames), ("normal", normals)):
        record[field][: len(seen)] = values[seen]


def close_up(assets: Assets, rng: Random) -> Array:
    """One CLOSE_UP record: a die, or something else, in the middle, often with neighbours."""
    record = np.zeros((), CLOSE_UP)
    record["top"] = -1
    if rng.random() < 0.035:
        die = random_trinket(assets.atlas, rng, _RADIUS_MM).resting(
            0, 0, 0, rng.uniform(0, math.tau)
        )
    else:
        die = random_die(_random_style(rng), assets.atlas, rng, _RADIUS_MM, emblem_chance=0.15)
        die = die.resting(0, 0, rng.randrange(die.solid.faces), rng.uniform(0, math.tau))
    distance = _RADIUS_MM * 10 ** rng.uniform(0.6, 1.8)
    size_wh, px_per_mm = (CLOSE_UP_PX, CLOSE_UP_PX), CLOSE_UP_DIE_PX / (2 * _RADIUS_MM)
    camera = Camera.looking_at_origin(size_wh, distance, px_per_mm, _random_tilt(rng))
    camera = replace(camera, position=camera.position + die.position)
    dice, matching = [die], rng.random() < 0.5
    for _ in range(rng.choice((0, 0, 0, 0, 1, 1, 2, 3))):
        neighbour = drop(
            _companion(die, assets, rng, matching), dice[:], lambda: np.zeros(2), rng, True
        )
        dice += [neighbour] if neighbour else []
    bare = rng.random() < 0.02
    like = die.material.body if rng.random() < 0.1 and not bare else None
    ground = random_ground(rng, CLOSE_UP_PX, CLOSE_UP_DIE_PX, assets.photos, like)
    if rng.random() < 0.05:
        middle = np.array([rng.gauss(CLOSE_UP_PX / 2, 12) for _ in range(2)])
        ground = add_dish(ground, rng, middle, CLOSE_UP_DIE_PX * rng.uniform(0.6, 1.2))
    record["picture"] = render(
        dice[bare:], camera, ground, assets.atlas, random_lighting(rng, camera)
    )
    if not bare and die.style != "clutter":
        record["style"] = STYLES.index(die.style)
        if die.style != "d4":
            _label_faces(record, die, camera)
    return record


def dish_of_dice(assets: Assets, rng: Random, ground: Array, radius_px: float) -> Array:
    """`ground` with a dish in its middle that holds a few dice."""
    side = len(ground)
    ground = add_dish(ground, rng, np.full(2, side / 2), radius_px)
    px_per_mm = radius_px * rng.uniform(0.2, 0.85) / (2 * _RADIUS_MM)
    camera = Camera.looking_at_origin((side, side), 200, px_per_mm, abs(rng.gauss(0, 10)))
    reach_mm = 0.8 * (radius_px / px_per_mm - _RADIUS_MM)
    first = random_die(rng.choice(("d6-pips", _random_style(rng))), assets.atlas, rng, _RADIUS_MM)
    dice: list[Die] = []
    for _ in range(rng.randint(1, 5)):
        die = drop(
            _companion(first, assets, rng, rng.random() < 0.5),
            dice,
            lambda: np.array([rng.uniform(-reach_mm, reach_mm) for _ in range(2)]),
            rng,
            False,
        )
        dice += [die] if die else []
    return render(dice, camera, ground, assets.atlas, random_lighting(rng, camera))


def tile(assets: Assets, rng: Random) -> Array:
    """One TILE record. Some hold dice too large for the finder, whose pips it must pass over."""
    smallest, largest = FINDER_DIE_PX
    die_px = smallest * (largest / smallest) ** rng.uniform(0.08, 0.95)
    count = min(round(rng.choice((0, 0.1, 0.15, 0.2, 0.3)) * (TILE_PX / die_px) ** 2 + 0.45), 14)
    if rng.random() < 0.1:
        die_px, count = rng.uniform(62, 190), 1
    in_a_cup = rng.random() < 0.12
    if in_a_cup:
        die_px, count = rng.uniform(9, 20), rng.randint(1, 5)
    reach_px = die_px * rng.uniform(0.5, 1.1) if in_a_cup else TILE_PX / 2 - 4
    px_per_mm = die_px / (2 * _RADIUS_MM)
    distance = max(TILE_PX / px_per_mm * rng.uniform(1.5, 5), 80)
    camera = Camera.looking_at_origin(
        (TILE_PX, TILE_PX), distance, px_per_mm, _random_tilt(rng), rng.uniform(0, 360)
    )
    first = random_die(_random_style(rng), assets.atlas, rng, _RADIUS_MM)
    matching, huddle = rng.random() < 0.5, rng.choice((0, 0.3, 0.75))

    def anywhere() -> Array:
        x, y = (TILE_PX / 2 + rng.uniform(-reach_px, reach_px) for _ in range(2))
        return camera.floor_point(x, y, 7)

    dice: list[Die] = []
    for _ in range(count):
        die = drop(
            _companion(first, assets, rng, matching), dice, anywhere, rng, rng.random() < huddle
        )
        dice += [die] if die else []
    like = first.material.body if rng.random() < 0.08 else None
    ground = random_ground(rng, TILE_PX, min(die_px, 50), assets.photos, like)
    if not count and rng.random() < 0.4:  # its dice are too small for the finder to know
        ground = dish_of_dice(assets, rng, ground, rng.uniform(6, 12))
    elif in_a_cup:
        ground = add_dish(ground, rng, np.full(2, TILE_PX / 2), reach_px + 0.7 * die_px)
    elif rng.random() < 0.15:
        middle = np.array([rng.uniform(20, TILE_PX - 20) for _ in range(2)])
        middle = camera.project(dice[0].position) + middle / 8 - 8 if dice else middle
        ground = add_dish(ground, rng, middle, die_px * rng.uniform(0.9, 2.5))
    record = np.zeros((), TILE)
    lighting = random_lighting(rng, camera)
    record["picture"] = render(
        dice, camera, ground, assets.atlas, lighting, 2 if die_px < 30 else 1
    )
    real = [die for die in dice if die.style != "clutter"]
    record["count"] = len(real)
    for row, die in zip(record["dice"], real, strict=False):
        row[:] = (*camera.project(die.position), diameter_px(die, camera))
    return record
