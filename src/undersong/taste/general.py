"""Taste that holds in any situation: what gets skipped, played and filed, and what was heard."""

from datetime import datetime

import numpy as np

from undersong.domain.catalog import Catalog, Column, Mask, Rows, per_catalog
from undersong.domain.clock import DAY_S
from undersong.domain.history import History
from undersong.domain.listen import Outcome
from undersong.taste.fading import LONG_HALF_LIFE_S, fading, tally
from undersong.taste.overlap import recounted
from undersong.taste.past import endings
from undersong.taste.reactions import Reaction, ended_as, generality, rated_elsewhere, reactions

_MEMORY_HALF_LIFE_S = 90 * DAY_S

# How many listens it takes for the record of an artist, an album and a track to weigh as much as
# the wider group's. All of their imported plays together weigh no more than that.
_PRIORS = 8, 6, 2

# The most that a track gains from its own plays elsewhere and from its artist's, and the plays
# that give half of it. Both together are less than one skip costs. These are judgements.
_PLAYED_TRACK, _PLAYED_ARTIST = (0.25, 5), (0.1, 25)
# What a rating of 1 to 5 elsewhere is worth, by judgement: from two skips to more than any plays.
_RATED = -0.7, -0.4, 0.0, 0.35, 0.5
# One skip here leaves e to the minus this of the gain.
_SKIP_UNDOES = 2.0

# A track heard just now loses as much as if it were skipped two times in five; a day halves that.
_JUST_HEARD = -0.5
_RECENCY_HALF_LIFE_S = DAY_S
# By then the loss is under float32's rounding of a score.
_FORGOTTEN_S = 24 * _RECENCY_HALF_LIFE_S

_NO_HEARING = Outcome.FILED, Outcome.FELT, Outcome.JUDGED, Outcome.RATED, Outcome.COUNTED


class Taste:
    """Tallies of one listener's listens, for each row of one catalog."""

    def __init__(self, catalog: Catalog, now: datetime) -> None:
        size = len(catalog)
        self._catalog = catalog
        self._now = now.timestamp()
        self._groups = catalog.artist, catalog.album, _each_alone(catalog)
        self._here, self._elsewhere = np.zeros((2, len(self._groups), 2, size), np.float32)
        """For each artist, album and track: the skips, and the listens that were left playing."""
        self._played = np.zeros(size, np.float32)
        self._kept = np.zeros(size, bool)
        self._gain, self._rated = np.zeros((2, size), np.float32)
        self._own, self._borrowed = np.zeros(size, np.float32), np.ones(size, np.float32)
        """A track's rate of being left playing is its own part plus this much of the overall."""
        self._counted = np.zeros((2, size), np.float32)
        self.heard_at = np.full(size, -np.inf)
        """When each track was last heard, in seconds since the epoch."""
        self.listens = 0
        self.last_listen = np.full(size, -1, np.int32)
        """Each track's latest place in the journal's order, or -1. A clock can jump; this can't.

        Imported plays have none, or a new listener's favourites would all begin by resting.
        """
        self.affinity: Column = np.zeros(size, np.float32)
        """The log of how much likelier than average each track is to be welcome."""

    def add(self, history: History) -> None:
        """Take in listens that are newer than all so far."""
        rows, reaction = self._catalog.rows(history.track), reactions(history)
        self._note_hearings(history, rows)
        self._kept[rows[(reaction == Reaction.KEPT) & (rows >= 0)]] = True

        weight = fading(self._now - history.at, _MEMORY_HALF_LIFE_S) * generality(history, reaction)
        weight *= ~history.imported
        skipped, welcomed = reaction == Reaction.SKIPPED, reaction > Reaction.SKIPPED
        touched = self._count(self._here, rows, weight * skipped, weight * welcomed)
        filed = ended_as(history, Outcome.FILED)
        if history.imported.any() or filed.any():
            weight = fading(self._now - history.at, LONG_HALF_LIFE_S)
            skipped, through = endings(history, self._catalog, rows)
            touched |= self._count(self._elsewhere, rows, weight * skipped, weight * through)
            played = through | filed | ended_as(history, Outcome.PLAYED)
            played &= ~recounted(history, rows)
            self._played += tally(rows, weight * played, len(self._catalog))
            rated = rated_elsewhere(history) & (rows >= 0)
            self._rated[rows[rated]] = np.interp(history.rating[rated], range(1, 6), _RATED)
            self._gain = self._gain_from_plays() + self._rated

        self._estimate(np.flatnonzero(touched))
        skips, welcomes = self._counted.sum(axis=1).tolist()
        self.affinity = np.log(
            self._own * ((skips + welcomes + 1) / (welcomes + 1)) + self._borrowed
        )
        if self._gain.any() or self._elsewhere[-1].any():
            self._heed_presses()

    def recency(self, at: datetime) -> Column:
        """A penalty for having been heard lately: zero for a track that never was."""
        rows = np.flatnonzero(self.heard_at > at.timestamp() - _FORGOTTEN_S)
        age_s, penalty = at.timestamp() - self.heard_at[rows], np.zeros_like(self.affinity)
        penalty[rows] = _JUST_HEARD * fading(age_s, _RECENCY_HALF_LIFE_S)
        return penalty

    def _heed_presses(self) -> None:
        """Add what was gained elsewhere. A skip here takes it away, and a Keep earns it all."""
        unskipped = np.exp(-_SKIP_UNDOES * self._here[-1, 0])
        self.affinity += np.minimum(self._gain * unskipped, self._gain)
        kept = np.flatnonzero(self._kept)
        self.affinity[kept] += unskipped[kept] * (max(self.affinity.max(), 0) - self.affinity[kept])

    def _note_hearings(self, history: History, rows: Rows) -> None:
        heard = (rows >= 0) & ~ended_as(history, *_NO_HEARING)
        here = np.flatnonzero(heard & ~history.imported)
        self.last_listen[rows[here]] = self.listens + here  # Of several, NumPy leaves the last.
        self.listens += len(history)
        # A table's clock may be a day ahead, and any later date is a mistake.
        dated = np.flatnonzero(heard & ~(history.imported & (history.at > self._now + DAY_S)))
        np.maximum.at(self.heard_at, rows[dated], history.at[dated])

    def _count(self, tallies: Column, rows: Rows, *weights: Column) -> Mask:
        """Add skips and welcomes to each group, and say which tracks share a group with one."""
        size = len(self._catalog)
        by_track = np.array([tally(rows, weight, size) for weight in weights])
        tracks, touched = np.flatnonzero(by_track.any(axis=0)), np.zeros(size, bool)
        for group, counts in zip(self._groups, tallies, strict=True):
            named, hit = group[tracks], np.zeros(size, bool)
            for count, more in zip(counts, by_track, strict=True):
                np.add.at(count, named, more[tracks])
            hit[named] = True
            touched |= hit[group]
        return touched

    def _gain_from_plays(self) -> Column:
        artist = self._catalog.artist
        by_artist = tally(artist, self._played, len(artist))[artist]
        parts = (self._played, _PLAYED_TRACK), (by_artist, _PLAYED_ARTIST)
        gain = sum(most * plays / (plays + half) for plays, (most, half) in parts)
        skips = self._elsewhere[-1, 0]
        return np.asarray(gain * (self._played + 1) / (self._played + 1 + skips))

    def _estimate(self, rows: Rows) -> None:
        """Shrink each track's rate towards its album's, that towards its artist's, and so on."""
        own, borrowed = np.float32(0), np.float32(1)
        tallies = zip(self._groups, self._here, self._elsewhere, _PRIORS, strict=True)
        for group, here, elsewhere, prior in tallies:
            imported = elsewhere.take(group[rows], axis=1)
            counted = here.take(group[rows], axis=1) + imported * (
                prior / (imported.sum(0) + prior)
            )
            total = counted.sum(axis=0) + prior
            own, borrowed = (counted[1] + prior * own) / total, prior * borrowed / total
        self._own[rows], self._borrowed[rows], self._counted[:, rows] = own, borrowed, counted


@per_catalog
def _each_alone(catalog: Catalog) -> Rows:
    return np.arange(len(catalog))
