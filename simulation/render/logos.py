"""Emblems that fill a face: crests, pictures and makers' names, often among scrollwork."""

import string
from collections.abc import Sequence
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .arrays import Array
from .grounds import noise

_SIDE_PX = 120
EMOJI_PX = 109  # the one size that the emoji font has
_EMOJI = (*range(0x1F330, 0x1F440), *range(0x1F479, 0x1F481), *range(0x1F980, 0x1F9AF))


def silhouette(font: ImageFont.FreeTypeFont, code: int) -> Array:
    """A character's ink. A coloured one has its darker details cut out."""
    page = Image.new("RGBA", (190, 190))
    ImageDraw.Draw(page).text((25, 20), chr(code), "white", font, embedded_color=True)
    grey, is_inked = np.asarray(page.convert("L")), np.asarray(page)[..., 3] > 127
    if is_inked.any():
        is_inked &= grey >= 0.72 * np.median(grey[is_inked])
    return is_inked.astype(np.uint8) * 255


def crest(rng: Random, side_px: int) -> Array:
    """A blot or a tangle of lines, often symmetric."""
    cell = rng.uniform(9, 24)
    field = noise(rng, side_px, cell, cell)
    field = rng.choice((field, (field + field[:, ::-1]) * 0.7, (field + field[::-1, ::-1]) * 0.7))
    if rng.random() < 0.4:
        field = 0.45 - np.abs(field)
    off_centre = np.hypot(*(np.indices(field.shape) / (side_px - 1) * 2 - 1))
    return np.asarray((field + 0.3 > 2 * off_centre**6) * 255, np.uint8)


def _stretched(ink: Array, width: int, height: int) -> Array:
    x, y, across, down = cv2.boundingRect(ink)
    cut = ink[y : y + down, x : x + across] if across else ink
    return cv2.resize(cut, (width, height), interpolation=cv2.INTER_AREA)


def _lay(page: Array, ink: Array, middle_y: int, rng: Random) -> None:
    """Centred across the page, with a clear margin round it."""
    height, width = ink.shape
    top, left, margin = middle_y - height // 2, (_SIDE_PX - width) // 2, rng.randint(2, 7)
    page[
        max(0, top - margin) : top + height + margin, max(0, left - margin) : left + width + margin
    ] = 0
    page[top : top + height, left : left + width] = ink


def _lettered(page: Array, font: ImageFont.FreeTypeFont | ImageFont.ImageFont, rng: Random) -> None:
    """A name, and at times a year or a second word below it."""
    words = ["".join(rng.choices(string.ascii_uppercase, k=rng.randint(3, 8)))]
    words += rng.choice(([], [], [str(rng.randint(1950, 2039))], [words[0][::-1]]))
    height = rng.randint(18, 34)
    for row, word in enumerate(words):
        line = Image.new("L", (500, 90))
        ImageDraw.Draw(line).text((8, 8), word, 255, font, stroke_width=rng.randint(0, 2))
        ink = _stretched(np.asarray(line), min(_SIDE_PX, round(len(word) * height * 0.7)), height)
        _lay(page, ink, _SIDE_PX // 2 + round((row - (len(words) - 1) / 2) * (height + 8)), rng)


def logos(fonts: Sequence[Path], emoji_font: Path | None, count: int) -> list[Array]:
    """Square pictures of ink. Pillow's own font stands in if there are no others."""
    rng, made = Random(0), []
    emoji = ImageFont.truetype(emoji_font, EMOJI_PX) if emoji_font else None
    for _ in range(count):
        page, form = crest(rng, _SIDE_PX), rng.choice(("crest", "name", "picture", "picture"))
        page *= form == "crest" or rng.random() < 0.4
        if form == "name":
            font = (
                ImageFont.truetype(rng.choice(fonts), 50) if fonts else ImageFont.load_default(50)
            )
            _lettered(page, font, rng)
        elif form == "picture":
            side = rng.randint(55, 80) if page.any() else _SIDE_PX - 10
            ink = silhouette(emoji, rng.choice(_EMOJI)) if emoji else crest(rng, _SIDE_PX)
            _lay(page, _stretched(ink, side, side), _SIDE_PX // 2, rng)
        if rng.random() < 0.15:
            cv2.circle(page, (_SIDE_PX // 2,) * 2, _SIDE_PX // 2 - 4, 255, rng.randint(3, 8))
        if form == "name" and rng.random() < 0.4:  # from corner to corner
            turning = cv2.getRotationMatrix2D((_SIDE_PX / 2,) * 2, 45, 1.15)
            page = cv2.warpAffine(page, turning, page.shape)
        made.append(page)
    return [page for page in made if 15 < page.mean() < 200]
