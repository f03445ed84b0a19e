"""Numerals and emblems as signed distance fields, so that any weight can be cut from one."""

import math
import string
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .arrays import Array

FIELD_PX = 64  # a field spans -1.1..1.1 numeral heights
FIELD_SPAN = 1.1
_CANVAS_PX = 176
_HEIGHT_PX = 80

NUMERALS = (
    *(str(number) for number in range(21)),
    *("00", "30", "40", "50", "60", "70", "80", "90"),
    *("6.", "9.", "6_", "9_", "6,", "9,"),  # a dot after, a line below, a dot below
)
LETTERS = "ABCDEFGHKMNPQRUVWXY"
_ALPHABETS = 24
_SYMBOLS = "".join(
    map(chr, [*range(0x2600, 0x2670), *range(0x2690, 0x269D), *range(0x2720, 0x2768)])
)

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


@dataclass(frozen=True)
class Atlas:
    """The numerals and symbols that can be drawn on a face."""

    fields: Array  # (glyphs, FIELD_PX, FIELD_PX), positive inside, in numeral heights
    widths: Array  # (glyphs,) in numeral heights
    strokes: Array  # (typefaces,) half the width of a stroke
    emblems: range
    letters: range
    suits: range  # of playing cards, or stars where no font has them
    capitals: range  # whole alphabets, each in one typeface
    signs: range  # of Fate dice: pairs of a minus and a plus

    def numeral(self, typeface: int, text: str) -> int:
        return typeface * len(NUMERALS) + NUMERALS.index(text)


def _ink(font: Font, character: str) -> Array:
    """One character, cut to its ink and scaled to the common height."""
    page = Image.new("L", (300, 300))
    ImageDraw.Draw(page).text((60, 40), character, fill=255, font=font)
    ink = page.crop(page.getbbox())
    width = max(2, min(round(ink.width * _HEIGHT_PX / ink.height), _HEIGHT_PX * 5 // 4))
    return np.asarray(ink.resize((width, _HEIGHT_PX)))


def _centred(inks: Sequence[Array], gap_px: int = 0) -> tuple[Array, int]:
    gap = np.zeros((_HEIGHT_PX, gap_px), np.uint8)
    row = np.hstack([part for ink in inks for part in (gap, ink)][1:])
    if row.shape[1] > _CANVAS_PX - 24:
        row = cv2.resize(row, (_CANVAS_PX - 24, _HEIGHT_PX))
    canvas = np.zeros((_CANVAS_PX, _CANVAS_PX), np.uint8)
    top, left = (_CANVAS_PX - _HEIGHT_PX) // 2, (_CANVAS_PX - row.shape[1]) // 2
    canvas[top : top + _HEIGHT_PX, left : left + row.shape[1]] = row
    return canvas, row.shape[1]


def _field(canvas: Array) -> Array:
    inside = (canvas > 127).astype(np.uint8)
    distance = cv2.distanceTransform(inside, cv2.DIST_L2, 3) - cv2.distanceTransform(
        1 - inside, cv2.DIST_L2, 3
    )
    return cv2.resize(distance / _HEIGHT_PX, (FIELD_PX, FIELD_PX), interpolation=cv2.INTER_AREA)


def _smaller(ink: Array, share: float) -> Array:
    small = cv2.resize(ink, None, fx=share, fy=share, interpolation=cv2.INTER_AREA)
    above = (_HEIGHT_PX - len(small)) // 2
    return np.pad(small, ((above, _HEIGHT_PX - len(small) - above), (0, 0)))


def _typeface(
    font: Font, plain_one: bool, small_zero: bool, rng: Random
) -> tuple[list[tuple[Array, int]], float]:
    """With `small_zero`, 10, 20 and the other tens taper, as they do on many d100s."""
    digits = {digit: _ink(font, digit) for digit in "0123456789"}
    stroke_px = max(4, int((digits["0"][_HEIGHT_PX // 2] > 127).sum()) // 2)
    if plain_one:
        digits["1"] = np.full((_HEIGHT_PX, stroke_px), 255, np.uint8)
    gap_px, drop = rng.randint(5, 16), rng.randint(6, 11)
    dot_px, line_px = max(6, round(stroke_px * rng.uniform(0.5, 0.75))), min(stroke_px, 11)
    middle, base = _CANVAS_PX // 2, (_CANVAS_PX + _HEIGHT_PX) // 2
    glyphs = []
    for text in NUMERALS:
        inks = [digits[c] for c in text if c.isdigit()]
        if small_zero and len(inks) == 2 and text.endswith("0"):
            inks[1] = _smaller(inks[1], 0.72)
        canvas, width = _centred(inks, gap_px)
        if text.endswith("."):
            cv2.circle(canvas, (middle + width // 2 + dot_px + drop - 5, base - 4), dot_px, 255, -1)
        elif text.endswith(","):
            cv2.circle(canvas, (middle, base + drop + dot_px), dot_px, 255, -1)
        elif text.endswith("_"):
            half = round(width * rng.uniform(0.35, 0.55))
            canvas[base + drop : base + drop + line_px, middle - half : middle + half] = 255
        glyphs.append((canvas, width))
    return glyphs, stroke_px / _HEIGHT_PX / 2


def _star(rng: Random) -> tuple[Array, int]:
    points, inner = rng.randint(3, 9), rng.uniform(0.25, 0.7)
    angles = np.arange(2 * points) * math.pi / points
    radii = np.tile([1, inner], points) * _HEIGHT_PX * 0.6
    outline = np.stack([np.sin(angles), np.cos(angles)], axis=1) * radii[:, None] + _CANVAS_PX / 2
    canvas = np.zeros((_CANVAS_PX, _CANVAS_PX), np.uint8)
    cv2.fillPoly(canvas, [outline.astype(np.int32)], 255)
    return canvas, _HEIGHT_PX


def _signs(rng: Random) -> list[tuple[Array, int]]:
    """A minus and a plus as long as a numeral is high, with square or round ends."""
    half, middle = round(_HEIGHT_PX * rng.uniform(0.085, 0.17)), _CANVAS_PX // 2
    reach = _HEIGHT_PX // 2
    minus = np.zeros((_CANVAS_PX, _CANVAS_PX), np.uint8)
    if rng.random() < 0.35:
        ends = (middle - reach + half, middle), (middle + reach - half, middle)
        cv2.line(minus, *ends, 255, 2 * half)
    else:
        minus[middle - half : middle + half, middle - reach : middle + reach] = 255
    return [(minus, _HEIGHT_PX), (np.maximum(minus, minus.T), _HEIGHT_PX)]


def build_atlas(font_files: Sequence[Path] = (), symbol_font: Path | None = None) -> Atlas:
    """Pillow's own font is always there, so an atlas needs no files."""
    rng = Random(0)
    fonts: list[Font] = [ImageFont.load_default(110)] * 2
    fonts += [ImageFont.truetype(path, 110) for path in font_files]
    typefaces = [_typeface(font, n % 2 == 0, n % 5 == 4, rng) for n, font in enumerate(fonts)]
    glyphs = [glyph for numerals, _ in typefaces for glyph in numerals]
    first_emblem = len(glyphs)
    glyphs += [_star(rng) for _ in range(12)]
    if symbol_font:
        symbols = ImageFont.truetype(symbol_font, 110)
        glyphs += [_centred([_ink(symbols, symbol)]) for symbol in _SYMBOLS]
    first_suit = len(glyphs)
    glyphs += [_centred([_ink(symbols, suit)]) for suit in "♠♣♥♦"] if symbol_font else [_star(rng)]
    first_letter = len(glyphs)
    glyphs += [_centred([_ink(rng.choice(fonts), letter)]) for letter in LETTERS * 4]
    first_capital = len(glyphs)
    for font in rng.sample(fonts[1:], min(len(fonts) - 1, _ALPHABETS)):
        glyphs += [_centred([_ink(font, letter)]) for letter in string.ascii_uppercase]
    first_sign = len(glyphs)
    glyphs += [glyph for _ in range(12) for glyph in _signs(rng)]
    return Atlas(
        fields=np.array([_field(canvas) for canvas, _ in glyphs], np.float32),
        widths=np.array([width / _HEIGHT_PX for _, width in glyphs]),
        strokes=np.array([stroke for _, stroke in typefaces]),
        emblems=range(first_emblem, first_suit),
        suits=range(first_suit, first_letter),
        letters=range(first_letter, first_capital),
        capitals=range(first_capital, first_sign),
        signs=range(first_sign, len(glyphs)),
    )


def with_logos(atlas: Atlas, inks: Sequence[Array]) -> Atlas:
    """The atlas with these emblems beside its own, each up to twice as high as a numeral."""
    rng, fields = Random(0), list(atlas.fields[atlas.emblems])
    for ink in inks:
        margin = rng.randint(22, 46)
        sized = cv2.resize(ink, (_CANVAS_PX - 2 * margin,) * 2)
        fields.append(_field(np.pad(sized, margin)))
    return _with_emblem_fields(atlas, fields)


def with_emblems(atlas: Atlas, inks: Sequence[Array]) -> Atlas:
    """The atlas with these emblems in place of its own. Each is a square grey picture of ink."""
    sized = (cv2.resize(ink, (_HEIGHT_PX,) * 2, interpolation=cv2.INTER_AREA) for ink in inks)
    return _with_emblem_fields(atlas, [_field(_centred([ink])[0]) for ink in sized])


def _with_emblem_fields(atlas: Atlas, fields: Sequence[Array]) -> Atlas:
    return replace(
        atlas,
        fields=np.concatenate([atlas.fields, np.array(fields, np.float32)]),
        widths=np.append(atlas.widths, np.ones(len(fields))),
        emblems=range(len(atlas.fields), len(atlas.fields) + len(fields)),
    )
