"""What a person would notice about dice that have just come to rest, each as a number from 0 to 1.

Nothing is decided here. The names are those of the weights in `throws.json`, and are shown to
people as the reasons for a decision. Distances are in die diameters.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..tracking import Segment
from ..tracking.segment import AT_ONCE_S, BESIDE

LEAST_CUP = 4.0  # in square diameters: this much of a glove or a cuff may pass for a cup

Features = dict[str, float]


@dataclass(frozen=True)
class Case:
    """Everything that one decision rests on."""

    arrived: Sequence[Segment]  # they came to rest together
    missing: Sequence[Segment] = ()  # earlier dice that nothing accounts for yet
    lying: Sequence[Segment] = ()  # earlier dice that are still in view
    usual_sizes: Sequence[float] = ()  # of the dice logged lately, in pixels
    requests: Sequence[Sequence[str]] = ()  # the kinds of dice of each open request
    clutter: int = 0  # how many things in view passed for dice at first, and were passed over

    @cached_property
    def fits_a_request(self) -> bool:
        kinds = Counter(new.die.kind for new in self.arrived)
        return any(kinds == Counter(request) for request in self.requests)

    @cached_property
    def just_left(self) -> list[Segment]:
        """The missing dice that went about when the others began to move."""
        since_s = min(new.arrival.began_s for new in self.arrived) - 0.7
        return [old for old in self.missing if old.left.left_s > since_s]

    @cached_property
    def set_off(self) -> list[Segment]:
        """Those of them that had no hand near."""
        return [old for old in self.just_left if not old.left.touched]

    @cached_property
    def rolled_in(self) -> list[Segment]:
        return [new for new in self.arrived if new.arrival.tumbled > 0.7]

    @cached_property
    def dice_count(self) -> int:
        """Of those that arrived, without what may be clutter."""
        return sum(new.die.sure or new in self.rolled_in for new in self.arrived)

    @cached_property
    def all_left_at_once(self) -> bool:
        """A moment ago, as in a box whose walls may pass for a hand. A hand takes dice in turn."""
        since_s = min(new.arrival.began_s for new in self.arrived) - 1.0
        times_s = [old.left.left_s for old in self.missing if old.left.left_s > since_s]
        several = min(len(times_s), len(self.arrived)) > 1
        return not self.lying and several and max(times_s) - min(times_s) < 0.15

    @cached_property
    def shared_step(self) -> complex | None:
        """The step that takes most missing dice to like faces, if the camera or the tray jumped."""

        def matches(step: complex) -> int:
            return sum(
                any(new.face == old.face and old.gap(new.at - step) < 0.5 for old in self.missing)
                for new in self.arrived
            )

        steps = [n.at - o.at for n in self.arrived[:3] for o in self.missing if n.face == o.face]
        best = max(steps, key=matches, default=0j)
        return best if matches(best) >= max(2, 0.7 * len(self.arrived)) else None


def _ramp(value: float, none: float, full: float) -> float:
    """0 at `none` and 1 at `full`, and straight between."""
    return min(1.0, max(0.0, (value - none) / (full - none)))


def _touched(touch: float) -> float:
    return _ramp(touch, BESIDE / 4, BESIDE)


def _from_a_cup(new: Segment) -> float:
    return _touched(new.arrival.touch) * _ramp(new.arrival.cup_area, LEAST_CUP, 2.5 * LEAST_CUP)


def _tumbled(new: Segment) -> float:
    return _ramp(new.arrival.tumbled, 0.15, 1.6)


def _slid(new: Segment) -> float:
    """Further than a thrown die skids."""
    return _ramp(new.arrival.slid, 0.5, 2)


def odd_size(new: Segment, usual_sizes: Sequence[float]) -> float:
    """1 for a thing that is three times as large or small as any of the tray's dice."""
    apart = (abs(math.log(new.die.size / size)) for size in usual_sizes)
    return _ramp(min(apart, default=0.0), math.log(2), math.log(3))


def of_die(new: Segment, case: Case) -> Features:
    """What speaks for or against its having been thrown, and its being a die at all."""
    arrival, unflown = new.arrival, 1 - _tumbled(new)
    touched, cup = _touched(arrival.touch), _from_a_cup(new)
    unproven = max(unflown, 1 - new.die.confidence)  # what tumbles and reads well is a die
    # The walls of a shaken box pass for a hand, but one that is nowhere near the dice.
    hand_in_view = arrival.hand_in_view * (touched if case.set_off else 1.0)
    others = (each for each in case.arrived if each is not new)
    return {
        "came to rest": 1.0,
        "tumbled in the open": math.tanh(arrival.tumbled / 3),
        "came with dice that tumbled": unflown * max(map(_tumbled, others), default=0.0),
        "slid along": unflown * _slid(new),
        "stopped beside a hand": touched * (1 - cup),
        "stopped under a hand": _ramp(arrival.touch, 0.15, 0.45) * (1 - cup),
        "came from under a cup": cup,
        "appeared with a hand in view": unflown * hand_in_view,
        "appeared among resting dice": unflown * (1 - cup) * bool(case.lying),
        "dice were jumping about": _ramp(arrival.restless_s, 0.1, 0.35) * (1 - touched),
        "all the dice had left at once": unflown * case.all_left_at_once,
        "fits a request": case.fits_a_request / len(case.arrived),
        "hardly looks like a die": unflown * (1 - new.presence),
        "cannot be read": unflown**2 * (1 - new.die.confidence),
        "lies among things that are no dice": unflown * _ramp(case.clutter, 1, 6),
        "is of an odd size": unproven * odd_size(new, case.usual_sizes),
        "was there all along": max(unproven, not new.die.sure) * arrival.was_there,
    }


def same_face(new: Segment, old: Segment) -> float:
    """1 if both read alike, and up to a half if a doubtful reading allows it."""
    if new.face == old.face:
        return 1.0
    allowed = (
        1 - one.confidence
        for one, other in ((new.die, old.die), (old.die, new.die))
        if not one.likeliest or other.value in one.likeliest
    )
    return min(0.5, max(allowed, default=0.0))


def set_off_from(new: Segment, old: Segment) -> bool:
    """Whether the new die began to move where and when the old one left."""
    return abs(new.arrival.began_s - old.left.left_s) < AT_ONCE_S and old.gap(new.origin) < 2


def of_pair(new: Segment, old: Segment, case: Case) -> Features:
    """What speaks for or against the new die being the missing one, moved but not thrown."""
    arrival, left, gap = new.arrival, old.left, old.gap(new.at)
    face, unflown, step = same_face(new, old), 1 - _tumbled(new), case.shared_step
    moving_s = arrival.stopped_s - left.seen_s
    is_cut = arrival.stopped_s <= left.left_s  # no hand does anything between two frames
    taken = _touched(left.touch) * (not is_cut)
    in_hand = taken * _touched(arrival.touch) * (arrival.began_s <= left.cleared_s)
    unseen_finger = (left.others_stayed or arrival.hand_in_view) and set_off_from(new, old)
    at_once = _ramp(arrival.began_s - left.left_s, 0.45, 0.2)
    pushed = max(taken, unseen_finger) * at_once * (case.dice_count <= 1)
    away = _ramp(arrival.began_s - left.left_s, 0.5, 2)
    near_a_hand = max(taken, _touched(arrival.touch), left.others_stayed)
    untouched, panned = 1 - _touched(left.touch), _ramp(left.panned, 1, 2.5)
    shifted = step is not None and old.gap(new.at - step) < 0.5
    unaided = (1 - _touched(arrival.touch)) * (1 - panned) * (1 - _slid(new)) * (not shifted)
    # Tracks may change places in a collision, so the new die's own flight counts too.
    struck = any(each.arrival.began_s <= left.left_s for each in case.rolled_in)
    struck &= case.dice_count > len(case.just_left)
    same_look = _ramp(new.look.similarity(old.look), 0.6, 0.9) * face
    other_kind = new.die.kind != old.die.kind and new.die.sure and old.die.sure
    unlike = math.dist(new.colour, old.colour) / 120 + abs(math.log(new.die.size / old.die.size))
    return {
        "another die is missing": 1.0,
        "shows the same face": face * unflown,
        "turned over with no hand near": (1 - face) * (1 - near_a_hand),
        "lies where it lay": math.exp(-((gap / 0.3) ** 2)) * unflown,
        "lies at the same angle": same_look * unflown,
        "another only flew over it": same_look * (gap < 0.2 and arrival.began_s < left.seen_s),
        "the missing one was hardly a die": 1 - old.die.confidence,
        "the new one is hardly a die": 1 - new.presence,
        "went while others lay on": unflown * left.others_stayed * math.exp(-gap / 3),
        "lies near": math.exp(-gap / 3),
        "looks like another die": min(1.0, other_kind + unlike),
        "was seen beside it": _ramp(left.seen_s - arrival.began_s, 0, 0.2),
        "set off from there": float(set_off_from(new, old)),
        "stayed in the hand": in_hand * (1 - _from_a_cup(new)),
        "was pushed a little way": taken * _touched(arrival.touch) * _ramp(gap, 2, 0.5) * unflown,
        "was flicked": pushed
        * _ramp(arrival.tumbled, 0.15, 0.8)
        * _ramp(moving_s, 0.9, 0.6)
        * _ramp(gap, 9, 6),
        "was struck": untouched * struck * (gap < 5),
        "jumped by itself": untouched
        * (not left.others_stayed)
        * _ramp(moving_s, 0.15, 0.35)
        * (1 - _slid(new)),
        "the camera moved": face * max(panned * unflown, _slid(new)),
        "all shifted alike": face * shifted,
        "nothing carried it there": unaided * unflown * _ramp(gap, 1.5, 3),
        "was away for long": away * _ramp(gap, 0.5, 1.5) * (1 - panned),
        "had plainly gone": (arrival.began_s > left.cleared_s) * (1 - panned),
    }
