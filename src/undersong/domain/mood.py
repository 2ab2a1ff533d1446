"""Feelings, as points of the plane of valence and arousal, and journeys between them."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True, slots=True)
class Feeling:
    valence: float
    """From -1, unpleasant, to 1, pleasant."""
    arousal: float
    """From -1, sleepy, to 1, excited."""


class Method(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


@dataclass(frozen=True, slots=True, kw_only=True)
class Journey:
    start: Feeling
    target: Feeling
    training: bool = False
    """Whether the music waits after each track to be told how the listener feels."""
    tracks: int = 10
    """How many the way should take. It is the paper's k, after which training ends."""
    method: Method = Method.DEFAULT
    began: float | None = None
    """Seconds since the epoch, given by the session. It tells one journey from another."""
