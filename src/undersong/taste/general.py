"""Taste that holds in any situation: what gets skipped, and what was heard lately."""

from datetime import datetime

import numpy as np

from undersong.domain.catalog import Catalog, Column
from undersong.domain.history import History
from undersong.taste.reactions import Reaction, reactions

_DAY_S = 86_400
_MEMORY_HALF_LIFE_S = 90 * _DAY_S

# How many listens it takes for a group's own record to weigh as much as the wider group's.
_ARTIST_PRIOR, _ALBUM_PRIOR, _TRACK_PRIOR = 8, 6, 2

# A track heard just now loses as much as if it were skipped two times in five; a day halves that.
_JUST_HEARD = -0.5
_RECENCY_HALF_LIFE_S = _DAY_S


class Taste:
    """Tallies of one listener's listens, for each row of one catalog."""

    def __init__(self, catalog: Catalog, now: datetime) -> None:
        self._catalog = catalog
        self._now = now.timestamp()
        self._judged = np.zeros(len(catalog))
        self._welcomed = np.zeros(len(catalog))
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
        np.add.at(self._judged, rows, weight)
        np.add.at(self._welcomed, rows, weight * (reaction != Reaction.SKIPPED))
        self.affinity = self._estimate_affinity()

    def recency(self, at: datetime) -> Column:
        """A penalty for having been heard lately: zero for a track that never was."""
        fading = _fading(at.timestamp() - self._heard_at, _RECENCY_HALF_LIFE_S)
        return np.asarray(_JUST_HEARD * fading, np.float32)

    def _estimate_affinity(self) -> Column:
        """Shrink the track's rate towards its album's, that towards its artist's, and so on."""
        overall = (self._welcomed.sum() + 1) / (self._judged.sum() + 1)
        rate = np.full(len(self._catalog), overall)
        for group, prior in (
            (self._catalog.artist, _ARTIST_PRIOR),
            (self._catalog.album, _ALBUM_PRIOR),
            (np.arange(len(self._catalog)), _TRACK_PRIOR),
        ):
            welcomed = np.bincount(group, self._welcomed)[group]
            judged = np.bincount(group, self._judged)[group]
            rate = (welcomed + prior * rate) / (judged + prior)
        return np.asarray(np.log(rate / overall), np.float32)


def _fading(age_s: np.ndarray, half_life_s: float) -> np.ndarray:
    return np.asarray(np.exp2(-np.maximum(age_s, 0) / half_life_s))
