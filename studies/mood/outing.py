"""One journey through the session's own state machine and mix."""

from dataclasses import replace

import numpy as np

from studies.focus.sitting import START, Sitting
from undersong.domain.catalog import Catalog
from undersong.domain.guide import Guide
from undersong.domain.history import History
from undersong.domain.mood import Feeling, Journey
from undersong.domain.situation import Situation
from undersong.mix import events as e
from undersong.mix.choice import Mix


class Outing(Sitting):
    def __init__(
        self,
        guide: Guide,
        journey: Journey,
        catalog: Catalog,
        history: History,
        seed: int,
        *,
        rested: bool,
    ) -> None:
        """With `rested`, only the guide knows the history, as if it lay long ago.

        Otherwise the mix would hold back from each method the very tracks that it had tried.
        """
        super().__init__([], catalog, seed)
        self.mix = Mix([guide], catalog, history[:0] if rested else history, START)
        if rested and len(history):
            guide.fit(history, catalog)
        self._state = replace(self._state, pinned_whole=True)
        self._rng = np.random.default_rng(seed)
        self.send(e.Redirected(Situation(mood=journey)))

    def answer(self, feeling: Feeling) -> None:
        self.send(e.Felt(self._state.feeling_asked.entry, feeling))
