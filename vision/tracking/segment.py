"""What the tracker reports. Points are x + iy in the frame's pixels; distances are diameters."""

import math
from dataclasses import dataclass, replace
from enum import Enum

from ..seen_die import SeenDie
from .patches import Patch

FLIGHT = 1.5  # diameters of tumbling that no push or jolt gives
AT_ONCE_S = 0.3  # from going missing to being seen again, for a die that never left the floor
BESIDE = 0.08  # from this share of its surroundings on, a cover is beside a die


class State(Enum):
    """Each track is in exactly one of these."""

    MOVING = "moving"  # or not yet still for long enough
    RESTING = "resting"
    HIDDEN = "hidden"  # it rested, and its place cannot be seen
    GONE = "gone"  # it rested, and its place was seen without it


@dataclass(frozen=True)
class Arrival:
    """How a die came to where it lies."""

    began_s: float  # when it was first seen
    stopped_s: float  # it has looked the same since then
    travel: complex = 0  # from where it was first seen
    tumbled: float = 0.0  # in the open, showing ever new faces
    slid: float = 0.0  # keeping its look, whether pushed, carried or panned over
    restless_s: float = 0.0  # how long any die tumbled in the open, in the second before it stopped
    touch: float = 0.0  # the share of its surroundings last covered; this fades as it rolls free
    cup_area: float = 0.0  # of a cup or card that had just stood round it, in square diameters
    hand_in_view: bool = False  # anywhere in the picture, when it was first seen
    opening: bool = False  # it already lay so in the first frame
    was_there: bool = False  # it looked the same well before it was found

    @property
    def flown(self) -> bool:
        return self.tumbled >= FLIGHT


@dataclass(frozen=True)
class Departure:
    """How a resting die went out of sight."""

    seen_s: float  # the last frame that showed it
    left_s: float  # the first that did not
    touch: float = 0.0  # the share of its surroundings that was covered then
    others_stayed: bool = False  # other dice lay on
    cleared_s: float = math.inf  # when the tray was next seen with no hand in it
    panned: float = 0.0  # the furthest that the camera has been from there since

    @property
    def touched(self) -> bool:
        return self.touch > BESIDE


@dataclass(frozen=True, eq=False)
class Segment:
    """One arrival, the rest that follows, and any departure. A die that moves on has a new one."""

    id: int
    state: State
    die: SeenDie  # as last read, at its present place
    presence: float  # the reader's chance that this is a die at all
    span: float  # its diameter as a share of the picture's shorter side
    colour: tuple[float, ...]
    look: Patch
    arrival: Arrival
    departure: Departure | None = None

    @property
    def at(self) -> complex:
        return complex(self.die.x, self.die.y)

    @property
    def origin(self) -> complex:
        return self.at - self.arrival.travel * self.die.size

    @property
    def face(self) -> tuple[str, int | None]:
        return self.die.kind, self.die.value

    @property
    def left(self) -> Departure:
        """Its departure. Only for a die that is hidden or gone."""
        assert self.departure
        return self.departure

    def gap(self, point: complex) -> float:
        return abs(self.at - point) / self.die.size

    def showing(self, reading: SeenDie) -> SeenDie:
        """That reading, at this die's place."""
        return replace(reading, x=self.die.x, y=self.die.y, size=self.die.size)


@dataclass(frozen=True)
class Moment:
    """The dice that have come to rest and are still remembered, as of one frame."""

    at_s: float
    dice: tuple[Segment, ...] = ()
    landed: tuple[Segment, ...] = ()  # those reported for the first time; they stopped together
    zoom: float = 1.0  # how much larger things look than in the first frame
