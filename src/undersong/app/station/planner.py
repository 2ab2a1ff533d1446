"""What a session does between presses: it takes in new rules, recovers, and fills its queue."""

import time
from contextlib import suppress
from weakref import WeakKeyDictionary

from undersong.app.session import Session
from undersong.domain.errors import UndersongError
from undersong.store import stamps
from undersong.store.database import Database

# Python's locks keep no queue. Without a pause, a press could wait until all are chosen.
_GIVE_WAY_S = 0.001


class Planner:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._obeyed: WeakKeyDictionary[Session, int] = WeakKeyDictionary()

    def step(self, session: Session) -> None:
        with self._database.read() as db:
            news = stamps.read(db, session.profile).news
        # A ban from another program does not wait for its turn, as a refit may.
        if self._obeyed.get(session) != news:
            session.obey()
            self._obeyed[session] = news
        with suppress(UndersongError):  # It says so among its notices.
            session.recover()
        while session.plan_ahead():
            time.sleep(_GIVE_WAY_S)
