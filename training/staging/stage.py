"""A tray with dice on it, a hand, a lamp and a camera. `moves` animates them."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from dicewatch.vision.frame import Frame

from ..render.arrays import Array
from ..render.camera import Camera
from ..render.dice import Die
from ..render.glyphs import Atlas
from ..render.trays import FELTS, Tray, plain_dice
from .sprites import Sprite, darken, draw_hand

_STYLES = ("d6-pips", "d6-pips", "d6", "d20")
_NOISE = np.random.default_rng(3).normal(16, 2.5, (1300, 1700, 3)).round().astype(np.uint8)


@dataclass(eq=False)
class Piece:
    die: Die
    value: int
    at: complex
    angle: float = 0.0
    streak: complex = 0
    in_palm: bool = False


@dataclass(frozen=True)
class TrueThrow:
    at_s: float
    dice: tuple[tuple[str, int], ...]  # kind and value, sorted


class Stage:
    def __init__(
        self, atlas: Atlas, seed: int, size_wh: tuple[int, int] = (640, 480), fps: float = 15
    ) -> None:
        self.rng, self.size_wh, self.fps = Random(seed), size_wh, fps
        self.die_px = size_wh[0] / 12.5
        self.at_s = 0.0
        self.pieces: list[Piece] = []
        self.thrown: list[TrueThrow] = []
        self.hand: complex | None = None
        self.toward_elbow: complex = 1j
        self.shadow_x: float | None = None
        self.light = 1.0
        self.sway_px = 0.0
        self.drift = 0j
        self._atlas = atlas
        self._dice = dict(zip(_STYLES, plain_dice(_STYLES, atlas, self.rng), strict=True))
        self._sprites: dict[tuple[str, int], Sprite] = {}
        camera = Camera.looking_at_origin(size_wh, 300, size_wh[0] / 295)
        self._ground = Tray(camera, felt=FELTS[seed % len(FELTS)]).ground(self.rng)

    def new_piece(self, style: str | None = None, value: int | None = None) -> Piece:
        die = self._dice[style or self.rng.choice(_STYLES)]
        return Piece(die, value or self.any_value(die), self.off_stage())

    def any_value(self, die: Die) -> int:
        return self.rng.randint(1, die.solid.faces)

    def off_stage(self) -> complex:
        """Just out of view, on the hand's side."""
        width, height = self.size_wh
        side = self.toward_elbow
        return (
            complex(width, height) / 2
            + complex(side.real * width, side.imag * height) / 2
            + side * 1.5 * self.die_px
        )

    def is_free(self, at: complex, taken: Sequence[complex] = (), but: Piece | None = None) -> bool:
        width, height = self.size_wh
        others = [*taken, *(piece.at for piece in self.pieces if piece is not but)]
        inside = 0.12 < at.real / width < 0.88 and 0.15 < at.imag / height < 0.8
        return inside and all(abs(at - other) > 1.25 * self.die_px for other in others)

    def free_spot(
        self, taken: Sequence[complex] = (), near: Piece | None = None, gap: float = 0
    ) -> complex:
        """Anywhere, or `gap` diameters from a piece (further if it is hemmed in)."""
        while True:
            at = complex(*(self.rng.uniform(0, side) for side in self.size_wh))
            if near:
                at = near.at + cmath.rect(gap * self.die_px, self.rng.uniform(0, math.tau))
                gap *= 1.01
            if self.is_free(at, taken, near):
                return at

    def record(self, pieces: Sequence[Piece]) -> None:
        dice = tuple(sorted((piece.die.kind, piece.value) for piece in pieces))
        self.thrown.append(TrueThrow(self.at_s - 1 / self.fps, dice))

    def during(self, seconds: float) -> Iterator[float]:
        """Progress from just over 0 to 1, a step a frame."""
        steps = max(1, round(seconds * self.fps))
        return (step / steps for step in range(1, steps + 1))

    def _draw(self, picture: Array, in_palm: bool) -> None:
        for piece in self.pieces:
            if piece.in_palm == in_palm:
                key = (piece.die.style, piece.value)
                if key not in self._sprites:
                    self._sprites[key] = Sprite.of(
                        piece.die, piece.value, self.die_px, self._atlas, self.rng
                    )
                self._sprites[key].draw(picture, piece.at, piece.angle, piece.streak)

    def shoot(self) -> Frame:
        picture = self._ground.copy()
        width, height = self.size_wh
        self._draw(picture, in_palm=False)
        if self.hand is not None:
            draw_hand(picture, self.hand, self.toward_elbow, self.die_px)
        self._draw(picture, in_palm=True)
        if self.shadow_x is not None:
            darken(
                picture,
                complex(self.shadow_x, -50),
                complex(self.shadow_x - 80, height + 50),
                width / 3,
                0.45,
            )
        if self.sway_px or self.drift:
            shift = self.drift + self.sway_px * complex(
                math.sin(self.at_s * 4.1), math.sin(self.at_s * 2.9)
            )
            matrix = cv2.getRotationMatrix2D(
                (width / 2, height / 2), self.sway_px * 0.08 * math.sin(self.at_s * 2.3), 1
            )
            matrix[:, 2] = np.add(matrix[:, 2], (shift.real, shift.imag))
            picture = cv2.warpAffine(picture, matrix, self.size_wh, borderMode=cv2.BORDER_REFLECT)
        x, y = self.rng.randrange(60), self.rng.randrange(60)
        picture = cv2.addWeighted(
            picture, self.light, _NOISE[y : y + height, x : x + width], 1, -16
        )
        frame = Frame.of(self.at_s, picture.astype(np.uint8, copy=False))
        self.at_s += 1 / self.fps
        return frame
