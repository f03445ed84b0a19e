"""A look back over the frames between two rests, to see how a die came or went."""

from dataclasses import dataclass
from functools import cached_property

import cv2

from .changes import Blobs, Mask, Small, changed, share_set
from .motion import Moment, Motion

_DIFFERS = 0.06  # of the pixels under a die
_FASTEST = 45.0  # die diameters a second


@dataclass(frozen=True)
class Arrival:
    flight: float  # how far it came by itself, in diameters
    start: complex
    start_s: float
    by_hand: bool  # a hand was over its place just before it lay there
    stirred: bool  # anything at all was seen moving near it


@dataclass(frozen=True)
class Departure:
    at_s: float
    by_hand: bool
    rolled: bool  # it was seen moving off


class _Still:
    """One frame of the replay. What differs from both rests was only passing through."""

    def __init__(
        self, moment: Moment, after: Moment, hands_after: Mask, before: Small, die_px: float
    ) -> None:
        self.at_s, self._hands_after = moment.at_s, hands_after
        self._moment, self._after, self._before, self._die_px = moment, after, before, die_px

    @cached_property
    def _small(self) -> Small:
        return self._moment.seen_from(self._after)

    @cached_property
    def unlike_before(self) -> Mask:
        return changed(self._small, self._before)

    @cached_property
    def unlike_after(self) -> Mask:
        return changed(self._small, self._after.small)

    @cached_property
    def passing(self) -> Blobs:
        # A hand that is still there at the end has not passed, but must be counted.
        unlike_after = cv2.max(self.unlike_after, self._hands_after)
        return Blobs.of(cv2.min(self.unlike_before, unlike_after), self._die_px)

    def hand_over(self, at: complex) -> bool:
        return share_set(self.passing.hands, at, 0.7 * self._die_px) > 0.12

    def nearest_loose(self, at: complex, within: float) -> complex | None:
        near = [blob for blob in self.passing.loose if abs(blob - at) < within * self._die_px]
        return min(near, key=lambda blob: abs(blob - at), default=None)


class Replay:
    """Points are in the newest small frame. Nothing is worked out until it is asked for."""

    def __init__(self, motion: Motion) -> None:
        self._now, self._die_px = motion.now, motion.die_px
        self.before, self.hands = motion.rest.seen_from(motion.now), motion.hands()
        self._is_cut_short = len(motion.since_rest) == motion.since_rest.maxlen
        self._stills = [
            _Still(each, self._now, self.hands, self.before, self._die_px)
            for each in motion.since_rest
        ]

    @cached_property
    def _difference(self) -> Mask:
        return cv2.max(changed(self._now.small, self.before), changed(self.before, self._now.small))

    def differs_at(self, at: complex) -> bool:
        return share_set(self._difference, at, 0.45 * self._die_px) > _DIFFERS / 2

    def hand_came_near(self, at: complex) -> bool:
        return any(still.hand_over(at) for still in self._stills)

    def arrival(self, at: complex) -> Arrival:
        """Follow loose blobs back in time from where a die lies."""
        place, place_s, flight = at, self._now.at_s, 0.0
        landed = by_hand = stirred = False
        misses, later_s = 0, self._now.at_s
        for still in reversed(self._stills):
            step_s, later_s = min(later_s - still.at_s, 0.1), still.at_s
            unsettled = share_set(still.unlike_after, at, 0.4 * self._die_px) > _DIFFERS
            if not (landed or unsettled):
                continue
            if not landed:
                landed, place_s = True, still.at_s
            blob = still.nearest_loose(
                place, 1.2 + _FASTEST * step_s * (1 + misses) * (1 if stirred else 0.5)
            )
            if still.hand_over(place) and (blob is None or abs(blob - place) > self._die_px):
                by_hand = by_hand or flight < 0.5
                misses += 1 if stirred else 2
            elif blob is None:
                # While it overlaps its last place, a die hardly differs from the rest frame.
                misses += stirred or place_s - still.at_s > 0.3
            else:
                if stirred:  # one blob alone may be a fingertip or a glint
                    flight = max(flight, abs(blob - at) / self._die_px)
                place, place_s, misses, stirred = blob, still.at_s, 0, True
            if misses > 1:
                break
        return Arrival(flight, place, place_s, by_hand, stirred or by_hand)

    def departure(self, at: complex) -> Departure:
        """What happened just after a die was last seen as it had lain."""
        first = len(self._stills)
        while (
            first
            and share_set(self._stills[first - 1].unlike_before, at, 0.4 * self._die_px) > _DIFFERS
        ):
            first -= 1
        if first == len(self._stills):
            return Departure(self._now.at_s, by_hand=False, rolled=False)
        at_s = self._stills[first].at_s
        soon = [still for still in self._stills[first:] if still.at_s < at_s + 0.15]
        rolled = any(still.nearest_loose(at, 1.6) is not None for still in soon)
        forgotten = first == 0 and self._is_cut_short
        return Departure(at_s, forgotten or any(still.hand_over(at) for still in soon), rolled)
