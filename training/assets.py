"""The fonts and background photographs that training renders are made from."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image

from simulation.render.arrays import Array
from simulation.render.glyphs import Atlas, build_atlas, with_logos
from simulation.render.logos import logos

_UNFIT_FONTS = (
    *("ital", "obli", "_i", "ri.", "bi.", "zi.", "it."),  # slanted
    *("thin", "hair", "light"),
    *("symbol", "d050000l", "z003", "math", "initials", "_k", "emoji"),  # no plain digits
)
_FONTS_PER_FAMILY = 6
_LOGOS = 600
_PICTURE_SUFFIXES = (".jpg", ".png", ".tga")
_PHOTO_SIDE_PX = 900
_THING_SIDE_PX = 200


@dataclass(frozen=True)
class Assets:
    """The glyphs and photographs that renders are made from."""

    atlas: Atlas
    photos: Sequence[Array] = ()  # BGR backgrounds, and BGRA cut-outs of things


def find_fonts(folder: Path) -> list[Path]:
    """A few upright fonts from each subfolder, so that no family outweighs the rest."""
    families: dict[Path, list[Path]] = {}
    for path in sorted(folder.rglob("*.[ot]tf")):
        if not any(word in path.name.lower() for word in _UNFIT_FONTS):
            families.setdefault(path.parent, []).append(path)
    chosen = []
    for family in families.values():
        chosen += Random(0).sample(
            family, min(len(family), max(_FONTS_PER_FAMILY, len(family) * 2 // 3))
        )
    return chosen


def _picture_files(folder: Path) -> Iterator[bytes]:
    for path in sorted(folder.rglob("*")):
        if path.suffix in _PICTURE_SUFFIXES and path.is_file():
            yield path.read_bytes()
        elif path.suffix == ".pk3" and path.is_file():  # game textures come zipped
            with zipfile.ZipFile(path) as archive:
                yield from (
                    archive.read(name) for name in archive.namelist() if name.endswith(".jpg")
                )


def load_photos(folders: Sequence[Path]) -> list[Array]:
    photos = []
    for data in (data for folder in folders for data in _picture_files(folder)):
        with Image.open(io.BytesIO(data)) as photo:
            if photo.mode == "RGBA" and min(photo.size) >= 40:
                photo.thumbnail((_THING_SIDE_PX, _THING_SIDE_PX))
                photos.append(np.ascontiguousarray(np.asarray(photo)[..., [2, 1, 0, 3]]))
            elif photo.mode == "RGB" and min(photo.size) >= 128:
                weight = 6 if min(photo.size) > _PHOTO_SIDE_PX else 1  # a wallpaper holds more
                photo.thumbnail((_PHOTO_SIDE_PX, _PHOTO_SIDE_PX))
                photos += [np.ascontiguousarray(np.asarray(photo)[..., ::-1])] * weight
    return photos


def load_assets(font_folder: Path, photo_folders: Sequence[Path]) -> Assets:
    fonts = find_fonts(font_folder)
    symbols, emoji = (
        next(font_folder.rglob(name), None) for name in ("DejaVuSans.ttf", "NotoColorEmoji.ttf")
    )
    atlas = with_logos(build_atlas(fonts, symbols), logos(fonts, emoji, _LOGOS))
    return Assets(atlas, load_photos(photo_folders))
