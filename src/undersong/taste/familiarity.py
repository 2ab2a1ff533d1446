"""Which tracks the listener knows, from here or from anywhere else."""

import numpy as np

from undersong.domain.catalog import Catalog, Column, Mask
from undersong.domain.history import History
from undersong.domain.listen import Outcome
from undersong.taste.fading import LONG_HALF_LIFE_S, fading, tally
from undersong.taste.overlap import recounted
from undersong.taste.reactions import Reaction, ended_as, rated_elsewhere, reactions

# One hearing is remembered for a half-life.
_KNOWN = 0.5
# Enough of a track that was cut short to know it again: Spotify, too, counts a play from here.
_ENOUGH_S = 30.0
# Whoever files or stars a track knows it, and a list that was written has not always been played.
_FILED, _LISTED = 2.0, 0.4


class Familiarity:
    """For each row of one catalog."""

    def __init__(self, catalog: Catalog, now_s: float) -> None:
        self._catalog, self._now_s = catalog, now_s
        self.plays: Column = np.zeros(len(catalog), np.float32)
        """How often it was heard, with older hearings counting for less."""

    @property
    def known(self) -> Mask:
        return self.plays >= _KNOWN

    def add(self, history: History) -> None:
        """Take in more listens, in any order."""
        cut_short = ended_as(history, Outcome.SKIPPED, Outcome.INTERRUPTED, Outcome.DISCARDED)
        heard = (
            (reactions(history) == Reaction.LET_PLAY)
            | ended_as(history, Outcome.PLAYED, Outcome.COUNTED)
            | (ended_as(history, Outcome.FINISHED) & history.kept)
            | (cut_short & (history.heard_s >= _ENOUGH_S))
        )
        rows = self._catalog.rows(history.track)
        worth = (heard & ~history.unattended & ~recounted(history, rows)).astype(np.float32)
        worth[ended_as(history, Outcome.FILED) | rated_elsewhere(history)] = _FILED
        worth[ended_as(history, Outcome.LISTED)] = _LISTED
        worth *= fading(self._now_s - history.at, LONG_HALF_LIFE_S)
        self.plays += tally(rows, worth, len(self._catalog))
