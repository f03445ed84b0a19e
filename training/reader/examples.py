"""Random scenes for training: close-ups of one die, and tiles of several small ones."""

import math
from dataclasses import replace
from random import Random

import numpy as np

from dicewatch.models.labels import (
    DETECTOR_DIE_PX,
    FACES,
    GROUND_DIE_PX,
    STYLES,
    UP_TILT_STEP_DEG,
    UP_TILTS,
)
from dicewatch.vision.warping import turn
from simulation.render.arrays import Array, direction
from simulation.render.camera import Camera
from simulation.render.dice import Die, fate_die, random_die, random_trinket
from simulation.render.finishes import with_finishes
from simulation.render.grounds import add_dish, cloth, random_ground, tinted, wood
from simulation.render.layouts import drop
from simulation.render.materials import everyday_material, hsv, luma, plain_material
from simulation.render.rarities import with_rarities
from simulation.render.scene import (
    Lighting,
    diameter_px,
    face_views,
    random_lighting,
    render,
    room_lighting,
    window_lighting,
    with_floor_light,
)
from simulation.render.things.lookalikes import add_lookalikes
from simulation.render.things.pieces import letter_block, random_pieces

from ..assets import Assets

CLOSE_UP_PX = 112
CLOSE_UP_DIE_PX = 66
MAX_FACES = 10
TILE_PX = 128
MAX_TILE_DICE = 40
SURROUNDINGS_PX = 88
_TABLETOP_PX = 384

CLOSE_UP = np.dtype(
    [
        ("picture", np.uint8, (CLOSE_UP_PX, CLOSE_UP_PX, 3)),
        ("style", np.int8),
        ("faces", np.int8),  # how many of the rows below are in use
        ("top", np.int8),  # the row of the top face, or -1
        ("text", np.int8, MAX_FACES),  # indices of FACES, or -1 where unknown
        ("centre", np.float32, (MAX_FACES, 2)),
        ("frame", np.float32, (MAX_FACES, 2, 2)),
        ("normal", np.float32, (MAX_FACES, 3)),
    ]
)
SURROUNDINGS = np.dtype(
    [
        ("picture", np.uint8, (SURROUNDINGS_PX, SURROUNDINGS_PX, 3)),
        ("normals", np.complex64, MAX_FACES),  # of the faces most in view, the top one first
    ]
)
TILE = np.dtype(
    [
        ("picture", np.uint8, (TILE_PX, TILE_PX, 3)),
        ("count", np.int8),
        ("dice", np.float32, (MAX_TILE_DICE, 3)),  # x, y, diameter
    ]
)

_STYLE_SHARES = {
    "d4": 11,
    "d4-barrel": 2.5,
    "d6-pips": 26,
    "d6": 16,
    "d8": 10,
    "d10": 9,
    "d100": 3.5,
    "d12": 5,
    "d20": 22,
}
_TEXT_INDEX = {text: index for index, text in enumerate(FACES)}
_RADIUS_MM = 10.0
_EMBLEM_UP_SHARE = 0.3  # or scrollwork round a numeral teaches that an emblem hides one
_FATE_SHARE = 0.25  # of d6s without pips
_PLAIN_SHARE = 0.17  # the commonest dice of all, and the nearest to dominoes, tiles and print


def _random_style(rng: Random) -> str:
    return rng.choices(list(_STYLE_SHARES), list(_STYLE_SHARES.values()))[0]


def _random_tilt(rng: Random, style: str) -> float:
    if rng.random() < {"d4": 0.35, "d20": 0.0}.get(style, 0.08):
        return rng.uniform(40, 70 if style == "d4" else 58)
    return abs(rng.gauss(0, 12)) if rng.random() < 0.55 else rng.uniform(10, 47)


def _any_die(style: str, assets: Assets, rng: Random, size: float = 1.0) -> Die:
    if style == "d6" and rng.random() < _FATE_SHARE:
        material = everyday_material(rng) if rng.random() < 0.5 else None
        return fate_die(assets.atlas, rng, _RADIUS_MM * size, material)
    die = random_die(style, assets.atlas, rng, _RADIUS_MM * size, emblem_chance=0.2)
    return with_rarities(with_finishes(die, rng), rng)


def _plain_die(assets: Assets, rng: Random) -> Die:
    style = rng.choices(("d6-pips", "d6", _random_style(rng)), (6, 2, 2))[0]
    return random_die(style, assets.atlas, rng, _RADIUS_MM, everyday_material(rng))


def _lamps(rng: Random, camera: Camera, room_share: float) -> Lighting:
    if rng.random() < room_share:
        return room_lighting(rng, camera)
    if rng.random() < 0.08:  # one low lamp or a window, which casts long shadows
        lamp = direction(rng.uniform(1.0, 1.35), rng.uniform(0, math.tau))
        lights = np.array([[0, 0, 1, rng.uniform(0.15, 0.5)], [*lamp, rng.uniform(0.9, 1.6)]])
        return Lighting(lights, 10 ** rng.uniform(-0.5, 0.5))
    return random_lighting(rng, camera)


def _lit_from_below(lighting: Lighting, ground: Array, rng: Random) -> Lighting:
    return with_floor_light(lighting, ground, rng.choice((0, 1, 1, 1)) * rng.uniform(0.5, 1.15))


def _lighting(rng: Random, camera: Camera, ground: Array, room_share: float = 0.35) -> Lighting:
    return _lit_from_below(_lamps(rng, camera, room_share), ground, rng)


def _ground(
    assets: Assets, rng: Random, side: int, die_px: float, die: Die, lookalike_share: float
) -> tuple[Array, Die]:
    """A ground, and the die for it: now and then they are of one colour."""
    choice = rng.random()
    if choice < 0.04:
        ground = wood(rng, side)
        blue, green, red = (ground.mean(axis=(0, 1)) / 255 * rng.uniform(0.9, 1.25)).clip(0, 1)
        body = (float(blue), float(green), float(red))
        ink = (rng.uniform(0.03, 0.15) if luma(body) > 0.4 else 0.9,) * 3
        return ground, replace(die, material=plain_material(body, ink))
    like = die.material.body if choice < 0.12 else None
    ground = random_ground(rng, side, die_px, assets.photos, like)
    if choice > 0.9:  # as a white die on a newspaper
        ground = tinted(ground, die.material.body, rng.uniform(0.4, 1))
    if rng.random() < lookalike_share:
        ground = add_lookalikes(ground, rng, die_px, assets.atlas)
    return ground, die


def _companion(first: Die, assets: Assets, rng: Random, matching: bool) -> Die:
    if rng.random() < 0.06:
        return random_trinket(assets.atlas, rng, _RADIUS_MM * rng.uniform(0.6, 1.4))
    if matching:
        return first
    style = first.style if first.style != "clutter" and rng.random() < 0.5 else _random_style(rng)
    return _any_die(style, assets, rng, rng.uniform(0.8, 1.25))


def _label_faces(record: Array, die: Die, camera: Camera) -> None:
    centres, frames, normals = face_views(die, camera)
    seen = [face for face in np.argsort(-normals[:, 2])[:MAX_FACES] if normals[face, 2] > 0.28]
    record["faces"] = len(seen)
    record["top"] = seen.index(die.top) if die.top in seen else -1
    record["text"][: len(seen)] = [_TEXT_INDEX.get(die.texts[face], -1) for face in seen]
    for field, values in (("centre", centres), ("frame", frames), ("normal", normals)):
        record[field][: len(seen)] = values[seen]


def _label_tetrahedron(record: Array, die: Die, camera: Camera) -> None:
    """Three rows a face, one for each corner that could be the apex, with its upright numeral."""
    centres, frames, normals = face_views(die, camera)
    seen = [face for face in np.argsort(-normals[:, 2]) if normals[face, 2] > 0.2]
    rows = [(face, third) for face in seen for third in range(3)]
    record["faces"], opposite = len(rows), die.opposite_corners()
    for row, (face, third) in enumerate(rows):
        record["text"][row] = FACES.index(die.texts[opposite[face, third]])
        record["centre"][row], record["normal"][row] = centres[face], normals[face]
        record["frame"][row] = frames[face] @ turn(third * math.tau / 3)


def close_up(assets: Assets, rng: Random) -> Array:
    """One CLOSE_UP record: a die, or something else, in the middle, often with neighbours."""
    record = np.zeros((), CLOSE_UP)
    record["top"] = -1
    is_plain, is_block = rng.random() < _PLAIN_SHARE, False
    if is_plain:
        die = _plain_die(assets, rng)
        top = rng.randrange(die.solid.faces)
    elif is_block := rng.random() < 0.035:
        die, top = letter_block(assets.atlas, rng, _RADIUS_MM), 0
    elif rng.random() < 0.02:
        die, top = random_trinket(assets.atlas, rng, _RADIUS_MM), 0
    else:
        die = _any_die(_random_style(rng), assets, rng)
        top = rng.randrange(die.solid.faces)
        if "emblem" in die.texts and rng.random() < _EMBLEM_UP_SHARE:
            top = die.texts.index("emblem")
    die = die.resting(0, 0, top, rng.uniform(0, math.tau))
    ground, die = _ground(assets, rng, CLOSE_UP_PX, CLOSE_UP_DIE_PX, die, lookalike_share=0.05)
    distance = _RADIUS_MM * 10 ** rng.uniform(0.6, 1.8)
    size_wh, px_per_mm = (CLOSE_UP_PX, CLOSE_UP_PX), CLOSE_UP_DIE_PX / (2 * _RADIUS_MM)
    tilt = abs(rng.gauss(0, 11)) if is_plain else _random_tilt(rng, die.style)
    camera = Camera.looking_at_origin(size_wh, distance, px_per_mm, tilt)
    if is_plain and rng.random() < 0.4:
        ground = cloth(rng, CLOSE_UP_PX, hsv(rng.random(), rng.random() ** 3, rng.random()))
    camera = replace(camera, position=camera.position + die.position)
    dice, matching = [die], rng.random() < 0.5
    for _ in range(rng.choice((0, 0, 0, 0, 0, 1, 1, 2, 3, 5))):
        neighbour = drop(
            _companion(die, assets, rng, matching), dice[:], lambda: np.zeros(2), rng, True
        )
        dice += [neighbour] if neighbour else []
    bare = rng.random() < 0.02
    if rng.random() < 0.05:
        middle = np.array([rng.gauss(CLOSE_UP_PX / 2, 12) for _ in range(2)])
        ground = add_dish(ground, rng, middle, CLOSE_UP_DIE_PX * rng.uniform(0.6, 1.2))
    record["picture"] = render(
        dice[bare:], camera, ground, assets.atlas, _lighting(rng, camera, ground)
    )
    if not bare and die.style != "clutter":
        record["style"] = STYLES.index(die.style)
        (_label_tetrahedron if die.style == "d4" else _label_faces)(record, die, camera)
    elif is_block and not bare:  # no die, but its letters must not be read as numerals
        _label_faces(record, die, camera)
    return record


def surroundings(assets: Assets, rng: Random, side_lit: bool = False) -> Array:
    """One SURROUNDINGS record: a small die and the table round it, at any tilt alike.

    One that is `side_lit` is a decoy: its light and shadow suggest another tilt.
    """
    style = rng.choice(("d20",) * 8 + ("d12", "d12", "d10", "d10", "d8", "d8", "d6", "d6-pips"))
    if rng.random() < 0.3:
        die = random_die(style, assets.atlas, rng, _RADIUS_MM, everyday_material(rng))
    else:
        die = _any_die(style, assets, rng)
    die = die.resting(0, 0, rng.randrange(die.solid.faces), rng.uniform(0, math.tau))
    side, tilt = SURROUNDINGS_PX, rng.uniform(0, UP_TILTS * UP_TILT_STEP_DEG)
    if rng.random() < 0.35:
        colour = hsv(rng.random(), rng.random() ** 2, rng.uniform(0.15, 1))
        ground = cloth(rng, side, colour, rng.uniform(0, 0.04))
    else:
        ground, die = _ground(assets, rng, side, GROUND_DIE_PX, die, lookalike_share=0.02)
    if rng.random() < 0.12:
        middle = np.array([rng.gauss(side / 2, side / 4) for _ in range(2)])
        ground = add_dish(ground, rng, middle, GROUND_DIE_PX * rng.uniform(1, 2.5))
    if rng.random() < 0.5:  # the table's pattern is foreshortened; `render` stretches what is left
        margin = round(side * (1 - math.cos(math.radians(tilt))) / 2)
        ground = ground[:, margin : side - margin]
    distance, px_per_mm = _RADIUS_MM * 10 ** rng.uniform(0.8, 1.8), GROUND_DIE_PX / (2 * _RADIUS_MM)
    camera = Camera.looking_at_origin((side, side), distance, px_per_mm, tilt)
    lamps = window_lighting(rng) if side_lit else _lamps(rng, camera, room_share=0.7)
    lighting = _lit_from_below(lamps, ground, rng)
    camera = replace(camera, position=camera.position + die.position)
    dice = [die]
    for _ in range(rng.choice((0, 0, 0, 0, 0, 0, 1, 2))):
        neighbour = drop(die, dice[:], lambda: np.zeros(2), rng, True)
        dice += [neighbour] if neighbour else []
    record = np.zeros((), SURROUNDINGS)
    record["picture"] = render(dice, camera, ground, assets.atlas, lighting)
    normals = face_views(die, camera)[2]
    order = np.argsort(-normals[:, 2] - 2 * (np.arange(len(normals)) == die.top))[:MAX_FACES]
    seen = normals[order][normals[order, 2] > 0]
    record["normals"] = 1  # edge on
    record["normals"][: len(seen)] = seen[:, 0] + 1j * seen[:, 1]
    return record


def with_pieces(assets: Assets, rng: Random, ground: Array, die_px: float) -> Array:
    """The square picture `ground` with a few playing pieces standing on it."""
    side, px_per_mm = len(ground), die_px / (2 * _RADIUS_MM)
    tilt = rng.choice((abs(rng.gauss(0, 12)), rng.uniform(0, 65)))
    camera = Camera.looking_at_origin((side, side), 2.5 * side / px_per_mm, px_per_mm, tilt)
    cells = rng.sample(range(9), rng.randint(2, 4))
    places = np.array([divmod(cell, 3) for cell in cells]) - 1
    pitch_mm = rng.uniform(2.1 * _RADIUS_MM, max(2.1 * _RADIUS_MM, side / px_per_mm / 3.2))
    pieces = random_pieces(assets.atlas, rng, _RADIUS_MM, places * pitch_mm)
    return render(
        pieces, camera, ground, assets.atlas, _lighting(rng, camera, ground, room_share=0.2)
    )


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


def tabletop(assets: Assets, rng: Random) -> tuple[Array, list[Die], Camera]:
    """A whole picture as the reader gets one, its dice, and its camera."""
    die_px, first = rng.uniform(34, 90), _any_die(_random_style(rng), assets, rng)
    px_per_mm, tilt = die_px / (2 * _RADIUS_MM), _random_tilt(rng, first.style)
    distance = _TABLETOP_PX / px_per_mm * rng.uniform(1.5, 4)
    camera = Camera.looking_at_origin((_TABLETOP_PX,) * 2, distance, px_per_mm, tilt)
    ground, first = _ground(assets, rng, _TABLETOP_PX, die_px, first, lookalike_share=0.3)
    if rng.random() < 0.15:
        ground = with_pieces(assets, rng, ground, die_px)
    reach_mm = (_TABLETOP_PX / 2 - die_px) / px_per_mm

    def anywhere() -> Array:
        return np.array([rng.uniform(-reach_mm, reach_mm) for _ in range(2)])

    matching, dice = rng.random() < 0.5, list[Die]()
    for _ in range(rng.choice((0, 1, 1, 2, 3, 6))):
        die = drop(_companion(first, assets, rng, matching), dice, anywhere, rng)
        dice += [die] if die else []
    picture = render(dice, camera, ground, assets.atlas, _lighting(rng, camera, ground))
    return picture, [die for die in dice if die.style != "clutter"], camera


def tile(assets: Assets, rng: Random) -> Array:
    """One TILE record. Some hold dice too large for the detector, whose pips it must pass over."""
    smallest, largest = DETECTOR_DIE_PX
    die_px = smallest * (largest / smallest) ** rng.uniform(0.08, 0.95)
    count = min(round(rng.choice((0, 0.1, 0.15, 0.2, 0.3)) * (TILE_PX / die_px) ** 2 + 0.45), 14)
    first = _any_die(rng.choice(("d6-pips", *(_random_style(rng),) * 4)), assets, rng)
    huddle = rng.choice((0, 0.3, 0.75))
    if rng.random() < 0.1:
        die_px, count = rng.uniform(62, 190), 1
    elif rng.random() < 0.07:  # a crowd
        die_px, count, huddle = rng.uniform(10, 18), rng.randint(15, 30), 0.8
    in_a_cup = rng.random() < 0.12
    if in_a_cup:
        die_px, count = rng.uniform(9, 20), rng.randint(1, 5)
    reach_px = die_px * rng.uniform(0.5, 1.1) if in_a_cup else TILE_PX / 2 - 4
    px_per_mm = die_px / (2 * _RADIUS_MM)
    distance = max(TILE_PX / px_per_mm * rng.uniform(1.5, 5), 80)
    camera = Camera.looking_at_origin(
        (TILE_PX, TILE_PX), distance, px_per_mm, _random_tilt(rng, first.style), rng.uniform(0, 360)
    )
    ground, first = _ground(assets, rng, TILE_PX, min(die_px, 50), first, 0.15 if count else 0.6)
    matching = rng.random() < 0.5

    def anywhere() -> Array:
        x, y = (TILE_PX / 2 + rng.uniform(-reach_px, reach_px) for _ in range(2))
        return camera.floor_point(x, y, 7)

    dice: list[Die] = []
    for _ in range(count):
        die = drop(
            _companion(first, assets, rng, matching), dice, anywhere, rng, rng.random() < huddle
        )
        dice += [die] if die else []
    if not count and rng.random() < 0.25:  # its dice are too small for the detector to know
        ground = dish_of_dice(assets, rng, ground, rng.uniform(6, 12))
    elif in_a_cup:
        ground = add_dish(ground, rng, np.full(2, TILE_PX / 2), reach_px + 0.7 * die_px)
    elif rng.random() < 0.15:
        middle = np.array([rng.uniform(20, TILE_PX - 20) for _ in range(2)])
        middle = camera.project(dice[0].position) + middle / 8 - 8 if dice else middle
        ground = add_dish(ground, rng, middle, die_px * rng.uniform(0.9, 2.5))
    record = np.zeros((), TILE)
    lighting = _lighting(rng, camera, ground)
    record["picture"] = render(
        dice, camera, ground, assets.atlas, lighting, 2 if die_px < 30 else 1
    )
    real = [die for die in dice if die.style != "clutter"]
    record["count"] = len(real)
    for row, die in zip(record["dice"], real, strict=False):
        row[:] = (*camera.project(die.position), diameter_px(die, camera))
    return record
