"""Bayesian linear regression that keeps its belief about every row of one table up to date.

Evidence on a row is a `precision` and a `pull`, which is the precision times the value seen. In
that form pieces of evidence add up, and subtracting one forgets it exactly.
"""

import numpy as np
from numpy.typing import NDArray

from undersong.domain.arrays import Floats
from undersong.learn.blocks import blocks

# So many rows stay in a processor's last cache from one update to the next.
_ROWS = 2**15


class Regression:
    """Weights with a standard normal prior, on (n, dimensions) features."""

    def __init__(
        self, features: NDArray[np.float32], rows: NDArray[np.intp], precision: Floats, pull: Floats
    ) -> None:
        self._features = features
        seen = features[rows].astype(float)
        self._covariance = np.linalg.inv(np.eye(features.shape[1]) + (seen.T * precision) @ seen)
        self._weights = self._covariance @ (pull @ seen)
        self.mean = features @ self._weights.astype(np.float32)
        self.variance = np.empty(len(features), np.float32)
        covariance = self._covariance.astype(np.float32)
        for block in blocks(len(features)):
            some = features[block].T
            self.variance[block] = np.einsum("ij,ij->j", covariance @ some, some)

    def add(self, rows: NDArray[np.intp], precision: Floats, pull: Floats) -> None:
        """Sherman and Morrison's rank-one update for each row, in one pass over the features."""
        updates = []
        for seen, weight, pulled in zip(self._features[rows], precision, pull, strict=True):
            direction = self._covariance @ seen
            shrink = 1 / (1 + weight * (direction @ seen))
            step = (pulled - weight * (self._weights @ seen)) * shrink
            self._covariance -= weight * shrink * np.outer(direction, direction)
            self._weights += step * direction
            updates.append((direction.astype(np.float32), float(step), float(weight * shrink)))
        for block in blocks(len(self._features), _ROWS):
            for direction, step, narrowing in updates:
                shared = self._features[block] @ direction
                self.mean[block] += shared * step
                self.variance[block] -= np.square(shared) * narrowing
