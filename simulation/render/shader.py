"""The ray caster: draws one die into a picture. Everything is in the die's own frame."""

import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from .arrays import Array
from .dice import BLANK, Cut
from .glyphs import FIELD_PX, FIELD_SPAN
from .materials import Material

Function = TypeVar("Function", bound=Callable[..., object])
Vector = tuple[float, float, float]

_NOISE = np.random.default_rng(0).random((32, 32, 32))


def compiled(function: Function) -> Function:
    # Without reference counts, passing arrays to helpers costs nothing in the pixel loop.
    options: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "_nrt": False}
    return cast(Function, numba.njit(cache=True, **options)(function))


@compiled
def _row(table: Array, index: int) -> Vector:
    return table[index, 0], table[index, 1], table[index, 2]


@compiled
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@compiled
def _along(start: Vector, way: Vector, length: float) -> Vector:
    return start[0] + way[0] * length, start[1] + way[1] * length, start[2] + way[2] * length


@compiled
def _unit(a: Vector) -> Vector:
    return _along((0.0, 0.0, 0.0), a, 1 / math.sqrt(_dot(a, a) + 1e-12))


@compiled
def _mix(a: Vector, b: Vector, share: float) -> Vector:
    return _along(_along(a, a, -share), b, share)


@compiled
def _clamp(value: float) -> float:
    return min(1.0, max(0.0, value))


@compiled
def _noise(point: Vector, scale: float, offset: float) -> float:
    x, y, z = point[0] * scale + offset, point[1] * scale + offset * 1.7, point[2] * scale + offset
    i, j, k = math.floor(x), math.floor(y), math.floor(z)
    total = 0.0
    for a in range(2):
        for b in range(2):
            near, far = (
                _NOISE[(i + a) & 31, (j + b) & 31, k & 31],
                _NOISE[(i + a) & 31, (j + b) & 31, (k + 1) & 31],
            )
            total += abs(1 - a - x + i) * abs(1 - b - y + j) * (near + (far - near) * (z - k))
    return total


@compiled
def _cross_solid(
    start: Vector, ray: Vector, planes: Array, radius: float
) -> tuple[float, int, float, int]:
    """Distance and plane where a ray enters, then where it leaves. Plane -1 is the sphere."""
    middle = -_dot(start, ray)
    reach = radius * radius - _dot(start, start) + middle * middle
    if reach <= 0:
        return 1.0, -1, 0.0, -1
    near, far = middle - math.sqrt(reach), middle + math.sqrt(reach)
    entered = left = -1
    for index in range(len(planes)):
        normal = _row(planes, index)
        slope, gap = _dot(normal, ray), planes[index, 3] - _dot(normal, start)
        if slope < 0:
            if gap < near * slope:
                near, entered = gap / slope, index
        elif gap < far * slope:
            far, left = gap / (slope + 1e-12), index
    return near, entered, far, left


@compiled
def _rounded_normal(point: Vector, planes: Array, cut: Cut, face: int) -> tuple[Vector, float]:
    """The normal, blended across nearby edges, and the depth below the nearest other plane."""
    reach = 3 * cut.edge_softness
    length = math.sqrt(_dot(point, point))
    normal = _along((0.0, 0.0, 0.0), point, _clamp(1 - (cut.corner_radius - length) / reach) ** 3)
    edge = 9.0
    for index in range(len(planes)):
        below = planes[index, 3] - _dot(_row(planes, index), point)
        if below < reach:
            normal = _along(normal, _row(planes, index), (1 - below / reach) ** 3)
        if index != face:
            edge = min(edge, below)
    return _unit(normal), edge


@compiled
def _pip(x: float, y: float, count: int, cut: Cut) -> tuple[float, float, float]:
    radius = cut.lone_pip_radius if count == 1 else cut.pip_radius
    across = cut.pip_spacing * (cut.six_spacing if count == 6 else 1.0)
    if count == 2:
        across *= cut.two_slant
    best, dx, dy = 99.0, 0.0, 0.0
    for column in range(-1, 2):
        for row in range(-1, 2):
            if column == 0:
                present = row == 0 and count % 2 == 1
            else:
                present = count >= (6 if row == 0 else 2 if row == column else 4)
            px, py = x - column * across, y - row * cut.pip_spacing
            if present and px * px + py * py < best:
                best, dx, dy = px * px + py * py, px, py
    inside = radius - math.sqrt(best)
    if cut.pip_hole > 0:
        inside = min(inside, math.sqrt(best) - cut.pip_hole * radius)
    return inside, -dx / radius, -dy / radius


@compiled
def _numeral(
    x: float, y: float, fields: Array, glyph: int, squeeze: float, cut: Cut
) -> tuple[float, float, float]:
    scale = FIELD_PX / (2 * FIELD_SPAN * cut.numeral_height)
    u = x * scale / squeeze + (FIELD_PX - 1) / 2
    v = (cut.numeral_rise - y) * scale + (FIELD_PX - 1) / 2
    if not (0 <= u < FIELD_PX - 1 and 0 <= v < FIELD_PX - 1):
        return -1.0, 0.0, 0.0
    i, j = int(u), int(v)
    a, b = fields[glyph, j, i], fields[glyph, j, i + 1]
    c, d = fields[glyph, j + 1, i], fields[glyph, j + 1, i + 1]
    upper, lower = a + (b - a) * (u - i), c + (d - c) * (u - i)
    inside = (upper + (lower - upper) * (v - j) + cut.weight) * cut.numeral_height
    steepness = FIELD_PX / (4 * FIELD_SPAN) * 0.7
    return inside, (b - a + d - c) * steepness, (a - c + b - d) * steepness


@compiled
def _mark(point: Vector, face: int, marks: Array, fields: Array, cut: Cut) -> tuple[float, Vector]:
    """How far inside a face's mark the point is, and the slope of the cut there."""
    if face < 0 or face >= len(marks) or marks[face, 3, 0] == BLANK:
        return -1.0, (0.0, 0.0, 0.0)
    mark = marks[face]
    offset = _along(point, _row(mark, 0), -1.0)
    x, y, glyph = _dot(offset, _row(mark, 1)), _dot(offset, _row(mark, 2)), int(mark[3, 0])
    if glyph < 0:
        inside, dx, dy = _pip(x, y, -glyph, cut)
    elif cut.corner_numerals != 0:
        outward = math.copysign(1.0, cut.corner_numerals)
        third = round(math.atan2(x * outward, y * outward) / (math.tau / 3)) % 3
        cos, sin = math.cos(third * math.tau / 3), math.sin(third * math.tau / 3)
        x, y = x * cos - y * sin, x * sin + y * cos - cut.corner_numerals
        inside, dx, dy = _numeral(x, y, fields, int(mark[4, third]), mark[3, 1], cut)
        dx, dy = dx * cos + dy * sin, dy * cos - dx * sin
    else:
        inside, dx, dy = _numeral(x, y, fields, glyph, mark[3, 1], cut)
    return inside, _along(_along((0.0, 0.0, 0.0), _row(mark, 1), dx), _row(mark, 2), dy)


@compiled
def _body_colour(point: Vector, material: Material) -> Vector:
    if material.vein_amount < 0.04:
        return material.body
    bend = material.swirl * _noise(point, material.vein_scale * 0.7, material.noise_offset + 9)
    grain = _noise(point, material.vein_scale, material.noise_offset + bend)
    share = _clamp((grain - material.vein_level) * material.vein_sharpness + 0.5)
    return _mix(material.body, material.vein, share * material.vein_amount)


@compiled
def _tarnish(point: Vector, slope: Vector, material: Material) -> float:
    patches = _noise(_along(point, slope, 0.25), 6.0, material.noise_offset)
    return min(0.7, material.foil * (patches - 0.42))


@compiled
def _sparkle(
    point: Vector, normal: Vector, ray: Vector, lights: Array, material: Material
) -> float:
    """The share of the light that a flake here sends to the camera."""
    mirror = _along(ray, normal, -2 * _dot(ray, normal))
    caught = _clamp(_dot(mirror, _row(lights, len(lights) - 1))) ** 3
    flakes = _noise(point, 22 + material.noise_offset % 20, material.noise_offset + 3)
    return material.glitter * (0.3 * caught + _clamp((flakes - 0.8 + 0.16 * caught) * 9) * 0.7)


@compiled
def _groove_shade(inside: float, slope: Vector, pixel: float, lights: Array) -> float:
    """From 0 to 1: the shadow along the edge of a mark."""
    away = _dot(_unit(slope), _row(lights, len(lights) - 1))
    return _clamp(1 - abs(inside) / (0.015 + pixel)) * _clamp(0.55 - away)


@compiled
def _beyond_inlay(point: Vector, pixel: float, cut: Cut, material: Material) -> float:
    """On a cube: 1 outside the disc that holds a face's pips."""
    radius = max(material.inlay * cut.face_radius, 1.42 * cut.pip_spacing + 1.15 * cut.pip_radius)
    radius = min(radius, math.sqrt(cut.corner_radius**2 - cut.face_radius**2) - 0.01)
    off_centre = math.sqrt(max(0.0, _dot(point, point) - cut.face_radius**2))
    return _clamp((off_centre - radius) / pixel + 0.5)


@compiled
def _trim(
    point: Vector, edge: float, inside: float, pixel: float, cut: Cut, material: Material
) -> float:
    """Ink that is not the mark: a frame round the face, or scrollwork beside the numeral."""
    ink = 0.0
    if material.frame_width > 0:
        off_line = abs(edge - material.frame_inset * cut.face_radius)
        ink = _clamp((material.frame_width * cut.face_radius - off_line) / pixel + 0.5)
    if material.ornament > 0 and inside < -material.ornament_gap * cut.face_radius:
        scroll = abs(_noise(point, material.ornament_scale, material.noise_offset) - 0.5)
        ink = max(ink, _clamp((material.ornament_width - scroll) * 28) * material.ornament)
    return ink


@compiled
def _lit(
    colour: Vector, normal: Vector, ray: Vector, lights: Array, material: Material, gloss: float
) -> Vector:
    """`lights` rows hold a direction and a strength; the first is the sky's."""
    mirror = _along(ray, normal, -2 * _dot(ray, normal))
    diffuse = lights[0, 3] * (0.62 + 0.38 * _dot(normal, _row(lights, 0)))
    room = _noise(mirror, 2.2, material.noise_offset) * _clamp(0.6 + _dot(mirror, _row(lights, 0)))
    shine = room**3 * (0.05 + 0.5 * (1 + _dot(ray, normal)) ** 3)
    for index in range(1, len(lights)):
        diffuse += lights[index, 3] * max(0.0, _dot(normal, _row(lights, index)))
        miss = (1 - _dot(mirror, _row(lights, index))) * material.shininess
        if miss < 7:
            shine += lights[index, 3] * math.exp(-miss) * (0.25 + material.shininess / 130)
    diffuse += material.metal * (2.4 * room * room + shine - diffuse + 0.1)
    shine *= gloss
    return (
        math.sqrt(colour[0] ** 2 * diffuse + shine),
        math.sqrt(colour[1] ** 2 * diffuse + shine),
        math.sqrt(colour[2] ** 2 * diffuse + shine),
    )


@compiled
def _with_floor_light(
    lit: Vector,
    colour: Vector,
    normal: Vector,
    ray: Vector,
    up: Vector,
    floor: Vector,
    gloss: float,
) -> Vector:
    """A pale table lights the faces that lean toward it, and shows in their polish."""
    facing = _dot(ray, normal)
    mirrors = _clamp(0.5 - 4 * _dot(_along(ray, normal, -2 * facing), up))
    shine = mirrors * (0.3 + gloss) * (0.04 + 0.9 * (1 + facing) ** 5)
    diffuse = 0.3 - 0.3 * _dot(normal, up)
    return (
        math.sqrt(lit[0] ** 2 + floor[0] ** 2 * (shine + diffuse * colour[0] ** 2)),
        math.sqrt(lit[1] ** 2 + floor[1] ** 2 * (shine + diffuse * colour[1] ** 2)),
        math.sqrt(lit[2] ** 2 + floor[2] ** 2 * (shine + diffuse * colour[2] ** 2)),
    )


@compiled
def draw_die(
    picture: Array,
    depth: Array,
    box_xyxy: tuple[int, int, int, int],
    eye: Vector,
    pixel_to_ray: Array,
    pixel: float,
    radius_mm: float,
    planes: Array,
    marks: Array,
    fields: Array,
    lights: Array,
    floor: Vector,
    cut: Cut,
    material: Material,
) -> None:
    """`marks` is (faces, 5, 3): centre, right, up, glyph and squeeze, a tetrahedron's glyphs.

    `pixel` is in radii. `floor` is the light that the table gives back.
    """
    up = _unit(_row(lights, 0))
    for y in range(box_xyxy[1], box_xyxy[3]):
        for x in range(box_xyxy[0], box_xyxy[2]):
            at = (float(x), float(y), 1.0)
            ray = _unit(
                (
                    _dot(_row(pixel_to_ray, 0), at),
                    _dot(_row(pixel_to_ray, 1), at),
                    _dot(_row(pixel_to_ray, 2), at),
                )
            )
            near, face, far, _ = _cross_solid(eye, ray, planes, cut.corner_radius)
            if near >= far or near * radius_mm > depth[y, x]:
                continue
            depth[y, x] = near * radius_mm
            point = _along(eye, ray, near)
            normal, edge = _rounded_normal(point, planes, cut, face)
            colour = _body_colour(point, material)
            behind = (float(picture[y, x, 0]), float(picture[y, x, 1]), float(picture[y, x, 2]))
            if material.clearness > 0:
                bent = _unit(_along(ray, normal, -0.55))
                _, _, through, back = _cross_solid(point, bent, planes, cut.corner_radius)
                ghost, _ = _mark(_along(point, bent, through), back, marks, fields, cut)
                glow = 0.45 + 0.6 * behind[1] + 0.5 * _NOISE[back & 31, face & 31, 0]
                inner = _mix(_along((0.0, 0.0, 0.0), colour, glow), behind, material.clearness**3)
                inner = _mix(inner, material.ink, _clamp(ghost / pixel / 3 + 0.5) * 0.33)
                colour = _mix(colour, inner, material.clearness)
            if material.glitter > 0:
                colour = _mix(colour, material.vein, _sparkle(point, normal, ray, lights, material))
            inside, slope = _mark(point, face, marks, fields, cut)
            ink = _clamp(inside / pixel + 0.5)
            paint = material.ink
            if ink > 0:
                normal = _unit(_along(normal, slope, material.relief * ink))
                ink *= 1 - material.wear * _noise(point, 9.0, material.noise_offset)
                if marks[face, 3, 0] == -1 or marks[face, 3, 0] == -4:
                    paint = material.accent_ink
                if material.foil > 0:
                    paint = _mix(paint, (0.0, 0.0, 0.0), _tarnish(point, slope, material))
            if material.rim > 0:
                ink = max(ink, material.rim * _beyond_inlay(point, pixel, cut, material))
            colour = _mix(colour, paint, max(ink, _trim(point, edge, inside, pixel, cut, material)))
            if material.groove > 0:
                shade = material.groove * _groove_shade(inside, slope, pixel, lights)
                colour = _mix(colour, (0.0, 0.0, 0.0), shade)
            gloss = material.gloss * (1 - 0.3 * ink)
            lit = _lit(colour, normal, ray, lights, material, gloss)
            colour = _with_floor_light(lit, colour, normal, ray, up, floor, gloss)
            if material.glint > 0 and edge < 0.035 and face >= 0:
                streak = _clamp((_noise(point, 1.7, material.noise_offset + 5) - 0.52) * 7)
                colour = _mix(colour, (1.0, 1.0, 1.0), material.glint * streak * (1 - edge / 0.035))
            cover = _clamp((far - near) / pixel * 0.6 + 0.25)
            picture[y, x, 0], picture[y, x, 1], picture[y, x, 2] = _mix(behind, colour, cover)
