"""The tracker's one entry point: a frame goes in, and a `Moment` comes out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ...calibration import TrayView
from ..camera_model.learned_camera import LearnedCamera
from ..frame import Frame
from ..reader.detection import Detection
from ..reader.evidence import Evidence
from ..reader.reader import Reader
from ..seen_die import Picture
from .following import Tracks
from .memory import Memory
from .observations import MAX_LOOKS, Observer
from .occlusion import Occlusion
from .patches import SLIDING_LOOK
from .searching import changes, quick_search
from .segment import AT_ONCE_S, Moment, State
from .stacks import landed_on_another, standing_too_high
from .track import LIKELY, LOST_S, PLAIN, Reading, Track

FULL_SEARCH_EVERY_S = 1.0
_LONGEST_SPIN_S = 12.0
_ROLLING_STEP = 0.6  # in diameters


@dataclass(frozen=True)
class Hints:
    """What the tracker's user knows about a frame."""

    die_px: float | None = None  # the diameter of this tray's smaller dice
    expected: int = 0  # with fewer dice than this, a landing is searched again
    thorough: bool = False  # read everything now, however briefly it has lain
    last: bool = False  # no frame follows, so what still moves fast never rests


class Tracker:
    """Follows the dice of one film, which begins with `frame`. Only `step` changes anything."""

    def __init__(
        self,
        reader: Reader,
        frame: Frame,
        *,
        settle_s: float,
        view_for: Callable[[tuple[int, int]], TrayView | None],
        camera: LearnedCamera,
    ) -> None:
        picture = frame.picture()
        self.size_wh = picture.shape[1], picture.shape[0]
        self._reader, self._settle_s, self._view_for, self._camera = (
            reader,
            settle_s,
            view_for,
            camera,
        )
        self.occlusion = Occlusion(reader.networks, frame.small, self.size_wh)
        self._tracks = Tracks(self.occlusion, picture, frame.at_s, settle_s)
        self._observer = Observer(self._read, self._tracks, settle_s)
        self._memory = Memory(picture, frame.at_s)
        self._frame = self._key = frame  # the newest, and the one that it is compared with
        self._changed_s = self._stirred_s = frame.at_s
        self._in_flight = 0  # the most dice seen rolling at once since the last landing
        self._search_all()

    @property
    def now_s(self) -> float:
        return self._tracks.now_s

    @property
    def idle(self) -> bool:
        """No die moves or waits to be reported, and no hand moves."""
        still = self.now_s - self._changed_s >= self._settle_s
        return not self._is_busy() and (still or not self.occlusion.is_stirring)

    @property
    def marks(self) -> list[tuple[Detection, State, int]]:
        """The place, state and id of each likely die that is in view or hidden."""
        return [
            (track.detection, track.state, track.id)
            for track in self._tracks.all
            if track.state is State.HIDDEN or track.seen_s == self.now_s
            if track.die or (track.state is State.MOVING and track.score >= LIKELY)
        ]

    def evidence(self, ids: Sequence[int]) -> list[Evidence]:
        """All that was read of these dice."""
        readings = (track.reading for track in self._tracks.all if track.id in ids)
        return [reading.evidence for reading in readings if reading.evidence]

    def is_bare(self, at: complex, size: float) -> bool:
        """True only if the floor there is in sight now, with no die on it."""
        inside = 0 <= at.real < self.size_wh[0] and 0 <= at.imag < self.size_wh[1]
        if not inside or self._is_busy() or self._searched_s < self._changed_s:
            return False
        tracks = self._tracks
        # The camera may have moved since the caller learned the place.
        near = [t for t in tracks.all if any(abs(each - at) < 0.6 * size for each in t.places)]
        if any(t.seen_s == self.now_s and (t.die or t.score >= PLAIN) for t in near):
            return False
        missing = [track for track in near if track.departure]
        if any(t.look.find(tracks.picture, t.at, t.axis)[1] > SLIDING_LOOK for t in missing):
            return False
        floors = [(t.floor, t.at) for t in missing if t.floor is not None][-1:]
        floor, at = floors[0] if floors else (self.occlusion.floor_round(at, size), at)
        return self.occlusion.shows_only_floor(floor, at, size)

    def step(self, frame: Frame, now_s: float, hints: Hints) -> Moment | None:
        """Take a frame, which may be the last one again at a later time.

        Gives None if nothing can have changed, which costs next to nothing.
        """
        tracks, now_s = self._tracks, max(now_s, self.now_s + 1e-3)
        is_new, self._frame = frame is not self._frame, frame
        changed = changes(frame.small, self._key.small, self.size_wh[0]) if is_new else []
        present = tracks.present
        unsettled = any(t.state is State.MOVING or self._observer.doubts(t) for t in present)
        if changed or (is_new and (unsettled or hints.thorough)):
            self._follow(frame, now_s, changed, hints)
        else:
            self.occlusion.wait(now_s - self.now_s)
            tracks.wait(now_s)
            if not (unsettled or hints.thorough or self._is_busy() or self._is_search_due(hints)):
                return None
            tracks.picture = frame.picture()
        for track in tracks.present if hints.last else ():
            if track.state is State.MOVING and (track.step > 0.5 or track.is_held):
                track.state, track.reading = State.RESTING, Reading()
        self._bring_to_rest(self._observer.observe())
        if hints.thorough:
            self._search_all()
            self._observer.read(tracks.present, MAX_LOOKS)
            self._bring_to_rest([t for t in tracks.present if t.state is State.MOVING])
        landed = self._report(hints)
        if not landed and self._is_search_due(hints):
            self._search_all()
        return self._moment(landed)

    def _read(
        self, picture: Picture, places: Sequence[Detection], effort: int
    ) -> list[Evidence | None]:
        view = self._view_for(self.size_wh)
        return self._reader.read_detections(
            picture, places, view, camera=self._camera, effort=effort
        )

    def _follow(self, frame: Frame, now_s: float, changed: list[complex], hints: Hints) -> None:
        tracks, picture = self._tracks, frame.picture()
        rolling = [(t.at, t.size) for t in tracks.present if t.step > _ROLLING_STEP]
        dice = [(t.at, t.size) for t in tracks.present if t.die or t.score >= PLAIN]
        motion = self.occlusion.advance(frame.small, now_s - self.now_s, dice, rolling)
        self._memory.note_frame(tracks.picture, self.now_s, motion)
        self._observer.confirm(tracks.find_again(picture, now_s, motion))
        detections = []
        if points := changed + tracks.unfound:
            if self._searched_s >= self._changed_s or (self.occlusion.is_stirring and hints.die_px):
                self._stirred_s = now_s
            self._key, self._changed_s = frame, now_s
            view = self._view_for(self.size_wh)
            detections = quick_search(self._reader, frame, picture, view, hints.die_px, points)
        tracks.add(detections)
        flying = [t for t in tracks.present if t.arrival.flown and t.score >= PLAIN]
        self._in_flight = max(self._in_flight, sum(not track.reported for track in flying))

    def _is_rolling(self, track: Track) -> bool:
        """Is it worth waiting for? Dice in a hand are not."""
        if (
            track.state is not State.MOVING
            or track.is_held
            or self.now_s - track.seen_s > LOST_S / 2
        ):
            return False
        likely = (
            track.die or track.arrival.flown or (track.score >= LIKELY and not track.hand_nearby)
        )
        return bool(likely) and self.now_s - track.arrival.began_s < _LONGEST_SPIN_S

    def _is_busy(self) -> bool:
        return any(
            self._is_rolling(track) or (track.has_landed and not track.reported)
            for track in self._tracks.all
        )

    def _is_search_due(self, hints: Hints) -> bool:
        """The quick search knows one size of die. After each stir, one search takes in all."""
        if self._searched_s >= self._changed_s or self._is_busy():
            return False
        still_s = self.now_s - self._changed_s
        if self.occlusion.is_stirring and hints.die_px:
            return still_s >= FULL_SEARCH_EVERY_S / 3
        every_s = FULL_SEARCH_EVERY_S if hints.die_px else FULL_SEARCH_EVERY_S / 3
        return still_s >= self._settle_s or self.now_s - self._stirred_s >= every_s

    def _search_all(self) -> None:
        self._searched_s = self.now_s
        self._tracks.add(self._reader.find(self._tracks.picture, self._view_for(self.size_wh)))

    def _bring_to_rest(self, stopped: Sequence[Track]) -> None:
        for track in stopped:
            track.state = State.RESTING
            if track.die is None and track.score < PLAIN:
                continue
            was_there = self._memory.was_there(track)
            if track.die is None and not was_there:
                self._observer.ask_about(track)
            if track.die:
                opening = self._memory.opened_with(track)
                restless_s = self._tracks.restless_s(track.arrival.stopped_s)
                # Its track may have begun on a knuckle, before the cup was down.
                cup_area = self.occlusion.cup_area_lately(track.at, track.size)
                track.arrival = replace(
                    track.arrival,
                    opening=opening,
                    was_there=was_there,
                    restless_s=restless_s,
                    cup_area=max(cup_area, track.arrival.cup_area),
                )
                if track.arrival.flown and track.is_sure:
                    self.occlusion.accept_as_floor(track.at, track.size)
                track.rested_at = track.at
                track.floor = self.occlusion.floor_round(track.at, track.size)

    def _due(self) -> list[Track]:
        """The dice to report now: all have stopped, or they have begun to be taken away."""
        landed = [track for track in self._tracks.all if track.has_landed and not track.reported]
        left = {track: track.departure for track in landed if track.departure}
        lay_s = (each.left_s - track.arrival.stopped_s for track, each in left.items())
        if any(each.touched for each in left.values()) or (
            len(left) == len(landed) and max(lay_s, default=0) > AT_ONCE_S
        ):
            return landed
        knocked_on = any(self.now_s - each.seen_s < AT_ONCE_S for each in left.values())
        # A search at every size turns up specks and stains, which must not hold a throw back.
        awaited = (
            track.die
            or track.arrival.flown
            or any(0.55 < track.size / t.size < 1.8 for t in landed)
            for track in filter(self._is_rolling, self._tracks.all)
        )
        return [] if knocked_on or any(awaited) else [t for t in landed if t not in left]

    def _report(self, hints: Hints) -> list[Track]:
        """Mark the dice that are due as reported, and give them."""
        due = (
            [t for t in self._tracks.present if t.has_landed and not t.reported]
            if hints.thorough
            else self._due()
        )
        if due and not hints.thorough and not any(track.departure for track in due):
            self._look_for_more(due, hints)
            due = self._due()
        if not due:
            return []
        tracks = self._tracks
        tracks.all = [t for t in tracks.all if t in due or t.reported or not t.has_landed]
        too_high = standing_too_high(
            [t.segment(self.size_wh) for t in due], self._view_for(self.size_wh)
        )
        stacked = {die.id for die in too_high}
        stacked |= {track.id for track in landed_on_another(due, tracks.all, self._in_flight)}
        for track in due:
            track.reported = True
            if track.die and track.id in stacked:
                track.is_stacked, die = True, replace(track.die, sure=False, flag="stacked")
                track.reading = replace(track.reading, die=die)
        self._in_flight = 0
        return due

    def _look_for_more(self, due: Sequence[Track], hints: Hints) -> None:
        """What came with the dice and is of their size may be one that was read too early."""
        tracks, since_s = self._tracks, min(track.arrival.began_s for track in due)
        shaken_out = sum(
            track.is_sure and not left.touched and left.left_s > since_s - AT_ONCE_S
            for track in tracks.all
            if track.reported and (left := track.departure)
        )
        too_few = len(due) < max(hints.expected, shaken_out)

        def is_worth_a_look(track: Track) -> bool:
            stopped_since = track.state is State.RESTING and track.arrival.stopped_s >= since_s
            came_along = stopped_since and track.is_sized_like(due[0])
            return not (track.die or track.is_held) and (
                came_along or (too_few and track.step < 0.1)
            )

        if too_few or any(map(is_worth_a_look, tracks.present)):
            self._search_all()
        unread = list(filter(is_worth_a_look, tracks.present))
        self._observer.read(unread, MAX_LOOKS if too_few else 1)
        self._bring_to_rest(unread)

    def _has_plainly_gone(self, track: Track) -> bool:
        """Not one that the camera left, which may come back into view after the others."""
        left = track.departure
        return left is not None and left.cleared_s <= self.now_s and left.panned < 1

    def _moment(self, landed: Sequence[Track]) -> Moment:
        tracks = self._tracks
        dice = {
            track: track.segment(self.size_wh)
            for track in tracks.all
            if track.reported and track.die
        }
        if any(track.is_sure for track in landed):
            self._memory.note_landing(tracks.picture, self.now_s)
            # Once other dice have come, those that had plainly gone do not come back.
            tracks.all = [t for t in tracks.all if t in landed or not self._has_plainly_gone(t)]
        zoom = abs(self._memory.camera.turn)
        return Moment(self.now_s, tuple(dice.values()), tuple(dice[t] for t in landed), zoom)
