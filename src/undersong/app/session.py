"""A listening session: runs the state machine, and performs its effects."""

import secrets
import threading
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from undersong.app import saved, shelf
from undersong.app.attention import Attention
from undersong.app.sensing import Sensing
from undersong.app.situation import begin, brief, goes_on, settle
from undersong.domain.clock import Clock, local_time
from undersong.domain.errors import UndersongError
from undersong.domain.listen import Listen
from undersong.domain.rules import Rulebook
from undersong.domain.situation import Situation, System
from undersong.guides import guides_for
from undersong.mix import events as e
from undersong.mix.choice import Mix
from undersong.mix.entry import Entry, gain_db
from undersong.mix.session import advance
from undersong.mix.state import State
from undersong.store import history as histories
from undersong.store import journal, rules, stamps
from undersong.store.database import Database

# When a whole drive has gone since the catalog was loaded, the next refit is the quicker cure.
_TRIES = 10
_TRY_AGAIN_AFTER = timedelta(seconds=15)
_SHOWN_AHEAD = 5
# Every change of state carries the whole queue to every tab.
LONGEST_QUEUE = 300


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
        self._declined: set[str] = set()
        self._failed_at = self._directed_at = clock()
        with database.read() as db:
            self.state = State(
                name=secrets.token_hex(4),
                situation=self._begin(situation),
                **journal.settings(db, profile),
            )
        self.refit()

    @property
    def playable(self) -> int:
        """How many tracks the library has for it, before the listener's rules."""
        return int(np.count_nonzero(self._mix.library.playable))

    @property
    def allowed(self) -> int:
        return int(np.count_nonzero(self._mix.rules.allowed(self._clock())))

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
        """Move at once to another situation or other folders.

        With no situation, the present one goes on, unless plain `play` would by now begin another.
        """
        at, since = self._clock(), self._directed_at
        since = max(since, self.state.last_heard_at or since)
        if not situation and goes_on(saved.every(self._database, self.profile), since, at):
            minutes = situation.minutes or self.state.situation.minutes
            situation = replace(self.state.situation, minutes=minutes)
        situation, self._directed_at = self._begin(situation), at
        if (situation, within) != (self.state.situation, self.within) or self.state.ending:
            self._refit(situation, within)

    def queue(
        self, tracks: Sequence[str], when: e.When = "later", *, gapless: bool = False
    ) -> State:
        """Play the tracks with these ids in this order, but for any that is banned or gone."""
        if len(tracks) + len(self.state.coming) > LONGEST_QUEUE:
            raise UndersongError(f"The queue holds {LONGEST_QUEUE:,} tracks; add fewer.")
        found = {
            x: copy for x in tracks for copy in shelf.copies(self._database, x, self.within)[:1]
        }
        with self._lock:
            self._mix.rule(self._rulebook())  # Another program may just have changed them.
            banned = self._banned(found)
        wanted = [(x, found[x]) for x in tracks if x in found and x not in banned]
        if not wanted:
            raise UndersongError(
                "A rule of yours bans that; lift it to hear it."
                if banned
                else "That cannot be reached; plug in its drive, or scan its folder again."
            )
        gain = gain_db(track for _, track in wanted) if gapless else None
        entries = (
            Entry(track_id=x, track=track, why=("You chose it.",), album_gain_db=gain)
            for x, track in wanted
        )
        return self.send(e.Queued(tuple(entries), when))

    def restore(self, held: e.Restored) -> bool:
        """Go on with an earlier session's entries, if the rules and folders allow. Says if so."""
        now = held.entries[0]
        inside = not self.within or any(map(Path(now.track.path).is_relative_to, self.within))
        with self._lock:
            banned = self._banned(entry.track_id for entry in held.entries)
            if now.track_id in banned or not inside:
                return False
            entries = tuple(entry for entry in held.entries if entry.track_id not in banned)
            return self.send(replace(held, entries=entries)).now is now

    def plan_ahead(self) -> bool:
        """Choose one more track to show as coming up, if there is room. No press waits for this."""
        with self._lock:
            state, at = self.state, self._clock()
            room = min(_SHOWN_AHEAD, self.allowed - 1) - len(state.coming)
            if (
                room <= 0
                or not (state.now and state.can_plan)
                or state.moment(at).course.left_s == 0
            ):
                return False
            entry = self._choose(state, at)
            if entry is None or any(entry.track_id == x.track_id for x in state.planned):
                return False
            self.state, _ = advance(state, e.Filled(entry), at)
            return True

    def obey(self) -> None:
        """Follow the listener's rules as they now stand, without waiting for a refit."""
        with self._lock:
            self._mix.rule(self._rulebook())
            state = self.state
            heard = (entry.track_id for entry in (*state.planned, *(x.entry for x in state.past)))
            if banned := self._banned(heard):
                self.send(e.Banned(banned))
            self.send(e.Withdrawn(self._stale()))

    def behind(self, revision: stamps.Stamps) -> bool:
        """Whether it needs a refit: the store has changed, or a snooze or a season has ended."""
        with self._lock:
            allowed, fitted = self._mix.rules.allowed(self._clock()), self._mix.catalog.playable
            return self.revision != revision or not np.array_equal(allowed, fitted)

    def refit(self) -> None:
        """Take in the library as it is now. Presses are served meanwhile."""
        self._refit(None, None)

    def recover(self) -> None:
        """Write what the journal is behind on, and end a silence by trying failed tracks again."""
        with self._lock:
            rested = abs(self._clock() - self._failed_at) > _TRY_AGAIN_AFTER
            if self.state.now is None and rested:  # A snooze may have run out, too.
                self._unplayable.clear()
                self._declined.clear()
                self._failed_at = self._clock()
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
            same_folders = within == self.within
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
            book = self._rulebook()
            mix = Mix(guides, catalog, history, self._clock(), rulebook=book, impartial=sampling)
            with self._lock:
                for listen in self._missed:
                    mix.observe(listen)
                self._mix, self._missed, self.within, self.revision = mix, None, within, revision
                self._unplayable.clear()
                if situation:
                    mix.rule(self._rulebook())
                    self._turn_to(situation, same_folders=same_folders)
                self.obey()

    def _turn_to(self, situation: Situation, *, same_folders: bool) -> None:
        """A change of the timer alone keeps the playing track and the queue."""
        state = self.state
        same = same_folders and situation == replace(state.situation, minutes=situation.minutes)
        if same and state.now and not state.ending:
            self.send(e.Timed(situation.minutes))
        else:
            self._declined.clear()
            self.send(e.Redirected(situation))

    def _rulebook(self) -> Rulebook:
        with self._database.read() as db:
            return rules.load(db, self.profile, self._clock())

    def _banned(self, tracks: Iterable[str]) -> frozenset[str]:
        banned, row_of = self._mix.rules.banned(self._clock()), self._mix.catalog.row_of
        return frozenset(x for x in tracks if x in row_of and banned[row_of[x]])

    def _stale(self) -> frozenset[str]:
        """Planned tracks that are ruled out or gone, or are repeats for want of any other."""
        at, coming = self._clock(), [entry.track_id for entry in self.state.coming]
        allowed, recent = self._mix.rules.allowed(at), self.state.moment(at).recent
        rows = zip(coming, self._mix.catalog.rows(coming), strict=True)
        return frozenset(x for x, row in rows if row < 0 or not allowed[row] or recent.count(x) > 1)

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
                    case e.Decline(track):
                        self._declined.add(track)
                    # A waiting event asks again if need be, and two answers could be one track.
                    case e.Refill() if not events and (entry := self._choose(state, at)):
                        events.append(e.Filled(entry))
            if attention:
                events += attention.follow(state)
        self.state = state

    def _choose(self, state: State, at: datetime) -> Entry | None:
        for _ in range(_TRIES):
            barred = self._unplayable | self._declined
            choice = self._mix.choose(state.moment(at), self._rng, barred=barred)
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
