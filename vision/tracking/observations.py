"""Reading the tracks that have stopped, and pooling the readings over frames."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ..reader.detection import Detection
from ..reader.evidence import Evidence, with_stacks_flagged
from ..seen_die import Picture, SeenDie
from .following import Tracks
from .patches import SAME_LOOK
from .segment import State
from .track import LIKELY, PLAIN, Reading, Track

MAX_LOOKS = 3
_LEGIBLE = 0.35  # the least confidence of a reading that means something
_MAX_LATE_LOOKS, _LATE_LOOKS_S = 8, 2.0  # a die that rocks is blurred for a while
_NEW_LOOK = 0.985
_HALF_HIDDEN_S = 0.4  # what is doubtful beside a hand is mostly a knuckle, or half a die
_A_TURN = 0.4  # in diameters of tumbling: all that a die which drops in may show
_ROUNDING_S = 0.005

Read = Callable[[Picture, Sequence[Detection], int], list[Evidence | None]]  # the last is effort


def _yields_to(earlier: Evidence, later: Evidence) -> bool:
    """A clear frame after a blurred one stands alone, unless it contradicts a likely reading."""
    was, now = earlier.die, later.die
    if was.confidence < 0.5:
        return now.confidence > 2 * was.confidence or now.sure
    return now.sure and (was.kind, was.value) == (now.kind, now.value)


def pooled(reading: Reading, later: Evidence | None) -> Reading:
    """A reading after one more look. `later` is None if that look found no die."""
    looks, earlier = reading.looks + 1, reading.evidence
    if earlier is None:
        return Reading(looks, later, later.die if later else None)
    if later is None:
        both = earlier + replace(earlier, presence=0.0)
        return Reading(looks, both, both.die if both.presence > 0.4 else None)
    if not _yields_to(earlier, later):
        return Reading(looks, earlier + later, (earlier + later).die)
    # Among many looks at a noisy die one may be sure by chance, so it needs a second.
    disputed = looks >= MAX_LOOKS and earlier.die.value != later.die.value
    return Reading(looks, later, replace(later.die, sure=False) if disputed else later.die)


def _wants_a_look(track: Track) -> bool:
    if track.die:
        return not track.die.sure and track.reading.looks < MAX_LOOKS
    return track.reading.looks < (2 if track.arrival.flown or track.score >= LIKELY else 1)


class Observer:
    """Decides when a track is worth reading, and when its reading is finished."""

    def __init__(self, read: Read, tracks: Tracks, settle_s: float) -> None:
        self._read, self._tracks, self._settle_s = read, tracks, settle_s

    def doubts(self, track: Track) -> bool:
        """Is a resting die worth another look, should the picture of it change?"""
        # One that took many looks to be sure may have been blurred in them all.
        is_clear = track.is_sure and track.reading.looks < MAX_LOOKS
        doubtful = track.has_landed and not (is_clear or track.hand_nearby or track.is_stacked)
        fresh = self._tracks.now_s - track.arrival.stopped_s < _LATE_LOOKS_S
        return doubtful and fresh and track.reading.looks < MAX_LOOKS + _MAX_LATE_LOOKS

    def confirm(self, wavering: Sequence[Track]) -> None:
        """These dice are in place but look different. Those that show the same face lie still."""
        tracks = self._tracks
        found = self._read(tracks.picture, [t.detection for t in wavering], 0) if wavering else []
        for track, evidence in zip(wavering, found, strict=True):
            die, old = evidence.die if evidence else None, track.die
            legible = die is not None and die.confidence > _LEGIBLE
            is_moving = track.state is State.MOVING
            if die and old and (die.kind, die.value) == (old.kind, old.value):
                if not track.hand_nearby:
                    track.place(tracks.picture, track.at, track.size)
                track.similarity = float(old.sure)
            elif legible and is_moving:  # its rest may begin here
                track.restart(tracks.now_s)
                self._pool(track, evidence)
            elif legible or ((track.hand_nearby or is_moving) and track.similarity < SAME_LOOK):
                continue
            tracks.keep(track)

    def _has_lain(self, track: Track, share: float) -> bool:
        """For that share of the settling time. Nothing rests in a hand."""
        doubtful = not track.die.sure if track.die else track.score < PLAIN
        half_hidden = track.hand_nearby and doubtful and not track.arrival.flown
        needs_s = max(self._settle_s * share, _HALF_HIDDEN_S * half_hidden)
        lain_s = self._tracks.now_s - track.arrival.stopped_s
        return not track.is_held and lain_s > 0 and lain_s >= needs_s - _ROUNDING_S

    def observe(self) -> list[Track]:
        """Read what needs it in this frame. Gives the tracks that have now come to rest.

        Reading starts halfway through the settling time, so that the answer is ready.
        """
        tracks = self._tracks
        stopped = [t for t in tracks.present if t.state is State.MOVING and self._has_lain(t, 0.5)]
        stopped = [t for t in stopped if t.reading.looks > 1 or not tracks.recognise(t)]
        changed = [t for t in tracks.present if t.similarity < _NEW_LOOK and self.doubts(t)]
        self.read([track for track in stopped if _wants_a_look(track)])
        self.read(changed)
        return [t for t in stopped if self._has_lain(t, 1) and not _wants_a_look(t)]

    def ask_about(self, track: Track) -> None:
        """What the detector takes for a new die gets a reading with no value, if it flew."""
        dice = [each for each in self._tracks.all if each.die]
        kinds = [each.die.kind for each in dice if each.die and each.is_sized_like(track)]
        taken = any(each.overlaps(track) for each in dice if not each.departure)
        flew = track.arrival.tumbled > _A_TURN
        if kinds and flew and not (taken or track.hand_nearby):
            die = SeenDie(kinds[-1], None, track.at.real, track.at.imag, 0.0, False, track.size)
            track.reading = replace(track.reading, die=die)

    def read(self, unread: Sequence[Track], effort: int = 0) -> None:
        """One more look at each, beside the dice that claim its place or show the usual size."""
        if not unread:
            return
        known = [track for track in self._tracks.present if track.die and track not in unread]
        rivals = [old for old in known if any(map(old.overlaps, unread))]
        sure = [old for old in known if old.is_sure and old not in rivals][-1:]
        example = [old for old in sure if not all(map(old.is_sized_like, unread))]
        effort = max(effort, min(track.reading.looks for track in unread) % MAX_LOOKS)
        detections = [track.detection for track in (*unread, *rivals, *example)]
        found = self._read(self._tracks.picture, detections, effort)
        for track, evidence in zip(unread, found, strict=False):
            self._pool(track, evidence)
        for rival, evidence in zip(rivals, found[len(unread) :], strict=False):
            winners = [track for track in unread if track.die and track.overlaps(rival)]
            if winners and evidence is None:
                # Two tracks of one die. A reported one stays, so that it is not logged again.
                stays = rival.reported and all(0.6 < t.size / rival.size < 1.6 for t in winners)
                for loser in winners if stays else [rival]:
                    loser.reading = Reading(loser.reading.looks)
        for track in unread:  # a look from beside a die may have found that die again
            twins = (old for old in known if old.die and old.is_sized_like(track))
            if not track.reported and any(old.gap(track.at) < 0.3 for old in twins):
                track.reading = Reading(track.reading.looks)
        self._flag_overlaps(unread)

    def _pool(self, track: Track, evidence: Evidence | None) -> None:
        track.similarity = 1.0
        if evidence is None and track.state is State.RESTING:
            track.reading = replace(track.reading, looks=track.reading.looks + 1)
            return
        track.reading = pooled(track.reading, evidence)
        if evidence:
            track.place(self._tracks.picture, complex(evidence.x, evidence.y), evidence.size)

    def _flag_overlaps(self, just_read: Sequence[Track]) -> None:
        lying = {
            track: replace(evidence, x=track.at.real, y=track.at.imag)
            for track in self._tracks.present
            if track.die and (evidence := track.reading.evidence)
        }
        for track, each in zip(lying, with_stacks_flagged(list(lying.values())), strict=True):
            if track in just_read and each.flags.get("stacked"):
                track.reading = replace(track.reading, die=each.die)
