"""Keeps the rolls: which dice are logged, offered or passed over. It sees only segments."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from ..seen_die import SeenDie
from ..tracking import Moment, Segment, State
from . import rules
from .decision import Answer, Decision
from .features import Case, odd_size
from .scoring import Option, Verdict

LOG_FROM = 0.7  # the least chance of a throw that is logged: a phantom costs more than a tap
OFFER_FROM = 0.1  # and of one that is offered, even if its dice may only have been moved
_TOGETHER_S = 0.5  # a lifted cup shows its dice within this time
_REASONS = 3
_SIZES_KEPT = 12


@dataclass(eq=False)
class Roll:
    """A logged throw."""

    number: int
    at_s: float
    entries: list["Entry"] = field(default_factory=list)
    reports: int = 0
    open: bool = True  # a late die may still join it


@dataclass(eq=False)
class Entry:
    """One die of a roll. It follows that die wherever it is moved, and keeps its logged value."""

    roll: Roll
    segment: Segment  # the newest
    logged: SeenDie
    as_read: bool = True  # so a better reading may replace it
    reported_at: complex | None = None


class Referee:
    """`update` takes each of a tracker's moments in turn. With `live`, the opening is no throw."""

    def __init__(self, decide: Callable[[Case], Verdict], live: bool) -> None:
        self._decide, self._live = decide, live
        self.decisions: deque[Decision] = deque(maxlen=100)
        self._latest: Roll | None = None
        self.start_over()

    def start_over(self, die_px: float | None = None) -> None:
        """Another film begins, whose segments have ids of their own. Its dice may be known."""
        self._moment = Moment(0.0)
        self._entries: dict[int, Entry] = {}  # all by segment id
        self._offered: set[int] = set()
        self._became: dict[int, int] = {}  # from a missing die to the die that it turned out to be
        self._unlogged: dict[int, bool] = {}  # those decided lately, and whether each read sure
        self._sizes = deque([die_px] if die_px else [], _SIZES_KEPT)  # as in the first frame
        if self._latest:
            self._latest.open = False

    @property
    def lying(self) -> list[Segment]:
        return [die for die in self._moment.dice if die.state is State.RESTING]

    @property
    def usual_sizes(self) -> list[float]:
        """The diameters of the dice logged lately, as they would look now, the smallest first."""
        return sorted(size * self._moment.zoom for size in self._sizes)

    def is_offered(self, die: Segment) -> bool:
        return die.id in self._offered

    def is_known(self, die: Segment) -> bool:
        """Whether it counts as a die in view, and was not passed over as clutter."""
        return die.id in self._entries or die.id in self._offered

    def has_jumped_from(self, at: complex) -> bool:
        """Whether a die in view lay here until it moved with no hand, as a bumped camera shows."""
        lying = {die.id for die in self.lying}
        moved = (die for die in self._moment.dice if self._became.get(die.id) in lying)
        return any(old.gap(at) < 0.6 and not old.left.touched for old in moved)

    def shown(self, die: Segment) -> SeenDie:
        """A die keeps its logged value, wherever it lies and whatever it now shows."""
        entry = self._entries.get(die.id)
        return die.showing(entry.logged) if entry and not self.is_offered(die) else die.die

    def log_as_new(self, dice: Sequence[Segment], at_s: float) -> Roll:
        """A player says that these dice are a roll."""
        roll = self._begin(at_s)
        roll.open = False
        self._enter(roll, dice)
        return roll

    def offer(self, dice: Iterable[Segment]) -> None:
        """A player says that these dice belong to no roll."""
        for die in dice:
            self._offered.add(die.id)
            self._unlogged.pop(die.id, None)
            if entry := self._entries.pop(die.id, None):
                entry.roll.open = False

    def take_in(self, moment: Moment) -> None:
        """Note a moment without judging it. What has landed goes on offer."""
        self._remember(moment)
        self.offer(moment.landed)

    def update(self, moment: Moment, requests: Sequence[Sequence[str]] = ()) -> list[Roll]:
        """The rolls that this moment begins or amends."""
        self._remember(moment)
        changed: list[Roll] = []
        cleared_up = [d for d in self.lying if d.die.sure > self._unlogged.get(d.id, True)]
        if opening := [die for die in moment.landed if die.arrival.opening]:
            changed += self._open_with(opening)
        landed = [die for die in (*moment.landed, *cleared_up) if not die.arrival.opening]
        changed += self._follow_on(landed)
        if arrived := [die for die in landed if die in cleared_up or die.id not in self._entries]:
            changed += self._judge(arrived, requests)
        changed += [entry.roll for entry in self._entries.values() if self._reads_better(entry)]
        return sorted(set(changed), key=lambda roll: roll.number)

    def _remember(self, moment: Moment) -> None:
        self._moment, dice = moment, {die.id: die for die in moment.dice}
        for id in [id for id, new in self._became.items() if id != new and id in dice]:
            if not dice[id].departure:
                self._take_back(dice[id])
        self._entries = {id: entry for id, entry in self._entries.items() if id in dice}
        for id, entry in self._entries.items():
            entry.segment = dice[id]
        self._offered &= dice.keys()
        self._became = {
            id: new for id, new in self._became.items() if id in dice and dice[id].departure
        }
        self._unlogged = {
            id: sure
            for id, sure in self._unlogged.items()
            if id in dice and moment.at_s - dice[id].arrival.stopped_s < 2 * rules.LATE_DIE_S + 0.5
        }

    def _take_back(self, old: Segment) -> None:
        """A missing die lies there again, and takes its value back from what it was taken for."""
        id = self._became.pop(old.id)
        while self._became.get(id, id) != id:
            id = self._became[id]
        if id != old.id:
            self._became[id] = id
            if entry := self._entries.pop(id, None):
                self._entries[old.id] = entry
                self._offered.add(id)
        if old.id not in self._entries and old.die.sure:
            self._offered.add(old.id)

    def _missing(self) -> list[Segment]:
        earlier = (die for die in self._moment.dice if die not in self._moment.landed)
        return [die for die in earlier if die.departure and die.id not in self._became]

    def _open_with(self, dice: Sequence[Segment]) -> list[Roll]:
        usual, first = self.usual_sizes, [die for die in self._moment.dice if die.arrival.opening]
        thrown = [die for die in rules.opening_throw(first) if die in dice and not self._live]
        plain = (die for die in dice if rules.is_plain(die) and odd_size(die, usual) < 1)
        offered = [die for die in plain if die not in thrown and die.span < rules.MAX_SPAN]
        self._offered |= {die.id for die in offered}
        reason = "plain dice in the first frame" if thrown else "was there all along"
        self._explain(dice, thrown, offered, float(bool(thrown)), (reason,))
        return [self._log(thrown, self._joins_latest(thrown))] if thrown else []

    def _follow_on(self, landed: Sequence[Segment]) -> list[Roll]:
        """Dice of the last roll that tottered, spun down or were struck by a late one."""
        roll, changed = self._latest, []
        if not (roll and roll.open):
            return []
        dice, missing = [entry.segment for entry in roll.entries], self._missing()
        pairs = [(new, old) for new in landed for old in dice if old in missing]
        for new, old in sorted(pairs, key=lambda pair: pair[1].gap(pair[0].origin)):
            free = new.id not in self._entries and old.id in self._entries
            if free and rules.rolled_on(new, old, dice, roll.at_s):
                self._carry_over(new, old)
                turned = new.face != old.face and (new.die.sure or old.gap(new.at) > 0.25)
                if turned or new.arrival.flown:
                    self._entries[new.id].logged = new.die
                    roll.at_s = max(roll.at_s, new.arrival.stopped_s)
                    changed.append(roll)
                    self._explain([new], [new], [], 1.0, ("rolled on after its throw",))
        return changed

    def _carry_over(self, new: Segment, old: Segment) -> None:
        self._became[old.id] = new.id
        if entry := self._entries.pop(old.id, None):
            self._entries[new.id], entry.segment = entry, new
        if old.id in self._offered:
            self._offered.add(new.id)

    def _reconsidered(self, arrived: Sequence[Segment]) -> list[Segment]:
        """Dice that made no throw a moment ago. Those that follow may show that they did."""
        since_s = min(new.arrival.began_s for new in arrived) - _TOGETHER_S
        recent = (die for die in self.lying if die.id in self._unlogged and die not in arrived)
        again = [*arrived, *(die for die in recent if die.arrival.stopped_s > since_s)]
        ids = {die.id for die in again}
        for old in self._moment.dice:
            if (new_id := self._became.get(old.id)) in ids:
                del self._became[old.id]
                if entry := self._entries.pop(new_id, None):
                    self._entries[old.id], entry.segment = entry, old
        self._offered -= ids
        return again

    def _judge(self, arrived: Sequence[Segment], requests: Sequence[Sequence[str]]) -> list[Roll]:
        arrived = self._reconsidered(arrived)
        # Dice that were logged a moment ago speak for those from the same cup or hand.
        since_s = min(new.arrival.began_s for new in arrived) - _TOGETHER_S
        lying = [die for die in self.lying if die not in arrived and self.is_known(die)]
        fellows = [
            die
            for die in lying
            if die.arrival.stopped_s > since_s and rules.came_together(die, arrived)
            if die.id in self._entries and die.id not in self._unlogged
        ]
        others = [die for die in lying if die.arrival.stopped_s <= since_s]
        clutter = sum(die not in arrived and not self.is_known(die) for die in self.lying)
        case = Case(
            [*arrived, *fellows], self._missing(), others, self.usual_sizes, requests, clutter
        )
        verdict = self._decide(case)
        if_thrown = [each.new for each in verdict.if_thrown if each.role == "thrown"]
        is_throw = verdict.chance >= LOG_FROM and (
            rules.shows_a_die(if_thrown) or self._joins_latest(if_thrown)
        )
        story = [e for e in (verdict.if_thrown if is_throw else verdict.if_not) if e.new in arrived]
        thrown = [each.new for each in story if each.role == "thrown"]
        joins = bool(thrown) and self._joins_latest(thrown)
        if thrown and not joins and rules.was_shaken(case, lying):
            unmoved = [each.new for each in story if each.old and self.is_known(each.old)]
            thrown += [die for die in (*lying, *unmoved) if die.die.sure or die.id in self._entries]
        for each in story:
            if each.old:
                self._carry_over(each.new, each.old)
        is_doubtful = not is_throw and verdict.chance >= OFFER_FROM
        offered = [die for die in if_thrown if is_doubtful and die in arrived]
        offered += [each.new for each in story if self._is_worth_offering(each, case)]
        self._offered |= {die.id for die in offered}
        self._unlogged |= {die.id: die.die.sure for die in arrived}
        sign = 1 if is_throw else -1
        ranked = sorted(verdict.reasons.items(), key=lambda reason: -sign * reason[1])
        reasons = tuple(name for name, weight in ranked[:_REASONS] if sign * weight > 0)
        self._explain(arrived, thrown, offered, verdict.chance, reasons)
        if not thrown:
            return []
        roll = self._log(thrown, joins)
        for old in self._missing():  # these were thrown or put away, and explain no later die
            if old.state is State.GONE or not (old.left.touched or old.left.panned > 1):
                self._became[old.id] = old.id
        self._ask_after_collisions(thrown, story)
        return [roll]

    def _is_worth_offering(self, option: Option, case: Case) -> bool:
        """A die that was set down, or a plain new one that was taken for clutter."""
        new = option.new
        if new.arrival.was_there or odd_size(new, case.usual_sizes) == 1:
            return False
        return option.role == "set down" or (option.role == "no die" and new.die.sure)

    def _ask_after_collisions(self, thrown: Sequence[Segment], story: Sequence[Option]) -> None:
        for die in thrown:
            for each in story:
                if (
                    each.old
                    and each.new not in thrown
                    and rules.mistakable(die, each.new, each.old)
                ):
                    either = tuple(d.value for d in (die.die, each.new.die) if d.value is not None)
                    entry = self._entries[die.id]
                    entry.logged = replace(die.die, sure=False, confidence=0.5, likeliest=either)
                    entry.as_read = False

    def _reads_better(self, entry: Entry) -> bool:
        """Takes the new reading of a die whose picture has cleared, or of an unsure one nudged."""
        logged, die = entry.logged, entry.segment
        if not entry.as_read or die.departure or self.is_offered(die):
            return False
        if die.arrival.began_s > entry.roll.at_s:
            better = die.die.sure > logged.sure and rules.may_have_shown(logged, die)
        else:
            other_face = (logged.kind, logged.value) != die.face
            likelier = die.die.sure or die.die.confidence > logged.confidence
            better = die.die.sure != logged.sure or (other_face and likelier)
        if better:
            entry.logged = die.die
        return better

    def _joins_latest(self, thrown: Sequence[Segment]) -> bool:
        roll, began_s = self._latest, min(die.arrival.began_s for die in thrown)
        if not (roll and roll.open and began_s - roll.at_s < rules.LATE_DIE_S):
            return False
        return 2 * sum(not entry.segment.departure for entry in roll.entries) > len(roll.entries)

    def _begin(self, at_s: float) -> Roll:
        self._latest = Roll(self._latest.number + 1 if self._latest else 1, at_s)
        return self._latest

    def _log(self, thrown: Sequence[Segment], joins: bool) -> Roll:
        stopped_s = max(die.arrival.stopped_s for die in thrown)
        roll = self._latest if self._latest and joins else self._begin(stopped_s)
        roll.at_s = max(roll.at_s, stopped_s)
        self._enter(roll, thrown)
        return roll

    def _enter(self, roll: Roll, dice: Sequence[Segment]) -> None:
        for die in dice:
            self._entries[die.id] = Entry(roll, die, die.die)
            roll.entries.append(self._entries[die.id])
            self._offered.discard(die.id)
            self._unlogged.pop(die.id, None)
        self._sizes += (die.die.size / self._moment.zoom for die in dice if rules.is_plain(die))

    def _explain(
        self,
        dice: Sequence[Segment],
        thrown: Sequence[Segment],
        offered: Sequence[Segment],
        chance: float,
        reasons: tuple[str, ...],
    ) -> None:
        answer: Answer = "logged" if thrown else "offered" if offered else "passed"
        shown = tuple(die.die for die in dict.fromkeys(thrown or offered or dice))
        self.decisions.append(Decision(self._moment.at_s, shown, answer, chance, reasons))
