"""Many logistic regressions on one table of features, fitted at once.

The loss is scikit-learn's: the summed log loss, plus half the squared weights times `penalty`,
with the intercept free. Newton's method minimises it, and conjugate gradients find each step, so
that all the work is in products of the one table with a matrix that has a column a regression.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_MOST_STEPS, _MOST_DIRECTIONS = 40, 20
# A step is found once the gradient that it leaves is this much of the one that it started from.
_STEP_TOLERANCE = 0.1
# The curvature at one point says nothing of log odds further away than this.
_LONGEST_STEP = 4.0
# Convergence is all but quadratic, so after a step this short the error is far shorter.
_SETTLED = 0.02
_TINY = 1e-20


class Logistic(NamedTuple):
    weights: Floats
    """(dimensions, regressions)."""
    intercepts: Floats

    def odds(self, features: NDArray[Any]) -> Floats:
        """(rows, regressions) log odds, without any offset."""
        return np.asarray(features @ self.weights + self.intercepts)


def sigmoid(odds: NDArray[Any]) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * odds))


def fit(
    features: NDArray[Any],
    outcomes: NDArray[Any],
    *,
    penalty: float = 1.0,
    offset: Floats | None = None,
) -> Logistic:
    """From (rows, dimensions) features and (rows, regressions) outcomes of 0 and 1.

    An `offset` is added to the log odds, and broadcasts as the outcomes do. A regression whose
    outcomes are all alike ends with chances within 0.0001 of them.
    """
    outcomes = outcomes.astype(np.float32)
    mean = features.mean(axis=0, dtype=np.float32)
    centred = features.astype(np.float32) - mean
    # A rotation leaves the penalty as it is, and this one makes every Hessian nearly diagonal.
    axes = np.linalg.eigh(centred.T @ centred)[1]
    table = np.column_stack([np.ones(len(features), np.float32), centred @ axes])
    ridge = np.r_[1e-6, np.full(len(mean), penalty)].astype(np.float32)[:, None]

    share = np.clip(outcomes.mean(axis=0), 1e-4, 1 - 1e-4)
    weights = np.zeros((table.shape[1], len(share)), np.float32)
    weights[0] = np.log(share / (1 - share)) - (0 if offset is None else offset.mean(axis=0))
    going = np.flatnonzero(outcomes.min(axis=0) < outcomes.max(axis=0))
    odds = table @ weights if offset is None else table @ weights + offset
    odds, outcomes, squares = odds[:, going], outcomes[:, going], np.square(table)
    for _ in range(_MOST_STEPS):
        if not len(going):
            break
        chance = sigmoid(odds)
        descent = table.T @ (outcomes - chance) - ridge * weights[:, going]
        step = _newton_step(table, squares, chance * (1 - chance), ridge, descent)
        change = table @ step
        length = np.abs(change).max(axis=0)
        damping = _LONGEST_STEP / np.maximum(length, _LONGEST_STEP)
        weights[:, going] += damping * step
        odds += damping * change
        if not (unsettled := length > _SETTLED).all():
            going, odds, outcomes = going[unsettled], odds[:, unsettled], outcomes[:, unsettled]
    slopes = axes @ weights[1:]
    return Logistic(slopes, weights[0] - mean @ slopes)


def _newton_step(
    table: Floats, squares: Floats, curvature: Floats, ridge: Floats, descent: Floats
) -> Floats:
    """Solve each regression's Hessian against its descent, with its diagonal as preconditioner."""
    diagonal = squares.T @ curvature + ridge
    step, left = np.zeros_like(descent), descent
    direction = left / diagonal
    size = (left * direction).sum(axis=0)
    enough = _STEP_TOLERANCE**2 * size
    for _ in range(_MOST_DIRECTIONS):
        bent = table.T @ (curvature * (table @ direction)) + ridge * direction
        reach = size / ((direction * bent).sum(axis=0) + _TINY)
        step, left = step + reach * direction, left - reach * bent
        before, size = size, (np.square(left) / diagonal).sum(axis=0)
        if (size <= enough).all():
            break
        direction = left / diagonal + size / (before + _TINY) * direction
    return step
