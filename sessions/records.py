"""What the log stores. These shapes are also the JSON of the routes and the exports."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, StringConstraints

MOST_DICE = 200
MOST_PLAYERS = 30
MOST_NAME_CHARS = 60
MOST_NOTE_CHARS = 2000

Json = dict[str, Any]
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MOST_NAME_CHARS)
]
Note = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MOST_NOTE_CHARS)]
Origin = Literal["read", "corrected", "typed", "virtual"]
Source = Literal["camera", "photo", "typed", "virtual"]
Status = Literal["waiting", "played", "dismissed"]


def now() -> datetime:
    """Shown to people and never used for order, because a Pi has no battery clock."""
    return datetime.now(UTC).replace(microsecond=0).astimezone()


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class FirstValue(Record):
    kind: str
    value: int | None
    confidence: float | None
    origin: Origin


class LoggedDie(Record):
    id: int = Field(description="Within its roll. Never reused.")
    kind: str
    value: int | None
    origin: Origin
    sure: bool = True
    confirmed: bool = Field(default=False, description="A person checked or set the value.")
    confidence: float | None = None
    x: float | None = None
    y: float | None = None
    size: float | None = None
    place: tuple[float, float] | None = Field(
        default=None, description="On the floor, in the roll's unit."
    )
    likeliest: tuple[int, ...] = ()
    flag: str | None = None
    first: FirstValue | None = Field(
        default=None, description="What it was before its first change."
    )


class Photo(Record):
    id: int
    width: int = Field(gt=0)
    height: int = Field(gt=0)
    private: bool = Field(default=False, description="Hidden dice may lie in it: game master only.")


class Result(Record):
    """A game's outcome, as it was worded when the dice fell."""

    text: str
    detail: str = ""
    tone: Literal["plain", "good", "mixed", "bad", "warn"] = "plain"
    who: str | None = None
    facts: Json = {}
    fate: Json | None = Field(
        default=None, description="Marks for the photo; indices are into `dice`."
    )


class LoggedRoll(Record):
    id: int
    session: int
    number: int = Field(description="Counts from 1 in its session.")
    revision: int = 0
    at: AwareDatetime
    source: Source
    status: Status
    game: str
    seed: int
    dice: tuple[LoggedDie, ...] = Field(max_length=MOST_DICE, description="The dice thrown.")
    resting: tuple[LoggedDie, ...] = Field(default=(), description="In view, but not thrown.")
    removed: tuple[LoggedDie, ...] = Field(default=(), description="Taken out by a correction.")
    photo: Photo | None = None
    unit: Literal["mm", "px"] = "px"
    near_tie: float = 0.0
    player: Name | None = None
    asked: str | None = Field(default=None, description="The request that it answered.")
    outcome: Result | None = None
    used: bool = Field(default=False, description="A game took it. If not, it can be claimed.")
    not_rewound: bool = Field(default=False, description="Changed after play had moved on.")
    checked: bool = Field(default=False, description="A person confirmed or corrected its dice.")
    hidden: bool = False
    note: Note = ""

    @property
    def settled(self) -> bool:
        return all(die.sure and die.value is not None for die in self.dice)

    @property
    def who(self) -> str | None:
        """The character, the player, or both."""
        character = self.outcome.who if self.outcome else None
        if character and self.player and character != self.player:
            return f"{character} ({self.player})"
        return character or self.player


class LoggedMove(Record):
    id: int
    session: int
    after: int = Field(description="The number of the roll that it follows.")
    at: AwareDatetime
    game: str
    name: str
    seed: int
    outcome: Result | None = None
    undone: bool = False


class Session(Record):
    id: int
    name: Name
    campaign: Name
    status: Literal["playing", "paused", "ended"]
    started_at: AwareDatetime
    ended_at: AwareDatetime | None = None
    game: str
    players: tuple[Name, ...] = Field(default=(), max_length=MOST_PLAYERS)
    turn: Name | None = None
    take_turns: bool = Field(default=False, description="The turn passes on after each roll.")


class Replay(BaseModel):
    """What it takes to play a recent roll again. Numbers other than `roll` are blobs."""

    roll: int
    before: int | None  # the game's state; None is its start
    moves: list[int] = []  # made since


class Play(BaseModel):
    """Where a session stands, so that start-up replays nothing."""

    states: dict[str, int] = {}  # each game's blob
    rolls: int = 0
    queue: list[int] = []
    trail: list[Replay] = []
    step: int = 0  # the event that last changed the game
    undo: int | None = None


class Event(Record):
    id: int
    type: Literal["roll", "waiting", "changed", "move", "session", "undo"]
    data: str  # JSON, passed on as it is
