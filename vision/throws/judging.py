"""Which of the dice that lie somewhere new were thrown, and which were only moved.

A lost roll is as bad as a phantom, so a die that no missing die can account for is thrown.
Where one can, the replay decides: a thrown die comes a long way with no hand on it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ..reading import Picture, SeenDie
from .patches import colour_gap
from .replay import Arrival, Departure, Replay

LONG_FLIGHT = 1.8  # distances are in die diameters
_SHORT_FLIGHT = 0.7
_FURTHEST_KNOCK = 5.0
_TURNED_WITHIN = 1.8
_FLICK_S = 0.25  # picking a die up and dropping it takes longer than this
_HANDFUL = 3


@dataclass(eq=False)
class Lying:
    """A die on the tray. `at` and `size` are in the newest small frame."""

    seen: SeenDie
    at: complex
    size: float
    patch: Picture
    missing_since_s: float | None = None
    covered: bool = False  # missing, but it may still be there
    readings: int = 1

    def gap(self, other: "Lying") -> float:
        return abs(self.at - other.at) / other.size

    def shows_as(self, other: "Lying") -> bool:
        return (self.seen.kind, self.seen.value) == (other.seen.kind, other.seen.value)


def _could_be(new: Lying, old: Lying) -> bool:
    return new.seen.kind == old.seen.kind or not (new.seen.sure and old.seen.sure)


def _was_moved(
    new: Lying, old: Lying, came: Arrival, went: Departure | None, among_thrown: bool
) -> bool:
    """`went` is None for a die that was already missing at the last rest."""
    gap = new.gap(old)
    if went and went.rolled and not went.by_hand:  # knocked by another die
        return gap < _FURTHEST_KNOCK and came.start_s < went.at_s + _FLICK_S
    if came.flight >= LONG_FLIGHT:
        from_its_place = abs(came.start - old.at) < 2 * old.size
        flicked = went is not None and went.by_hand and abs(came.start_s - went.at_s) < _FLICK_S
        return flicked and from_its_place and gap < _FURTHEST_KNOCK and not among_thrown
    if not came.stirred and not (went and went.by_hand):  # a jolt, a change of light, or a cut
        doubtful = not (new.seen.sure and old.seen.sure)
        return went is not None and (gap < 2 if new.shows_as(old) else gap < 0.5 and doubtful)
    if new.shows_as(old):
        return not among_thrown or gap < 1
    if among_thrown:
        return False
    return gap < _TURNED_WITHIN or (
        went is not None and came.by_hand and came.flight < _SHORT_FLIGHT
    )


def find_moved(
    arrived: Sequence[Lying], missing: Sequence[Lying], replay: Replay
) -> dict[Lying, Lying]:
    """Each arrived die that is really a missing one, moved, with that missing die."""
    options = [(new, old) for new in arrived for old in missing if _could_be(new, old)]
    if not options:
        return {}
    came = {new: replay.arrival(new.at) for new in arrived}
    went = {old: replay.departure(old.at) for old in missing if old.missing_since_s is None}
    flown = {new for new in arrived if came[new].flight >= LONG_FLIGHT}
    values_left = [(old.seen.kind, old.seen.value) for old in missing]
    new_values = 0
    for new in arrived:
        if (new.seen.kind, new.seen.value) in values_left:
            values_left.remove((new.seen.kind, new.seen.value))
        else:
            new_values += new.seen.sure

    def unlikeness(pair: tuple[Lying, Lying]) -> float:
        new, old = pair
        return (
            min(new.gap(old), 6)
            + 3 * (not new.shows_as(old))
            + 4 * colour_gap(new.patch, old.patch)
        )

    moved: dict[Lying, Lying] = {}
    for new, old in sorted(options, key=unlikeness):
        among_thrown = new_values >= _HANDFUL or (new_values > 0 and bool(flown - {new}))
        free = new not in moved and old not in moved.values()
        if free and _was_moved(new, old, came[new], went.get(old), among_thrown):
            moved[new] = old
    return moved
