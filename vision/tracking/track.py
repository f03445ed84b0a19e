"""The tracker's own record of one thing that may be a die. Only segments leave the package."""

import math
from dataclasses import dataclass, field, replace

from ..reader.detection import Detection
from ..reader.evidence import Evidence
from ..seen_die import Picture, SeenDie
from .covers import Floats
from .patches import SLIDING_LOOK, TUMBLING_LOOK, Patch, colour_at
from .segment import BESIDE, Arrival, Departure, Segment, State

LIKELY = 0.4  # from this score on, the detector's word counts before anything is read
PLAIN = 0.6  # and from this one, even where nothing can be read
LOST_S = 0.2  # a moving die may go unseen for this long
_IN_HAND = 0.6  # the share of a die's surroundings that a hand which holds it takes
_SPIN = 6.0  # diameters a second, at least, for a die that shows ever new faces


@dataclass(frozen=True)
class Reading:
    """What the looks at one rest have shown."""

    looks: int = 0
    evidence: Evidence | None = None
    die: SeenDie | None = None


@dataclass(eq=False)
class Track:
    """One flight and the rest that ends it. A die that moves off again begins a new track."""

    id: int
    at: complex
    axis: complex  # one diameter to the right of `look`, as the camera now shows it
    score: float  # the detector's
    look: Patch
    colour: tuple[float, ...]
    arrival: Arrival
    seen_s: float
    steady_s: float  # it has looked roughly the same since then
    state: State = State.MOVING
    step: float = 0.0  # in diameters, between its last two frames
    similarity: float = 1.0  # of the newest frame to `look`
    cover: float = 0.0  # the share of its surroundings that is covered now
    reading: Reading = field(default_factory=Reading)
    rested_at: complex | None = None  # where the picture showed it then
    left_at: complex = 0  # and where when it went missing
    floor: Floats | None = None  # what lies round it at rest
    departure: Departure | None = None
    reported: bool = False
    is_stacked: bool = False  # on another die, which more looks cannot clear up

    @property
    def size(self) -> float:
        return abs(self.axis)

    @property
    def places(self) -> tuple[complex, ...]:
        return (self.at,) if self.rested_at is None else (self.at, self.rested_at)

    @property
    def die(self) -> SeenDie | None:
        return self.reading.die

    @property
    def is_sure(self) -> bool:
        return self.die is not None and self.die.sure

    @property
    def has_landed(self) -> bool:
        """It came to rest as a die, whether or not it still lies there."""
        return self.state is not State.MOVING and self.die is not None

    @property
    def hand_nearby(self) -> bool:
        return self.cover > BESIDE

    @property
    def is_held(self) -> bool:
        return self.cover > _IN_HAND and not self.arrival.flown

    @property
    def detection(self) -> Detection:
        return Detection(self.at.real, self.at.imag, self.size, self.score)

    def gap(self, point: complex) -> float:
        return abs(self.at - point) / self.size

    def is_sized_like(self, other: "Track") -> bool:
        return 0.7 < self.size / other.size < 1.4

    def overlaps(self, other: "Track") -> bool:
        return abs(self.at - other.at) < 0.42 * max(self.size, other.size)

    def place(self, picture: Picture, at: complex, size: float) -> None:
        """Take its look afresh, at a better place and size."""
        self.at, self.axis, self.similarity = at, complex(size), 1.0
        self.look, self.colour = Patch(picture, at, size), colour_at(picture, at, size)

    def restart(self, now_s: float) -> None:
        """It was not at rest until now, so what was read of it no longer counts."""
        self.arrival, self.reading = replace(self.arrival, stopped_s=now_s), Reading()

    def count_step(self, to: Detection, now_s: float, cover: float, similarity: float) -> None:
        """Add a step to its arrival: a slide if it kept its look, and else a tumble."""
        way, old = (complex(to.x, to.y) - self.at) / self.size, self.arrival
        tumbled = slid = 0.0
        # A die in the fingers also looks different in each frame.
        free = max(0.0, 1 - max(self.cover, cover) / (_IN_HAND / 2))
        if similarity >= SLIDING_LOOK:
            slid = abs(way) * (to.score >= PLAIN)
        elif self.score >= LIKELY:
            spins = similarity < TUMBLING_LOOK and to.score >= PLAIN and cover < BESIDE
            spin = _SPIN * min(now_s - self.seen_s, LOST_S) * spins
            # One long step may be from a fingertip to the die that the hand has just uncovered.
            tumbled = free * max(min(abs(way), 1.0) if old.touch > BESIDE else abs(way), spin)
        self.arrival = replace(
            old,
            travel=old.travel + way,
            tumbled=old.tumbled + tumbled,
            slid=old.slid + slid,
            touch=max(cover, old.touch * math.exp(-max(tumbled, free * min(abs(way), 1.0)))),
        )
        self.step, self.cover, self.seen_s = abs(way), cover, now_s
        self.score = max(to.score, (self.score + to.score) / 2)
        self.restart(now_s)

    def segment(self, size_wh: tuple[int, int]) -> Segment:
        """Only for a track that has landed."""
        assert self.die
        evidence = self.reading.evidence
        return Segment(
            self.id,
            self.state,
            replace(self.die, x=self.at.real, y=self.at.imag, size=self.size),
            evidence.presence if evidence else 0.0,
            self.size / min(size_wh),
            self.colour,
            self.look,
            self.arrival,
            self.departure,
        )
