"""Taste that holds in any situation: what gets skipped, and what was heard lately."""

import math
from datetime import datetime

import numpy as np

from undersong.domain.catalog import Catalog, Column, Rows
from undersong.domain.history import History
from undersong.taste.reactions import Reaction, reactions

_DAY_S = 86_400
_MEMORY_HALF_LIFE_S = 90 * _DAY_S

# How many listens it takes for the record of an artist, an album and a track to weigh as much as
# the wider group's.
_PRIORS = 8, 6, 2

# A track heard just now loses as much as if it were skipped two times in five; a day halves that.
_JUST_HEARD = -0.5
_RECENCY_HALF_LIFE_S = _DAY_S


class Taste:
    """Tallies of one listener's listens, for each row of one catalog."""

    def __init__(self, catalog: Catalog, now: datetime) -> None:
        self._catalog = catalog
        self._now = now.timestamp()
        self._groups = catalog.artist, catalog.album, np.arange(len(catalog))
        self._judged, self._welcomed = np.zeros((2, len(self._groups), len(catalog)))
        """For each artist, album and track."""
        self._own = np.zeros(len(catalog), np.float32)
        self._borrowed = np.ones(len(catalog), np.float32)
        """A track's rate of being left playing is its own part plus this much of the overall."""
        self._heard_at = np.full(len(catalog), -np.inf)
        self.listens = 0
        self.last_listen = np.full(len(catalog), -1)
        """Each track's latest place in the journal's order, or -1. A clock can jump; this can't."""
        self.affinity: Column = np.zeros(len(catalog), np.float32)
        """The log of how much likelier than average each track is to be left playing."""

    def add(self, history: History) -> None:
        """Take in listens that are newer than all so far."""
        rows = self._catalog.rows(history.track)
        known = np.flatnonzero(rows >= 0)
        rows, at, reaction = rows[known], history.at[known], reactions(history)[known]
        np.maximum.at(self.last_listen, rows, self.listens + known)
        np.maximum.at(self._heard_at, rows, at)
        self.listens += len(history)

        weight = _fading(self._now - at, _MEMORY_HALF_LIFE_S) * (reaction != Reaction.UNTOLD)
        touched = np.zeros(len(self._catalog), bool)
        for group, judged, welcomed in zip(self._groups, self._judged, self._welcomed, strict=True):
            np.add.at(judged, group[rows], weight)
            np.add.at(welcomed, group[rows], weight * (reaction != Reaction.SKIPPED))
            touched |= np.isin(group, group[rows])
        self._estimate(np.flatnonzero(touched))
        overall = float((self._welcomed[-1].sum() + 1) / (self._judged[-1].sum() + 1))
        self.affinity = np.log(self._own / overall + self._borrowed)

    def recency(self, at: datetime) -> Column:
        """A penalty for having been heard lately: zero for a track that never was."""
        age_s = (at.timestamp() - self._heard_at).astype(np.float32)
        return np.asarray(_JUST_HEARD * _fading(age_s, _RECENCY_HALF_LIFE_S))

    def _estimate(self, rows: Rows) -> None:
        """Shrink each track's rate towards its album's, that towards its artist's, and so on."""
        own, borrowed = np.zeros(len(rows)), np.ones(len(rows))
        tallies = zip(self._groups, self._judged, self._welcomed, _PRIORS, strict=True)
        for group, judged, welcomed, prior in tallies:
            total = judged[group[rows]] + prior
            own, borrowed = (welcomed[group[rows]] + prior * own) / total, prior * borrowed / total
        self._own[rows], self._borrowed[rows] = own, borrowed


def _fading(age_s: np.ndarray, half_life_s: float) -> np.ndarray:
    return np.asarray(np.exp(np.maximum(age_s, 0) * (-math.log(2) / half_life_s)))
