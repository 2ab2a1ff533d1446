"""How much the listener likes each track, and how sure that is.

Liking is a sum of normal parts: one that varies smoothly with the sound, and one each for the
genre tag, the artist, the album and the track. Each is estimated from what those before it leave
over. All but the last learn from a sliding window; a track's own record lasts until it is replaced.

Imported plays set what is expected before any of that. They take no place in the window and leave
the shared parts as uncertain as they were, so a press teaches as much as it would without them.
"""

import math

import numpy as np
from numpy.typing import NDArray

from undersong.domain.arrays import Floats
from undersong.domain.catalog import Catalog, Column, Rows
from undersong.domain.history import History
from undersong.learn.regression import Regression
from undersong.taste.evidence import evidence
from undersong.taste.fading import fading
from undersong.taste.fondness import Fondness
from undersong.taste.kin import groups, groups_of_kin, kin
from undersong.taste.past import Past
from undersong.taste.sound import features
from undersong.taste.window import WINDOW

# The variances of the parts besides the sound's, by judgement.
_GENRE, _ARTIST, _ALBUM, _TRACK = 0.1, 0.2, 0.1, 0.2

# New evidence on a track, of this much precision, leaves 1/e of the old. A rating has more.
_MEMORY = 2.0

# How much of what imported plays say of a sound, genre, artist or album is taken on trust.
_TRUST = 0.7
# A track's own record, of this much precision, leaves 1/e of its imported one. A press has more.
_OVERRULED = 0.4
# Enough imported tracks to learn the sound's part from.
_SAMPLE = 4000

_NOISE = _GENRE + _ARTIST + _ALBUM + _TRACK


class Liking:
    """One listener's liking for each row of one catalog, on the scale of `evidence`."""

    def __init__(self, catalog: Catalog, history: History) -> None:
        self._catalog, self._past = catalog, Past.of(history, catalog)
        self._fondness = Fondness(self._past.fond)
        self.precision, self._pull = np.zeros((2, len(catalog)), np.float32)
        """Of each track's own record, without imported plays."""
        self._records = np.array([self._past.precision, self._past.precision * self._past.liking])
        """The precision and pull of each track's own record, with what remains of its past."""
        self.window = self._record(history)[-WINDOW:]
        """The tracks with such a record that were heard most lately, the latest last."""
        sound = features(catalog).T
        self._expected = self._expect(sound)
        self._by_sound = Regression(sound, self.window, *self._for_sound())
        self.mean, self.variance = self._believe()

    def add(self, history: History) -> None:
        """Take in listens that are newer than all so far, and not imported."""
        before, old = self.window, np.array(self._for_sound())
        rows = self._record(history)
        if not len(rows):
            return
        self.window = np.append(before[~np.isin(before, rows)], rows)[-WINDOW:]
        touched, places = np.unique(np.concatenate([before, self.window]), return_inverse=True)
        change = np.zeros((len(touched), 2))
        np.add.at(change, places, np.hstack([-old, self._for_sound()]).T)
        changed = change.any(axis=1)
        self._by_sound.add(touched[changed], *change[changed].T)
        self.mean, self.variance = self._believe()

    def shown(self, rows: Rows) -> Column:
        """The liking that these tracks' records point to, or zero where there is none."""
        precision, pull = self._records[:, rows]
        return np.asarray(pull / np.maximum(precision, 1e-9))

    def has_record(self, row: int) -> bool:
        return bool(self.precision[row] or self._past.precision[row])

    @property
    def is_blank(self) -> bool:
        return not (len(self.window) or self._past.precision.any())

    def _record(self, history: History) -> Rows:
        """Add listens to their tracks' records, and give those tracks, the latest heard last."""
        said = evidence(history)
        rows, places = self._fondness.news(said, self._catalog.rows(history.track))
        if not len(rows):
            return rows
        liking, precision = said.liking[places], said.precision[places]
        starts = np.flatnonzero(np.diff(rows, prepend=-1))
        tracks, ends = rows[starts], np.append(starts[1:], len(rows))
        so_far = precision.cumsum(dtype=float)
        later = np.repeat(so_far[ends - 1], ends - starts) - so_far
        weight = precision * fading(later, _MEMORY * math.log(2))
        left = np.exp(-np.add.reduceat(precision, starts) / _MEMORY)
        self.precision[tracks] = left * self.precision[tracks] + np.add.reduceat(weight, starts)
        self._pull[tracks] = left * self._pull[tracks] + np.add.reduceat(weight * liking, starts)
        past = self._past.precision[tracks] * np.exp(self.precision[tracks] / -_OVERRULED)
        self._records[0, tracks] = self.precision[tracks] + past
        self._records[1, tracks] = self._pull[tracks] + past * self._past.liking[tracks]
        return tracks[np.argsort(places[ends - 1])]

    def _expect(self, sound: Column) -> Column:
        """The shared parts as imported plays have them."""
        rows = np.flatnonzero(self._past.precision)
        if not len(rows):
            return np.zeros(len(self._catalog), np.float32)
        precision, pull = self._past.precision, self._past.precision * self._past.liking
        some = rows[:: len(rows) // _SAMPLE + 1]
        by_sound = Regression(sound, some, *_weighed(precision[some], pull[some], _NOISE))
        return _TRUST * self._with_groups(by_sound, rows, precision[rows], pull[rows])[0]

    def _surprises(self) -> tuple[Column, Column]:
        """The precision and pull of the window's records, beyond what was expected."""
        rows = self.window
        return self.precision[rows], self._pull[rows] - self.precision[rows] * self._expected[rows]

    def _for_sound(self) -> tuple[Floats, Floats]:
        return _weighed(*self._surprises(), _NOISE)

    def _believe(self) -> tuple[Column, Column]:
        mean, variance = self._with_groups(self._by_sound, self.window, *self._surprises())
        precision, pull = self._records
        scale = 1 + variance * precision
        mean += self._expected + variance * pull
        mean /= scale
        variance /= scale
        return mean, variance

    def _with_groups(
        self, by_sound: Regression, rows: Rows, own_precision: Column, own_pull: Column
    ) -> tuple[Column, Column]:
        """Each track's mean and variance before its own record, from these rows' records."""
        catalog, noise = self._catalog, _NOISE
        of_kin, priors = groups_of_kin(catalog), (_GENRE, _ARTIST, _ALBUM)
        own = np.array([by_sound.mean[rows], by_sound.variance[rows] + _TRACK])
        others = np.zeros((2, of_kin.shape[1]), np.float32)
        for group, asked, prior in zip(groups(catalog), of_kin, priors, strict=True):
            noise -= prior
            precision, pull = _weighed(own_precision, own_pull, noise)
            pull -= precision * own[0]
            named, which = np.unique(group[rows], return_inverse=True)
            # The last of each total is that of any group with no record.
            total_precision = np.bincount(which, precision, len(named) + 1) + 1 / prior
            total_pull = np.bincount(which, pull, len(named) + 1)
            # A track with a record learns of its group from the other tracks alone.
            own += _belief(total_precision[which] - precision, total_pull[which] - pull)
            place = np.full(len(catalog) + 1, len(named), np.int32)  # With one for `ALONE`.
            place[named] = np.arange(len(named))
            others += _belief(total_precision, total_pull).take(place.take(asked), axis=1)
        mean = by_sound.mean + others[0].take(kin(catalog))
        variance = by_sound.variance + (others[1] + _TRACK).take(kin(catalog))
        mean[rows], variance[rows] = own
        return mean, variance


def _weighed(precision: Column, pull: Column, noise: float) -> tuple[Floats, Floats]:
    """Records as evidence on a part that `noise` lies on top of."""
    left = 1 / (1 + noise * precision.astype(float))
    return precision * left, pull * left


def _belief(precision: NDArray[np.number], pull: NDArray[np.number]) -> Column:
    """(2, n): the means and the variances."""
    return np.array([pull / precision, 1 / precision], np.float32)
