"""Pairs of a frame and an earlier view of its floor, with what covers the floor in the frame."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from dicewatch.models.occlusion import FLOOR, HAND, STRIDE, THING
from simulation.render.arrays import Array
from simulation.render.dice import random_die
from simulation.render.glyphs import Atlas
from simulation.render.grounds import add_dish, cloth, noise, random_ground
from simulation.render.materials import any_colour, hsv, plain_material
from simulation.staging import props
from simulation.staging.cutouts import Cutout
from simulation.staging.hands import any_skin, drawn_hand, dressed
from simulation.staging.sprites import Sprite

SIDE_PX = 112
_GROUND_PX = 160
_HAND_AREA_PX = 6000  # at which a hand is posed anew
_STYLES = ("d6-pips", "d6-pips", "d6-pips", "d6", "d8", "d10", "d12", "d20", "d20")
_GRAIN = np.random.default_rng(5).normal(128, 32, (256, 256, 3)).clip(0, 255).astype(np.uint8)


@dataclass(frozen=True)
class _Laid:
    cutout: Cutout
    at: complex
    axis: complex
    label: int
    shadow: complex = 0  # from the thing to its shadow
    streak: complex = 0


def _anywhere(rng: Random, margin: float = 0.0) -> complex:
    return complex(*(SIDE_PX * rng.uniform(-margin, 1 + margin) for _ in "xy"))


def _any_way(rng: Random, length: float) -> complex:
    return cmath.rect(length, rng.uniform(0, math.tau))


def _die(rng: Random, atlas: Atlas) -> Cutout:
    material = plain_material(any_skin(rng), (0.1, 0.1, 0.1)) if rng.random() < 0.2 else None
    die = random_die(rng.choice(_STYLES), atlas, rng, 11.0, material)
    value = rng.choice([each for each in die.values if each is not None])
    sprite = Sprite.of(die, value, 28, atlas, rng, rng.random() < 0.3)
    alpha = 255 - sprite.through[..., 1]
    return Cutout(np.dstack([sprite.on_black, alpha]), complex(*alpha.shape) / 2, 28)


def _reposed(hand: Array, rng: Random) -> Array:
    """Hands pose with their fingers out, but bring dice in a fist or with the fingers together."""
    scale = math.sqrt(_HAND_AREA_PX * 255 / hand[..., 3].sum())
    hand = cv2.resize(hand, None, fx=scale * rng.uniform(0.85, 1.2), fy=scale)
    pose, reach = rng.choice(("as it is", "as it is", "fist", "closed")), rng.randint(7, 13)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1,) * 2)
    hand = np.pad(hand, ((reach, 0), (reach, reach), (0, 0)))
    if pose == "fist":
        palm = cv2.morphologyEx(hand[..., 3], cv2.MORPH_OPEN, disc)
        knuckles = cv2.dilate(palm, np.ones((rng.randint(1, 12),) * 2, np.uint8))
        hand[..., 3] = np.minimum(hand[..., 3], knuckles) if palm[-reach:].any() else hand[..., 3]
    elif pose == "closed":
        gaps = hand[..., 3] < 200
        skin = np.median(hand[~gaps], axis=0)[:3] * rng.uniform(0.6, 1)
        hand[gaps, :3], hand[..., 3] = skin, cv2.morphologyEx(hand[..., 3], cv2.MORPH_CLOSE, disc)
    return hand[np.flatnonzero(hand[..., 3].any(axis=1))[0] :]


def _ground(rng: Random, photos: Sequence[Array]) -> Array:
    if photos and rng.random() < 0.35:
        photo = rng.choice(photos)
        side = round(min(photo.shape[:2]) * rng.uniform(0.4, 1))
        top, left = (rng.randint(0, each - side) for each in photo.shape[:2])
        ground = photo[top : top + side, left : left + side, :3]
    elif rng.random() < 0.35:
        felt = rng.choice((any_colour(rng), any_skin(rng), hsv(rng.random(), rng.random(), 0.2)))
        ground = cloth(rng, _GROUND_PX, felt, 0.01)
    else:
        skin = any_skin(rng) if rng.random() < 0.12 else None
        ground = random_ground(rng, 2 * _GROUND_PX, rng.uniform(10, 50), like=skin)
    ground = cv2.resize(ground, (_GROUND_PX,) * 2, interpolation=cv2.INTER_AREA)
    if rng.random() < 0.35:  # a tray on a table
        ground = add_dish(ground, rng, np.full(2, _GROUND_PX / 2), rng.uniform(35, 90))
    elif rng.random() < 0.5:  # a box, with its walls and what lies beyond them
        reach = np.array([rng.uniform(22, 55) for _ in "xy"])
        for width in (rng.randint(2, 12), _GROUND_PX):
            colour = rng.choice((any_colour(rng), any_skin(rng), hsv(0, 0, rng.random())))
            outside = np.abs(np.arange(_GROUND_PX) - _GROUND_PX / 2)[:, None] > reach
            ground[outside[:, 0, None] | outside[:, 1]] = np.multiply(colour, 255)
            reach += width
    return ground


class Examples:
    """Makes its cut-outs and grounds once, and then any number of examples from them.

    `hands` are BGRA cut-outs and `photos` are BGR pictures with no hand in them. `count` is how
    many there are of each sort of cut-out.
    """

    def __init__(
        self, rng: Random, atlas: Atlas, hands: Sequence[Array], photos: Sequence[Array], count: int
    ) -> None:
        self._rng = rng
        self._grounds = [_ground(rng, photos) for _ in range(3 * count)]
        self._hands = [self._hand(hands) for _ in range(4 * count)]
        self._cups = [props.cup(rng).shrunk(0.3) for _ in range(count)]
        self._cards = [props.card(rng).shrunk(0.3) for _ in range(count)]
        self._dice = [_die(rng, atlas) for _ in range(count // 2 + 1)]
        self._dice += [props.token(rng).shrunk(0.4) for _ in range(count // 8)]
        self._small_dice = [die.shrunk(0.35) for die in self._dice]

    def _hand(self, hands: Sequence[Array]) -> Cutout:
        rng = self._rng
        real = hands and rng.random() < 0.88
        picture = rng.choice(hands) if real else drawn_hand(rng, any_skin(rng))
        gloves = any_colour(rng), hsv(0, 0, rng.uniform(0.08, 0.95))
        glove = rng.choice(gloves) if rng.random() < 0.3 else None
        hand = dressed(_reposed(picture, rng), rng, glove)
        return replace(
            hand.cutout, anchor=hand.cutout.anchor + hand.palm * hand.cutout.die_px
        ).shrunk(0.4)

    def _some_dice(self, die_px: float, near: complex | None = None) -> list[_Laid]:
        """Scattered, or heaped round a point."""
        rng, dice = self._rng, self._dice if die_px > 13 else self._small_dice
        count = rng.choice((0, 1, 2, 3, 5, 8, 14)) if die_px < 15 else rng.randint(0, 3)
        one_set = [rng.choice(dice)] if rng.random() < 0.6 else dice
        heap = near or (_anywhere(rng) if rng.random() < 0.35 else None)
        laid = []
        for _ in range(min(count, 3) if near else count):
            reach = die_px * (0.8 if near else math.sqrt(count) * 0.6) * math.sqrt(rng.random())
            at = heap + _any_way(rng, reach) if heap else _anywhere(rng)
            streak = _any_way(rng, die_px * 1.5 * rng.random()) * (rng.random() < 0.3)
            laid.append(_Laid(rng.choice(one_set), at, _any_way(rng, die_px), FLOOR, 0, streak))
        return laid

    def _covers(self) -> list[_Laid]:
        """Hands, cups and cards, the lowest first."""
        rng, laid = self._rng, []
        unit = 2 ** rng.uniform(rng.choice((2.2, 3.1)), 4.2)  # a die's diameter beside them
        if rng.random() < 0.45:
            is_cup = rng.random() < 0.7
            cutout = rng.choice(self._cups if is_cup else self._cards)
            axis = _any_way(rng, max(5.0, unit) * rng.uniform(0.8, 1.2 if is_cup else 2.6))
            shadow = _any_way(rng, unit * rng.uniform(0, 1.5 if is_cup else 0.4))
            laid.append(_Laid(cutout, _anywhere(rng, 0.1), axis, THING, shadow))
        for _ in range(rng.choices((0, 1, 2), (2, 6, 1.5))[0]):
            axis, at = _any_way(rng, unit * rng.uniform(0.85, 1.2)), _anywhere(rng, 0.15)
            if laid and laid[0].label == THING and rng.random() < 0.75:  # it holds the thing
                at = laid[0].at + 1j * axis * rng.uniform(-2.5, 3.5)
            elif rng.random() < 0.35:  # only its fingers reach in
                outward = 1j * axis / abs(axis)
                edge = SIDE_PX / 2 / max(abs(outward.real), abs(outward.imag))
                at = complex(SIDE_PX, SIDE_PX) / 2 + axis / abs(axis) * rng.uniform(-20, 20)
                at += outward * (edge + unit * rng.uniform(-1, 2.5))
            streak = _any_way(rng, unit * rng.uniform(0, 1.5)) * (rng.random() < 0.35)
            shadow = _any_way(rng, unit * rng.uniform(0, 4))
            laid.append(_Laid(rng.choice(self._hands), at, axis, HAND, shadow, streak))
        return laid

    def _compose(self, picture: Array, layers: Sequence[_Laid]) -> Array:
        """Draws on `picture`, and gives the labels."""
        rng, labels = self._rng, np.full((SIDE_PX // STRIDE,) * 2, FLOOR, np.uint8)
        depth, blur = rng.uniform(0, 0.65), 2 ** rng.uniform(0, 4)
        if rng.random() < 0.2:  # of someone who is out of view
            axis = _any_way(rng, rng.uniform(6, 30))
            rng.choice(self._hands).cast_shadow(picture, _anywhere(rng, 0.2), axis, depth, blur)
        for each in layers:
            cutout = each.cutout
            if each.shadow:
                cutout.cast_shadow(picture, each.at + each.shadow, each.axis, depth, blur)
            if each.label == HAND:  # it has a light of its own, being nearer to the lamp
                gain = math.exp(rng.gauss(-0.1, 0.3))
                tint = [gain * math.exp(rng.gauss(0, spread)) for spread in (0.14, 0.05, 0.07)]
                cutout = replace(cutout, pixels=cv2.multiply(cutout.pixels, np.array([*tint, 1])))
            cutout.draw(picture, each.at, each.axis, each.streak)
            if each.label != FLOOR:
                at, axis = (each.at - 0.5 - 0.5j) / STRIDE, each.axis / STRIDE
                labels[cutout.outline(labels.shape, at, axis) > 127] = each.label
        return labels

    def _views(self) -> list[Array]:
        """The bare floor now and earlier. The camera or the tray may have moved between."""
        rng, ground = self._rng, self._rng.choice(self._grounds)
        turn, middle = _any_way(rng, rng.uniform(0.7, 1.5)), complex(_GROUND_PX, _GROUND_PX) / 2
        slip = rng.choices((0, 0.7, 2.5, 7, 14), (4, 2.5, 1.5, 1.5, 1))[0]
        views = []
        for way in (0, slip):
            axis = turn * cmath.exp(way * complex(rng.gauss(0, 0.008), rng.gauss(0, 0.015)))
            at = middle + _any_way(rng, way) - axis * complex(SIDE_PX, SIDE_PX) / 2
            matrix = np.array([[axis.real, -axis.imag, at.real], [axis.imag, axis.real, at.imag]])
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            views.append(
                cv2.warpAffine(ground, matrix, (SIDE_PX,) * 2, None, flags, cv2.BORDER_REFLECT)
            )
        if slip > 2 and rng.random() < 0.5:  # it is still on its way
            views[0] = cv2.blur(views[0], rng.choice(((round(slip), 1), (1, round(slip)))))
        return views

    def _filmed(self, picture: Array, colours: Array) -> Array:
        """With a light, focus and noise of its own."""
        rng = self._rng
        if rng.random() < 0.12:
            picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.5, 2))
        if rng.random() < 0.2:
            light = 128 + rng.uniform(3, 22) * noise(rng, SIDE_PX, 70, 70)
            field = cv2.cvtColor(cv2.convertScaleAbs(light), cv2.COLOR_GRAY2BGR)
            picture = cv2.multiply(picture, field, scale=1 / 128)
        change = rng.choice((0.1, 0.3, 1))
        gains = np.exp([rng.gauss(0, 0.04 * change) for _ in "bgr"])
        gains *= math.exp(rng.gauss(0, 0.2 * change))
        lift = np.full(3, rng.gauss(0, 10 * change))
        picture = cv2.transform(picture, np.column_stack([colours * gains, lift]))
        x, y, strength = rng.randrange(140), rng.randrange(140), 0.02 + 0.15 * rng.random() ** 3
        grain = _GRAIN[y : y + SIDE_PX, x : x + SIDE_PX]
        return cv2.addWeighted(picture, 1, grain, strength, -128 * strength)

    def _camera(self) -> Array:
        """A matrix over the colours: a cast, and at times a grey or tinted picture."""
        rng = self._rng
        cast = np.exp([rng.gauss(0, spread) for spread in (0.13, 0.04, 0.09)])
        cast *= math.exp(rng.gauss(-0.1, 0.22))
        colourful = rng.choice((0, 1, 1, 1, rng.uniform(0.5, 1.4)))
        grey = np.tile(rng.choice(((0.11, 0.59, 0.3), (0.15, 0.25, 0.6))), (3, 1))
        if not colourful and rng.random() < 0.3:
            cast *= (0.6, 0.78, 1)
        return np.asarray(cast[:, None] * (colourful * np.eye(3) + (1 - colourful) * grey))

    def example(self) -> tuple[Array, Array]:
        """(SIDE_PX, SIDE_PX, 6): the frame and then the earlier view. And the frame's labels."""
        rng = self._rng
        frame, earlier = self._views()
        die_px = 2 ** rng.choice((rng.uniform(1.8, 3.9), rng.uniform(2.5, 5.2)))
        dice, covers = self._some_dice(die_px), self._covers()
        hands = [each for each in covers if each.label == HAND]
        if rng.random() < 0.08:  # it was there all along, so it is a part of the floor
            dice = [replace(e, label=FLOOR) for e in self._covers() if e.label == THING] + dice
        in_hand = hands and rng.random() < 0.3
        held = self._some_dice(abs(hands[-1].axis), hands[-1].at) if in_hand else []
        labels = self._compose(frame, [*dice, *covers, *held])

        # The earlier view is a running mean, so what has lain there may show faintly.
        clean = earlier.copy()
        stayed = [each for each in dice if each.shadow or rng.random() < 0.4]
        gone = self._covers() if rng.random() < 0.35 else []
        if rng.random() < 0.15:
            gone += [
                replace(each, at=each.at + _any_way(rng, abs(each.axis) * rng.uniform(0.3, 3)))
                for each in hands
            ]
        self._compose(earlier, [*stayed, *self._some_dice(die_px), *gone])
        faint = 0 if any(each.shadow for each in stayed) else rng.choice((0, rng.random()))
        earlier = cv2.addWeighted(earlier, 1 - faint, clean, faint, 0)
        camera = self._camera()
        return np.dstack([self._filmed(frame, camera), self._filmed(earlier, camera)]), labels
