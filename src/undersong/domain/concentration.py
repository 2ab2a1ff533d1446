"""What is sensed of a person's work, and what is concluded from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import Flag, StrEnum
from typing import NamedTuple

from undersong.domain.listen import Concentration

LEVELS = range(1, 6)
"""The paper's five-point scale, from low concentration to high."""

CORRECTION_HOLDS_S = 600.0
"""Long enough for a correction to be felt, and short enough that a forgotten one does no harm."""

# A shorter lull is an ordinary pause for thought.
_SHORTEST_LEAVE_S = 30.0


def perhaps_left(idle_s: float, heard_s: float) -> bool:
    """Whether a track that is ending may have played mostly to an empty room.

    It takes minutes to be sure of an absence, by when several tracks would have been learnt from.
    """
    return idle_s >= max(heard_s / 2, _SHORTEST_LEAVE_S)


def concentration_of(level: int) -> Concentration:
    """In two classes the middle level counts as low (section 5.2)."""
    return Concentration.HIGH if level > 3 else Concentration.LOW


class Aspect(Flag):
    """What a source can see. Each aspect is taken from one source at a time."""

    NOTHING = 0
    INPUT = 1
    WINDOWS = 2
    WEB = 4
    PRESENCE = 8


class Kind(StrEnum):
    """All that is ever known of an operation, apart from its application or host."""

    LETTER = "letter"
    """Any character but a digit, so that spaces and punctuation do not outline words."""
    DIGIT = "digit"
    BACKSPACE = "backspace"
    ENTER = "enter"
    ARROW = "arrow"
    SHORTCUT = "shortcut"
    KEY = "key"
    """A key whose class the source does not know."""
    CLICK = "click"
    SCROLL = "scroll"
    SWITCH = "switch"
    """An application is in front. It counts only if another was before."""
    WEB = "web"
    IDLE = "idle"
    """A lull in input. No source reports it; it follows from what they do report."""
    PRESENT = "present"
    """The latest input of any sort, pointer movement included. It is never counted."""

    @property
    def aspect(self) -> Aspect:
        return _ASPECTS.get(self, Aspect.INPUT)


_ASPECTS = {
    Kind.SWITCH: Aspect.WINDOWS,
    Kind.WEB: Aspect.WEB,
    Kind.IDLE: Aspect.PRESENCE,
    Kind.PRESENT: Aspect.PRESENCE,
}


class Operation(NamedTuple):
    kind: Kind
    place: str = ""
    """The application of a switch, or the host of a visit."""
    age_s: float = 0.0
    """How long before its report it happened, so that sources need share no clock."""


@dataclass(frozen=True, slots=True)
class Counts:
    """All that is kept of a stretch of work."""

    seconds: float
    aspects: Aspect
    hashed: Mapping[int, int]
    """2-grams of operations with their applications and hosts, by keyed hash."""
    kinds: Mapping[tuple[Kind, Kind], int]
    """The same 2-grams, by their bare kinds."""


@dataclass(frozen=True, slots=True)
class Example:
    counts: Counts
    level: int
    exact: bool = True
    """False for a correction, which says only on which side of the scale the level lies."""


@dataclass(frozen=True, slots=True)
class Reading:
    concentration: Concentration | None = None
    level: int | None = None
    confidence: float = 0.0
    """From 0, a toss of a coin, to 1."""
    away: bool = False
    idle_s: float = field(default=0.0, compare=False)
    """Since the last input."""


@dataclass(frozen=True, slots=True)
class Stretch:
    """The work done while one track played."""

    id: str
    reading: Reading
    unattended: bool
    """It played mostly to an empty room."""
    ask: bool


@dataclass(frozen=True, slots=True)
class Point:
    """A stored stretch, as a report shows it."""

    stretch: str
    at: datetime
    """When it ended, in the local time of that day."""
    seconds: float
    level: int | None
    """As estimated then, before any answer."""
    answer: int | None


@dataclass(frozen=True, slots=True)
class SourceStatus:
    name: str
    working: bool
    detail: str


@dataclass(frozen=True, slots=True)
class Status:
    profile: str | None = None
    """Whose work is sensed. None when sensing is off."""
    proxy_port: int | None = None
    sources: tuple[SourceStatus, ...] = ()
    notices: tuple[str, ...] = ()
