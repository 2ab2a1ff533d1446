"""The two usual ways of judging how many clusters there are."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import pairwise_distances, silhouette_score

from undersong.learn.k_means import partition


@dataclass(frozen=True, slots=True, eq=False)
class Clustering:
    labels: NDArray[np.intp]
    """(n,): each point's cluster."""
    squared_error: float
    """The sum of the square distances from the points to their centres."""
    silhouette: float | None
    """From -1 to 1, higher for better parted clusters. One cluster alone has none."""


def k_means(points: NDArray[np.floating], counts: Iterable[int]) -> dict[int, Clustering]:
    """(n, dimensions) points in each count of clusters that is less than the distinct points."""
    distinct, distances = len(np.unique(points, axis=0)), pairwise_distances(points)
    found = {}
    for k in counts:
        if k < distinct:
            labels, squared_error = partition(points, k)
            parted = silhouette_score(distances, labels, metric="precomputed") if k > 1 else None
            found[k] = Clustering(labels, squared_error, parted)
    return found


def elbow(found: dict[int, Clustering]) -> int:
    """The count whose squared error lies furthest below the line from the first to the last."""
    counts = list(found)
    errors = np.array([found[k].squared_error for k in counts])
    line = np.interp(counts, (counts[0], counts[-1]), errors[[0, -1]])
    return counts[int(np.argmax(line - errors))]


def best_parted(found: dict[int, Clustering]) -> int:
    """The count with the highest silhouette."""
    return max(found, key=lambda k: found[k].silhouette or -1)
