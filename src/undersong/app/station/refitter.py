"""Keeping the sessions up with the store, whether this program or another changed it."""

from collections.abc import Collection
from weakref import WeakKeyDictionary

from undersong.app.catalogs import Catalogs
from undersong.app.duty import Duty
from undersong.app.session import Session
from undersong.store import stamps
from undersong.store.database import Database

# While a scan adds tracks, taking them in costs at most one part in so many of the time.
_FITTING_DUTY, _BUILDING_DUTY, _SILENT_DUTY = 25, 5, 3


class Refitter:
    def __init__(self, database: Database, catalogs: Catalogs) -> None:
        self._database, self._catalogs = database, catalogs
        self._building = Duty()
        self._fitting: WeakKeyDictionary[Session, Duty] = WeakKeyDictionary()

    def step(self, sessions: Collection[Session]) -> Session | None:
        """Do what is most urgent, and give the session that was fitted again, if one was."""
        self._catalogs.keep_only({session.within for session in sessions})
        with self._database.read() as db:
            library = stamps.read(db).library
            wanted = {x: self._wanted(stamps.read(db, x.profile), x) for x in sessions}
        behind = [session for session in sessions if session.behind(wanted[session])]
        for session in sorted(behind, key=lambda x: not x.state.silent):
            # What is the listener's own doing need not wait for the whole household.
            sharers = len(sessions) if session.revision[1:] == wanted[session][1:] else 1
            fitting = self._fitting.setdefault(session, Duty())
            if not fitting.rest_s(
                _SILENT_DUTY if session.state.silent else _FITTING_DUTY * sharers
            ):
                with fitting:
                    session.refit()
                return session
        # Only once all have the last one, so that no more than two are in memory.
        lagging = any(x.revision.library != wanted[x].library for x in sessions)
        outdated = {x.within for x in sessions if wanted[x].library != library}
        if outdated and not lagging and not self._building.rest_s(_BUILDING_DUTY):
            with self._building:
                for within in outdated:
                    self._catalogs.refresh(within)
        return None

    def _wanted(self, stored: stamps.Stamps, session: Session) -> stamps.Stamps:
        at_hand = self._catalogs.stamp(session.within)
        return stored if at_hand is None else stored._replace(library=at_hand)
