import numpy as np
import pytest

from undersong.learn.arow import Arow, Sparse


def sparse(values):
    values = np.array(values, float)
    return Sparse(np.flatnonzero(values), values[values != 0])


def test_one_update_is_the_papers():
    arow = Arow.blank(3, 3)
    arow.learn(sparse([1, 0, 2]), 2)
    # The margin is 0 and its variance 2 (1 + 4), so both step sizes are 1 / 11.
    np.testing.assert_allclose(arow.means * 11, [[-1, 0, -2], [0, 0, 0], [1, 0, 2]])
    np.testing.assert_allclose(arow.variances * 11, [[10, 11, 7], [11, 11, 11], [10, 11, 7]])


def test_an_example_that_is_already_clear_changes_nothing():
    arow = Arow(np.array([[0.0], [1.0]]), np.ones((2, 1)))
    arow.learn(sparse([1]), 1)
    assert arow.margin(sparse([1]), 1, 0) == pytest.approx((1, 2))


def test_it_learns_five_classes_through_wrong_labels():
    rng = np.random.default_rng(0)
    labels = rng.integers(5, size=600)
    points = np.eye(5, 20)[labels] + rng.normal(0, 0.15, (600, 20))
    told = np.where(rng.random(600) < 0.15, rng.integers(5, size=600), labels)
    arow = Arow.blank(5, 20)
    for point, label in zip(points[:400], told, strict=False):
        arow.learn(sparse(point), label)
    guesses = [arow.scores(sparse(point)).argmax() for point in points[400:]]
    # Better than the labels it was taught from, of which 88% are right.
    assert np.mean(guesses == labels[400:]) > 0.95
    assert (arow.variances > 0).all()
