"""Shipped linear maps from features to coordinates. `studies/fit_projections.py` fits them."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from undersong.audio.features import Vector

PROJECTIONS_FILE = Path(__file__).with_name("projections.json")

# In standard deviations. One freak feature must not carry a track far from all others.
_LIMIT = 4


@dataclass(frozen=True, slots=True)
class Projection:
    """Standardises (n_features,) and projects them on (n_features, n_axes) `axes`."""

    mean: Vector
    deviation: Vector
    axes: Vector

    def standardise(self, features: Vector) -> Vector:
        """Standard scores, in which an unknown feature is average."""
        scores = ((features - self.mean) / self.deviation).clip(-_LIMIT, _LIMIT)
        return np.where(np.isnan(scores), 0, scores)

    def __call__(self, features: Vector) -> Vector:
        return self.standardise(features) @ self.axes


@cache
def shipped() -> dict[str, Projection]:
    """The "focus" projection, and one for each aspect of the embedding."""
    return {
        name: Projection(**{field: np.array(values) for field, values in fields.items()})
        for name, fields in json.loads(PROJECTIONS_FILE.read_bytes()).items()
    }
