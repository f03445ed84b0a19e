"""The dice known to lie on the tray, kept from one rest to the next."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..reading import Picture, SeenDie
from .changes import share_set
from .judging import LONG_FLIGHT, Lying, ask_where_mistakable, find_moved
from .motion import Motion
from .patches import is_on_skin, likeness, patch_at, same_floor
from .replay import Replay
from .sway import Shift

_SAME_PLACE = 0.3  # in diameters
_SAME_LOOK = 0.88
_SIMILAR_LOOK = 0.65
_IN_HAND_S = 4.0  # a die that is put back within this time was only moved
_UNDER_HAND_S = 12.0
_MOST_COVERED = 200
_PLAUSIBLE = 0.35  # below this confidence, only its flight shows that a thing is a die


@dataclass
class News:
    thrown: list[Lying] = field(default_factory=list)
    # Dice that moved with no hand near, each with what it shows now.
    rolled_on: list[tuple[Lying, SeenDie]] = field(default_factory=list)


def _moved_to(known: Lying, found: Lying) -> None:
    """The die keeps its logged value, wherever it lies and whatever it now shows."""
    known.seen = replace(known.seen, x=found.seen.x, y=found.seen.y, size=found.seen.size)
    known.at, known.size, known.patch = found.at, found.size, found.patch
    known.missing_since_s, known.went, known.covered = None, None, False
    if found.shows.sure or not known.shows.sure:
        known.shows = found.shows


class Ledger:
    def __init__(self, scale: float) -> None:
        """`scale` takes the picture's pixels to the small frame's."""
        self._dice: list[Lying] = []
        self._scale = scale

    @property
    def lying(self) -> list[Lying]:
        return [die for die in self._dice if die.missing_since_s is None]

    def place(self, die: SeenDie, picture: Picture) -> Lying:
        at = complex(die.x, die.y)
        patch = patch_at(picture, at, die.size)
        return Lying(die, die, at * self._scale, die.size * self._scale, patch)

    def adopt(self, found: Sequence[Lying]) -> None:
        """Take dice as lying there, without calling them thrown."""
        self._dice += found

    def update(
        self,
        found: Sequence[Lying],
        moving: Sequence[Lying],
        picture: Picture,
        motion: Motion,
        opening: bool,
    ) -> News:
        """`opening` is a clip's first rest, where dice count though nothing was seen to move."""
        replay = Replay(motion)
        self._follow_camera(motion.rest.shift_to(motion.now))
        arrived, unseen = self._match_unmoved(found)
        arrived = [die for die in arrived if die not in moving and not _is_held(die, replay)]
        missing = [die for die in unseen if not self._is_overlooked(die, picture, replay, arrived)]
        for die in missing:
            die.went = die.went or replay.departure(die.at)
        noticed_late = [
            die
            for die in arrived
            if not (opening or replay.differs_at(die.at))
            and all(die.gap(old) > _SAME_PLACE for old in missing)
        ]
        arrived = [die for die in arrived if die not in noticed_late]
        recent = [die for die in missing if _could_return(die, motion.now.at_s)]
        moved = find_moved(arrived, recent, replay)
        news = News([die for die in arrived if die not in moved])
        ask_where_mistakable(news.thrown, moved)
        for new, old in moved.items():
            if old.missing_since_s is None and not replay.hand_came_near(old.at):
                news.rolled_on.append((old, new.seen))
            _moved_to(old, new)
        self._note_missing([die for die in missing if die.went], picture, motion.now.at_s)
        self.adopt(noticed_late + news.thrown)
        if not any(_is_plausible(die, replay) for die in news.thrown):
            news.thrown = []
        return news

    def _follow_camera(self, shift: Shift) -> None:
        for die in self._dice:
            die.at = shift(die.at)
            die.seen = replace(die.seen, x=die.at.real / self._scale, y=die.at.imag / self._scale)

    def _match_unmoved(self, found: Sequence[Lying]) -> tuple[list[Lying], list[Lying]]:
        arrived, unseen = [], list(self._dice)
        for new in found:
            near = [old for old in unseen if new.gap(old) < _SAME_PLACE]
            known = next((old for old in near if _is_unmoved(new, old)), None)
            if known:
                unseen.remove(known)
                _moved_to(known, new)
            else:
                arrived.append(new)
        return arrived, unseen

    def _patch(self, die: Lying, picture: Picture) -> Picture:
        return patch_at(picture, die.at / self._scale, die.size / self._scale)

    def _is_overlooked(
        self, die: Lying, picture: Picture, replay: Replay, arrived: Sequence[Lying]
    ) -> bool:
        if die.missing_since_s is not None or any(new.gap(die) < _SAME_PLACE for new in arrived):
            return False
        return (
            not replay.differs_at(die.at)
            or likeness(self._patch(die, picture), die.patch) > _SAME_LOOK
        )

    def _note_missing(self, missing: Sequence[Lying], picture: Picture, at_s: float) -> None:
        for die in missing:
            covered = not same_floor(self._patch(die, picture), die.patch)
            if die.missing_since_s is None:
                die.missing_since_s, die.covered = at_s, covered
            elif die.covered and not covered:
                die.missing_since_s, die.covered = at_s, False
            elif not die.covered and at_s - die.missing_since_s > _IN_HAND_S:
                self._dice.remove(die)
        for die in [die for die in self._dice if die.covered][:-_MOST_COVERED]:
            self._dice.remove(die)


def _could_return(die: Lying, at_s: float) -> bool:
    return at_s - (die.missing_since_s or at_s) < (_UNDER_HAND_S if die.covered else _IN_HAND_S)


def _is_held(die: Lying, replay: Replay) -> bool:
    return (
        share_set(replay.hands, die.at, die.size) > 0.5
        and is_on_skin(die.patch, patch_at(replay.before, die.at, die.size))
        and replay.arrival(die.at).flight < LONG_FLIGHT
    )


def _is_unmoved(new: Lying, old: Lying) -> bool:
    if old.missing_since_s is not None and not old.covered:
        return False
    alike = likeness(new.patch, old.patch)
    if new.face == old.face and new.gap(old) < _SAME_PLACE / 2:
        return alike > _SIMILAR_LOOK
    # One pip more or less changes little of a die's look.
    return alike > (_SAME_LOOK if new.face == old.face or not new.seen.sure else 0.97)


def _is_plausible(die: Lying, replay: Replay) -> bool:
    clear = die.seen.confidence > _PLAUSIBLE or die.seen.flag == "emblem"
    return clear or replay.arrival(die.at).flight >= LONG_FLIGHT
