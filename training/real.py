"""Training examples cut from real labelled photos.

Their labels give a value and a rough place, but no face. So the current networks propose the
faces, and we keep the one that shows the labelled value: these poses are model-labelled.
"""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np

from dicewatch.models.labels import FACE_PX, STYLES, SYMMETRY
from dicewatch.models.runners import Networks
from dicewatch.vision.faces import VALUE_OF_TEXT, kind_of
from dicewatch.vision.finding import Spot, find_spots
from dicewatch.vision.pictures import open_picture
from dicewatch.vision.posing import Candidate, look_at
from dicewatch.vision.reading import Picture
from dicewatch.vision.scoring.labelled import Label, LabelledPicture
from dicewatch.vision.warping import shrink, turn, warp

from .decoys import blank_close_up
from .examples import CLOSE_UP_DIE_PX, CLOSE_UP_PX, TILE, TILE_PX
from .render.arrays import Array
from .shards import save_shard

_TILES_A_PHOTO = 5
_LEAST_AGREEMENT = 0.12


def _locate(
    networks: Networks, picture: Picture, spots: Sequence[Spot], label: Label
) -> Candidate | None:
    size_wh = np.array(picture.shape[1::-1])
    x, y = (label.centre or (0.5, 0.5)) * size_wh
    near = [spot for spot in spots if math.dist(spot[:2], (x, y)) < 0.45 * spot.size]
    if label.box:
        side = float((np.subtract(label.box[2:], label.box[:2]) * size_wh).mean())
        near = [spot for spot in near if 0.55 < spot.size / side < 1.3] or [
            Spot(x, y, 0.9 * side, 0)
        ]
    if not near:
        return None
    die = Candidate(picture, near[0])
    for angles in ((0,), (135,), (70, 205, 290)):
        look_at(networks, [die], angles)
    return die if die.styles[0] < 0.7 else None


def _close_up(networks: Networks, picture: Picture, die: Candidate, label: Label) -> Array | None:
    style = max(
        (name for name in STYLES if kind_of(name) == label.kind),
        key=lambda name: die.styles[STYLES.index(name)],
    )
    record = blank_close_up(picture, die.centre, die.size)
    record["style"] = STYLES.index(style)
    texts = [text for text, value in VALUE_OF_TEXT[style].items() if value == label.value]
    if not texts:
        return record if style == "d4" else None
    symmetry = SYMMETRY.get(style, 24)
    views = [
        (face, face.frame(face.angles.get(symmetry, 0) + math.tau * step / symmetry))
        for face in die.faces()
        for step in range(symmetry)
    ]
    chances = networks.face(
        np.stack([die.cut(face.centre, frame, FACE_PX) for face, frame in views])
    )[0][:, texts]
    view, text = np.unravel_index(chances.argmax(), chances.shape)
    face, frame = views[view]
    if chances.max() < _LEAST_AGREEMENT:
        # Pips have no way up to get wrong, so a plain top face is kept though it was misread.
        face, frame = max(views, key=lambda each: each[0].looks_on_top)
        if style != "d6-pips" or face.looks_on_top < 0.9:
            return None
    elif symmetry not in face.angles:  # every turn near upright reads well: take their middle
        weights = chances[:, text] * [other is face for other, _ in views]
        turns = np.arange(len(views)) * math.tau / symmetry
        frame = face.frame(float(np.angle(weights @ np.exp(1j * turns))))
    zoom = CLOSE_UP_DIE_PX / die.size
    offset = (face.centre - die.centre) * zoom
    record["faces"], record["top"], record["text"][0] = 1, 0, texts[text]
    record["centre"][0] = np.array([offset.real, offset.imag]) + (CLOSE_UP_PX - 1) / 2
    record["frame"][0] = frame * zoom
    record["normal"][0] = (
        face.lean.real,
        face.lean.imag,
        math.sqrt(max(0.1, 1 - abs(face.lean) ** 2)),
    )
    return record


def _tiles(picture: Picture, dice: Sequence[Candidate], rng: Random) -> Iterator[Array]:
    for _ in range(_TILES_A_PHOTO):
        anchor = rng.choice(dice)
        scale = min(1.0, 12 * 3.2 ** rng.random() / anchor.size)
        rotation = turn(rng.uniform(0, math.tau))
        centre_xy = np.array([anchor.centre.real, anchor.centre.imag]) * scale + [
            rng.uniform(-50, 50) for _ in range(2)
        ]
        record = np.zeros((), TILE)
        record["picture"] = warp(shrink(picture, scale), centre_xy, rotation * TILE_PX / 2, TILE_PX)
        record["count"] = len(dice)
        for row, die in zip(record["dice"], dice, strict=False):
            at = np.array([die.centre.real, die.centre.imag]) * scale - centre_xy
            row[:] = (*(at @ rotation + (TILE_PX - 1) / 2), die.size * scale)
        yield record


def cut_real_examples(photos: Iterator[LabelledPicture], networks: Networks, work: Path) -> None:
    rng, close_ups, tiles = Random(0), list[Array | None](), list[Array]()
    for photo in photos:
        picture = open_picture(photo.path)
        spots = find_spots(networks, picture)
        located = [(label, _locate(networks, picture, spots, label)) for label in photo.labels]
        dice = [die for _, die in located if die]
        close_ups += [_close_up(networks, picture, die, label) for label, die in located if die]
        if dice and len(dice) == len(located):
            tiles += _tiles(picture, dice, rng)
            close_ups += [
                blank_close_up(picture, complex(spot.x, spot.y), spot.size)
                for spot in spots
                if all(abs(complex(spot.x, spot.y) - die.centre) > die.size for die in dice)
            ]
    for name, records in (
        ("close-ups", [each for each in close_ups if each is not None]),
        ("tiles", tiles),
    ):
        if records:
            save_shard(work / f"real-{name}" / "00000.npy", np.stack(records))
