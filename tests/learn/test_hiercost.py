import numpy as np
import pytest
from scipy.optimize import minimize

from undersong.learn.hiercost import HierCost, costs, tree_distances

TREE = tree_distances([("a", "0"), ("a", "1"), ("b", "2")])


def test_distances_count_the_edges_between_leaves():
    assert TREE.tolist() == [[0, 2, 4], [2, 0, 4], [4, 4, 0]]


def test_costs_grow_with_distance_and_rarity():
    labels = np.array([0] * 40 + [1] * 40 + [2])
    own, sibling, rare_stranger = costs(labels, TREE)[0, [0, 40, 80]]
    assert own == pytest.approx(1.25**4)
    assert sibling == pytest.approx(1.25**2)
    assert rare_stranger == pytest.approx(1.25**4 * 11)


@pytest.mark.parametrize("spread", [1, 30])
def test_weights_are_those_that_a_general_optimiser_finds(spread):
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=25)
    features = spread * (rng.normal(size=(25, 3)) + 2 * np.eye(3)[labels])
    x = np.column_stack([features, np.ones(25)])
    model = HierCost.fit(features, labels, TREE)
    for leaf, weights in enumerate(model.weights):

        def loss(w, leaf=leaf):
            margin = np.where(labels == leaf, 1, -1) * (x @ w)
            return costs(labels, TREE)[leaf] @ np.logaddexp(0, -margin) + w @ w

        assert weights == pytest.approx(minimize(loss, np.zeros(4)).x, abs=1e-3)


def test_one_example_of_a_class_holds_its_own_against_many():
    features = np.vstack([np.random.default_rng(0).normal(size=(200, 3)), [[3.5, 0, 0]]])
    model = HierCost.fit(features, np.array([0] * 200 + [2]), TREE)
    assert model.predict(np.array([[0, 0, 0], [4.0, 0, 0]])).tolist() == [0, 2]
