"""Which tracks the listener knows, from here or from anywhere else."""

import numpy as np

from undersong.domain.catalog import Catalog, Column, Mask
from undersong.domain.history import History
from undersong.domain.listen import Outcome

_HALF_LIFE_S = 2 * 365 * 86_400


class Familiarity:
    """For each row of one catalog."""

    def __init__(self, catalog: Catalog, now_s: float) -> None:
        self._catalog, self._now_s = catalog, now_s
        self.plays: Column = np.zeros(len(catalog), np.float32)
        """How often it was heard, with older hearings counting for less."""

    @property
    def known(self) -> Mask:
        return self.plays >= 0.5

    def add(self, history: History) -> None:
        rows = self._catalog.rows(history.track)
        heard = np.zeros(len(history), bool)
        for outcome in Outcome.FINISHED, Outcome.PLAYED, Outcome.FILED, Outcome.LISTED:
            heard |= history.outcome == outcome.value
        heard &= rows >= 0
        age_s = np.maximum(self._now_s - history.at[heard], 0)
        np.add.at(self.plays, rows[heard], np.exp2(-age_s / _HALF_LIFE_S).astype(np.float32))
