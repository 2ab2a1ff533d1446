"""What can happen to a session, and what a session asks to have done."""

from dataclasses import dataclass
from typing import Literal

from undersong.domain.guide import Request
from undersong.domain.listen import Concentration, Listen, Outcome
from undersong.domain.mood import Feeling
from undersong.domain.situation import Situation, check_feeling
from undersong.mix.entry import Entry

Scale = Literal[1, 2, 3, 4, 5]
When = Literal["now", "next", "later"]


@dataclass(frozen=True, slots=True)
class Skipped:
    """The listener leaves the playing track."""

    entry: str


@dataclass(frozen=True, slots=True)
class Kept:
    """The listener wants to hear all of the playing track."""

    entry: str


@dataclass(frozen=True, slots=True)
class WentBack:
    """The listener returns to the track before."""

    entry: str


@dataclass(frozen=True, slots=True)
class Sought:
    """The listener moves within the playing track."""

    entry: str
    position_s: float


@dataclass(frozen=True, slots=True)
class Judged:
    """The playing track is good for the activity, or is not, and so is left."""

    entry: str
    suits: bool


@dataclass(frozen=True, slots=True)
class Discarded:
    """Not this one: the playing track, or one that is coming, is turned down for the journey."""

    entry: str


@dataclass(frozen=True, slots=True)
class Felt:
    """How the listener feels after this entry. With no feeling, they decline to say."""

    entry: str
    feeling: Feeling | None = None
    closeness: Literal[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10] | None = None

    def __post_init__(self) -> None:
        if self.feeling:
            check_feeling(self.feeling)


@dataclass(frozen=True, slots=True)
class Paused:
    """The music is to wait."""


@dataclass(frozen=True, slots=True)
class Resumed:
    """The music is to go on."""


@dataclass(frozen=True, slots=True)
class ConcentrationSet:
    """The listener says how well they are concentrating, or retracts it."""

    level: Concentration | None


@dataclass(frozen=True, slots=True)
class Sensed:
    """What sensing makes of the last minutes."""

    level: Concentration | None
    away: bool = False
    idle_s: float = 0.0
    """For how long there has been no input."""


@dataclass(frozen=True, slots=True)
class Doubted:
    """Sensing is unsure of this entry, which has just ended, and would like to ask."""

    entry: str


@dataclass(frozen=True, slots=True)
class Answered:
    """The answer to the question about this entry. With neither scale, it is a dismissal."""

    entry: str
    concentration: Scale | None = None
    preference: Scale | None = None


@dataclass(frozen=True, slots=True)
class BreakSet:
    """A break is taken, or else ended or declined."""

    on: bool


@dataclass(frozen=True, slots=True)
class TimerSet:
    """A break is to be offered after so many minutes of work, or never."""

    minutes: Literal[25, 50, 90] | None


@dataclass(frozen=True, slots=True)
class Requested:
    """The answer to `Consult`."""

    requests: tuple[Request, ...]


@dataclass(frozen=True, slots=True)
class WholeSet:
    """Tracks are to play whole, or may be abridged."""

    on: bool | None
    """None leaves it to the guides."""


@dataclass(frozen=True, slots=True)
class OutputClaimed:
    """This client becomes the one that sounds."""

    client: str
    only_if_free: bool = False


@dataclass(frozen=True, slots=True)
class OutputLeft:
    client: str


@dataclass(frozen=True, slots=True)
class Progressed:
    """The output is sounding this entry."""

    client: str
    entry: str
    position_s: float
    heard_s: float
    seeks: int = 0
    """How many of the session's seeks the output has carried out."""


@dataclass(frozen=True, slots=True)
class Ended:
    """The output has played this entry to its end."""

    client: str
    entry: str
    heard_s: float


@dataclass(frozen=True, slots=True)
class Failed:
    """The output cannot play this entry."""

    client: str
    entry: str


@dataclass(frozen=True, slots=True)
class Filled:
    """The answer to `Refill`."""

    entry: Entry


@dataclass(frozen=True, slots=True)
class Withdrawn:
    """The library has changed, and these tracks should no longer be planned."""

    tracks: frozenset[str]


@dataclass(frozen=True, slots=True)
class Banned:
    """These tracks must go, even if one is playing or the listener asked for it."""

    tracks: frozenset[str]


@dataclass(frozen=True, slots=True)
class Queued:
    """The listener asks for these: at once, after this track, or after all that they asked for."""

    entries: tuple[Entry, ...]
    when: When


@dataclass(frozen=True, slots=True)
class Removed:
    """A coming entry is taken out, which says nothing of its track."""

    entry: str


@dataclass(frozen=True, slots=True)
class Moved:
    """A coming entry is put before another, or else last."""

    entry: str
    before: str | None = None


@dataclass(frozen=True, slots=True)
class Cleared:
    """All that the listener queued is taken out."""


@dataclass(frozen=True, slots=True)
class Undone:
    """A press on this entry has been taken back."""

    entry: str
    outcome: Outcome


@dataclass(frozen=True, slots=True)
class Restored:
    """The output has outlived a session, and hands over its entries under their old ids."""

    client: str
    situation: Situation
    entries: tuple[Entry, ...]
    position_s: float
    heard_s: float
    seeks: int


@dataclass(frozen=True, slots=True)
class Redirected:
    """The listener asked for other music."""

    situation: Situation


@dataclass(frozen=True, slots=True)
class Timed:
    """The listener set or cleared the timer, and wants the same music."""

    minutes: float | None


@dataclass(frozen=True, slots=True)
class Closed:
    pass


Press = Skipped | Kept | WentBack | Sought | Judged
Report = Progressed | Ended | Failed
Setting = Paused | Resumed | WholeSet | OutputClaimed | OutputLeft
Attention = ConcentrationSet | Sensed | Doubted | Answered | BreakSet | TimerSet | Requested
Edit = Queued | Removed | Moved | Cleared | Undone
Replan = Filled | Withdrawn | Banned | Edit | Restored | Redirected | Timed | Closed
Event = Press | Report | Setting | Attention | Replan | Discarded | Felt


@dataclass(frozen=True, slots=True)
class Record:
    """Journal this listen, and learn from it."""

    listen: Listen


@dataclass(frozen=True, slots=True)
class Remember:
    """Journal this value of a field of `State`, for later sessions to start with."""

    name: str
    value: bool | int | None


@dataclass(frozen=True, slots=True)
class Teach:
    """Tell sensing how well the listener concentrated during this entry."""

    entry: str
    level: int


@dataclass(frozen=True, slots=True)
class Correct:
    """Tell sensing how well the listener is concentrating now, or with None that they retract."""

    level: Concentration | None


@dataclass(frozen=True, slots=True)
class Consult:
    """A track has begun: answer with the guides' requests, as `Requested`."""

    track: str


@dataclass(frozen=True, slots=True)
class PassOver:
    """Choose this track no more, until the library changes."""

    track: str


@dataclass(frozen=True, slots=True)
class Decline:
    """Choose this track no more, until the listener asks for other music or none is left."""

    track: str


@dataclass(frozen=True, slots=True)
class Refill:
    """Choose a track, and answer with `Filled` if there is one."""


Effect = Record | Remember | Teach | Correct | Consult | PassOver | Decline | Refill
