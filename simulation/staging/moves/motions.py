"""What every move is made of: waiting, a tumbling die, and a hand that comes and goes."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dicewatch.vision.frame import Frame

from .. import props
from ..props import CUP_RADIUS
from ..stage import Piece, Prop, Stage

Frames = Iterator[Frame]


@dataclass(frozen=True)
class Tumble:
    """One die's flight, and the value that it ends on."""

    piece: Piece
    start: complex
    end: complex
    value: int
    begins_s: float
    lasts_s: float
    spins_s: float = 0.0
    skids: float = 0.0  # the last share of its time, in which it slides on its final face


def wait(stage: Stage, seconds: float) -> Frames:
    return (stage.shoot() for _ in stage.during(seconds))


def tumble(stage: Stage, tumbles: Sequence[Tumble]) -> Frames:
    total_s = max(each.begins_s + each.lasts_s + each.spins_s for each in tumbles)
    for progress in stage.during(total_s):
        for each in tumbles:
            piece, age_s = each.piece, progress * total_s - each.begins_s
            if age_s <= 0:
                continue
            left = max(0.0, 1 - age_s / each.lasts_s)
            piece.at = each.end + (each.start - each.end) * left**2
            piece.streak = (each.start - each.end) * left / each.lasts_s * stage.shutter_s
            piece.in_palm = False
            spinning = age_s < each.lasts_s + each.spins_s - 1e-6
            spinning &= left >= each.skids
            piece.angle += 13.5 / stage.fps * spinning
            piece.value = (
                stage.any_value(piece.die)
                if spinning and (left > 0.15 or each.spins_s)
                else each.value
            )
            if piece not in stage.pieces:
                stage.pieces.append(piece)
        yield stage.shoot()


def _eased(progress: float) -> float:
    return progress**2 * (3 - 2 * progress)


def move_hand(
    stage: Stage, to: complex, seconds: float, holding: Sequence[Piece | Prop] = ()
) -> Frames:
    """If no hand is in view, one reaches in with its fingers first."""
    if stage.hand is None:
        stage.reach_in(stage.rng.uniform(0, 0.6))
    start = stage.hand or 0
    grips = [each.at - start for each in holding]
    for progress in stage.during(seconds):
        stage.hand = start + (to - start) * _eased(progress)
        for each, grip in zip(holding, grips, strict=True):
            each.at = stage.hand + grip
        yield stage.shoot()


def withdraw(stage: Stage, holding: Sequence[Piece] = ()) -> Frames:
    yield from move_hand(stage, stage.hand_off_stage(), stage.rng.uniform(0.3, 0.6), holding)
    stage.hand = None
    stage.pieces = [piece for piece in stage.pieces if piece not in holding]


def take_in_hand(stage: Stage, pieces: Sequence[Piece], grip: float, in_palm: bool) -> None:
    stage.reach_in(grip)
    for index, piece in enumerate(pieces):
        aside = cmath.rect(0.7 * stage.die_px * (len(pieces) > 1), index * math.tau / len(pieces))
        piece.at, piece.in_palm = (stage.hand or 0) + aside, in_palm
    stage.pieces += pieces


def bring_cover(stage: Stage, to: complex, seconds: float, card: bool = False) -> Frames:
    """A hand brings a cup or a card, holding it at one side."""
    rng = stage.rng
    stage.reach_in(rng.uniform(0.1, 0.7))
    grip = stage.toward_elbow * rng.uniform(1, 2) * stage.die_px
    stage.hand = stage.hand_off_stage() + 2 * stage.toward_elbow * CUP_RADIUS * stage.die_px
    cutout = props.card(rng) if card else props.cup(rng)
    stage.cover = Prop(cutout, stage.hand - grip, rng.uniform(0, math.tau))
    yield from move_hand(stage, to + grip, seconds, [stage.cover])


def lift_cover(stage: Stage) -> Frames:
    assert stage.cover
    if stage.hand is None:
        yield from move_hand(stage, stage.cover.at + stage.toward_elbow * stage.die_px, 0.4)
    away = stage.hand_off_stage() + 2 * stage.toward_elbow * CUP_RADIUS * stage.die_px
    yield from move_hand(stage, away, stage.rng.uniform(0.4, 0.7), [stage.cover])
    stage.cover = stage.hand = None
