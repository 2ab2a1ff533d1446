"""What can happen to a session, and what a session asks to have done."""

from dataclasses import dataclass

from undersong.domain.listen import Concentration, Listen
from undersong.domain.situation import Situation
from undersong.mix.entry import Entry


@dataclass(frozen=True, slots=True)
class Skipped:
    entry: str


@dataclass(frozen=True, slots=True)
class Kept:
    entry: str


@dataclass(frozen=True, slots=True)
class WentBack:
    entry: str


@dataclass(frozen=True, slots=True)
class Sought:
    entry: str
    position_s: float


@dataclass(frozen=True, slots=True)
class Paused:
    pass


@dataclass(frozen=True, slots=True)
class Resumed:
    pass


@dataclass(frozen=True, slots=True)
class ConcentrationSet:
    level: Concentration | None


@dataclass(frozen=True, slots=True)
class WholeSet:
    on: bool


@dataclass(frozen=True, slots=True)
class OutputClaimed:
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
class Redirected:
    """The listener asked for other music."""

    situation: Situation


@dataclass(frozen=True, slots=True)
class Closed:
    pass


Press = Skipped | Kept | WentBack | Sought
Report = Progressed | Ended | Failed
Setting = Paused | Resumed | ConcentrationSet | WholeSet | OutputClaimed | OutputLeft
Replan = Filled | Withdrawn | Redirected | Closed
Event = Press | Report | Setting | Replan


@dataclass(frozen=True, slots=True)
class Record:
    """Journal this listen, and learn from it."""

    listen: Listen


@dataclass(frozen=True, slots=True)
class RememberWhole:
    on: bool


@dataclass(frozen=True, slots=True)
class PassOver:
    """Choose this track no more, until the library changes."""

    track: str


@dataclass(frozen=True, slots=True)
class Refill:
    """Choose a track, and answer with `Filled` if there is one."""


Effect = Record | RememberWhole | PassOver | Refill
