"""What the models' fits share."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import GroupKFold

from studies.traits.clips import Clips, stacked
from undersong.audio.models.features import named_features
from undersong.audio.models.projection import Projection, Rating

GROUPS = np.array([name for name, group in named_features(()).items() for _ in group])
"""The group of each of the `sound_features`."""

# A direction in which an MP3 moves by a tenth of a standard deviation is penalised twice as much.
# This halves the ratings' moves, and costs them no accuracy.
_DRIFT_PENALTY = 100
# There are fewer copies than features, so their covariances are only partly believed.
_BELIEF = 0.7


def scaling(features: np.ndarray) -> Projection:
    """Standardises (n_tracks, n_features), and has no axes yet."""
    return Projection(np.nanmean(features, axis=0), np.nanstd(features, axis=0), np.empty(0))


def steadying(scale: Projection, *sets: Clips) -> np.ndarray:
    """(n_features, n_features): shrinks standard scores in the directions that a codec moves them.

    A penalised fit to the shrunken scores leans on other directions where it can.
    """
    features, recoded = stacked(*sets), np.vstack([clips.recoded for clips in sets])
    drifts = (scale.standardise(recoded) - scale.standardise(features))[~np.isnan(recoded).all(1)]
    moments = drifts.T @ drifts / max(len(drifts), 1)
    variances, directions = np.linalg.eigh(moments * np.maximum(np.eye(len(moments)), _BELIEF))
    return directions / np.sqrt(1 + _DRIFT_PENALTY * variances) @ directions.T


def rating(scale: Projection, axis: np.ndarray, scores: ArrayLike, values: ArrayLike) -> Rating:
    return Rating(scale.mean, scale.deviation, axis, np.array(scores), np.array(values))


def folds(artists: np.ndarray, count: int) -> Iterator[np.ndarray]:
    """Masks of held-out tracks. All of an artist's are in one."""
    splitter = GroupKFold(count, shuffle=True, random_state=0)
    for _, held_out in splitter.split(artists, groups=np.char.lower(artists)):
        yield np.isin(np.arange(len(artists)), held_out)


def tagged(tags: np.ndarray, *wanted: str) -> np.ndarray:
    """Which lists of tags, written as "a; b", have any that is wanted."""
    return np.array([not set(wanted).isdisjoint(text.split("; ")) for text in tags])


def split(sets: Sequence[Clips], count: int) -> Iterator[list[np.ndarray]]:
    """`folds` of several sets at once, so that an artist is held out of all or of none."""
    ends = np.cumsum([len(clips) for clips in sets])[:-1]
    for held_out in folds(np.concatenate([clips["artist"] for clips in sets]), count):
        yield np.split(held_out, ends)
