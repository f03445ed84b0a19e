"""Which of the dice that lie somewhere new were thrown, and which were only moved.

A lost roll is as bad as a phantom, so a die that no missing die can account for is thrown.
Where one can, the replay decides: a thrown die comes a long way with no hand on it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..reading import Picture, SeenDie
from .patches import colour_gap
from .replay import Arrival, Departure, Replay

LONG_FLIGHT = 1.8  # distances are in die diameters
_TUMBLE = 1.2
_SHORT_FLIGHT = 0.7
_FURTHEST_KNOCK = 5.0
_TURNED_WITHIN = 1.8
_FLICK_S = 0.35  # picking a die up and dropping it takes longer than this
_LONGEST_PUSH_S = 1.0
_HANDFUL = 3


@dataclass(eq=False)
class Lying:
    """A die on the tray. `at` and `size` are in the newest small frame."""

    seen: SeenDie  # as it was logged
    shows: SeenDie  # as it was last read; a knock may have turned it since
    at: complex
    size: float
    patch: Picture
    missing_since_s: float | None = None
    went: Departure | None = None  # how it came to be missing
    covered: bool = False  # missing, but it may still be there
    readings_left: int = 2

    def gap(self, other: "Lying") -> float:
        return abs(self.at - other.at) / other.size

    @property
    def face(self) -> tuple[str, int | None]:
        return self.shows.kind, self.shows.value


def _could_be(new: Lying, old: Lying) -> bool:
    return new.seen.kind == old.seen.kind or not (new.seen.sure and old.seen.sure)


def _least_flight(new: Lying, old: Lying, came: Arrival, went: Departure) -> float:
    """How far a die must come by itself. One that was just in a hand may only have slid."""
    if not went.by_hand:
        return _SHORT_FLIGHT
    pushed = new.face == old.face and came.start_s - went.at_s < _LONGEST_PUSH_S
    return LONG_FLIGHT if pushed else _TUMBLE


def _was_moved(new: Lying, old: Lying, came: Arrival, went: Departure, among_thrown: bool) -> bool:
    gap, same_face = new.gap(old), new.face == old.face
    at_once = old.missing_since_s is None
    if went.rolled and not went.by_hand:  # knocked by another die
        return gap < _FURTHEST_KNOCK and came.start_s < went.at_s + _FLICK_S
    from_its_place = abs(came.start - old.at) < 2.5 * old.size
    flicked = went.by_hand and abs(came.start_s - went.at_s) < _FLICK_S
    if flicked and from_its_place and gap < _FURTHEST_KNOCK and not among_thrown:
        return True
    if came.flight >= _least_flight(new, old, came, went):
        return False
    if not came.stirred and not went.by_hand:  # a jolt, a change of light, or a cut
        doubtful = not (new.shows.sure and old.shows.sure)
        return gap < (2 if same_face and at_once else 0.5 * (same_face or doubtful))
    if same_face:
        return not among_thrown or gap < (1 if at_once else 0.3)
    if among_thrown:
        return False
    return gap < _TURNED_WITHIN or (at_once and came.by_hand and came.flight < _SHORT_FLIGHT)


def find_moved(
    arrived: Sequence[Lying], missing: Sequence[Lying], replay: Replay
) -> dict[Lying, Lying]:
    """Each arrived die that is really a missing one, moved, with that missing die."""
    options = [(new, old) for new in arrived for old in missing if _could_be(new, old)]
    if not options:
        return {}
    came = {new: replay.arrival(new.at) for new in arrived}
    flown = {new for new in arrived if came[new].flight >= _TUMBLE}
    values_left = [old.face for old in missing]
    new_values = 0
    for new in arrived:
        if new.face in values_left:
            values_left.remove(new.face)
        else:
            new_values += new.seen.sure

    def unlikeness(pair: tuple[Lying, Lying]) -> float:
        new, old = pair
        return (
            min(new.gap(old), 6) + 3 * (new.face != old.face) + 4 * colour_gap(new.patch, old.patch)
        )

    moved: dict[Lying, Lying] = {}
    for new, old in sorted(options, key=unlikeness):
        among_thrown = new_values >= _HANDFUL or (new_values > 0 and bool(flown - {new}))
        free = new not in moved and old not in moved.values()
        if free and old.went and _was_moved(new, old, came[new], old.went, among_thrown):
            moved[new] = old
    return moved


def ask_where_mistakable(thrown: Sequence[Lying], moved: dict[Lying, Lying]) -> None:
    """After two like dice collide, only a player can say which of them was thrown."""
    for knocked, old in moved.items():
        for die in thrown:
            alike = die.seen.kind == knocked.seen.kind and colour_gap(die.patch, old.patch) < 0.5
            slid = knocked.face == old.face and knocked.gap(old) < 1
            unclear = knocked.face != die.face and not slid
            if alike and unclear and die.gap(old) < _FURTHEST_KNOCK and knocked.gap(old) > 0.5:
                values = (
                    value for value in (die.seen.value, knocked.seen.value) if value is not None
                )
                die.seen = replace(die.seen, sure=False, confidence=0.5, likeliest=tuple(values))
                die.readings_left = 0
