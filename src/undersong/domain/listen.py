"""What a listener did with a track: raw facts, from which guides draw their own conclusions."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from undersong.domain.situation import Situation


class Outcome(StrEnum):
    KEPT = "kept"
    """Keep listening was pressed. The track goes on, and its ending is a listen of its own."""
    SKIPPED = "skipped"
    FINISHED = "finished"
    """It played to its planned end, abridged or whole."""
    INTERRUPTED = "interrupted"
    """It stopped for a reason that says nothing about it, such as the player closing."""
    RATED = "rated"
    """After its ending, the listener said how much they like it."""


class Concentration(StrEnum):
    HIGH = "high"
    LOW = "low"


class Chooser(StrEnum):
    MIX = "mix"
    LISTENER = "listener"


@dataclass(frozen=True, slots=True, kw_only=True)
class Listen:
    """One press on a playing track, its ending, or a rating of it."""

    track: str
    artist: str | None = None
    title: str | None = None
    entry: str | None = None
    """Shared by the listens of one playing."""
    at: datetime
    """With the listener's offset from UTC."""
    outcome: Outcome
    heard_s: float
    left_s: float
    """How much was still to come before the planned end."""
    abridged: bool = False
    kept: bool = False
    """Whether Keep listening had been pressed earlier in this playing."""
    unattended: bool = False
    """Whether it played mostly to an empty room."""
    rating: int | None = None
    """From 1, dislike very much, to 5, like very much."""
    chosen_by: Chooser = Chooser.MIX
    situation: Situation = Situation()  # noqa: RUF009  # frozen, so safe to share
    concentration: Concentration | None = None
