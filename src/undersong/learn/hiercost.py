"""HierCost: classification in which a mistake costs more the further apart two classes sit.

Charuvaka and Rangwala, "HierCost: Improving Large Scale Hierarchical Classification with Cost
Sensitive Learning", 2015.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from undersong.domain.arrays import Floats
from undersong.learn.logistic import sigmoid

Labels = NDArray[np.intp]

# The paper's constants: the base of its exponential tree cost, and its boost for rare classes.
_TREE_BASE = 1.25
_RARE_BOOST = 20
_RARE_SIZE = 10

_NEWTON_STEPS = 50
_CONVERGED = 1e-8


def tree_distances(paths: Sequence[Sequence[str]]) -> Labels:
    """(classes, classes) edges between leaves, each given by its path down from the root."""
    edges = [{tuple(path[: depth + 1]) for depth in range(len(path))} for path in paths]
    return np.array([[len(a ^ b) for b in edges] for a in edges])


def costs(labels: Labels, distances: Labels) -> Floats:
    """(classes, examples): what it costs each class's regression to get each example wrong."""
    edges = distances[:, labels]
    tree = _TREE_BASE ** np.where(edges == 0, distances.max(), edges)
    size = np.bincount(labels)[labels]
    rarity = 1 + _RARE_BOOST * sigmoid(-np.maximum(size - _RARE_SIZE, 0.0))
    return np.asarray(tree * rarity)


@dataclass(frozen=True, slots=True, eq=False)
class HierCost:
    """One cost-weighted logistic regression for each class that has an example."""

    classes: Labels
    weights: Floats
    """(len(classes), features + 1), with the intercept last."""

    @classmethod
    def fit(
        cls, features: Floats, labels: Labels, distances: Labels, *, penalty: float = 1.0
    ) -> "HierCost":
        """Minimise Σ cost · log(1 + exp(-y w·x)) + penalty · ‖w‖² for each class.

        `features` is (examples, features), with at least one example.
        """
        classes = np.unique(labels)
        x = np.column_stack([features, np.ones(len(features))])
        cost = costs(labels, distances)
        weights = [_regress(x, labels == leaf, cost[leaf], penalty) for leaf in classes]
        return cls(classes, np.array(weights))

    def predict(self, features: NDArray[np.floating]) -> Labels:
        """The class whose regression is surest, for each row."""
        margins = features @ self.weights[:, :-1].T + self.weights[:, -1]
        return np.asarray(self.classes[margins.argmax(axis=1)])


def _regress(x: Floats, positive: NDArray[np.bool_], cost: Floats, penalty: float) -> Floats:
    """Newton's method, halving any step that overshoots."""
    sign = np.where(positive, 1.0, -1.0)

    def loss(w: Floats) -> float:
        return float(cost @ np.logaddexp(0, -sign * (x @ w)) + penalty * w @ w)

    w = np.zeros(x.shape[1])
    for _ in range(_NEWTON_STEPS):
        p = sigmoid(x @ w)
        gradient = x.T @ (cost * (p - positive)) + 2 * penalty * w
        hessian = (x.T * (cost * p * (1 - p))) @ x + 2 * penalty * np.eye(len(w))
        step = np.linalg.solve(hessian, gradient)
        if gradient @ step < _CONVERGED:
            break
        before = loss(w)
        while loss(w - step) > before:
            step /= 2
        w -= step
    return w
