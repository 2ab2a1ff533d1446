"""K-means by Lloyd's algorithm, from the best of several greedy k-means++ starts.

Some years of days take milliseconds to cluster, and scikit-learn takes a second to import.
"""

import numpy as np
from numpy.typing import NDArray

from undersong.domain.arrays import Floats

_STARTS, _MOST_SWEEPS = 10, 300
# Centres have settled once their square moves add up to this share of a dimension's variance.
_SETTLED = 1e-4


def partition(points: NDArray[np.floating], count: int) -> tuple[NDArray[np.intp], float]:
    """Each of the (n, dimensions) points' cluster, and the squared error.

    There must be at least `count` distinct points.
    """
    centred = points - points.mean(axis=0, dtype=float)
    rng = np.random.RandomState(0)  # Unlike a Generator's, its stream is the same in every NumPy.
    found = [_settle(centred, _start(centred, count, rng)) for _ in range(_STARTS)]
    errors = np.array([distances.min(axis=0).sum() for distances in found])
    # Starts that reach the same clusters number them differently, so rounding must not choose.
    first = int(np.isclose(errors, errors.min(), rtol=1e-10).argmax())
    return found[first].argmin(axis=0), float(errors[first])


def _start(points: Floats, count: int, rng: np.random.RandomState) -> Floats:
    """Each centre is the best of a few points, drawn by their square distance from those so far.

    That is the greedy form of Arthur and Vassilvitskii's seeding (2007).
    """
    chosen = [int(rng.random() * len(points))]
    nearest = _distances(points, points[chosen])[0]
    for _ in range(count - 1):
        so_far = nearest.cumsum()
        drawn = so_far.searchsorted(so_far[-1] * rng.random(2 + int(np.log(count))))
        with_each = np.minimum(nearest, _distances(points, points[drawn]))
        best = with_each.sum(axis=1).argmin()
        chosen.append(drawn[best])
        nearest = with_each[best]
    return points[chosen]


def _settle(points: Floats, centres: Floats) -> Floats:
    """The square distances to where the centres come to rest."""
    enough = _SETTLED * points.var(axis=0).mean()
    distances = _distances(points, centres)
    for _ in range(_MOST_SWEEPS):
        members = distances.argmin(axis=0) == np.arange(len(centres))[:, None]
        # A centre that has lost all its points takes the one that is worst served.
        members[~members.any(axis=1), distances.min(axis=0).argmax()] = True
        before, centres = centres, members @ points / members.sum(axis=1, keepdims=True)
        distances = _distances(points, centres)
        if np.square(centres - before).sum() <= enough:
            break
    return distances


def _distances(points: Floats, centres: Floats) -> Floats:
    """(centres, n), squared."""
    sizes = np.einsum("ij,ij->i", points, points) + np.square(centres).sum(axis=1, keepdims=True)
    return np.asarray(np.maximum(sizes - 2 * centres @ points.T, 0))
