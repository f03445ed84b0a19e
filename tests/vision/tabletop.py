"""A stage and the watcher that looks at it, for tests that play a short film."""

from itertools import chain

from dicewatch.vision.throws import ThrowWatcher
from simulation.staging import moves
from simulation.staging.stage import Stage
from tests.vision.parts import reader


class Tabletop:
    def __init__(self, live=True, seed=0, **stage):
        self.stage, self.watcher = Stage(seed, **stage), ThrowWatcher(reader(), live=live)
        self.reports = []

    def play(self, *films, then_s=0.5):
        for frame in chain(*films, moves.wait(self.stage, then_s)):
            self.reports += self.watcher.feed(frame)

    def pieces(self, *shown):
        return [self.stage.new_piece("d6-pips", value) for value in shown]

    def throw(self, *shown, then_s=1.2, **twist):
        self.play(moves.throw(self.stage, self.pieces(*shown), **twist), then_s=then_s)

    def lay(self, *shown):
        for piece in self.pieces(*shown):
            piece.at = self.stage.free_spot()
            self.stage.pieces.append(piece)

    @property
    def logged(self):
        final = {throw.number: throw for throw in self.reports}
        return [sorted(die.value for die in throw.thrown_dice) for throw in final.values()]

    @property
    def thrown(self):
        return [sorted(value for _, value in throw.dice) for throw in self.stage.thrown]

    @property
    def in_view(self):
        return sorted(die.value for die in self.watcher.in_view)
