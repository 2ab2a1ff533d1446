"""A listening session: runs the state machine, and performs its effects."""

import secrets
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from undersong.app import shelf
from undersong.app.attention import Attention
from undersong.app.sensing import Sensing
from undersong.app.situation import begin, brief, settle
from undersong.domain.errors import UndersongError
from undersong.domain.listen import Listen
from undersong.domain.situation import Situation, System
from undersong.guides import guides_for
from undersong.mix import events as e
from undersong.mix.choice import Mix
from undersong.mix.entry import Entry
from undersong.mix.session import advance
from undersong.mix.state import State
from undersong.store import history as histories
from undersong.store import journal, stamps
from undersong.store.database import Database

Clock = Callable[[], datetime]

# When a whole drive has gone since the catalog was loaded, the next refit is the quicker cure.
_TRIES = 10
_TRY_AGAIN_AFTER = timedelta(seconds=15)


def local_time() -> datetime:
    return datetime.now().astimezone()


class Session:
    """One profile's session. Send it events from any thread, and read `state`."""

    def __init__(
        self,
        database: Database,
        profile: str,
        situation: Situation | None = None,
        within: tuple[Path, ...] = (),
        *,
        clock: Clock = local_time,
        seed: int | None = None,
        sensing: Sensing | None = None,
    ) -> None:
        self.within = within
        self.revision: object = None
        """Of the store, as the session last saw it."""
        self.trouble: str | None = None
        """Why the journal is behind, while it is."""
        self._database, self.profile, self._clock = database, profile, clock
        self._attention = sensing and Attention(sensing, profile)
        self._rng = np.random.default_rng(seed)
        self._lock, self._refitting = threading.RLock(), threading.Lock()
        self._unsaved: list[tuple[datetime, e.Record | e.Remember]] = []
        self._missed: list[Listen] | None = None
        """During a refit, the listens that its history lacks."""
        self._unplayable: set[str] = set()
        self._failed_at = clock()
        with database.read() as db:
            self.state = State(
                name=secrets.token_hex(4),
                situation=self._begin(situation),
                **journal.settings(db, profile),
            )
        self.refit()

    @property
    def playable(self) -> int:
        return int(self._mix.catalog.playable.sum())

    def send(self, event: e.Event) -> State:
        """Apply an event. What it adds to the journal is on disk before this returns.

        If the journal cannot be written, the music goes on and this raises `UndersongError`. The
        listens are kept, and a later event or `recover` writes them.
        """
        with self._lock:
            behind = len(self._unsaved)
            self._apply(event)
            try:
                self._save()
            except UndersongError as error:
                self.trouble = str(error)
                if len(self._unsaved) > behind:
                    raise
            return self.state

    def redirect(self, situation: Situation, within: tuple[Path, ...]) -> None:
        """Move at once to another situation or other folders. With neither, nothing changes."""
        if not situation:
            minutes = situation.minutes or self.state.situation.minutes
            situation = replace(self.state.situation, minutes=minutes)
        situation = self._begin(situation)
        if (situation, within) != (self.state.situation, self.within) or self.state.ending:
            self._refit(situation, within)

    def refit(self) -> None:
        """Take in the library as it is now. Presses are served meanwhile."""
        self._refit(None, None)

    def recover(self) -> None:
        """Write what the journal is behind on, and end a silence by trying failed tracks again."""
        with self._lock:
            rested = abs(self._clock() - self._failed_at) > _TRY_AGAIN_AFTER
            if self._unplayable and self.state.now is None and rested:
                self._unplayable.clear()
                self._apply(e.Withdrawn(frozenset()))
            self._save()

    def close(self) -> None:
        self.send(e.Closed())

    def _begin(self, wanted: Situation | None) -> Situation:
        at = self._clock()
        return begin(settle(self._database, self.profile, wanted, at), at)

    def _refit(self, situation: Situation | None, within: tuple[Path, ...] | None) -> None:
        with self._refitting:
            within = self.within if within is None else within
            wanted = situation or self.state.situation
            revision = shelf.revision(self._database)
            catalog = shelf.load_catalog(self._database, within)
            with self._database.read() as db:
                with self._lock:
                    # The first read fixes the view, so each listen is in exactly one of the two.
                    stamps.read(db)
                    self._missed = [x.listen for _, x in self._unsaved if isinstance(x, e.Record)]
                history = histories.load(db, self.profile, shelf.snapshots(self._database))
            sampling = wanted.system is System.CALIBRATION
            guides = guides_for(wanted, brief(self._database, self.profile, wanted))
            mix = Mix(guides, catalog, history, self._clock(), impartial=sampling)
            with self._lock:
                for listen in self._missed:
                    mix.observe(listen)
                self._mix, self._missed, self.within, self.revision = mix, None, within, revision
                self._unplayable.clear()
                self.send(e.Redirected(situation) if situation else e.Withdrawn(self._stale()))

    def _stale(self) -> frozenset[str]:
        """Planned tracks that are gone, or that are repeats chosen for want of any other."""
        recent = self.state.moment(self._clock()).recent
        return frozenset(
            entry.track_id
            for entry in self.state.coming
            if not self._mix.catalog.offers(entry.track_id) or recent.count(entry.track_id) > 1
        )

    def _apply(self, event: e.Event) -> None:
        # `state` changes once, so that no reader sees the gap between a skip and its refill.
        state, attention = self.state, self._attention
        events = deque([attention.sense(state), event] if attention else [event])
        while events:
            at = self._clock()
            state, effects = advance(state, events.popleft(), at)
            for effect in effects:
                match effect:
                    case e.Record(listen):
                        self._unsaved.append((at, effect))
                        if self._missed is not None:
                            self._missed.append(listen)
                        self._mix.observe(listen)
                    case e.Remember():
                        self._unsaved.append((at, effect))
                    case e.Consult(track):
                        moment = state.moment(at, of_now=True)
                        events.append(e.Requested(self._mix.requests(track, moment)))
                    case e.Teach() | e.Correct() if attention:
                        attention.tell(effect)
                    case e.PassOver(track):
                        self._unplayable.add(track)
                        self._failed_at = at
                    # A waiting event asks again if need be, and two answers could be one track.
                    case e.Refill() if not events and (entry := self._choose(state, at)):
                        events.append(e.Filled(entry))
            if attention:
                events += attention.follow(state)
        self.state = state

    def _choose(self, state: State, at: datetime) -> Entry | None:
        for _ in range(_TRIES):
            choice = self._mix.choose(state.moment(at), self._rng, barred=self._unplayable)
            if choice is None:
                break
            if copies := shelf.copies(self._database, choice.track, self.within):
                return Entry.of(choice, copies[0])
            self._unplayable.add(choice.track)
        return None

    def _save(self) -> None:
        if not self._unsaved:
            return
        with self._database.write() as db:
            for at, effect in self._unsaved:
                if isinstance(effect, e.Record):
                    journal.add_listen(db, self.profile, effect.listen)
                else:
                    journal.add_setting(db, self.profile, at, effect.name, effect.value)
        self._unsaved, self.trouble = [], None
