"""Following dice from frame to frame: by their look while they rest, by the finder as they move."""

import copy
import itertools
import math
from collections import deque
from collections.abc import Sequence

from ..finding import Spot
from ..frame import Frame
from ..reading import Picture
from .patches import Patch, colour_at
from .scene import Scene
from .shift import Shift
from .track import FLIGHT, LIKELY_SPOT, PLAIN_SPOT, Track

SAME_LOOK = 0.85
_VERY_SAME_LOOK = 0.95  # one pip more or less stays under this
_CARRIED_LOOK = 0.78
_TUMBLING_LOOK = 0.55
_OTHER_COLOUR = 110.0  # a blurred die takes on some of the floor's
_DRIFT = 2.0  # diameters a second: a hand-held camera over plain felt gives this much
_TUMBLE = 6.0  # diameters a second, at least, for a die that shows ever new faces
_COVERED_FLIGHT = 0.3  # what a step counts for, where the die may only be half hidden
_FASTEST = 30.0
_NOISY_S = 0.5
_ROLLING_STEP = 0.6
_LOST_S = 0.2
_ENDED_S = 2.0  # the referee may still ask how a lost track ended
_MISSING_S = 60.0
_MAX_MISSING = 120
_LONG_AGO_S = 1.5
_BESIDE, _UNDER, _ON = 0.12, 0.4, 0.7  # the covered share of a die's surroundings


def overlap(track: Track, at: complex, size: float) -> bool:
    return abs(track.at - at) < 0.42 * max(track.size, size)


def _ratio(one: float, other: float) -> float:
    return max(one / other, other / one)


class Tracker:
    def __init__(self, frame: Frame, picture: Picture, settle_s: float, live: bool) -> None:
        self.tracks: list[Track] = []
        self.scene = Scene(frame.small, (picture.shape[1], picture.shape[0]))
        self._settle_s, self._live = settle_s, live
        self._picture = picture
        self.now_s = self._before_s = self._covered_s = frame.at_s
        self._patches: dict[Track, Patch] = {}
        self._unfound: list[Track] = []  # those of the frame before, until this one is done
        self._carries_dice = False
        self._ids = itertools.count(1)
        self._camera = Shift()  # from the first frame's pixels to this one's
        self._earlier = deque([(frame.at_s, picture, self._camera)], maxlen=3)
        self._last_roll: tuple[Picture, Shift] | None = None

    @property
    def zoom(self) -> float:
        """How much larger things look than in the first frame."""
        return abs(self._camera.turn)

    @property
    def present(self) -> list[Track]:
        return [track for track in self.tracks if track.seen_s == self.now_s]

    def wait(self, now_s: float) -> None:
        """Nothing has changed."""
        for track in self.present:
            track.seen_s, track.step = now_s, 0.0
        self.scene.wait(now_s - self.now_s)
        self._before_s = self.now_s = now_s
        self._note_empty_tray()

    def follow(self, frame: Frame, picture: Picture, now_s: float) -> list[Track]:
        """Find again what still looks the same. Gives the dice in place whose look has changed.

        Blur and noise do that, and so does a new face: `keep` those that the reader knows again.
        """
        present, step_s = self.present, now_s - self.now_s
        if self.now_s - self._earlier[-1][0] >= _LONG_AGO_S / 2:
            self._earlier.append((self.now_s, self._picture, self._camera))
        self._before_s, self.now_s, self._picture = self.now_s, now_s, picture
        rolling = [(track.at, track.size) for track in present if track.step > _ROLLING_STEP]
        shift = self.scene.advance(frame.small, step_s, rolling)
        self._camera = self._camera.then(shift)
        unshifted = {track: track.at for track in present}
        for track in self.tracks:
            self._shift(track, shift)
        self._unfound, wavering = present, []
        for track in present:
            at, track.likeness, step = self._look_for(track, unshifted[track])
            if track.likeness < _TUMBLING_LOOK or step > 0.05 + _DRIFT * step_s:
                track.steady_s = now_s
                continue
            track.at, track.step = at, step
            is_sure = track.reading is not None and track.reading.sure
            # In a noisy picture, a die may never look the same twice, nor be read for sure.
            if track.likeness >= SAME_LOOK or (now_s - track.steady_s > _NOISY_S and not is_sure):
                self.keep(track)
            elif track.reading or (track.score >= PLAIN_SPOT and not track.attended):
                wavering.append(track)
        return wavering

    def _shift(self, track: Track, shift: Shift) -> None:
        track.panned += track.gap(shift(track.at)) * (track.seen_s < self._before_s)
        track.at, track.origin = shift(track.at), shift(track.origin)
        track.size *= abs(shift.turn)
        self._patches[track].axis *= shift.turn
        track.out_of_sight |= track.panned > 0.5 and not self._shows(track.at, track.size / 2)

    def _shows(self, at: complex, margin: float = 0) -> bool:
        height, width = self._picture.shape[:2]
        return margin < at.real < width - margin and margin < at.imag < height - margin

    def _look_for(self, track: Track, unshifted: complex) -> tuple[complex, float, float]:
        """Its place, its likeness, and the step to there. A tray may move without the camera."""
        patch = self._patches[track]
        at, likeness = patch.find(self._picture, track.at)
        if likeness < SAME_LOOK and track.gap(unshifted) > 0.15:
            other_at, other = patch.find(self._picture, unshifted)
            if other > likeness:
                return other_at, other, abs(other_at - unshifted) / track.size
        return at, likeness, track.gap(at)

    def keep(self, track: Track) -> None:
        track.seen_s = self.now_s

    @property
    def unfound_dice(self) -> list[complex]:
        """Where those were that `follow` did not find again."""
        unfound = (track for track in self._unfound if track.seen_s < self.now_s)
        return [track.at for track in unfound if track.reading or track.score >= LIKELY_SPOT]

    def add(self, spots: Sequence[Spot], die_px: float) -> None:
        """Take the finder's spots in this frame. It may be called again with more."""
        likely = [(t.at, t.size) for t in self.present if t.score >= LIKELY_SPOT and not t.settled]
        likely += [(complex(s.x, s.y), s.size) for s in spots if s.score >= LIKELY_SPOT]
        dice = [(track.at, track.size) for track in self.present if track.reading]
        dice += [(at, size) for at, size in likely if size < 2.5 * die_px]
        self.scene.find_cover(dice, die_px)
        self._carries_dice = any(t.held and t.was_carried for t in self._unfound)
        for track in self.tracks:
            if track.seen_s == self.now_s or track in self._unfound or self._just_left(track):
                self._note_cover(track)
        for track in self._unfound:
            if track.left_s is None and track.seen_s < self.now_s:
                self._unsettle(track)
        self._unfound, present = [], self.present
        self._aim_again([track for track in present if track.reading is None], spots)
        fresh = [spot for spot in spots if not any(_has(track, spot) for track in present)]
        fresh = [spot for spot in fresh if spot.score >= LIKELY_SPOT or not self._is_covered(spot)]
        # Weak spots may only continue the tracks that likely ones leave over.
        for likely in (True, False):
            some = [spot for spot in fresh if (spot.score >= LIKELY_SPOT) == likely]
            for spot in self._continue(some):
                self._begin(spot)
        new = [t for t in self.present if t.score >= PLAIN_SPOT and t.flown and not t.judged]
        for track in new:
            track.among = len(new)
        self._note_empty_tray()
        self._forget()

    def _aim_again(self, unread: Sequence[Track], spots: Sequence[Spot]) -> None:
        """The finder's first aim at a die that was just stopping may have been off."""
        for track in unread:
            spot = next((spot for spot in spots if _has(track, spot)), None)
            if spot and spot.score >= LIKELY_SPOT and track.gap(complex(spot.x, spot.y)) > 0.06:
                track.score = max(track.score, spot.score)
                self.place(track, complex(spot.x, spot.y), spot.size)

    def _is_covered(self, spot: Spot) -> bool:
        return self.scene.cover_round(complex(spot.x, spot.y), spot.size)[0] > _UNDER

    def _just_left(self, track: Track) -> bool:
        return track.left_s is not None and self.now_s - track.left_s < _LOST_S

    def _note_cover(self, track: Track) -> None:
        or_shadow, track.cover = self.scene.cover_round(track.at, track.size)
        track.attended = or_shadow > _BESIDE or (track.attended and track.left_s is not None)
        track.engulfed = or_shadow > _ON
        # A dark palm passes for a shadow, but a shadow carries no dice.
        on_it = track.cover > _ON or (track.engulfed and (track.was_carried or self._carries_dice))
        still_held = track.held and track.was_carried  # the hand may be lost from sight
        track.held = (on_it and track.flight < FLIGHT + track.carried) or still_held

    def _unsettle(self, track: Track) -> None:
        # With few frames a second, a hand may come before the rest is confirmed.
        snatched = (
            track.attended
            and track.flight >= FLIGHT + track.carried
            and track.reading is not None
            and track.reading.sure
            and self.now_s - track.still_s > self._settle_s
        )
        if (track.has_landed and (track.judged or track.die.value is not None)) or snatched:
            track.settled, track.left_s = True, self.now_s
            track.left_others = any(each.in_view and each.die.sure for each in self.present)
            return
        if track.settled and not track.flown:  # it was no die: what comes here next starts anew
            track.seen_s = -math.inf
        track.settled, track.reading = False, None

    def _continue(self, spots: Sequence[Spot]) -> list[Spot]:
        """Nearest first. Gives the spots that are left."""
        loose = [
            track
            for track in self.tracks
            if not track.settled
            and track.seen_s < self.now_s
            and (track.seen_s == self._before_s or self.now_s - track.seen_s <= _LOST_S)
        ]
        gone = [track for track in self.tracks if track.left_s == self.now_s]
        options = []
        for spot in spots if loose else ():
            at = complex(spot.x, spot.y)
            colour = colour_at(self._picture, at, spot.size)
            # A die that has just set off from its rest is not the fingertip beside it.
            set_off = any(old.gap(at) < 1 for old in gone)
            for track in loose:
                gap, ratio = track.gap(at), _ratio(track.size, spot.size)
                unlike = math.dist(colour, track.colour) / _OTHER_COLOUR
                likely = track.flown or min(track.score, spot.score) >= LIKELY_SPOT
                reach = 0.5 + _FASTEST * min(self.now_s - track.seen_s, _LOST_S) / (4 - 3 * likely)
                if ratio < 1.6 and gap < reach and unlike < 1 and (track.flown or not set_off):
                    options.append((gap + ratio + 2 * unlike - track.score, track, spot, colour))
        spare, earlier = list(spots), [(each.at, self._patches[each]) for each in loose]
        for _, track, spot, colour in sorted(options, key=lambda option: option[0]):
            if track.seen_s < self.now_s and spot in spare:
                spare.remove(spot)
                self._move(track, spot, earlier)
                track.colour = colour
        return spare

    def _move(self, track: Track, spot: Spot, earlier: Sequence[tuple[complex, Patch]]) -> None:
        at, before = complex(spot.x, spot.y), copy.copy(track)
        track.step, track.at, track.size = track.gap(at), at, spot.size
        track.score = max(spot.score, (track.score + spot.score) / 2)
        track.seen_s = track.still_s = self.now_s
        self._note_cover(track)
        if track.flight < 2 * FLIGHT + track.carried:  # past this it has plainly flown
            patches = [self._patches[track]]
            if track.attended:  # dice in a hand lie close, and their tracks get swapped
                patches += [each for _, each in sorted(earlier, key=lambda e: abs(e[0] - at))[:3]]
            likeness = max(patch.find(self._picture, at)[1] for patch in dict.fromkeys(patches))
            _count_step(track, before, spot.score, likeness)
        self._patches[track] = Patch(self._picture, at, spot.size)

    def _begin(self, spot: Spot) -> Track:
        track = Track(next(self._ids), complex(spot.x, spot.y), spot.size, self.now_s, spot.score)
        self._note_cover(track)
        track.emerged, track.entered = track.attended, not self._shows(track.at, 1.2 * track.size)
        track.colour = colour_at(self._picture, track.at, track.size)
        self._patches[track] = Patch(self._picture, track.at, track.size)
        self.tracks.append(track)
        return track

    def _note_empty_tray(self) -> None:
        if self.scene.has_cover:
            self._covered_s = self.now_s
            return
        for track in self.tracks:
            if track.left_s is not None and not (track.out_of_sight or track.abandoned):
                empty_s = self.now_s - max(self._covered_s, track.left_s)
                track.abandoned_s = self.now_s if empty_s > _LOST_S else math.inf

    def _forget(self) -> None:
        missing = [track for track in self.tracks if track.left_s is not None]
        overflow = set(missing[:-_MAX_MISSING])

        def keeps(track: Track) -> bool:
            kept_s = _MISSING_S if track.has_landed else _ENDED_S if track.flown else _LOST_S
            return self._before_s - track.seen_s <= kept_s and track not in overflow

        self.tracks = list(filter(keeps, self.tracks))
        self._patches = {track: self._patches[track] for track in self.tracks}

    def note_roll(self) -> None:
        """Once other dice have been thrown, those that had plainly gone do not come back."""
        self._last_roll = self._picture, self._camera
        self.tracks = [track for track in self.tracks if not (track.abandoned and track.judged)]

    def is_half_hidden(self, track: Track) -> bool:
        """Is it what still shows of a die that a hand has just come over?"""
        gone = (old for old in self.tracks if old.left_s == track.began_s)
        return track.attended and any(old.gap(track.at) < 0.35 for old in gone)

    def recognise(self, track: Track) -> bool:
        """A die that was only hidden gets its old track back, and needs no reading."""
        for old in sorted(self.tracks, key=lambda old: -old.seen_s):
            if old.left_s is None or old.became or not old.reading or old.gap(track.at) > 0.3:
                continue
            at, likeness = self._patches[old].find(self._picture, track.at)
            if likeness >= _VERY_SAME_LOOK and not track.came_anew(old):
                old.at, old.seen_s, old.left_s, old.abandoned_s = at, self.now_s, None, math.inf
                old.panned, old.out_of_sight = 0.0, False
                self.tracks.remove(track)
                return True
        return False

    def was_there(self, track: Track) -> bool:
        """Did it look the same long ago? A live camera's first frame counts as long ago."""
        past = [each[1:] for each in self._earlier if each[0] <= track.began_s - _LONG_AGO_S]
        views = past[-1:] or [self._earlier[0][1:]] * self._live
        shaken = not any(each.in_view and each.logged for each in self.tracks)
        if self._last_roll and shaken and not track.die.sure:  # as a screw in a box is
            views += [self._last_roll, (self._last_roll[0], self._camera)]
        backs = ((picture, self._camera.undone().then(camera)) for picture, camera in views)
        return any(
            self._patches[track].find(picture, back(track.at), back.turn)[1] >= SAME_LOOK
            for picture, back in backs
        )

    def jumped_from(self, track: Track) -> Track | None:
        """The die that has just gone from about there, with nothing near and no die left lying."""
        gone = (
            old
            for old in self.tracks
            if old.left_s is not None and not (old.attended or old.left_others or old.became)
            if old.reading and old.gap(track.at) < 1 and track.still_s - old.left_s < 1
        )
        return None if track.attended else next(gone, None)

    def has_spun(self, track: Track) -> bool:
        """It jumped for longer than a jolt lasts, and lies at another angle."""
        old = self.jumped_from(track)
        if old is None or track.still_s - old.seen_s < 1.5 * _LOST_S:
            return False
        return self._patches[old].find(self._picture, track.at)[1] < _TUMBLING_LOOK

    def place(self, track: Track, at: complex, size: float) -> None:
        """The reader knows a die's place and size better than the finder."""
        track.at, track.size, track.likeness = at, size, 1.0
        self._patches[track] = Patch(self._picture, at, size)


def _has(track: Track, spot: Spot) -> bool:
    """Is the spot this track, or a part of a die that has been read?"""
    at = complex(spot.x, spot.y)
    if track.reading and track.reading.sure and spot.size < track.size and track.gap(at) < 0.42:
        return True
    reach = 0.42 if track.reading or track.score >= spot.score else 0.2
    return track.gap(at) < reach and _ratio(track.size, spot.size) < 1.6


def _count_step(track: Track, before: Track, score: float, likeness: float) -> None:
    """A die that keeps its look slid or was carried. One that does not has tumbled."""
    if likeness >= _CARRIED_LOOK:
        track.carried += track.step * track.attended
        track.slid += track.step * (score >= PLAIN_SPOT)
        return
    track.held &= track.engulfed
    if max(before.cover, track.cover) > _UNDER or before.engulfed or track.engulfed:
        track.flight += _COVERED_FLIGHT * track.step * (min(before.score, score) >= PLAIN_SPOT)
    elif before.score >= (PLAIN_SPOT if before.attended else LIKELY_SPOT):
        on_the_spot = likeness < _TUMBLING_LOOK and score >= PLAIN_SPOT and not track.attended
        step_s = min(track.seen_s - before.seen_s, _LOST_S)
        # One step may be from a fingertip to the die that the hand has just uncovered.
        step = min(track.step, 1.0) if track.emerged or track.attended else track.step
        track.flight += max(step, _TUMBLE * step_s * on_the_spot)
