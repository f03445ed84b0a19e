"""Thousands of emblems, from the symbols and scripts in common fonts and from random shapes."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import ImageFont

from ..render.arrays import Array
from ..render.logos import EMOJI_PX, crest, silhouette

_SIDE_PX = 80
_CODES_OF_FONT = {
    "DejaVuSans-Bold.ttf": ((0x21, 0x7F), (0x391, 0x3CA), (0x10A0, 0x10FB), (0x2D30, 0x2D66)),
    "DejaVuSans.ttf": ((0x2190, 0x21FF), (0x25A0, 0x27C0), (0x2B00, 0x2B55), (0x1F600, 0x1F640)),
    "FreeSerif.ttf": ((0x905, 0x93A), (0x1200, 0x1250), (0x16A0, 0x16EB), (0x2600, 0x27C0)),
    "NotoColorEmoji.ttf": ((0x1F300, 0x1F650), (0x1F680, 0x1F6C6), (0x1F90C, 0x1FAF0)),
}
_RANDOM_SHAPES = 600
_FRAMED_SHARE = 0.12


def _squared(ink: Array) -> Array | None:
    """Cut to its ink and centred in a square. None if it is nearly all paper or all ink."""
    x, y, width, height = cv2.boundingRect(ink)
    if (side := max(width, height)) < 12:
        return None
    square: Array = np.zeros((side, side), np.uint8)
    left, top = (side - width) // 2, (side - height) // 2
    square[top : top + height, left : left + width] = ink[y : y + height, x : x + width]
    square = cv2.resize(square, (_SIDE_PX, _SIDE_PX), interpolation=cv2.INTER_AREA)
    return square if 25 < square.mean() < 215 else None


def _characters(fonts: Path) -> Iterator[Array]:
    for name, spans in _CODES_OF_FONT.items():
        if path := next(fonts.rglob(name), None):
            font = ImageFont.truetype(path, EMOJI_PX)
            missing = silhouette(font, 0xFFFF)
            inks = (silhouette(font, code) for span in spans for code in range(*span))
            yield from (ink for ink in inks if not np.array_equal(ink, missing))


def _framed(ink: Array, rng: Random) -> Array:
    """In a ring, or cut out of a disc."""
    inner = np.pad(cv2.resize(ink, (_SIDE_PX * 3 // 5,) * 2), _SIDE_PX // 5)
    frame = np.zeros_like(inner)
    cv2.circle(frame, (_SIDE_PX // 2,) * 2, _SIDE_PX // 2 - 3, 255, rng.choice((-1, 5)))
    return cv2.absdiff(frame, inner)


def many_emblems(fonts: Path) -> list[Array]:
    """Square pictures of ink, with like ones side by side. Without fonts, only random shapes."""
    rng = Random(0)
    inks = [*_characters(fonts), *(crest(rng, _SIDE_PX) for _ in range(_RANDOM_SHAPES))]
    squares = [square for square in map(_squared, inks) if square is not None]
    return [_framed(each, rng) if rng.random() < _FRAMED_SHARE else each for each in squares]
