"""A listening session: runs the state machine, and performs its effects."""

import secrets
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial

import numpy as np

from undersong.app import copies, saved, shelf
from undersong.app.sensing import Sensing
from undersong.app.session.attention import Attention
from undersong.app.session.ledger import Ledger
from undersong.app.session.repertoire import Repertoire
from undersong.app.situation import begin, goes_on, resumes, sets_timer, settle
from undersong.domain.clock import Clock, local_time
from undersong.domain.errors import UndersongError
from undersong.domain.situation import Situation
from undersong.domain.track import Track
from undersong.mix import events as e
from undersong.mix.plan import gives_way
from undersong.mix.session import advance
from undersong.mix.state import State
from undersong.store import history as histories
from undersong.store import journal, stamps
from undersong.store.catalog import Folders, Stamped
from undersong.store.database import Database

_TRY_AGAIN_AFTER = timedelta(seconds=15)
SHOWN_AHEAD = 5
# Every change of state carries the whole queue to every tab.
LONGEST_QUEUE = 300


class Session:
    """One profile's session. Send it events from any thread, and read `state`."""

    def __init__(
        self,
        database: Database,
        profile: str,
        situation: Situation | None = None,
        within: Folders = (),
        *,
        clock: Clock = local_time,
        seed: int | None = None,
        sensing: Sensing | None = None,
        catalogs: Callable[[Folders], Stamped] | None = None,
    ) -> None:
        self.revision = stamps.Stamps(0, 0, 0)
        """Of the store, as the session last saw it."""
        self._database, self.profile, self._clock = database, profile, clock
        self._catalogs = catalogs or partial(shelf.stamped_catalog, database)
        self._attention = sensing and Attention(sensing, profile)
        self._ledger = Ledger(database, profile)
        self._repertoire = Repertoire(database, profile, within, clock, seed)
        self._lock, self._refitting = threading.RLock(), threading.Lock()
        self._failed_at = self._directed_at = clock()
        self._resumed = not situation and resumes(database, profile, clock())
        with database.read() as db:
            self.state = State(
                name=secrets.token_hex(4),
                situation=self._begin(situation),
                **journal.settings(db, profile),
            )
        self.refit()

    @property
    def within(self) -> Folders:
        """The folders that it keeps to, or none for the whole library."""
        return self._repertoire.within

    @property
    def trouble(self) -> str | None:
        """Why the journal is behind, while it is."""
        return self._ledger.trouble

    @property
    def playable(self) -> int:
        """How many tracks the library has for it, before the listener's rules."""
        return int(np.count_nonzero(self._repertoire.mix.library.playable))

    @property
    def allowed(self) -> int:
        return int(np.count_nonzero(self._repertoire.allowed))

    def send(self, event: e.Event) -> State:
        """Apply an event. What it adds to the journal is on disk before this returns.

        If the journal cannot be written, the music goes on and this raises `UndersongError`. The
        listens are kept, and a later event or `recover` writes them.
        """
        with self._lock:
            behind = len(self._ledger)
            self._apply(event)
            try:
                self._ledger.save()
            except UndersongError:
                if len(self._ledger) > behind:
                    raise
            return self.state

    def redirect(self, situation: Situation, within: Folders) -> None:
        """Move at once to another situation or other folders.

        With no situation, the present one goes on, unless plain `play` would by now begin another.
        """
        at, since = self._clock(), self._directed_at
        since = max(since, self.state.last_heard_at or since)
        if not situation and goes_on(saved.every(self._database, self.profile), since, at):
            minutes = situation.minutes or self.state.situation.minutes
            situation = replace(self.state.situation, minutes=minutes)
        situation, self._directed_at, self._resumed = self._begin(situation), at, False
        if (situation, within) != (self.state.situation, self.within) or self.state.ending:
            self._refit(situation, within)

    def queue(
        self,
        tracks: Sequence[str],
        when: e.When = "later",
        *,
        gapless: bool = False,
        albums: Sequence[str | None] = (),
    ) -> State:
        """Play the tracks with these ids in this order, but for any that is banned or gone.

        `albums` are those that they were shown on, which tell a track's copies apart.
        """
        if len(tracks) + len(self.state.coming) > LONGEST_QUEUE:
            raise UndersongError(f"The queue holds {LONGEST_QUEUE:,} tracks; add fewer.")
        with self._lock:
            return self.send(
                e.Queued(self._repertoire.asked_for(tracks, albums, gapless=gapless), when)
            )

    def copy_of(self, track: str, album: str | None = None) -> Track | None:
        """The file that it would play for this id, as shown on this album."""
        return self._repertoire.copy_of(track, album)

    def restore(self, held: e.Restored) -> bool:
        """Go on with an earlier session's entries, if the rules and folders allow. Says if so."""
        now = held.entries[0]
        # The journal tells the situation of no queued track, so there the output knows better.
        mistaken = self._resumed and held.situation.title != self.state.situation.title
        if mistaken and now.queued and gives_way(self.state, held.client):
            self._refit(self._begin(held.situation), None)
        with self._lock:
            banned = self._repertoire.banned(entry.track_id for entry in held.entries)
            if now.track_id in banned or not copies.inside(now.track, self.within):
                return False
            entries = tuple(entry for entry in held.entries if entry.track_id not in banned)
            if sets_timer(self.state.situation, held.situation):
                held = replace(held, left_s=None)
            return self.send(replace(held, entries=entries)).now is now

    def plan_ahead(self) -> bool:
        """Choose one more track to show as coming up, if there is room. No press waits for this."""
        with self._lock:
            state, at = self.state, self._clock()
            room = min(SHOWN_AHEAD, self.allowed - 1) - len(state.coming)
            if (
                room <= 0
                or not (state.now and state.can_plan)
                or state.moment(at).course.left_s == 0
            ):
                return False
            entry = self._repertoire.choose(state.moment(at))
            if entry is None or any(entry.track_id == x.track_id for x in state.planned):
                return False
            self.state, _ = advance(state, e.Filled(entry), at)
            return True

    def obey(self) -> None:
        """Follow the listener's rules as they now stand, without waiting for a refit."""
        with self._lock:
            self._repertoire.follow_rules()
            state = self.state
            heard = (entry.track_id for entry in (*state.planned, *(x.entry for x in state.past)))
            if banned := self._repertoire.banned(heard):
                self.send(e.Banned(banned))
            self.send(e.Withdrawn(self._repertoire.stale(self.state)))

    def behind(self, revision: stamps.Stamps) -> bool:
        """Whether it needs a refit: the store has changed, or a snooze or a season has ended."""
        with self._lock:
            return self.revision != revision or self._repertoire.outdated

    def refit(self) -> None:
        """Take in the library as it is now. Presses are served meanwhile."""
        self._refit(None, None)

    def recover(self) -> None:
        """Write what the journal is behind on, and end a silence by trying failed tracks again."""
        with self._lock:
            rested = abs(self._clock() - self._failed_at) > _TRY_AGAIN_AFTER
            if self.state.now is None and rested:  # A snooze may have run out, too.
                self._repertoire.unplayable.clear()
                self._repertoire.declined.clear()
                self._failed_at = self._clock()
                self._apply(e.Withdrawn(frozenset()))
            self._ledger.save()

    def close(self) -> None:
        self.send(e.Closed())

    def _begin(self, wanted: Situation | None) -> Situation:
        at = self._clock()
        return begin(settle(self._database, self.profile, wanted, at), at)

    def _refit(self, situation: Situation | None, within: Folders | None) -> None:
        with self._refitting:
            within = self.within if within is None else within
            wanted = situation or self.state.situation
            same_folders = within == self.within
            built_at, catalog = self._catalogs(within)
            with self._database.read() as db:
                with self._lock:
                    # The first read fixes the view, so each listen is in exactly one of the two.
                    revision = stamps.read(db, self.profile)._replace(library=built_at)
                    self._ledger.mark()
                history = histories.load(db, self.profile, shelf.snapshots(self._database))
            mix = self._repertoire.fit(wanted, catalog, history)
            with self._lock:
                for listen in self._ledger.since_mark():
                    mix.observe(listen)
                self._repertoire.adopt(mix, within, built_at)
                self.revision = revision
                if situation:
                    self._turn_to(situation, same_folders=same_folders)
                self.obey()

    def _turn_to(self, situation: Situation, *, same_folders: bool) -> None:
        """A change of the timer alone keeps the playing track and all that is planned."""
        state = self.state
        same = same_folders and situation == replace(state.situation, minutes=situation.minutes)
        if same and state.now and not state.ending:
            self.send(e.Timed(situation.minutes))
        else:
            self._repertoire.declined.clear()
            self.send(e.Redirected(situation))

    def _apply(self, event: e.Event) -> None:
        # `state` changes once, so that no reader sees the gap between a skip and its refill.
        state, attention, repertoire = self.state, self._attention, self._repertoire
        events = deque([attention.sense(state), event] if attention else [event])
        while events:
            at = self._clock()
            state, effects = advance(state, events.popleft(), at)
            for effect in effects:
                match effect:
                    case e.Record(listen):
                        self._ledger.add(effect, at)
                        repertoire.mix.observe(listen)
                    case e.Remember():
                        self._ledger.add(effect, at)
                    case e.Consult(track):
                        moment = state.moment(at, of_now=True)
                        events.append(e.Requested(repertoire.mix.requests(track, moment)))
                    case e.Teach() | e.Correct() if attention:
                        attention.tell(effect)
                    case e.PassOver(track):
                        repertoire.unplayable.add(track)
                        self._failed_at = at
                    case e.Decline(track):
                        repertoire.declined.add(track)
                    # A waiting event asks again if need be, and two answers could be one track.
                    case e.Refill() if not events:
                        # The press is in the ledger by now, so it must take effect.
                        with suppress(UndersongError):
                            if entry := repertoire.choose(state.moment(at)):
                                events.append(e.Filled(entry))
            if attention:
                events += attention.follow(state)
        self.state = state
