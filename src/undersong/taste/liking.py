"""How much the listener likes each track, and how sure that is.

Liking is a sum of normal parts: one that varies smoothly with the sound, and one each for the
genre tag, the artist, the album and the track. Each is estimated from what those before it leave
over. All but the last learn from a sliding window; a track's own record lasts until it is replaced.
"""

import numpy as np

from undersong.domain.catalog import Catalog, Column, Rows
from undersong.domain.history import History
from undersong.learn.kernel import kernel_features
from undersong.learn.regression import Regression
from undersong.taste.evidence import Floats, evidence
from undersong.taste.fondness import Fondness
from undersong.taste.window import WINDOW, latest

# The parts' variances. The sound's was chosen on the tuning seeds of `studies/focus/genres.py`,
# and the others are judgements. At this width, a third of the sound's part is common to all tracks.
_SOUND, _KERNEL_WIDTH = 1.2, 1.0
_GENRE, _ARTIST, _ALBUM, _TRACK = 0.1, 0.2, 0.1, 0.2
# Learning from a press reads this many numbers of every track.
_FEATURES = 48

# New evidence on a track, of this much precision, leaves 1/e of the old. A rating has more.
_MEMORY = 2.0


class Liking:
    """One listener's liking for each row of one catalog, on the scale of `evidence`."""

    def __init__(self, catalog: Catalog, history: History) -> None:
        self._catalog, self._fondness = catalog, Fondness(len(catalog))
        self.precision, self._pull = np.zeros((2, len(catalog)), np.float32)
        """Of each track's own record."""
        rows = self._record(history)
        self.window = rows[latest(rows)][-WINDOW:]
        """The tracks with a record that were heard most lately, the latest last."""
        sound = kernel_features(catalog.embedding, width=_KERNEL_WIDTH, count=_FEATURES)
        self._by_sound = Regression(_SOUND**0.5 * sound, self.window, *self._for_sound())
        self.mean, self.variance = self._believe()

    def add(self, history: History) -> None:
        """Take in listens that are newer than all so far."""
        before, old = self.window, np.array(self._for_sound())
        rows = self._record(history)
        if not len(rows):
            return
        rows = np.concatenate([before, rows])
        self.window = rows[latest(rows)][-WINDOW:]
        touched, places = np.unique(np.concatenate([before, self.window]), return_inverse=True)
        change = np.zeros((len(touched), 2))
        np.add.at(change, places, np.hstack([-old, self._for_sound()]).T)
        for place in np.flatnonzero(change.any(axis=1)):
            self._by_sound.add(touched[place], *change[place].tolist())
        self.mean, self.variance = self._believe()

    def shown(self, rows: Rows) -> Column:
        """The liking that these tracks' own records point to, or zero where there is none."""
        return np.asarray(self._pull[rows] / np.maximum(self.precision[rows], 1e-9))

    def _record(self, history: History) -> Rows:
        """Add listens to their tracks' records, and give the rows of those that said anything."""
        rows, (liking, precision) = self._catalog.rows(history.track), evidence(history)
        told = self._fondness.news(history, rows)
        rows, liking, precision = rows[told], liking[told], precision[told]
        order = np.argsort(rows, kind="stable")
        tracks, counts = np.unique(rows, return_counts=True)
        which, so_far = np.repeat(np.arange(len(tracks)), counts), precision[order].cumsum()
        later = so_far[counts.cumsum() - 1][which] - so_far
        weight = precision[order] * np.exp(-later / _MEMORY)
        left = np.exp(-np.bincount(which, precision[order]) / _MEMORY)
        self.precision[tracks] = left * self.precision[tracks] + np.bincount(which, weight)
        self._pull[tracks] = left * self._pull[tracks] + np.bincount(which, weight * liking[order])
        return rows

    def _for_sound(self) -> tuple[Floats, Floats]:
        return self._weighed(self.window, _GENRE + _ARTIST + _ALBUM + _TRACK)

    def _weighed(self, rows: Rows, noise: float) -> tuple[Floats, Floats]:
        """These records' precision and pull, as evidence on a part that `noise` lies on top of."""
        precision, pull = self.precision[rows].astype(float), self._pull[rows].astype(float)
        return precision / (1 + noise * precision), pull / (1 + noise * precision)

    def _believe(self) -> tuple[Column, Column]:
        catalog, rows = self._catalog, self.window
        mean, variance = self._by_sound.mean.copy(), self._by_sound.variance + _TRACK
        noise = _GENRE + _ARTIST + _ALBUM + _TRACK
        for group, prior in (
            (catalog.genre, _GENRE),
            (catalog.artist, _ARTIST),
            (catalog.album, _ALBUM),
        ):
            noise -= prior
            precision, pull = self._weighed(rows, noise)
            effect, doubt = _group_effects(
                group, rows, precision, pull - precision * mean[rows], prior
            )
            mean += effect
            variance += doubt
        left = 1 / (1 + variance * self.precision)
        return (mean + variance * self._pull) * left, variance * left


def _group_effects(
    group: Rows, rows: Rows, precision: Floats, pull: Floats, prior: float
) -> tuple[Column, Column]:
    """For every row, the mean and variance of its group's part, from the other rows' evidence."""
    named, which = np.unique(group[rows], return_inverse=True)
    total_precision, total_pull = (
        np.bincount(which, precision) + 1 / prior,
        np.bincount(which, pull),
    )
    means, variances = np.zeros(len(group), np.float32), np.full(len(group), prior, np.float32)
    means[named], variances[named] = total_pull / total_precision, 1 / total_precision
    mean, variance = means[group], variances[group]
    variance[rows] = 1 / (total_precision[which] - precision)
    mean[rows] = (total_pull[which] - pull) * variance[rows]
    return mean, variance
