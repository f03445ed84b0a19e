"""Frames in, throws out. Only timestamps are used, so a clip replays the same every time."""

import math
import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from ...calibration import TrayView
from ..frame import Frame
from ..reader import Reader
from ..reading import Picture, SeenDie
from .changes import share_set
from .judging import Lying
from .ledger import Ledger, News
from .motion import LONGEST_PAUSE_S, Motion
from .throw import Throw

DEFAULT_SETTLE_S = 0.15
LATE_DIE_S = 1.0
_ROLLS_ON_S = 0.5  # a die that moves by itself this soon had not really stopped
_LONGEST_SPIN_S = 12.0
_BETWEEN_READINGS_S = 0.05
_ROUNDING_S = 1e-3

ViewFor = Callable[[tuple[int, int]], TrayView | None]


@dataclass
class _Latest:
    """The newest throw, which a late die may still join."""

    number: int
    at_s: float
    picture: Picture
    dice: list[Lying]
    reported: bool = False
    due: bool = True


class ThrowWatcher:
    """A `live` camera's first sight of the tray is no throw; a clip's is."""

    def __init__(
        self,
        reader: Reader,
        *,
        live: bool,
        settle_s: float = DEFAULT_SETTLE_S,
        view_for: ViewFor = lambda size_wh: None,
    ) -> None:
        self._reader, self._live, self._settle_s, self._view_for = reader, live, settle_s, view_for
        self._scene: tuple[Motion, Ledger] | None = None
        self._frame: Frame | None = None
        self._size_wh = (0, 0)
        self._latest: _Latest | None = None
        self._has_rested = False
        self._awaited: Sequence[Lying] = ()  # dice that still moved at the last reading
        self._read_s = self._rest_s = -math.inf
        self._rolling_since_s: float | None = None
        self._previous_s = 0.0
        self.in_view: tuple[SeenDie, ...] = ()

    @property
    def idle(self) -> bool:
        """Nothing has moved since the tray was last read."""
        waiting = self._due or self._awaited
        return self._scene is not None and self._scene[0].moved_s <= self._rest_s and not waiting

    @property
    def _due(self) -> bool:
        return self._latest is not None and self._latest.due

    def feed(self, frame: Frame) -> list[Throw]:
        previous, self._frame = self._frame, frame
        if self._scene is None or previous is None or previous.small.shape != frame.small.shape:
            return self._start(frame)
        motion, ledger = self._scene
        self._previous_s = previous.at_s
        view, scale = self._view_for(self._size_wh), self._size_wh[0] / frame.small.shape[1]
        motion.see(
            frame.at_s,
            frame.small,
            lambda at: view is None or view.contains(at.real * scale, at.imag * scale),
        )
        if motion.rolled_s == frame.at_s and self._rolling_since_s is None:
            self._rolling_since_s = frame.at_s
        if self._due:
            return self._read_again(frame, motion, ledger)
        if self._is_time_to_read(motion):
            self._read(frame, motion, ledger, self._settle_s)
        return self._report() if self._due and not self._doubtful() else []

    def finish(self) -> list[Throw]:
        """A clip has ended: dice that lay still over its last frames count."""
        throws = self._report() if self._due else []
        if self._scene and self._frame and not self.idle:
            last_step_s = self._frame.at_s - self._previous_s
            self._read(self._frame, *self._scene, min(self._settle_s, last_step_s))
        return throws + (self._report() if self._due else [])

    def follow(self, frames: Iterable[Frame]) -> Iterator[Throw]:
        for frame in frames:
            yield from self.feed(frame)
        yield from self.finish()

    def _start(self, frame: Frame) -> list[Throw]:
        throws = self._report() if self._due else []
        picture = frame.picture()
        self._size_wh = picture.shape[1], picture.shape[0]
        self._scene = (
            Motion(frame.at_s, frame.small),
            Ledger(frame.small.shape[1] / picture.shape[1]),
        )
        self._has_rested, self._rest_s, self._previous_s = False, -math.inf, frame.at_s
        return throws

    def _is_time_to_read(self, motion: Motion) -> bool:
        """When all is still, or when dice have stopped rolling though a hand still moves."""
        settled_s = motion.now.at_s - self._settle_s + _ROUNDING_S
        if self._awaited and not self._moving(self._awaited, motion, self._settle_s):
            return True
        if self._read_s > settled_s:
            return False
        if motion.moved_s <= settled_s and motion.moved_s > self._rest_s:
            return True
        if motion.hand_in_view and motion.now.at_s - motion.moved_s > LONGEST_PAUSE_S:
            return True
        if self._rolling_since_s is None:
            return False
        endless = motion.now.at_s - self._rolling_since_s > _LONGEST_SPIN_S
        return endless or motion.rolled_s <= settled_s

    @staticmethod
    def _moving(dice: Sequence[Lying], motion: Motion, within_s: float) -> list[Lying]:
        for_s = within_s - _ROUNDING_S
        return [die for die in dice if not motion.is_still(die.at, die.size, for_s)]

    def _look(self, frame: Frame, ledger: Ledger) -> tuple[Picture, list[Lying]]:
        picture, self._read_s = frame.picture(), frame.at_s
        dice = self._reader.read(picture, self._view_for(self._size_wh))
        return picture, [ledger.place(die, picture) for die in dice]

    def _read(self, frame: Frame, motion: Motion, ledger: Ledger, still_for_s: float) -> None:
        picture, found = self._look(frame, ledger)
        if found:
            motion.die_px = statistics.median(die.size for die in found)
        self._awaited = moving = self._moving(found, motion, still_for_s)
        if moving and self._is_one_rolling(moving, motion):
            return
        if self._has_rested or not self._live:
            news = ledger.update(found, moving, picture, motion, opening=not self._has_rested)
            self._take(news, picture, motion)
        else:
            ledger.adopt(found)
        motion.mark_rest([die.at for die in moving])
        self._has_rested, self._rest_s, self._rolling_since_s = True, frame.at_s, None
        self.in_view = tuple(die.seen for die in ledger.lying)

    def _is_one_rolling(self, moving: Sequence[Lying], motion: Motion) -> bool:
        if motion.now.at_s - (self._rolling_since_s or motion.now.at_s) > _LONGEST_SPIN_S:
            return False
        hands = motion.hands()
        return any(share_set(hands, die.at, die.size) < 0.1 for die in moving)

    def _take(self, news: News, picture: Picture, motion: Motion) -> None:
        latest = self._latest
        stopped_s = motion.rolled_s if motion.rolled_s > self._rest_s else motion.moved_s
        began_s = stopped_s if self._rolling_since_s is None else self._rolling_since_s
        for die, seen in news.rolled_on:
            if (
                latest
                and die in latest.dice
                and began_s - latest.at_s < _ROLLS_ON_S
                and seen.sure
                and (seen.value, True) != (die.seen.value, die.seen.sure)
            ):
                die.seen, latest.picture, latest.due = seen, picture, True
        if not news.thrown:
            return
        all_there = latest is not None and all(die.missing_since_s is None for die in latest.dice)
        if latest and all_there and began_s - latest.at_s <= LATE_DIE_S:
            latest.dice += news.thrown
            latest.at_s, latest.picture, latest.due = stopped_s, picture, True
        else:
            self._latest = _Latest(
                latest.number + 1 if latest else 1, stopped_s, picture, news.thrown
            )

    def _doubtful(self) -> list[Lying]:
        dice = self._latest.dice if self._latest else []
        return [die for die in dice if not die.seen.sure and die.readings_left]

    def _read_again(self, frame: Frame, motion: Motion, ledger: Ledger) -> list[Throw]:
        """Noise and blur differ from frame to frame, so a second reading may settle a doubt."""
        doubtful = self._doubtful()
        if not all(
            motion.is_still(die.at, die.size, frame.at_s - self._rest_s) for die in doubtful
        ):
            return self._report()
        if frame.at_s - self._read_s < _BETWEEN_READINGS_S:
            return []
        _, found = self._look(frame, ledger)
        for die in doubtful:
            die.readings_left -= 1
            again = min(found, key=die.gap, default=None)
            if again and again.gap(die) < 0.4 and again.seen.confidence > die.seen.confidence:
                # A reading that contradicts a likely earlier one is no ground for certainty.
                trusted = again.face == die.face or die.seen.confidence < 0.5
                die.seen = die.shows = replace(again.seen, sure=again.seen.sure and trusted)
        return [] if self._doubtful() else self._report()

    def _report(self) -> list[Throw]:
        assert self._latest and self._scene
        latest, lying = self._latest, self._scene[1].lying
        self.in_view = tuple(die.seen for die in lying)
        thrown = tuple(index for index, die in enumerate(lying) if die in latest.dice)
        throw = Throw(
            latest.number, latest.at_s, self.in_view, thrown, latest.picture, latest.reported
        )
        latest.reported, latest.due = True, False
        return [throw]
