"""What the models' fits share."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import GroupKFold

from studies.traits.clips import Clips
from undersong.audio.models.features import named_features
from undersong.audio.models.projection import Projection, Rating

GROUPS = np.array([name for name, group in named_features(()).items() for _ in group])
"""The group of each of the `sound_features`."""


def scaling(features: np.ndarray) -> Projection:
    """Standardises (n_tracks, n_features), and has no axes yet."""
    return Projection(np.nanmean(features, axis=0), np.nanstd(features, axis=0), np.empty(0))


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
