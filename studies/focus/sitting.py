"""The session's own state machine and mix, on a catalog in memory and with a simulated clock."""

from collections import deque
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

import numpy as np

from studies.focus.music import LENGTH_S
from undersong.domain.catalog import Catalog
from undersong.domain.guide import Guide
from undersong.domain.history import History
from undersong.domain.listen import Listen, Outcome
from undersong.domain.situation import Situation
from undersong.domain.track import Status, Track
from undersong.mix import events as e
from undersong.mix.choice import Mix
from undersong.mix.entry import Entry
from undersong.mix.session import advance
from undersong.mix.state import State

START = datetime(2030, 1, 7, 9, tzinfo=UTC)
PRESS_AFTER_S = 15.0

_OUTPUT = "study"
_TRACK = Track(path="", status=Status.PLAYABLE, audible=(0.0, LENGTH_S))


class Sitting:
    """A session in focus with abridging pinned on. It lacks only the database."""

    def __init__(self, guides: Sequence[Guide], catalog: Catalog, seed: int) -> None:
        self.elapsed_s = 0.0
        self.listens: list[Listen] = []
        self.mix = Mix(guides, catalog, History.of([]), START)
        self._rng = np.random.default_rng(seed)
        self._state = State(name="s", situation=Situation(focus=True), pinned_whole=False)
        self.send(e.OutputClaimed(_OUTPUT))

    @property
    def row(self) -> int:
        """Of the track that is playing."""
        return self.mix.catalog.row_of[self._state.now.track_id]

    def hear(self, outcome: Outcome) -> None:
        """Hear the playing track until the next begins, with this press or none."""
        entry = self._state.now.id
        self.elapsed_s += PRESS_AFTER_S
        self.send(e.Progressed(_OUTPUT, entry, PRESS_AFTER_S, PRESS_AFTER_S))
        if outcome is Outcome.SKIPPED:
            self.send(e.Skipped(entry))
            return
        if outcome is Outcome.KEPT:
            self.send(e.Kept(entry))
        end_s, _ = self._state.now.ending(whole=self._state.whole)
        self.elapsed_s += end_s - PRESS_AFTER_S
        self.send(e.Ended(_OUTPUT, entry, end_s))

    def send(self, event: e.Event) -> None:
        at, events = START + timedelta(seconds=self.elapsed_s), deque([event])
        while events:
            self._state, effects = advance(self._state, events.popleft(), at)
            for effect in effects:
                match effect:
                    case e.Record(listen):
                        self.listens.append(listen)
                        self.mix.observe(listen)
                    case e.Consult(track):
                        moment = self._state.moment(at, of_now=True)
                        events.append(e.Requested(self.mix.requests(track, moment)))
                    case e.Refill() if choice := self.mix.choose(self._state.moment(at), self._rng):
                        events.append(e.Filled(Entry.of(choice, _TRACK)))
