"""Rendered throws among disturbances, through the real reader: phantom, missed, doubled, late.

python -m benchmarks.throws [THROWS]
"""

import statistics
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from dicewatch.vision.reader import Reader
from dicewatch.vision.throws import Throw, ThrowWatcher
from training.render.glyphs import Atlas, build_atlas
from training.staging import moves
from training.staging.moves import Frames
from training.staging.stage import Stage, TrueThrow

_THROWS_A_STAGE = 10
_CLOSE_S = 0.6


@dataclass
class Tally:
    throws: int = 0
    faults: list[str] = field(default_factory=list)
    delays_s: list[float] = field(default_factory=list)


def _disturbances(stage: Stage) -> dict[str, Callable[[], Frames]]:
    rng = stage.rng
    piece = rng.choice(stage.pieces)
    return {
        "hand": lambda: moves.pass_hand(stage),
        "shadow": lambda: moves.pass_shadow(stage),
        "light": lambda: moves.change_light(stage, rng.uniform(0.55, 1.15), rng.uniform(0, 1)),
        "drift": lambda: moves.drift(stage, complex(rng.uniform(-15, 15), rng.uniform(-15, 15))),
        "nudge": lambda: moves.nudge(stage, piece),
        "turn": lambda: moves.turn_by_hand(stage, piece),
        "flick": lambda: moves.flick(stage, piece),
        "line up": lambda: moves.line_up(stage),
        "shake": lambda: moves.shake_in_view(stage, [stage.new_piece() for _ in range(3)]),
        "pick up": lambda: moves.pick_up(stage, piece),
        "again": lambda: moves.throw_again(
            stage, piece, rng.choice((piece.value, stage.any_value(piece.die)))
        ),
        "further": lambda: moves.throw(
            stage, [stage.new_piece() for _ in range(rng.randint(1, 2))]
        ),
        "strike": lambda: moves.throw_into(stage, stage.new_piece(), piece),
    }


def evening(stage: Stage, throws: int, script: list[tuple[float, str]]) -> Frames:
    """`script` gets the time and name of each move, to explain a fault."""
    rng = stage.rng
    yield from moves.wait(stage, 0.4)
    while len(stage.thrown) < throws:
        stage.toward_elbow = rng.choice((1j, 1j, 1, -1))
        pieces = [stage.new_piece() for _ in range(rng.randint(1, 5))]
        twist = (
            rng.choice(("throw", "throw", "quick", "spin", "late")) if len(pieces) > 1 else "throw"
        )
        script.append((stage.at_s, twist))
        yield from moves.throw(
            stage,
            pieces,
            rng.uniform(0.5, 2.5) * (twist == "spin"),
            rng.uniform(0.05, 0.45) * (twist == "late"),
        )
        yield from moves.wait(stage, 0.27 if twist == "quick" else 1.2)
        for _ in range(0 if twist == "quick" else rng.randint(0, 3)):
            if stage.pieces and len(stage.thrown) < throws:
                name, disturb = rng.choice(list(_disturbances(stage).items()))
                script.append((stage.at_s, name))
                yield from disturb()
                yield from moves.wait(stage, 1.2)
        script.append((stage.at_s, "sweep"))
        yield from moves.sweep(stage)
        yield from moves.wait(stage, rng.uniform(0.1, 0.7))


def faults(truth: Sequence[TrueThrow], logged: Sequence[Throw]) -> Iterator[tuple[float, str]]:
    for true in truth:
        near = [throw for throw in logged if abs(throw.at_s - true.at_s) < _CLOSE_S]
        if len(near) != 1:
            yield true.at_s, "doubled" if near else "missed"
        elif len(near[0].thrown) != len(true.dice):
            yield true.at_s, "wrong dice"
        elif any(
            die.sure and (die.kind, die.value) not in true.dice for die in near[0].thrown_dice
        ):
            yield true.at_s, "sure and wrong"
    for throw in logged:
        if all(abs(throw.at_s - true.at_s) >= _CLOSE_S for true in truth):
            yield throw.at_s, "phantom"


def play(reader: Reader, atlas: Atlas, seed: int, throws: int, tally: Tally) -> None:
    stage = Stage(atlas, seed, fps=30 if seed % 5 == 4 else 15)
    stage.sway_px = 4.0 * (seed % 3 == 2)
    watcher, script = ThrowWatcher(reader, live=True), list[tuple[float, str]]()
    logged: dict[int, Throw] = {}
    out_s: dict[int, float] = {}
    clock_s = 0.0  # clip time, held back by the time that reading takes
    for frame in evening(stage, throws, script):
        started = time.perf_counter()
        found = watcher.feed(frame)
        clock_s = max(clock_s, frame.at_s) + time.perf_counter() - started
        for throw in found:
            logged[throw.number], out_s[throw.number] = throw, clock_s
    tally.throws += len(stage.thrown)
    for at_s, fault in faults(stage.thrown, list(logged.values())):
        move = max(step for step in script if step[0] <= at_s)[1]
        tally.faults.append(f"{fault} at {at_s:.2f} s of stage {seed}, during: {move}")
    tally.delays_s += [
        out_s[number] - true.at_s
        for true in stage.thrown
        for number, throw in logged.items()
        if abs(throw.at_s - true.at_s) < _CLOSE_S
    ]


def main(throws: int) -> None:
    reader, atlas, tally = Reader(), build_atlas(), Tally()
    for seed, done in enumerate(range(0, throws, _THROWS_A_STAGE)):
        play(reader, atlas, seed, min(_THROWS_A_STAGE, throws - done), tally)
    print(*tally.faults, f"{tally.throws} throws, {len(tally.faults)} faults", sep="\n")
    delays = sorted(tally.delays_s)
    print(
        f"From the last die stopping to the result: median {statistics.median(delays):.2f} s, "
        f"95% within {delays[len(delays) * 95 // 100]:.2f} s, longest {delays[-1]:.2f} s"
    )
    sys.exit(bool(tally.faults))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 300)
