"""Valence and arousal, learned at once from listeners' ratings and editors' quadrants.

The model is kernel ridge regression, made small by letting k-means centres stand for the clips
(Nyström's method; Williams and Seeger 2001).
"""

import numpy as np
from sklearn.cluster import KMeans

from studies.traits.clips import Clips, stacked
from studies.traits.fitting import GROUPS, folds, scaling, steadying
from undersong.audio.models.projection import Mood, nearness

CENTRES = 160  # One for every eight clips. More are no better.
PENALTIES = (0.2, 0.4, 0.8, 1.6)
# A mean of some 34 listeners' ratings says more than a quadrant does.
_RATING_WEIGHT = 1.5
# Mode and consonance are few features, but what listeners' valence is known to follow.
_TONAL = ("majorness", "consonance", "mode")
_REACH = 1.2  # The typical clip's distance from the average, in the kernel's units
_LINEAR = 0.3  # The axes' prior scale, beside the kernel's
_GAIN = 0.7  # Before tanh, so that a standard deviation of the labels comes out as 0.6.


def signs(quadrants: Clips) -> np.ndarray:
    """(n, 2) signs of valence and arousal."""
    positive = [np.isin(quadrants["quadrant"], names) for names in (["Q1", "Q4"], ["Q1", "Q2"])]
    return np.where(np.column_stack(positive), 1.0, -1.0)


def ratings(musifeast: Clips) -> np.ndarray:
    return np.column_stack([musifeast["valence"], musifeast["arousal"]]).astype(float)


def labels(musifeast: Clips, quadrants: Clips) -> np.ndarray:
    """(n, 2) valence and arousal, with a spread of 1 in each set."""
    rated = ratings(musifeast)
    standard = (rated - rated.mean(axis=0)) / rated.std(axis=0) if len(rated) else rated
    return np.vstack([standard, signs(quadrants)])


def fit(musifeast: Clips, quadrants: Clips) -> Mood:
    """Either set may be empty. The penalties are chosen by cross-validation within these clips."""
    features = stacked(musifeast, quadrants)
    scale = scaling(features)
    scores = scale.standardise(features)
    relevance = _relevance(steadying(scale, musifeast).diagonal())
    points = scores * relevance
    centres = KMeans(CENTRES, init="random", n_init=1, random_state=0).fit(points).cluster_centers_
    variances, directions = np.linalg.eigh(nearness(centres, centres))
    whitening = directions / np.sqrt(variances)

    # The ratings' mean is not neutral, so they get an offset of their own, which is not shipped.
    rated = np.arange(len(features)) < len(musifeast)
    design = np.column_stack(
        [nearness(points, centres) @ whitening, _LINEAR * points, np.ones(len(rated)), rated]
    )
    root = np.sqrt(np.where(rated, _RATING_WEIGHT, 1))[:, None]
    artists = np.concatenate([musifeast["artist"], quadrants["artist"]])
    weights = _GAIN * _ridge(root * design, root * labels(musifeast, quadrants), artists)
    pulls, slopes, (offset, rated_offset) = np.split(weights, [CENTRES, -2])
    return Mood(
        scale.mean,
        scale.deviation,
        axes=_LINEAR * relevance[:, None] * slopes,
        relevance=relevance,
        centres=centres,
        pulls=whitening @ pulls,
        offsets=offset if len(quadrants) else offset + rated_offset,
    )


def _relevance(steadiness: np.ndarray) -> np.ndarray:
    """A large group of features counts for more than a small one, but not in proportion."""
    sizes = (GROUPS[:, None] == GROUPS).sum(axis=1)
    relevance = steadiness * sizes**-0.25 * np.where(np.isin(GROUPS, _TONAL), 1.5, 1)
    return _REACH * relevance / np.linalg.norm(relevance)


def _ridge(design: np.ndarray, targets: np.ndarray, artists: np.ndarray) -> np.ndarray:
    """Each target's weights, at the penalty that best predicts held-out artists."""
    gram, moments, unit = design.T @ design, design.T @ targets, np.eye(design.shape[1])
    errors = np.zeros((len(PENALTIES), targets.shape[1]))
    for held_out in folds(artists, 5):
        x, y = design[held_out], targets[held_out]
        rest = gram - x.T @ x
        for row, penalty in enumerate(PENALTIES):
            weights = np.linalg.solve(rest + penalty * unit, moments - x.T @ y)
            errors[row] += np.square(x @ weights - y).sum(axis=0)
    best = np.take(PENALTIES, errors.argmin(axis=0))
    return np.column_stack(
        [np.linalg.solve(gram + p * unit, m) for p, m in zip(best, moments.T, strict=True)]
    )
