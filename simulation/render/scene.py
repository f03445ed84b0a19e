"""Dice, lights and a ground seen through a camera: the picture and its exact labels."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from .arrays import Array, Colour, direction, unit
from .camera import Camera
from .dice import Die
from .glyphs import Atlas
from .shader import draw_die


@dataclass(frozen=True)
class Lighting:
    """The lamps of a scene."""

    lights: Array  # (n, 4): direction and strength; the first is the sky, straight up
    shadow_blur_mm: float
    lamp_radius: float = 0.0  # in radians; a wide lamp's shadow is sharp only at the die's foot
    floor_gloss: float = 0.0  # how much the floor mirrors the dice
    floor_light: Colour = (0.0, 0.0, 0.0)  # what it gives back to them


SOFT_LIGHT = Lighting(np.array([[0, 0, 1, 0.55], [*direction(0.6, 2.2), 0.5]]), 2.0)


def random_lighting(rng: Random, camera: Camera) -> Lighting:
    sky = rng.uniform(0.12, 0.85)
    lamps = [
        direction(rng.uniform(0.1, 1.15), rng.uniform(0, math.tau))
        for _ in range(rng.choice((1, 1, 2, 3)))
    ]
    if rng.random() < 0.12:  # a lamp mirrored in the top faces
        mirrored = camera.position * (-1, -1, 1) / np.linalg.norm(camera.position)
        mirrored += [rng.gauss(0, 0.1) for _ in range(3)]
        lamps[0] = mirrored / np.linalg.norm(mirrored)
    rows = [[*lamp, (1.15 - sky) * rng.uniform(0.7, 1.4) / len(lamps)] for lamp in lamps]
    return Lighting(np.array([[0, 0, 1, sky], *rows]), 10 ** rng.uniform(-0.5, 0.7))


def room_lighting(rng: Random, camera: Camera) -> Lighting:
    """Ceiling lamps, desk lamps, windows or a flash, with shadows as they fall in a real room."""
    sky = rng.choice((rng.uniform(0.04, 0.3), rng.uniform(0.1, 0.9)))
    lamps = [
        direction(rng.uniform(0.0, rng.choice((0.7, 1.1, 1.35))), rng.uniform(0, math.tau))
        for _ in range(rng.choice((1, 1, 1, 2, 3)))
    ]
    if rng.random() < 0.1:  # beside the lens
        lamps[0] = unit(unit(camera.position) + [rng.gauss(0, 0.08) for _ in range(3)])
    shares = np.array([rng.uniform(0.2, 1) for _ in lamps])
    strengths = shares / shares.sum() * (1.15 - sky) * rng.uniform(0.7, 1.5)
    overhead = rng.uniform(0.2, 1.5)  # a pale table lights a die from below
    return Lighting(
        np.array([[0, 0, overhead, sky], *np.column_stack([lamps, strengths])]),
        shadow_blur_mm=rng.uniform(0.2, 1.2),
        lamp_radius=10 ** rng.uniform(-1.6, -0.25),
        floor_gloss=rng.uniform(0.05, 0.35) * (rng.random() < 0.15),
    )


def window_lighting(rng: Random) -> Lighting:
    """Light from low at one side, so that a side face is the brightest and the shadow is long."""
    sky = rng.uniform(0.1, 0.7)
    window = direction(rng.uniform(0.9, 1.4), rng.uniform(0, math.tau))
    return Lighting(
        np.array([[0, 0, rng.uniform(0, 1), sky], [*window, (1.3 - sky) * rng.uniform(0.6, 1.6)]]),
        shadow_blur_mm=rng.uniform(0.3, 2.5),
        lamp_radius=10 ** rng.uniform(-1.4, -0.4),
        floor_gloss=rng.uniform(0.05, 0.25) * (rng.random() < 0.1),
    )


def with_floor_light(lighting: Lighting, ground: Array, share: float) -> Lighting:
    """The same lamps over a table that gives back this share of its own colour."""
    blue, green, red = (share * channel / 255 for channel in cv2.mean(ground)[:3])
    return replace(lighting, floor_light=(blue, green, red))


def diameter_px(die: Die, camera: Camera) -> float:
    distance = (die.position - camera.position) @ camera.rotation[2]
    return float(2 * die.radius_mm * camera.focal_px / distance)


def _spiral(count: int) -> Array:
    """(count, 2) points spread evenly over the unit disc."""
    steps = np.arange(count)
    points = np.sqrt((steps + 0.5) / count) * np.exp(1j * steps * math.pi * (3 - 5**0.5))
    return np.column_stack([points.real, points.imag])


_OVER_A_LAMP = np.column_stack([_spiral(7), np.zeros(7)])
_OVER_THE_SKY = np.column_stack([_spiral(16), np.sqrt(1 - (_spiral(16) ** 2).sum(axis=1))])


def _shadow_casters(lighting: Lighting) -> Iterator[tuple[Array, float, float]]:
    """For each light: the directions (n, 3) that it shines from, its share, and a blur in mm."""
    sky, *lamps = lighting.lights
    total, radius = lighting.lights[:, 3].sum(), lighting.lamp_radius
    if radius:
        yield _OVER_THE_SKY, sky[3] / total, 1.5
    else:
        yield sky[None, :3], 0.75 * sky[3] / total, 2.5
    for lamp in lamps:
        ways = lamp[:3] + radius * _OVER_A_LAMP if radius else lamp[None, :3]
        yield ways, lamp[3] / total, lighting.shadow_blur_mm + 3 * radius


def _floor_light(
    dice: Sequence[Die], camera: Camera, lighting: Lighting, size_wh: tuple[int, int]
) -> Array:
    """How much light reaches each pixel of the floor, worked out at half size."""
    width, height = camera.size_wh
    px_per_mm = camera.focal_px / float(np.linalg.norm(camera.position)) / 2
    light = np.ones(((height + 1) // 2, (width + 1) // 2), np.float32)
    corners = [die.corners() for die in dice]
    ends = np.cumsum([len(points) for points in corners])[:-1]
    points = np.vstack(corners)
    for ways, share, blur_mm in _shadow_casters(lighting):
        slopes = (ways / ways[:, 2:])[:, None]
        casts = (camera.project(points - points[:, 2:] * slopes) * 8).astype(np.int32)
        shadows = np.zeros((len(ways), *light.shape), np.uint8)
        for die, outlines in zip(dice, np.split(casts, ends, axis=1), strict=True):
            darkness = 255 * (1 - 0.6 * die.material.clearness)
            for shadow, outline in zip(shadows, outlines, strict=True):
                cv2.fillConvexPoly(shadow, cv2.convexHull(outline), darkness, cv2.LINE_AA, 4)
        blur = (round(px_per_mm * blur_mm) * 2 + 1,) * 2
        mean = shadows.mean(axis=0, dtype=np.float32) if len(ways) > 1 else shadows[0]
        light -= cv2.blur(cv2.blur(mean, blur), blur) * np.float32(share / 255)
    return cv2.resize(np.sqrt(np.maximum(light, 0.02)), size_wh)


def _draw(
    picture: Array, depth: Array, die: Die, camera: Camera, lighting: Lighting, atlas: Atlas
) -> None:
    x, y = camera.project(die.position)
    diameter = diameter_px(die, camera)
    reach = diameter * 0.62 * die.cut.corner_radius + 1
    width, height = camera.size_wh
    box = (
        max(0, int(x - reach)),
        max(0, int(y - reach)),
        min(width, int(x + reach) + 1),
        min(height, int(y + reach) + 1),
    )
    marks = np.zeros((die.solid.faces, 5, 3))
    marks[:, 0], marks[:, 1], marks[:, 2] = die.solid.centres, die.rights, die.ups
    marks[:, 3, 0], marks[:, 3, 1] = die.glyphs, die.squeezes
    if die.style == "d4":
        marks[:, 4] = die.glyphs[die.opposite_corners()]
    lights = lighting.lights.copy()
    lights[:, :3] = lights[:, :3] @ die.rotation
    eye = tuple(((camera.position - die.position) @ die.rotation / die.radius_mm).tolist())
    rays = die.rotation.T @ camera.pixel_to_ray()
    draw_die(
        picture,
        depth,
        box,
        eye,
        rays,
        2.4 / diameter,
        die.radius_mm,
        die.planes,
        marks,
        atlas.fields,
        lights,
        lighting.floor_light,
        die.cut,
        die.material,
    )


def _draw_all(
    picture: Array, dice: Sequence[Die], camera: Camera, lighting: Lighting, atlas: Atlas
) -> Array:
    depth = np.full(picture.shape[:2], 1e9, np.float32)
    for die in sorted(dice, key=lambda die: diameter_px(die, camera) / die.radius_mm):
        _draw(picture, depth, die, camera, lighting, atlas)
    return picture


def _with_reflections(
    floor: Array, dice: Sequence[Die], camera: Camera, lighting: Lighting, atlas: Atlas
) -> Array:
    flip = np.array([1, 1, -1])
    below = [
        replace(die, position=die.position * flip, rotation=die.rotation * flip[:, None])
        for die in dice
    ]
    lit = replace(lighting, lights=lighting.lights * (*flip, 1))
    mirrored = cv2.blur(_draw_all(floor.copy(), below, camera, lit, atlas), (3, 3))
    return cv2.addWeighted(floor, 1 - lighting.floor_gloss, mirrored, lighting.floor_gloss, 0)


def render(
    dice: Sequence[Die],
    camera: Camera,
    ground: Array,
    atlas: Atlas,
    lighting: Lighting = SOFT_LIGHT,
    supersample: int = 1,
) -> Array:
    """A BGR uint8 picture of `dice` on `ground`, itself a BGR uint8 picture of any size."""
    fine = camera.enlarged(supersample)
    picture: Array = cv2.resize(ground, fine.size_wh).astype(np.float32)
    picture *= np.float32(1 / 255)
    if dice:
        light = _floor_light(dice, camera, lighting, fine.size_wh)
        picture *= cv2.cvtColor(light, cv2.COLOR_GRAY2BGR)
    if lighting.floor_gloss:
        picture = _with_reflections(picture, dice, fine, lighting, atlas)
    picture = cv2.convertScaleAbs(_draw_all(picture, dice, fine, lighting, atlas), alpha=255)
    return cv2.resize(picture, camera.size_wh, interpolation=cv2.INTER_AREA)


def face_views(die: Die, camera: Camera) -> tuple[Array, Array, Array]:
    """Each face's centre (faces, 2), frame (faces, 2, 2) and normal (faces, 3) in the picture.

    A frame's columns are the pixels spanned by half the face reader's window, rightward and
    downward on the upright numeral.
    """
    to_world = die.rotation.T * die.radius_mm
    centres = die.solid.centres @ to_world + die.position
    step = 0.01
    axes = np.array([die.rights, -die.ups]) @ to_world * (die.solid.window * step)
    centres_xy = camera.project(centres)
    frames = ((camera.project(centres + axes) - centres_xy) / step).transpose(1, 2, 0)
    normals = die.planes[: die.solid.faces, :3] @ die.rotation.T
    return centres_xy, frames, camera.normals_seen(centres, normals)
