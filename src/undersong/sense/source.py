"""What every source is, and what those that watch the desktop all need."""

import os
import sys
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from time import monotonic
from typing import Any, Protocol

from undersong.domain.concentration import Aspect, Kind, Operation
from undersong.domain.errors import UndersongError

# Far more than a person does between two reports.
_MOST_WAITING = 1_000


class SourceError(UndersongError):
    """A source cannot work, or has stopped. The message says what to do, never what was seen."""


@dataclass(frozen=True, slots=True)
class Report:
    aspects: Aspect
    """What the source can see at present, whether or not anything happened."""
    operations: Sequence[Operation] = ()
    """Those since its last report, oldest first."""


Reports = Generator[Report, None, None]


class Source(Protocol):
    name: str
    every_s: float
    """How often to take a report."""

    def watch(self) -> Reports:
        """Report until closed. Raises `SourceError`, and may then be watched afresh."""


class Inbox:
    """Holds what another thread sees until the next report."""

    def __init__(self) -> None:
        self._seen: deque[tuple[Kind, str, float]] = deque(maxlen=_MOST_WAITING)

    def put(self, kind: Kind, place: str = "") -> None:
        self._seen.append((kind, place, monotonic()))

    def take(self) -> list[Operation]:
        seen = [self._seen.popleft() for _ in range(len(self._seen))]
        now = monotonic()
        return [Operation(kind, place, now - at) for kind, place, at in seen]


def on_wayland() -> bool:
    return bool(os.environ.get("WAYLAND_DISPLAY")) or os.getenv("XDG_SESSION_TYPE") == "wayland"


def require_desktop(module: str) -> None:
    """Raise unless this desktop can be watched, with this module of the `sense` extra."""
    if sys.platform not in ("darwin", "win32"):
        # XWayland would answer, but only for the few programs that run in it.
        if on_wayland():
            raise SourceError(
                "Wayland hides this from other programs; run ActivityWatch with a watcher made "
                "for Wayland, such as awatcher."
            )
        if not os.environ.get("DISPLAY"):
            raise SourceError("There is no desktop here; start Undersong from the one you work at.")
    if not find_spec(module):
        raise SourceError("This needs the `sense` extra; run `make sense` in Undersong's folder.")


@contextmanager
def x_display() -> Iterator[Any]:
    """A connection to the X server, whose loss is a `SourceError`."""
    require_desktop("Xlib")
    from Xlib import display, error

    try:
        with closing(display.Display()) as connection:
            yield connection
    except (error.DisplayError, error.ConnectionClosedError, OSError) as failure:
        raise SourceError("The X server does not answer; check DISPLAY.") from failure
