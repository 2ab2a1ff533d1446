"""The shipped models, which are plain arrays. `studies.traits.fit` fits them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from undersong.audio.features import Vector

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
        return point / np.maximum(np.linalg.norm(point, axis=-1, keepdims=True), _LEAST_LENGTH)


@dataclass(frozen=True, slots=True)
class Rating(Projection):
    """A network that gives one trait.

    Its score is the first axis, plus the `weights` of the others after tanh, so with one axis it
    is linear. The curve through (`scores`, `values`) puts that on the trait's scale.
    """

    offsets: Vector
    weights: Vector
    scores: Vector
    values: Vector

    def score(self, features: Vector) -> Vector:
        units = self.standardise(features) @ self.axes + self.offsets
        return units[..., 0] + np.tanh(units[..., 1:]) @ self.weights

    def __call__(self, features: Vector) -> Vector:
        return np.interp(self.score(features), self.scores, self.values)


@dataclass(frozen=True, slots=True)
class Models:
    focus: Projection
    """Of the `focus_features`. The others are of the `sound_features`."""
    embedding: Embedding
    ratings: dict[str, Rating]
    """By the name of their trait."""


@cache
def shipped() -> Models:
    models: defaultdict[str, dict[str, Vector]] = defaultdict(dict)
    with np.load(MODELS_FILE) as arrays:
        for key, array in arrays.items():
            model, field = key.split(".")
            models[model][field] = array.astype(np.float64)
    focus, embedding = Projection(**models.pop("focus")), Embedding(**models.pop("embedding"))
    return Models(focus, embedding, {name: Rating(**fields) for name, fields in models.items()})
