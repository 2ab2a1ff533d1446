"""A server's sessions: one for each profile, opened when it is first wanted."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from undersong.app.catalogs import Catalogs
from undersong.app.sensing import Sensing
from undersong.app.session import Session
from undersong.domain.situation import Situation
from undersong.store.catalog import Folders
from undersong.store.database import Database


class Sessions:
    """Nobody waits while another profile's is opened or ended."""

    def __init__(self, database: Database, sensing: Sensing, catalogs: Catalogs) -> None:
        self._new = partial(Session, database, sensing=sensing, catalogs=catalogs)
        self._open: dict[str, Session] = {}
        self._doors: dict[str, threading.Lock] = {}

    def every(self) -> list[Session]:
        return list(self._open.values())

    def get(self, profile: str) -> Session | None:
        return self._open.get(profile)

    def obtain(
        self, profile: str, situation: Situation | None = None, within: Folders = ()
    ) -> tuple[Session, bool]:
        """The profile's session, and whether it was opened just now."""
        with self._door(profile):
            if session := self.get(profile):
                return session, False
            session = self._open[profile] = self._new(profile, situation, within)
            return session, True

    @contextmanager
    def barred(self, profile: str, *, afresh: bool) -> Iterator[None]:
        """None is opened meanwhile. If `afresh`, it ends first, and another takes its folders."""
        with self._door(profile):
            ended = self._end(profile) if afresh else None
            try:
                yield
            finally:
                if ended:
                    self._open[profile] = self._new(profile, None, ended.within)

    def end(self, profile: str) -> None:
        with self._door(profile):
            self._end(profile)

    def close(self) -> None:
        with ExitStack() as stack:  # One that cannot save its last listen keeps no other open.
            for session in self.every():
                stack.callback(session.close)

    def _door(self, profile: str) -> threading.Lock:
        return self._doors.setdefault(profile, threading.Lock())

    def _end(self, profile: str) -> Session | None:
        if ended := self._open.pop(profile, None):
            ended.close()
        return ended
