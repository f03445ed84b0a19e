"""What hands do with dice and clutter that is no throw."""

import cmath
import math
from collections.abc import Sequence

from .. import props
from ..stage import Piece, Prop, Stage
from .motions import (
    Frames,
    Tumble,
    bring_cover,
    move_hand,
    take_in_hand,
    tumble,
    wait,
    withdraw,
)


def set_down(stage: Stage, pieces: Sequence[Piece]) -> Frames:
    """A hand lays new dice in the tray: one from the fingertips, or several from under the palm."""
    rng = stage.rng
    take_in_hand(stage, pieces, rng.uniform(0.7 * (len(pieces) > 1), 1), in_palm=False)
    for index, piece in enumerate(pieces):
        to = stage.free_spot(near=pieces[0], gap=1.4) if index else stage.free_spot()
        seconds = 0.15 if index else rng.uniform(0.4, 0.8)
        yield from move_hand(stage, to + (stage.hand or 0) - piece.at, seconds, pieces[index:])
    yield from wait(stage, rng.uniform(0.05, 0.5))
    yield from withdraw(stage)


def put_back(stage: Stage, piece: Piece) -> Frames:
    """A die is picked up, carried about and laid down elsewhere, perhaps on another face."""
    rng = stage.rng
    yield from move_hand(stage, piece.at, 0.4)
    yield from move_hand(stage, stage.free_spot(), rng.uniform(0.3, 0.7), [piece])
    piece.angle += rng.uniform(-1, 1)
    yield from move_hand(stage, stage.free_spot(), rng.uniform(0.3, 0.7), [piece])
    yield from withdraw(stage)


def move_clutter(stage: Stage) -> Frames:
    """A hand pushes a piece of clutter about, or lays a new one in the tray."""
    rng = stage.rng
    if not stage.clutter or rng.random() < 0.3:
        stage.reach_in(rng.random())
        stage.clutter.append(Prop(props.token(rng), stage.hand or 0, rng.uniform(0, math.tau)))
        prop = stage.clutter[-1]
    else:
        prop = rng.choice(stage.clutter)
        yield from move_hand(stage, prop.at, 0.4)
    yield from move_hand(stage, stage.free_spot(), rng.uniform(0.3, 0.7), [prop])
    yield from withdraw(stage)
    del stage.clutter[:-5]


def pick_up(stage: Stage, piece: Piece) -> Frames:
    yield from move_hand(stage, piece.at, 0.4)
    yield from wait(stage, stage.rng.uniform(0.05, 0.35))
    yield from withdraw(stage, [piece])


def sweep(stage: Stage) -> Frames:
    for piece in sorted(stage.pieces, key=lambda piece: piece.at.real):
        yield from move_hand(stage, piece.at, 0.25 if stage.hand is None else 0.15)
        stage.pieces.remove(piece)
    yield from withdraw(stage)


def shake_in_view(stage: Stage, pieces: Sequence[Piece]) -> Frames:
    """Dice ride in an open palm, which pauses and then leaves with them."""
    middle = stage.off_stage() - stage.toward_elbow * 4.5 * stage.die_px
    take_in_hand(stage, pieces, 1, in_palm=True)
    yield from move_hand(stage, middle, 0.3, pieces)
    for shake in range(6):
        yield from move_hand(
            stage, middle + cmath.rect(0.6 * stage.die_px, shake * 2.5), 0.13, pieces
        )
    yield from wait(stage, 0.4)
    yield from withdraw(stage, pieces)


def _push(stage: Stage, piece: Piece, to: complex, value: int) -> Frames:
    yield from move_hand(stage, piece.at, 0.4)
    piece.value, piece.angle = value, piece.angle + stage.rng.uniform(-0.6, 0.6)
    yield from move_hand(stage, to, stage.rng.uniform(0.2, 0.5), [piece])


def nudge(stage: Stage, piece: Piece) -> Frames:
    yield from _push(
        stage, piece, stage.free_spot(near=piece, gap=stage.rng.uniform(0.3, 1.5)), piece.value
    )
    yield from withdraw(stage)


def turn_by_hand(stage: Stage, piece: Piece) -> Frames:
    yield from _push(
        stage, piece, stage.free_spot(near=piece, gap=0.3), piece.value % piece.die.solid.faces + 1
    )
    yield from withdraw(stage)


def flick(stage: Stage, piece: Piece) -> Frames:
    """A finger knocks a resting die over."""
    stage.reach_in(0)
    yield from move_hand(stage, piece.at + stage.toward_elbow * 0.4 * stage.die_px, 0.4)
    to = stage.free_spot(
        [piece.at + stage.toward_elbow * gap * stage.die_px for gap in (1, 2, 3)], piece, 2.2
    )
    yield from tumble(
        stage, [Tumble(piece, piece.at, to, piece.value % piece.die.solid.faces + 1, 0, 0.35)]
    )
    yield from withdraw(stage)


def line_up(stage: Stage) -> Frames:
    width, height = stage.size_wh
    slots = [complex(0.15 * width + 1.3 * stage.die_px * place, 0.2 * height) for place in range(7)]
    for piece in list(stage.pieces):
        if free := [slot for slot in slots if stage.is_free(slot, but=piece)]:
            yield from _push(stage, piece, free[0], piece.value)
    yield from withdraw(stage)


def pass_hand(stage: Stage) -> Frames:
    for _ in range(2):
        yield from move_hand(stage, stage.free_spot(), stage.rng.uniform(0.3, 0.7))
        yield from wait(stage, stage.rng.uniform(0.05, 0.6))
    yield from withdraw(stage)


def hide(stage: Stage, piece: Piece, seconds: float, card: bool = False) -> Frames:
    """A cup or a card is left lying over a die."""
    yield from bring_cover(stage, piece.at, 0.5, card)
    yield from withdraw(stage)
    yield from wait(stage, seconds)
