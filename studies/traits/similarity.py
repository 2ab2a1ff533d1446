"""The embedding: directions in which genres differ, and one artist's tracks do not.

This is linear discriminant analysis with shrinkage. The scatter between classes is that of the
genres of both sets, and the scatter within them is that of each artist's and each genre's clips.
"""

from itertools import product

import numpy as np
import scipy.linalg
from scipy.spatial.distance import cdist

from studies.traits.clips import Clips, stacked
from studies.traits.fitting import folds, scaling, tagged
from undersong.audio.models.projection import Embedding

AXES = 48
SHRINKAGES = (0.3, 1, 3)
QUADRANTS_SHARES = (0.25, 0.5, 0.75)
POWERS = (0.15, 0.25, 0.5)
"""Each axis is scaled by its power to tell genres apart, raised to one of these."""

_COMPONENTS = 160  # Beyond these principal components there is mostly noise.
# A little of all the variance counts too, for the sake of music of other genres than these.
_UNLABELLED = 0.03


def fit(musifeast: Clips, quadrants: Clips) -> Embedding:
    """The three settings are chosen by cross-validation within these clips."""
    features = stacked(musifeast, quadrants)
    scale = scaling(features)
    scores = scale.standardise(features)
    basis = np.linalg.eigh(scores.T @ scores).eigenvectors[:, -_COMPONENTS:]
    points = scores @ basis
    rated, tags = np.split(points, [len(musifeast)])
    total = np.cov(points.T)
    names = sorted({name for text in quadrants["genres"] for name in text.split("; ")})
    between = _between(tags, np.column_stack([tagged(quadrants["genres"], n) for n in names]))
    of_artists = _within(tags, quadrants["artist"])
    genres = musifeast["genre"]

    def candidates(seen: np.ndarray) -> list[np.ndarray]:
        own, found = _between(rated[seen], _members(genres[seen])), []
        within = (of_artists + _within(rated[seen], genres[seen])) / 2
        for shrinkage, share in product(SHRINKAGES, QUADRANTS_SHARES):
            gains, axes = scipy.linalg.eigh(
                share * between + (1 - share) * own + _UNLABELLED * total,
                within + shrinkage * np.eye(_COMPONENTS),
            )
            found += [(axes * gains**power)[:, ::-1][:, :AXES] for power in POWERS]
        return found

    merits = sum(
        np.array([_precision(rated[held] @ axes, genres[held]) for axes in candidates(~held)])
        for held in folds(musifeast["artist"], 3)
    )
    axes = basis @ candidates(np.ones(len(rated), bool))[np.argmax(merits)]
    # Signs are arbitrary, and are fixed so that a refit moves tracks little.
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(AXES)])
    return Embedding(scale.mean, scale.deviation, axes)


def same_genre(distances: np.ndarray, genres: np.ndarray) -> np.ndarray:
    """(n, n - 1): whether each clip's others, nearest first, are of its genre."""
    others = np.argsort(distances + np.diag(np.full(len(genres), np.inf)))[:, :-1]
    return genres[others] == genres[:, None]


def _precision(points: np.ndarray, genres: np.ndarray) -> float:
    """Average precision over all ranks, which is steadier than that of the first five."""
    hits = same_genre(cdist(points, points, "cosine"), genres)
    return (hits.cumsum(axis=1) / np.arange(1, len(hits)))[hits].mean()


def _members(classes: np.ndarray) -> np.ndarray:
    return classes[:, None] == np.unique(classes)


def _between(points: np.ndarray, members: np.ndarray) -> np.ndarray:
    """The scatter of the classes' means. A clip in several classes is shared among them."""
    shares = members / members.sum(axis=1, keepdims=True)
    sizes = shares.sum(axis=0)
    return np.cov(points.T @ shares / sizes, aweights=sizes, bias=True)


def _within(points: np.ndarray, classes: np.ndarray) -> np.ndarray:
    members = _members(classes)
    strays = points - members @ (members.T @ points / members.sum(axis=0)[:, None])
    return strays.T @ strays / (len(points) - members.shape[1])
