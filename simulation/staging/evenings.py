"""Whole evenings at a table, each made from one seed: throws, with as much handling between."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from random import Random

import cv2

from ..render.arrays import Array
from . import moves, photos, props
from .moves import Frames
from .photos import PhotoStage, Scenery
from .sets import SETS
from .stage import Piece, Prop, Stage

_CAMERAS = ("fixed", "hand-held", "fixed", "pumping", "stills dropped")
_FRAME_RATES = (15, 10, 15, 30, 15, 15, 10, 15, 30, 15, 60)
_WAYS = ("throw", "quick", "drop") * 2 + ("from a hand",) * 3 + ("spin", "late", "cup", "cut")
_WITH_NO_HAND = (moves.shake_box, moves.tap_box, moves.pop, moves.roll_by_machine)
_ASKED_FOR, _FITS_BY_CHANCE = 0.5, 0.15  # how often a request fits a throw, and dice handled
_SET_DOWN_FIRST = 0.1  # how often dice are laid in the empty tray, and taken out again

Move = Callable[[], Frames]


def without_stills(frames: Frames) -> Frames:
    """As a screen recorder or `mpdecimate` leaves a film."""
    kept = None
    for frame in frames:
        if kept is None or cv2.absdiff(frame.small, kept.small).max() > 16:
            kept = frame
            yield frame


class Evening:
    """The seed picks the room, the camera and all that happens. `stage.thrown` is the truth.

    `hands` are BGRA cut-outs. With `sceneries`, the dice and grounds are those of photographs.
    """

    def __init__(
        self, seed: int, hands: Sequence[Array] = (), sceneries: Mapping[str, Scenery] | None = None
    ) -> None:
        # The lists' lengths share no factor, so that every room meets every camera and rate.
        name, camera = list(SETS)[seed % len(SETS)], _CAMERAS[seed % len(_CAMERAS)]
        fps, self._is_crowd = _FRAME_RATES[seed % len(_FRAME_RATES)], seed % 13 == 12
        self.stage: Stage
        if sceneries or (camera == "hand-held" and seed % 3 == 0):
            name = Random(seed).choice(list(sceneries)) if sceneries else name
            scenery = sceneries[name] if sceneries else photos.rendered_scenery(SETS[name])
            self.stage, self._is_crowd = PhotoStage(seed, scenery, fps, hands), False
            self.stage.tremor_px = 12.0 * (camera == "hand-held")
        else:
            size_wh, across = ((960, 720), 18.75) if self._is_crowd else ((640, 480), 11)
            self.stage = Stage(seed, SETS[name], size_wh, fps, across, hands)
            self.stage.sway_px = 6.0 * (camera == "hand-held")
        stage, rng = self.stage, self.stage.rng
        stage.pumping = 0.25 * (camera == "pumping")
        stage.shutter_s = rng.choice((0.01, 0.01, 0.05))
        for _ in range(rng.randint(2, 4) if rng.random() < 0.5 else 0):
            stage.clutter.append(
                Prop(props.token(rng), stage.free_spot(), rng.uniform(0, math.tau))
            )
        self.is_clip = camera == "stills dropped"
        self.setting = f"{name}, {camera}, {fps} a second{', clutter' * bool(stage.clutter)}"
        self.script: list[tuple[float, str]] = []  # the time and name of each move
        self.handlings = 0  # the moves that throw nothing, but for sweeping up
        self.blurred_share = 0.0  # of the dice
        self.requests: list[list[str]] = []  # what a game asks for just now

    def frames(self, throws: int) -> Frames:
        """Until that many throws have been made and swept up."""
        film = self._film(throws)
        return without_stills(film) if self.is_clip else film

    def move_at(self, at_s: float) -> str:
        return max((move for move in self.script if move[0] <= at_s), default=(0, "opening"))[1]

    def _do(self, name: str, move: Move, then_s: float) -> Frames:
        self.script.append((self.stage.at_s, name))
        yield from move()
        yield from moves.wait(self.stage, then_s)

    def _new_dice(self, most: int, asked_for: float) -> list[Piece]:
        pieces = [self.stage.new_piece() for _ in range(self.stage.rng.randint(1, most))]
        for each in pieces:
            if self.stage.rng.random() < self.blurred_share:
                each.blur = self.stage.rng.uniform(0.1, 0.22) * self.stage.die_px * (1 + 1j)
        self.requests = [[each.die.kind for each in pieces]] * (self.stage.rng.random() < asked_for)
        return pieces

    def _film(self, throws: int) -> Frames:
        stage, rng = self.stage, self.stage.rng
        yield from moves.wait(stage, 0.4)
        if self._is_crowd:
            forty = [stage.new_piece("d6-pips") for _ in range(40)]
            yield from self._do("forty", partial(moves.throw, stage, forty), 1.2)
            yield from self._do("clear", partial(moves.cut_to, stage, []), 0.5)
        while len(stage.thrown) < throws:
            stage.toward_elbow, way = rng.choice((1j, 1j, 1, -1)), rng.choice(_WAYS)
            if rng.random() < _SET_DOWN_FIRST:
                self.handlings += 1
                yield from self._do("set down", partial(self._set_down, 5), 0.9)
                yield from self._do("sweep", partial(moves.sweep, stage), rng.uniform(0.3, 0.7))
            yield from self._do(way, partial(self._throw, way), 0.27 if way == "quick" else 1.2)
            if way != "quick":
                yield from self._afterwards(throws)
            if stage.pieces:
                yield from self._do("sweep", partial(moves.sweep, stage), rng.uniform(0.3, 0.7))

    def _throw(self, way: str) -> Frames:
        stage, pieces = self.stage, self._new_dice(4 if way == "cup" else 5, _ASKED_FOR)
        others = {"cup": moves.slam_cup, "cut": moves.cut_to, "drop": moves.drop_in}
        others["from a hand"] = moves.throw_from_hand
        if way in others:
            return others[way](stage, pieces)
        spin_s = stage.rng.uniform(0.5, 2.5) * (way == "spin")
        late_s = stage.rng.uniform(0.05, 0.45) * (way == "late" and len(pieces) > 1)
        return moves.throw(stage, pieces, spin_s, late_s)

    def _afterwards(self, throws: int) -> Frames:
        stage, rng = self.stage, self.stage.rng
        self.requests = []
        if rng.random() < 0.2:
            again = rng.choice(
                _WITH_NO_HAND[:: 1 if len(stage.pieces) > 2 else 2] + _WITH_NO_HAND[3:]
            )
            for _ in range(min(2, throws - len(stage.thrown))):
                yield from self._do(again.__name__, partial(again, stage), 0.55)
            yield from moves.wait(stage, 0.6)
        elif rng.random() < 0.25 and len(stage.thrown) < throws:
            yield from self._do(*rng.choice(list(self._further_throws().items())), 1.2)
        for _ in range(min(3, len(stage.thrown) - self.handlings)):
            if stage.pieces:
                self.handlings += 1
                yield from self._do(*rng.choice(self._handlings()), 0.9)
                self.requests = []

    def _further_throws(self) -> dict[str, Move]:
        stage, rng, piece = self.stage, self.stage.rng, self.stage.rng.choice(self.stage.pieces)
        value = rng.choice((piece.value, stage.any_value(piece.die)))
        return {
            "again": partial(moves.throw_again, stage, piece, value),
            "further": lambda: moves.throw(stage, self._new_dice(2, _ASKED_FOR)),
            "further drop": lambda: moves.drop_in(stage, self._new_dice(2, _ASKED_FOR)),
            "strike": lambda: moves.throw_into(stage, stage.new_piece(), piece),
        }

    def _set_down(self, most: int = 3) -> Frames:
        return moves.set_down(self.stage, self._new_dice(most, _FITS_BY_CHANCE))

    def _hide_and_show(self, piece: Piece) -> Frames:
        rng = self.stage.rng
        yield from moves.hide(self.stage, piece, rng.uniform(0.2, 3), card=rng.random() < 0.5)
        piece.at += self.stage.die_px * rng.choice((0, 0.1, 0.2j))  # the rim may catch it
        piece.angle += rng.choice((0, 0.4))
        yield from moves.lift_cover(self.stage)

    def _handlings(self) -> list[tuple[str, Move]]:
        stage, rng, piece = self.stage, self.stage.rng, self.stage.rng.choice(self.stage.pieces)
        self.requests = [[piece.die.kind]] * (rng.random() < _FITS_BY_CHANCE)
        aside = complex(rng.uniform(-25, 25), rng.uniform(-25, 25))
        of_a_die = (moves.nudge, moves.turn_by_hand, moves.flick, moves.put_back, moves.pick_up)
        found: list[tuple[str, Move]] = [
            *((move.__name__, partial(move, stage, piece)) for move in of_a_die),
            *((move.__name__, partial(move, stage)) for move in (moves.pass_hand, moves.line_up)),
            *[("set down", self._set_down)] * 2,
            ("shake", lambda: moves.shake_in_view(stage, self._new_dice(3, _ASKED_FOR))),
            ("hide", partial(self._hide_and_show, piece)),
            ("shadow", partial(moves.pass_shadow, stage)),
            ("light", partial(moves.change_light, stage, rng.uniform(0.55, 1.15), rng.random())),
            ("drift", partial(moves.drift, stage, aside, 1.0)),
            ("bump", partial(moves.bump, stage, aside * rng.choice((1, 2)))),
            *[("clutter", partial(moves.move_clutter, stage))] * 2 * bool(stage.clutter),
        ]
        if isinstance(stage, PhotoStage):
            aims = (photos.move_closer, photos.look_away, photos.refocus)
            found += [(move.__name__, partial(move, stage)) for move in aims] * 3
        return found
