"""Keeping the weather up to date behind a server, so that it never delays the music."""

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress

from undersong.domain.clock import local_time
from undersong.domain.errors import UndersongError
from undersong.store.database import Database

_EVERY_S = 1800


class Watch:
    def __init__(self, database: Database, profiles: Callable[[], Iterable[str]]) -> None:
        self.notices: dict[str, str | None] = {}
        """For each profile, what it has had to fall back on."""
        self._database, self._profiles = database, profiles
        self._due, self._closed = threading.Event(), False

    def start(self) -> None:
        threading.Thread(target=self._keep_looking, name="weather", daemon=True).start()

    def look_now(self) -> None:
        self._due.set()

    def close(self) -> None:
        self._closed = True
        self._due.set()

    def _keep_looking(self) -> None:
        while self._await_turn():
            from undersong.app.weather.supply import refresh

            for profile in self._profiles():
                with suppress(UndersongError):  # A session tells of trouble with the store.
                    self.notices[profile] = refresh(
                        self._database, profile, local_time(), past=True
                    )

    def _await_turn(self) -> bool:
        self._due.wait(_EVERY_S)
        self._due.clear()
        return not self._closed
