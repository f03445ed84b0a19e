"""Frames in, throws out. Only timestamps are used, so a clip replays the same every time."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from ...calibration import TrayView
from ..camera_model.learned_camera import LearnedCamera
from ..frame import Frame
from ..reader.reader import Reader
from ..seen_die import SeenDie
from ..tracking import Hints, Moment, Segment, Tracker
from ..tracking.tracker import FULL_SEARCH_EVERY_S
from .decision import Decision
from .referee import Referee, Roll
from .scoring import decide, load_weights
from .snapshot import Snapshot, TrackMark
from .throw import Throw

DEFAULT_SETTLE_S = 0.12
_MIN_STEP_S = 0.045  # more frames a second show nothing more
_MAX_STEP_S = 0.25  # a clip that shows one frame for longer holds it
_HELD_STEP_S = 1 / 15
_DECISION_SHOWN_S = 3.0

ViewFor = Callable[[tuple[int, int]], TrayView | None]


class ThrowWatcher:
    """Follows one camera or clip, and reports each throw. One thread at a time may use it.

    A `live` camera's first sight of the tray is no throw; a clip's may be. `on_moment` is told all
    that the tracker reports. Raises ModelError if the reader's model folder is damaged.
    """

    def __init__(
        self,
        reader: Reader,
        *,
        live: bool,
        settle_s: float = DEFAULT_SETTLE_S,
        view_for: ViewFor = lambda size_wh: None,
        camera: LearnedCamera | None = None,
        on_moment: Callable[[Moment], None] = lambda moment: None,
    ) -> None:
        self._reader, self._live, self._settle_s, self._view_for = reader, live, settle_s, view_for
        self._camera = camera or LearnedCamera()
        self._referee = Referee(partial(decide, weights=load_weights(reader.networks.folder)), live)
        self._on_moment = on_moment
        self._newest: Frame | None = None
        self._gaps_s: deque[float] = deque(maxlen=30)
        self.expected: int | None = None  # a throw of fewer dice is searched again first
        self.requests: Sequence[Sequence[str]] = ()  # the kinds of dice of each open request
        self.in_view: tuple[SeenDie, ...] = ()  # the dice at rest, with their logged values
        self.strays: tuple[SeenDie, ...] = ()  # those of them that are on offer

    @property
    def idle(self) -> bool:
        """No die moves or waits to be judged, and no hand moves."""
        return self._newest is not None and self._tracker.idle

    @property
    def hidden_share(self) -> float:
        """How much of the floor is covered, from 0 to 1."""
        return float(self._tracker.occlusion.mask.mean()) if self._newest else 1.0

    @property
    def decisions(self) -> Sequence[Decision]:
        """The last hundred, the oldest first."""
        return tuple(self._referee.decisions)

    def is_bare(self, x: float, y: float, size: float) -> bool:
        """True only if the floor there is in sight now, with no die on it. In doubt, false."""
        if self._newest is None or self.strays:  # one may be that die, after a bump of the camera
            return False
        at = complex(x, y)
        return not self._referee.has_jumped_from(at) and self._tracker.is_bare(at, size)

    def snapshot(self) -> Snapshot:
        """What is known now, for `draw_snapshot`."""
        if self._newest is None:
            return Snapshot()
        tracker, since_s = self._tracker, self._tracker.now_s - _DECISION_SHOWN_S
        marks = tuple(TrackMark(*at[:3], state.value, str(id)) for at, state, id in tracker.marks)
        recent = tuple(each for each in self._referee.decisions if each.at_s > since_s)
        return Snapshot(tracker.now_s, tracker.size_wh, marks, tracker.occlusion.mask, recent)

    def feed(self, frame: Frame) -> list[Throw]:
        """Take the next frame, and give the throws that it completes or amends."""
        before = self._newest
        if before is None or before.small.shape != frame.small.shape or frame.at_s < before.at_s:
            return self._start(frame)
        gap_s, throws = frame.at_s - before.at_s, []
        usual_s = min(*self._gaps_s, _MAX_STEP_S) if self._gaps_s else _MAX_STEP_S / 2
        if not self._live and gap_s > 2 * usual_s + _MIN_STEP_S:
            throws = self._hold(before, frame.at_s - usual_s)
        self._gaps_s.append(gap_s)
        self._newest = frame
        if frame.at_s - self._tracker.now_s >= _MIN_STEP_S:
            throws += self._see(frame, frame.at_s)
        return throws

    def finish(self) -> list[Throw]:
        """A clip has ended: dice that had all but stopped in its last frame count."""
        frame = self._newest
        if frame is None:
            return []
        throws = self._see(frame, frame.at_s, last=True)
        return throws + self._hold(
            frame, self._tracker.now_s + self._settle_s + FULL_SEARCH_EVERY_S
        )

    def follow(self, frames: Iterable[Frame]) -> Iterator[Throw]:
        """`feed` every frame, and `finish`."""
        for frame in frames:
            yield from self.feed(frame)
        yield from self.finish()

    def take_strays(self) -> Throw | None:
        """Log the dice on offer as a throw of their own."""
        return self._log_as_new(list(filter(self._referee.is_offered, self._referee.lying)))

    def read_now(self) -> Throw | None:
        """Read the newest frame thoroughly, and log all that lies there as one throw."""
        return self._log_as_new(self._read_all())

    def look_now(self) -> Throw | None:
        """As `read_now`, but nothing counts as logged, and the throw's `number` is 0."""
        dice = tuple(sorted((each.die for each in self._read_all()), key=lambda d: (d.y, d.x)))
        if not dice:
            return None
        return Throw(0, self._frame.at_s, dice, tuple(range(len(dice))), self._frame.picture())

    def mark_logged(self, dice: Sequence[SeenDie]) -> Throw | None:
        """The dice that lie at these places are now a roll. Gives it, or None if none lie there."""
        return self._log_as_new(self._lying_at(dice))

    def offer_again(self, dice: Sequence[SeenDie]) -> None:
        """The dice that lie at these places belong to no roll after all, and go on offer."""
        self._referee.offer(self._lying_at(dice))
        self._publish()

    def _lying_at(self, dice: Sequence[SeenDie]) -> list[Segment]:
        places = [complex(die.x, die.y) for die in dice]
        return [each for each in self._referee.lying if any(each.gap(at) < 0.4 for at in places)]

    def _read_all(self) -> list[Segment]:
        """Dice that only this finds go on offer, since the caller says what becomes of them."""
        if self._newest is None:
            return []
        self._frame = self._newest
        moment = self._tracker.step(self._frame, self._frame.at_s, Hints(thorough=True))
        assert moment
        self._referee.take_in(moment)
        self._publish()
        return self._referee.lying

    def _start(self, frame: Frame) -> list[Throw]:
        throws = self.finish()
        self._newest = self._frame = self._frame_before = frame
        self._tracker = Tracker(
            self._reader,
            frame,
            settle_s=self._settle_s,
            view_for=self._view_for,
            camera=self._camera,
        )
        self._referee.start_over(self._camera.die_px(self._tracker.size_wh))
        self._publish()
        return throws

    def _hold(self, frame: Frame, until_s: float) -> list[Throw]:
        """Show a frame until then. Some clips drop the frames in which nothing moves."""
        throws = self._see(frame, frame.at_s) if frame is not self._frame else []
        enough_s = self._tracker.now_s + self._settle_s + 2 * FULL_SEARCH_EVERY_S
        while self._tracker.now_s < until_s:
            now_s = min(until_s, self._tracker.now_s + _HELD_STEP_S)
            throws += self._see(frame, now_s if now_s < enough_s else until_s)
        return throws

    def _see(self, frame: Frame, now_s: float, last: bool = False) -> list[Throw]:
        self._frame_before, self._frame = self._frame, frame
        sizes = self._referee.usual_sizes
        # A small one, since the detector forgives a die that is too large far more.
        hints = Hints(sizes[len(sizes) // 4] if sizes else None, self.expected or 0, last=last)
        moment = self._tracker.step(frame, now_s, hints)
        return self._judge(moment) if moment else []

    def _judge(self, moment: Moment) -> list[Throw]:
        self._on_moment(moment)
        rolls = self._referee.update(moment, self.requests)
        for roll in rolls:
            if not roll.reports:
                evidence = self._tracker.evidence([entry.segment.id for entry in roll.entries])
                self._camera.learn(evidence, self._tracker.size_wh)
        self._publish()
        return [self._report(roll) for roll in rolls]

    def _log_as_new(self, dice: Sequence[Segment]) -> Throw | None:
        if not dice:
            return None
        throw = self._report(self._referee.log_as_new(dice, self._frame.at_s))
        self._publish()
        return throw

    def _report(self, roll: Roll) -> Throw:
        entries = {entry.segment: entry for entry in roll.entries}
        others = (die for die in self._referee.lying if self._referee.is_known(die))
        dice = sorted({*entries, *others}, key=lambda die: (die.at.imag, die.at.real))
        moved_from = {}
        for index, die in enumerate(dice):
            if entry := entries.get(die):
                was, entry.reported_at = entry.reported_at, die.at
                if was is not None and die.gap(was) > 0.1:
                    moved_from[index] = was.real, was.imag
        now_s = self._tracker.now_s
        just_taken = any(die.departure and die.departure.left_s == now_s for die in entries)
        roll.reports += 1
        return Throw(
            number=roll.number,
            at_s=min(roll.at_s, self._frame.at_s),
            dice=tuple(
                die.showing(entries[die].logged) if die in entries else die.die for die in dice
            ),
            thrown=tuple(index for index, die in enumerate(dice) if die in entries),
            picture=(self._frame_before if just_taken else self._frame).picture(),
            amends=roll.reports > 1,
            moved_from=moved_from,
        )

    def _publish(self) -> None:
        """Only real changes show, or a swaying camera would send the pages news on every frame."""
        referee = self._referee
        lying = list(filter(referee.is_known, referee.lying))
        dice = tuple(map(referee.shown, lying))
        if len(dice) == len(self.in_view) and all(map(_is_as_shown, dice, self.in_view)):
            dice = self.in_view
        self.in_view = dice
        self.strays = tuple(
            d for d, each in zip(dice, lying, strict=True) if referee.is_offered(each)
        )


def _is_as_shown(die: SeenDie, shown: SeenDie) -> bool:
    near = abs(complex(die.x - shown.x, die.y - shown.y)) < 0.2 * die.size
    return near and replace(die, x=shown.x, y=shown.y, size=shown.size) == shown
