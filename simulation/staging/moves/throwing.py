"""The ways to throw dice. Each records its throw on the stage."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace

from ..props import CUP_RADIUS
from ..stage import Piece, Stage
from .handling import pick_up
from .motions import (
    Frames,
    Tumble,
    bring_cover,
    lift_cover,
    move_hand,
    take_in_hand,
    tumble,
    wait,
    withdraw,
)


def _flights(stage: Stage, pieces: Sequence[Piece]) -> list[Tumble]:
    flights: list[Tumble] = []
    for piece in pieces:
        end = stage.free_spot([flight.end for flight in flights])
        flights.append(
            Tumble(
                piece,
                piece.at,
                end,
                piece.value,
                stage.rng.uniform(0, 0.08),
                stage.rng.uniform(0.45, 0.8),
                skids=stage.rng.choice((0, 0, 0.4)),
            )
        )
    return flights


def throw(
    stage: Stage, pieces: Sequence[Piece], spin_s: float = 0.0, late_s: float = 0.0
) -> Frames:
    """The last die may spin on the spot, or set off `late_s` after the others have stopped."""
    *flights, last = _flights(stage, pieces)
    begins_s = late_s + max(each.begins_s + each.lasts_s for each in flights) if late_s else 0.0
    last = Tumble(last.piece, last.start, last.end, last.value, begins_s, last.lasts_s, spin_s)
    yield from tumble(stage, [*flights, last])
    stage.record(pieces)


def drop_in(stage: Stage, pieces: Sequence[Piece]) -> Frames:
    """Dice fall from above the camera or out of a tower, and hardly roll."""
    rng, flights = stage.rng, []
    for each in _flights(stage, pieces):
        start = each.end + cmath.rect(
            rng.uniform(0.2, 1.5) * stage.die_px, rng.uniform(0, math.tau)
        )
        flights.append(
            replace(each, start=start, lasts_s=rng.uniform(0.12, 0.35), skids=2 * each.skids)
        )
    yield from tumble(stage, flights)
    stage.record(pieces)


def throw_into(stage: Stage, piece: Piece, struck: Piece) -> Frames:
    """A thrown die knocks a resting one over to a new face."""
    knocked_to = stage.free_spot(near=struck, gap=2.2)
    stops_at = stage.free_spot([knocked_to], near=struck, gap=1.3)
    flight = Tumble(piece, piece.at, stops_at, piece.value, 0, 0.6)
    knock = Tumble(
        struck, struck.at, knocked_to, struck.value % struck.die.solid.faces + 1, 0.35, 0.4
    )
    yield from tumble(stage, [flight, knock])
    stage.record([piece])


def throw_from_hand(stage: Stage, pieces: Sequence[Piece]) -> Frames:
    """A hand comes into view with the dice, in a fist or an open palm, and lets them roll."""
    rng, middle = stage.rng, complex(*stage.size_wh) / 2
    take_in_hand(stage, pieces, 0.9, in_palm=rng.random() < 0.4)
    at = middle + (stage.off_stage() - middle) * rng.uniform(0.55, 0.8)
    yield from move_hand(stage, at, rng.uniform(0.3, 0.6), pieces)
    flights: list[Tumble] = []
    for piece in pieces:
        taken = [flight.end for flight in flights]
        ends = (stage.free_spot(taken) for _ in range(6))
        end = min(
            ends, key=lambda end: (end / stage.toward_elbow).real + rng.gauss(0, stage.die_px)
        )
        flights.append(Tumble(piece, piece.at, end, piece.value, 0, rng.uniform(0.45, 0.8)))
    speed = stage.toward_elbow * rng.uniform(4, 14) * stage.die_px / stage.fps
    for frame in tumble(stage, flights):
        yield frame
        stage.hand = (stage.hand or 0) + speed
    stage.record(pieces)
    yield from withdraw(stage)


def throw_again(stage: Stage, piece: Piece, value: int) -> Frames:
    yield from pick_up(stage, piece)
    yield from wait(stage, stage.rng.uniform(0.05, 1.0))
    piece.value = value
    yield from throw(stage, [piece])


def cut_to(stage: Stage, pieces: Sequence[Piece]) -> Frames:
    """An edit: other dice lie there from one frame to the next."""
    stage.pieces = []
    for piece in pieces:
        piece.at, piece.angle = stage.free_spot(), stage.rng.uniform(0, math.tau)
        stage.pieces.append(piece)
    yield stage.shoot()
    if pieces:
        stage.record(pieces)


def _scatter(stage: Stage, pieces: Sequence[Piece], centre: complex, reach: float) -> None:
    """New faces and places, within `reach` diameters of a point if there is room."""
    stage.pieces = [piece for piece in stage.pieces if piece not in pieces]
    for piece in pieces:
        piece.at = stage.free_spot()
        while abs(piece.at - centre) > reach * stage.die_px:
            piece.at, reach = stage.free_spot(), reach * 1.001
        piece.value, piece.angle = stage.any_value(piece.die), stage.rng.uniform(0, math.tau)
        stage.pieces.append(piece)


def shake_box(stage: Stage, seconds: float = 0.45, reach: float = 9.0) -> Frames:
    """All the dice rattle about as smears, with no hand in view, and stop at once."""
    pieces, middle, drift = list(stage.pieces), complex(*stage.size_wh) / 2, stage.drift
    for _ in stage.during(seconds):
        _scatter(stage, pieces, middle, reach)
        for piece in pieces:
            piece.streak = cmath.rect(stage.die_px, stage.rng.uniform(0, math.tau))
        stage.drift = drift + stage.rattle * stage.die_px * math.sin(40 * stage.at_s)
        yield stage.shoot()
    _scatter(stage, pieces, middle, reach)
    stage.drift = drift
    for piece in pieces:
        piece.streak = 0
    yield stage.shoot()
    stage.record(pieces)


def tap_box(stage: Stage) -> Frames:
    """A weak shake: a third of the dice stay put or only slide, and the rest hop a little way."""
    rng, drift, tumbles = stage.rng, stage.drift, list[Tumble]()
    pieces = rng.sample(stage.pieces, len(stage.pieces))
    for piece in pieces[len(pieces) // 3 :]:
        end = stage.free_spot([each.end for each in tumbles], piece, rng.uniform(0.7, 2.5))
        value, lasts_s = stage.any_value(piece.die), rng.uniform(0.3, 0.5)
        tumbles.append(Tumble(piece, piece.at, end, value, rng.uniform(0, 0.1), lasts_s, 0.01))
    slide = rng.choice((0, 0.3j * stage.die_px / stage.fps))
    for frame in tumble(stage, tumbles):
        yield frame
        stage.drift = drift + 0.2 * stage.rattle * stage.die_px * math.sin(40 * stage.at_s)
        for piece in pieces[: len(pieces) // 3]:
            piece.at += slide
    stage.drift = drift
    stage.record(pieces)


def pop(stage: Stage) -> Frames:
    """Under a dome the dice jump, and land about where they lay."""
    tumbles: list[Tumble] = []
    for piece in stage.pieces:
        end = stage.free_spot([each.end for each in tumbles], piece, stage.rng.uniform(0.1, 0.8))
        tumbles.append(Tumble(piece, piece.at, end, stage.any_value(piece.die), 0, 0.1, 0.25))
    yield from tumble(stage, tumbles)
    stage.record(stage.pieces)


def roll_by_machine(stage: Stage) -> Frames:
    """The dice set off from where they lie, with no hand in view."""
    pieces, stage.pieces = stage.pieces, []
    flights = [
        replace(each, value=stage.any_value(each.piece.die), begins_s=0, spins_s=0.01, skids=0)
        for each in _flights(stage, pieces)
    ]
    yield from tumble(stage, flights)
    stage.record(pieces)


def slam_cup(stage: Stage, pieces: Sequence[Piece]) -> Frames:
    """No die is ever seen to move. The throw's time is when the last comes into sight."""
    at = complex(*stage.size_wh) / 2 + cmath.rect(stage.die_px, stage.rng.uniform(0, math.tau))
    yield from bring_cover(stage, at, 0.25)
    _scatter(stage, pieces, at, CUP_RADIUS - 0.8)
    yield from wait(stage, stage.rng.uniform(0.3, 1.2))
    hidden = True
    for frame in lift_cover(stage):
        if hidden and not any(map(stage.is_covered, pieces)):
            hidden = False
            stage.record(pieces)
        yield frame


def land_on(stage: Stage, piece: Piece, under: Piece) -> Frames:
    """A thrown die comes to rest squarely on another."""
    yield from tumble(stage, [Tumble(piece, piece.at, under.at + 2, piece.value, 0, 0.6)])
    stage.record([piece])
