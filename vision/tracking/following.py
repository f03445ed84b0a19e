"""Following things from frame to frame: by their look at rest, by the detector as they move."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

from ..reader.detection import Detection
from ..seen_die import Picture
from .camera_motion import CameraMotion
from .occlusion import Occlusion
from .patches import SAME_LOOK, SLIDING_LOOK, TUMBLING_LOOK, VERY_SAME_LOOK, Patch, colour_at
from .segment import BESIDE, Arrival, Departure, State
from .track import LIKELY, LOST_S, PLAIN, Reading, Track

_OTHER_COLOUR = 110.0  # a blurred die takes on some of the floor's
_DRIFT = 2.0  # diameters a second: a hand-held camera over plain felt gives this much
_FASTEST = 30.0
_SPUN = 1.0  # diameters of tumbling on the spot, after which the same face is a new one
_NOISY_S = 0.5
_GONE_S = 60.0  # how long a die that has gone is remembered; a hidden one has no such limit
_MAX_MISSING = 120


def _ratio(one: float, other: float) -> float:
    return max(one / other, other / one)


def _is_same_thing(track: Track, detection: Detection) -> bool:
    """Is the detection this track, or a part of a die that has been read?"""
    gap = track.gap(complex(detection.x, detection.y))
    if track.is_sure and detection.size < track.size and gap < 0.42:
        return True
    reach = 0.42 if track.die or track.score >= detection.score else 0.2
    return gap < reach and _ratio(track.size, detection.size) < 1.6


class Tracks:
    """All the tracks, and their changes of state. A frame takes `find_again`, then `add`."""

    def __init__(
        self, occlusion: Occlusion, picture: Picture, now_s: float, settle_s: float
    ) -> None:
        self.all: list[Track] = []
        self.picture = picture
        self.now_s = self._before_s = self._stirred_s = now_s
        self._occlusion, self._settle_s = occlusion, settle_s
        self._sought: list[Track] = []  # those of the frame before, until this one is done
        self._restless: dict[float, float] = {}  # the length of each recent step with a tumble
        self._ids = itertools.count(1)

    @property
    def present(self) -> list[Track]:
        return [track for track in self.all if track.seen_s == self.now_s]

    @property
    def unfound(self) -> list[complex]:
        """Where the likely dice were that `find_again` missed."""
        unfound = (track for track in self._sought if track.seen_s < self.now_s)
        return [track.at for track in unfound if track.die or track.score >= LIKELY]

    def wait(self, now_s: float) -> None:
        """Nothing has changed."""
        for track in self.present:
            track.seen_s, track.step = now_s, 0.0
            if track.cover:
                track.cover = self._occlusion.cover_round(track.at, track.size)
        self._before_s = self.now_s = now_s
        self._note_clear_tray()

    def find_again(self, picture: Picture, now_s: float, camera: CameraMotion) -> list[Track]:
        """Keep what still looks the same. Gives the dice in place whose look has changed.

        Blur and noise do that, and so does a new face: `keep` those that the reader knows again.
        """
        self._sought, step_s, wavering = self.present, now_s - self.now_s, []
        self._before_s, self.now_s, self.picture = self.now_s, now_s, picture
        unshifted = {track: track.at for track in self._sought}
        for track in self.all if camera != CameraMotion() else ():
            if left := track.departure:
                away = abs(camera(track.at) - track.left_at) / track.size
                track.departure = replace(left, panned=max(left.panned, away))
            track.at, track.axis = camera(track.at), track.axis * camera.turn
        for track in self._sought:
            at, track.similarity, step = self._look_for(track, unshifted[track])
            if track.similarity < TUMBLING_LOOK or step > 0.05 + _DRIFT * step_s:
                track.steady_s = now_s
                continue
            track.at, track.step = at, step
            # A last quarter turn leaves a cube's outline as it was when it was read.
            same = VERY_SAME_LOOK if track.is_sure and not track.reported else SAME_LOOK
            # In a noisy picture, a die may never look the same twice, nor be read for sure.
            is_noisy = now_s - track.steady_s > _NOISY_S and not track.is_sure
            track.cover = self._occlusion.cover_round(at, track.size)
            if track.similarity >= same or is_noisy:
                self.keep(track)
            elif track.die or (track.score >= PLAIN and not track.hand_nearby):
                wavering.append(track)
        return wavering

    def _look_for(self, track: Track, unshifted: complex) -> tuple[complex, float, float]:
        """Its place, its similarity, and the step to there. A tray may move without the camera."""
        at, similarity = track.look.find(self.picture, track.at, track.axis)
        if similarity < SAME_LOOK and track.gap(unshifted) > 0.15:
            other_at, other = track.look.find(self.picture, unshifted, track.axis)
            if other > similarity:
                return other_at, other, abs(other_at - unshifted) / track.size
        return at, similarity, track.gap(at)

    def keep(self, track: Track) -> None:
        track.seen_s = self.now_s

    def add(self, detections: Sequence[Detection]) -> None:
        """Take this frame's detections. It may be called again with more."""
        for track in self._sought:
            if track.seen_s < self.now_s:
                self._lose(track)
        self._sought, present = [], self.present
        self._aim_again([track for track in present if track.die is None], detections)
        fresh = [each for each in detections if not any(_is_same_thing(t, each) for t in present)]
        # Weak detections may only continue the tracks that likely ones leave over.
        likely = [each for each in fresh if each.score >= LIKELY]
        weak = [each for each in fresh if each.score < LIKELY and not self._is_on_a_cover(each)]
        for some in (likely, weak):
            for detection in self._continue(some):
                self._begin(detection)
        self._follow_the_missing()

    def _is_on_a_cover(self, detection: Detection) -> bool:
        at = complex(detection.x, detection.y)
        return self._occlusion.cover_round(at, detection.size) > 0.3

    def _aim_again(self, unread: Sequence[Track], detections: Sequence[Detection]) -> None:
        """The detector's first aim at a die that was just stopping may have been off."""
        for track in unread:
            aim = next((each for each in detections if _is_same_thing(track, each)), None)
            if aim and aim.score >= LIKELY and track.gap(complex(aim.x, aim.y)) > 0.06:
                track.score = max(track.score, aim.score)
                track.place(self.picture, complex(aim.x, aim.y), aim.size)

    def _lose(self, track: Track) -> None:
        """A die at rest becomes hidden. Anything else is moving, or forgotten."""
        touch = max(track.cover, self._occlusion.cover_round(track.at, track.size))
        # With few frames a second, a hand may come before the rest is confirmed.
        lain_s = self.now_s - track.arrival.stopped_s
        snatched = lain_s > self._settle_s and track.is_sure and track.arrival.flown and touch > 0.1
        has_value = track.die is not None and track.die.value is not None
        if snatched or (track.has_landed and (track.reported or has_value)):
            others = any(each.has_landed and each.is_sure for each in self.present)
            track.state, track.left_at = State.HIDDEN, track.at
            track.departure = Departure(track.seen_s, self.now_s, touch, others)
        elif track.state is State.RESTING and (not track.arrival.flown or lain_s > _NOISY_S):
            self.all.remove(track)
        else:
            track.state, track.reading = State.MOVING, Reading()

    def _continue(self, detections: Sequence[Detection]) -> list[Detection]:
        """Give each moving track its nearest like detection. Gives the detections that are left."""
        since_s = min(self._before_s, self.now_s - LOST_S)
        loose = [
            t for t in self.all if t.state is State.MOVING and since_s <= t.seen_s < self.now_s
        ]
        just_left = [t for t in self.all if t.departure and t.departure.left_s == self.now_s]
        options = []
        for detection in detections if loose else ():
            at = complex(detection.x, detection.y)
            colour = colour_at(self.picture, at, detection.size)
            # A die that has just set off from its rest is not the fingertip beside it.
            set_off = any(old.gap(at) < 1 for old in just_left)
            for track in loose:
                gap, ratio = track.gap(at), _ratio(track.size, detection.size)
                unlike, flown = math.dist(colour, track.colour) / _OTHER_COLOUR, track.arrival.flown
                likely = flown or min(track.score, detection.score) >= LIKELY
                reach = 0.5 + _FASTEST * min(self.now_s - track.seen_s, LOST_S) / (
                    1 if likely else 4
                )
                if ratio < 1.6 and gap < reach and unlike < 1 and (flown or not set_off):
                    options.append((gap + ratio + 2 * unlike - track.score, track, detection))
        spare = list(detections)
        for _, track, detection in sorted(options, key=lambda option: option[0]):
            if track.seen_s < self.now_s and detection in spare:
                spare.remove(detection)
                at = complex(detection.x, detection.y)
                _, similarity = track.look.find(self.picture, at, track.axis)
                cover = self._occlusion.cover_round(at, detection.size)
                if similarity < SLIDING_LOOK:
                    self._note_tumble(detection, cover)
                track.count_step(detection, self.now_s, cover, similarity)
                track.place(self.picture, at, detection.size)
        return spare

    def _note_tumble(self, detection: Detection, cover: float) -> None:
        if detection.score >= LIKELY and cover < BESIDE:
            recent = {at_s: s for at_s, s in self._restless.items() if at_s > self.now_s - 2}
            self._restless = recent | {self.now_s: min(self.now_s - self._before_s, LOST_S / 2)}

    def restless_s(self, until_s: float) -> float:
        """How long anything like a die changed its look in the open, in the second until then.

        This holds where dice move too fast to be told apart, as in a shaken box.
        """
        return sum(s for at_s, s in self._restless.items() if until_s - 1 < at_s < until_s)

    def _begin(self, detection: Detection) -> None:
        at, size, now_s = complex(detection.x, detection.y), detection.size, self.now_s
        cover = self._occlusion.cover_round(at, size)
        lately = self._occlusion.cover_lately(at, size)
        self._note_tumble(detection, cover)
        stirring = self._occlusion.is_stirring_beside(at, size)
        touch, cup_area = max(lately, cover), self._occlusion.cup_area_lately(at, size)
        arrival = Arrival(now_s, now_s, touch=touch, cup_area=cup_area, hand_in_view=stirring)
        look, colour = Patch(self.picture, at, size), colour_at(self.picture, at, size)
        self.all.append(
            Track(
                next(self._ids),
                at,
                size,
                detection.score,
                look,
                colour,
                arrival,
                now_s,
                now_s,
                cover=cover,
            )
        )

    def _follow_the_missing(self) -> None:
        occlusion = self._occlusion
        for track in self.all:
            if not (left := track.departure):
                continue
            if self.now_s - left.left_s < LOST_S / 2:  # the hand may be a frame behind
                touch = max(left.touch, occlusion.cover_round(track.at, track.size))
                track.departure = replace(left, touch=touch)
            if track.state is State.HIDDEN and (
                track.floor is None or occlusion.shows_floor(track.floor, track.at, track.size)
            ):
                track.state, track.seen_s = State.GONE, max(left.seen_s, self._before_s - 1e-6)
        self._note_clear_tray()
        overflow = [track for track in self.all if track.departure][:-_MAX_MISSING]
        kept_s = {State.MOVING: 5 * LOST_S, State.GONE: _GONE_S}
        self.all = [
            track
            for track in self.all
            if self._before_s - track.seen_s <= kept_s.get(track.state, math.inf)
            and track not in overflow
        ]

    def _note_clear_tray(self) -> None:
        if self._occlusion.is_stirring:
            self._stirred_s = self.now_s
        for track in self.all:
            left = track.departure
            if not left or track.state is not State.GONE or left.cleared_s < math.inf:
                continue
            if self.now_s - max(self._stirred_s, left.left_s) > LOST_S:
                track.departure = replace(left, cleared_s=self.now_s)

    def recognise(self, track: Track) -> bool:
        """If it is a missing die that lies just as it lay, that one rests again in its stead."""
        arrival = track.arrival
        if arrival.tumbled > _SPUN and abs(arrival.travel) < 1 and not arrival.hand_in_view:
            return False
        rolled_in = arrival.flown or (abs(arrival.travel) > 1 and arrival.slid < 0.5)
        for old in reversed(self.all):
            if not old.departure or old.gap(track.at) > 0.3:
                continue
            at, similarity = old.look.find(self.picture, track.at, old.axis)
            if similarity >= VERY_SAME_LOOK and not (
                rolled_in and arrival.began_s > old.departure.cleared_s
            ):
                old.at, old.seen_s, old.cover = at, self.now_s, track.cover
                old.state, old.departure = State.RESTING, None
                self.all.remove(track)
                return True
        return False
