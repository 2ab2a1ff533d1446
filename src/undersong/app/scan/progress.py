"""How far a scan has got, and what it found."""

import time
from collections import deque
from dataclasses import dataclass
from enum import StrEnum

from undersong.domain.track import Track


class Phase(StrEnum):
    WAITING = "waiting"
    """Another scan of the same library is running."""
    LISTING = "listing"
    READING = "reading"
    ANALYSING = "analysing"


@dataclass(frozen=True, slots=True)
class Progress:
    phase: Phase
    done: int = 0
    total: int = 0
    left_s: float | None = None
    paused: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    analysed: int
    """How many files this scan decoded."""
    excluded: int
    """How many files and folders a pattern kept out."""
    statuses: dict[str, int]
    """How many tracks in the scanned folders have each status."""
    noted: list[Track]
    """Those that are set aside, failed, or left whole because of a broken cue sheet."""
    postponed: dict[str, str]
    """The paths that could not be read, each with the cause. The next scan tries them again."""
    offline: list[str]
    """A sentence on each folder that cannot be reached."""


class Pace:
    """Estimates the time left from the latest files, since the machine's load changes."""

    def __init__(self) -> None:
        self._finished_at: deque[float] = deque(maxlen=200)

    def tick(self) -> None:
        self._finished_at.append(time.monotonic())

    def reset(self) -> None:
        self._finished_at.clear()

    def seconds_for(self, files: int) -> float | None:
        times = self._finished_at
        return files * (times[-1] - times[0]) / (len(times) - 1) if len(times) > 3 else None
