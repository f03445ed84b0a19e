"""The few rules that stand beside the fitted decision. Each can be said in its docstring."""

import math
from collections.abc import Sequence

from ..seen_die import SeenDie
from ..tracking import Segment, State
from ..tracking.segment import AT_ONCE_S
from ..tracking.stacks import look_alike
from .features import LEAST_CUP, Case, set_off_from

LATE_DIE_S = 1.0
_PAUSE_S = 0.28  # dice that lay no longer than this had not really stopped
_DIE_LIKE = 0.8  # the least presence of a thing that counts in a clip's opening
MAX_SPAN = 0.4  # of the picture's shorter side: a larger thing is a dish or a printed circle


def is_plain(die: Segment) -> bool:
    """A plain die reads for sure, or is surely a die and shows a likely face."""
    return die.die.sure or (die.presence > _DIE_LIKE and die.die.confidence > 0.6)


def shows_a_die(things: Sequence[Segment]) -> bool:
    """A throw needs one thing that flew or is a plain die, or a screw in a shaken box would do."""
    return any(each.arrival.flown or is_plain(each) for each in things)


def opening_throw(things: Sequence[Segment]) -> list[Segment]:
    """A clip opens with a throw if one die reads for sure, and half of what is like it is plain."""
    dice = [each for each in things if each.presence > _DIE_LIKE and each.span < MAX_SPAN]
    is_throw = any(each.die.sure for each in dice) and 2 * sum(map(is_plain, dice)) >= len(dice)
    return dice if is_throw else []


def came_together(logged: Segment, later: Sequence[Segment]) -> bool:
    """Later dice share a throw with one from a cup, or one that still rolled when they came."""
    seen_s = min((new.arrival.began_s for new in later if new.die.sure), default=math.inf)
    return logged.arrival.cup_area > LEAST_CUP or (
        logged.arrival.flown and seen_s < logged.arrival.stopped_s
    )


def rolled_on(new: Segment, old: Segment, roll: Sequence[Segment], at_s: float) -> bool:
    """A die that sets off by itself within a second of its throw has not finished that throw.

    If the whole `roll` sets off and moves for a while, it is being thrown again.
    """
    lay_s, gap = old.left.left_s - old.arrival.stopped_s, old.gap(new.at)
    if old.left.seen_s - at_s > LATE_DIE_S or not set_off_from(new, old):
        return False
    if old.left.touched:
        return gap < 1 and lay_s < _PAUSE_S
    if 2 * sum(die.state is State.RESTING for die in roll) >= len(roll):
        return True
    toppled = len(roll) == 1 and gap < 1 and not new.arrival.flown
    shaken_again = (
        all(die.die.sure for die in roll) and new.arrival.stopped_s - old.left.left_s > AT_ONCE_S
    )
    return lay_s < _PAUSE_S * (1.5 if toppled else 1) and not shaken_again


def may_have_shown(logged: SeenDie, nudged: Segment) -> bool:
    """A nudge settles an unsure die, unless it ends on a face that the die cannot have shown."""
    if nudged.arrival.flown:
        return False
    likely = logged.likeliest[:2] if logged.confidence < 0.8 else (logged.value,)
    return logged.flag is not None or logged.confidence < 0.35 or nudged.die.value in likely


def was_shaken(case: Case, lying: Sequence[Segment]) -> bool:
    """If most dice set off with no hand near, the shake throws all, even one that stays put."""
    left_s = min((old.left.left_s for old in case.set_off), default=0.0)
    took_time = any(new.arrival.stopped_s > left_s for new in case.arrived)  # or it is a cut
    return took_time and len(case.set_off) >= max(2, len(lying))


def mistakable(thrown: Segment, knocked: Segment, before: Segment) -> bool:
    """After two like dice collide, only a player can say which of them was thrown."""
    only_slid = knocked.face == before.face and before.gap(knocked.at) < 1
    differ = thrown.face != knocked.face
    return look_alike(thrown, knocked) and before.gap(thrown.at) < 5 and differ and not only_slid
