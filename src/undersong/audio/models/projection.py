"""The shipped models, which are plain arrays. `studies.traits.fit` fits them."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import get_type_hints

import numpy as np
from numpy.typing import ArrayLike

from undersong.audio.models.features import Vector

MODELS_FILE = Path(__file__).with_name("models.npz")

# In standard deviations. One freak feature must not carry a track far from all others.
_LIMIT = 4
_LEAST_LENGTH = 1e-9  # A track of which nothing is known stays at the centre.


@dataclass(frozen=True, slots=True)
class Projection:
    """Standardises (..., n_features) and projects them on (n_features, n_axes) `axes`."""

    mean: Vector
    deviation: Vector
    axes: Vector

    def standardise(self, features: Vector) -> Vector:
        """Standard scores, in which an unknown feature is average."""
        scores = ((features - self.mean) / self.deviation).clip(-_LIMIT, _LIMIT)
        return np.where(np.isnan(scores), 0, scores)

    def __call__(self, features: Vector) -> Vector:
        return self.standardise(features) @ self.axes


@dataclass(frozen=True, slots=True)
class Embedding(Projection):
    """Keeps only the direction, since a track near the average is otherwise near to every other."""

    def __call__(self, features: Vector) -> Vector:
        point = self.standardise(features) @ self.axes
        length: Vector = np.linalg.norm(point, axis=-1, keepdims=True)
        return point / np.maximum(length, _LEAST_LENGTH)


@dataclass(frozen=True, slots=True)
class Rating(Projection):
    """One axis, and the curve through (`scores`, `values`) that puts it on a trait's scale."""

    scores: Vector
    values: Vector

    def __call__(self, features: Vector) -> Vector:
        return np.interp(self.standardise(features) @ self.axes, self.scores, self.values)


@dataclass(frozen=True, slots=True)
class Mood(Projection):
    """Valence and arousal, from -1 to 1: two axes, plus the pull of nearby kinds of music.

    Far from every kind, only the axes speak.
    """

    relevance: Vector
    """(n_features,) how much each standard score counts in a distance."""
    centres: Vector
    """(n_centres, n_features) averages of like-sounding music, scaled by `relevance`."""
    pulls: Vector
    """(n_centres, 2)"""
    offsets: Vector

    def __call__(self, features: Vector) -> Vector:
        scores = self.standardise(features)
        pull = nearness(scores * self.relevance, self.centres) @ self.pulls
        return np.tanh(scores @ self.axes + pull + self.offsets)


def nearness(points: Vector, centres: Vector) -> Vector:
    """(..., n_centres) values of the Matérn 3/2 kernel: 1 at a centre, and 0 far from it."""
    squares = np.vecdot(points, points)[..., None] + np.vecdot(centres, centres)
    distances = np.sqrt(np.maximum(squares - 2 * points @ centres.T, 0))
    return np.asarray((1 + distances) * np.exp(-distances))


def stimulation(
    *, arousal: ArrayLike, energy: ArrayLike, danceability: ArrayLike, acousticness: ArrayLike
) -> Vector:
    """(..., 4): the traits that stand for what the activity paper calls the rhythm response."""
    return np.stack([arousal, energy, danceability, acousticness], axis=-1, dtype=float)


@dataclass(frozen=True, slots=True)
class Archetypes(Projection):
    """From `stimulation`, the (..., 3) chances of calm, vibrant and intense, which sum to 1."""

    offsets: Vector

    def __call__(self, features: Vector) -> Vector:
        odds = np.exp(self.standardise(features) @ self.axes + self.offsets)
        return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


@dataclass(frozen=True, slots=True)
class Models:
    archetypes: Archetypes
    focus: Projection
    """Of the `focus_features`. Those below are of the `sound_features`."""
    embedding: Embedding
    mood: Mood
    energy: Rating
    danceability: Rating
    acousticness: Rating
    instrumentalness: Rating
    speechiness: Rating


@cache
def shipped() -> Models:
    """The file has an array for each field of each model, named as in "mood.centres"."""
    with np.load(MODELS_FILE) as arrays:
        return Models(
            **{
                name: kind(
                    *(arrays[f"{name}.{field.name}"].astype(float) for field in fields(kind))
                )
                for name, kind in get_type_hints(Models).items()
            }
        )
