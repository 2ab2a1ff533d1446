"""Makes MPD follow a session while it is the output, and reports what was heard."""

import threading
import time
from contextlib import suppress
from dataclasses import replace

from undersong.app.home import Home
from undersong.app.mpd.hearing import hear
from undersong.app.mpd.memo import Memo
from undersong.app.mpd.queue import Queue, connect
from undersong.app.mpd.steering import Append, Say, Start, leave, steer
from undersong.app.mpd.stock import Stock
from undersong.app.mpd.view import Shown, View
from undersong.app.news import News
from undersong.app.session import Session
from undersong.connect.mpd.connection import Connection, MpdError, NotFoundError, RefusedError
from undersong.domain.errors import UndersongError
from undersong.mix import events as e
from undersong.names import one_line
from undersong.store.database import Database

# As often as the browser reports. It also keeps MPD from dropping the connection as unused.
_REPORT_EVERY_S = 1.0
_FIRST_RETRY_S, _LONGEST_RETRY_S = 0.1, 5.0
# A change of track takes about ten.
_STEPS_A_TURN = 50


class Output:
    """One thread decides and gives commands. Another waits in `idle`, and only wakes it."""

    def __init__(
        self, connection: Connection, database: Database, session: Session, news: News
    ) -> None:
        self.address = connection.address
        self.notices: tuple[str, ...] = ()
        self._database, self._session, self._news = database, session, news
        self._memo = Memo(Home(database.path.parent).cache, self.address, session.profile)
        self._view = View(client=f"mpd:{self.address}", slots=self._memo.leftovers)
        self._woken, self._updated = threading.Event(), threading.Event()
        self._closing = False
        self._thread = threading.Thread(
            target=self._run, args=(connection,), name="mpd", daemon=True
        )
        self._tell(e.OutputClaimed(self._view.client), e.Resumed())
        if held := self._memo.handback(self._view.client, session.state):
            with suppress(UndersongError):
                session.restore(held)
        self._thread.start()

    @property
    def wanted(self) -> bool:
        return not self._closing and self._session.state.output == self._view.client

    def close(self) -> None:
        self._closing = True
        self._woken.set()
        self._thread.join()

    def _run(self, first: Connection) -> None:
        connection: Connection | None = first
        retry_s = _FIRST_RETRY_S
        try:
            with self._news.following(self._wake, self._session.profile):
                while connection or self.wanted:
                    try:
                        with connection or connect(self.address) as mpd:
                            retry_s = _FIRST_RETRY_S
                            self._drive(mpd)
                        return
                    except MpdError as error:
                        connection, retry_s = None, min(2 * retry_s, _LONGEST_RETRY_S)
                        self._notify(str(error))
                        self._rest(retry_s)
        finally:
            self._closing, self.notices = True, ()
            self._memo.note(self._view, self._session.state, parting=True)
            self._tell(e.OutputLeft(self._view.client))

    def _drive(self, mpd: Connection) -> None:
        queue, stock = Queue(mpd, self._view), Stock(mpd, self._database)
        with Connection(self.address) as idle:
            watcher = threading.Thread(target=self._watch, args=(idle,), name="idle", daemon=True)
            watcher.start()
            try:
                while self.wanted:
                    settled = self._turn(queue, stock)
                    self._memo.note(queue.view, self._session.state)
                    if not watcher.is_alive():
                        raise MpdError(f"MPD at {self.address} went quiet; check that it runs.")
                    if stock.bare and not settled:
                        self._hold_off()
                    else:
                        self._rest(_REPORT_EVERY_S)
                self._tidy(queue)
            finally:
                self._view = queue.view
                idle.interrupt()
                watcher.join()

    def _watch(self, idle: Connection) -> None:
        with suppress(MpdError):
            while True:
                if "database" in idle.call("idle", "player", "playlist", "options", "database"):
                    self._updated.set()
                self._woken.set()
        self._woken.set()

    def _turn(self, queue: Queue, stock: Stock) -> bool:
        """Says whether it came to the end of what there is to do."""
        state = self._session.state
        # After a silence the session tries its tracks again, and so they are looked for again.
        if self._updated.is_set() or (state.now and queue.view.now is None):
            self._updated.clear()
            stock.forget()
        refusal, settled = None, True
        try:
            settled = not all(
                self.wanted and self._step(queue, stock) for _ in range(_STEPS_A_TURN)
            )
        except RefusedError as error:
            refusal = str(error)
        self._notify(refusal, stock.notice, *_remarks(queue.view, stock))
        return settled

    def _step(self, queue: Queue, stock: Stock) -> bool:
        """Look, and then tell the session or MPD one thing. Says if there may be more."""
        shown = queue.look()
        for slot in queue.view.slots.values():
            if slot.cut.uri in shown.error:
                stock.fault(slot.cut.uri)
        queue.view, events = hear(queue.view, shown, self._session.state)
        self._tell(*events)
        if any(not isinstance(event, e.Progressed) for event in events):
            queue.view = queue.view.following(self._session.state)
            return True
        # A press that came after `hear` is heard before it is acted on.
        if (state := self._session.state).now and state.now.id != queue.view.now:
            return True
        match order := steer(queue.view, shown, state, stock.find):
            case Append() | Start() | Say():
                self._perform(order, shown, queue, stock)
            case e.Failed() | e.Removed():
                self._tell(order)
                queue.view = queue.view.following(self._session.state)
        return order is not None

    def _perform(
        self, order: Append | Start | Say, shown: Shown, queue: Queue, stock: Stock
    ) -> None:
        try:
            queue.perform(order, shown)
        except RefusedError as error:
            if isinstance(order, Say):
                # Another client came first, or the song cannot be sought in: the next look tells.
                queue.view = replace(queue.view, seeks=order.then.seeks)
                return
            uri = order.slot.cut.uri
            # MPD's status forgets the error if there is another song to go on to.
            if isinstance(error, NotFoundError) or uri in str(error) or uri in queue.look().error:
                stock.fault(uri)
            else:
                raise

    def _tidy(self, queue: Queue) -> None:
        for _ in range(_STEPS_A_TURN):
            shown = queue.look()
            queue.view, events = hear(queue.view, shown, self._session.state)
            self._tell(*(event for event in events if isinstance(event, e.Progressed)))
            if not (order := leave(replace(queue.view, waiting=frozenset()), shown)):
                return
            with suppress(RefusedError):
                queue.perform(order, shown)

    def _tell(self, *events: e.Event) -> None:
        for event in events:
            with suppress(UndersongError):  # The session shows why its journal is behind.
                self._session.send(event)
        if events:
            self._news.announce(self._session.profile)

    def _notify(self, *notices: str | None) -> None:
        if (told := tuple(filter(None, notices))) != self.notices:
            self.notices = told
            self._news.announce(self._session.profile)

    def _wake(self) -> None:
        if threading.current_thread() is not self._thread:
            self._woken.set()

    def _rest(self, seconds: float) -> None:
        if self.wanted:
            self._woken.wait(seconds)
        self._woken.clear()

    def _hold_off(self) -> None:
        """Each track that MPD lacks costs it a search, and each choice is news that wakes us."""
        until = time.monotonic() + _LONGEST_RETRY_S
        while self.wanted and not self._updated.is_set() and time.monotonic() < until:
            self._rest(_REPORT_EVERY_S)


def _remarks(view: View, stock: Stock) -> list[str]:
    """Why MPD does not play as the page says."""
    if (shown := view.shown) is None:
        return []
    remarks = []
    if shown.error and not (shown.playing or stock.faulted(shown.error)):
        remarks.append(f"MPD has trouble ({one_line(shown.error)}); see its log.")
    if view.guest:
        remarks.append("MPD is playing what you queued there; this follows, or skip to go on now.")
    if shown.loops:
        remarks.append("MPD repeats one song; `mpc single off` lets it go on.")
    return remarks
