"""What the models' fits share."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from sklearn.model_selection import GroupKFold

from undersong.audio.features import named_features
from undersong.audio.projection import Projection, Rating

GROUPS = np.array([name for name, group in named_features(()).items() for _ in group])
"""The group of each of the `sound_features`."""


def scaling(features: np.ndarray) -> Projection:
    """Standardises (n_tracks, n_features), and has no axes yet."""
    return Projection(np.nanmean(features, axis=0), np.nanstd(features, axis=0), np.empty(0))


def linear(scale: Projection, weights: np.ndarray, offset: float = 0) -> Rating:
    """A rating with no hidden units and no curve yet."""
    none = np.empty(0)
    return Rating(
        scale.mean, scale.deviation, weights[:, None], np.array([offset]), none, none, none
    )


def curved(rating: Rating, scores: Sequence[float], values: Sequence[float]) -> Rating:
    return replace(rating, scores=np.array(scores), values=np.array(values))


def folds(artists: np.ndarray, count: int, seed: int = 0) -> Iterator[np.ndarray]:
    """Masks of held-out tracks. All of an artist's are in one."""
    splitter = GroupKFold(count, shuffle=True, random_state=seed)
    for _, held_out in splitter.split(artists, groups=np.char.lower(artists)):
        yield np.isin(np.arange(len(artists)), held_out)


def tagged(tags: np.ndarray, *wanted: str) -> np.ndarray:
    """Which lists of tags, written as "a; b", have any that is wanted."""
    return np.array([not set(wanted).isdisjoint(text.split("; ")) for text in tags])
