"""Telling whoever listens that there may be something new to show."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Listener = Callable[[], object]


class News:
    """Listeners are called from any thread, and must not block."""

    def __init__(self) -> None:
        self._listeners: dict[Listener, str] = {}
        self._shown: dict[str | None, object] = {}

    @contextmanager
    def following(self, listener: Listener, profile: str) -> Iterator[None]:
        """Hear of what concerns everybody, and of this profile's session."""
        self._listeners[listener] = profile
        try:
            yield
        finally:
            del self._listeners[listener]

    def announce(self, profile: str | None = None) -> None:
        """News of one profile's session, or for everybody."""
        for listener, wanted in self._listeners.copy().items():
            if profile in (None, wanted):
                listener()

    def announce_changes(self, shown: dict[str | None, object]) -> None:
        """Of each profile, or of everybody under None, whose part differs from the last call's."""
        before, self._shown = self._shown, shown
        for profile in shown:
            if shown[profile] != before.get(profile):
                self.announce(profile)
