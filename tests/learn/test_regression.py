import numpy as np
import pytest

from undersong.learn.kernel import kernel_features
from undersong.learn.regression import Regression

RNG = np.random.default_rng(0)
FEATURES = RNG.normal(size=(30, 4)).astype(np.float32)
ROWS, PRECISION, VALUES = np.arange(10), RNG.uniform(0.5, 2, 10), RNG.normal(size=10)


def fitted(rows):
    return Regression(FEATURES, ROWS[rows], PRECISION[rows], (PRECISION * VALUES)[rows])


def test_the_belief_is_that_of_a_gaussian_process():
    kernel = FEATURES @ FEATURES.T
    gain = kernel[:, ROWS] @ np.linalg.inv(kernel[np.ix_(ROWS, ROWS)] + np.diag(1 / PRECISION))
    belief = fitted(ROWS)
    # The tolerances here are float32's.
    assert belief.mean == pytest.approx(gain @ VALUES, abs=1e-4)
    assert belief.variance == pytest.approx(np.diag(kernel - gain @ kernel[ROWS]), abs=1e-4)


def test_adding_and_forgetting_give_the_same_as_fitting_again():
    sliding, afresh = fitted(ROWS[:-1]), fitted(ROWS[1:])
    rows = np.array([9, 0])
    signed = PRECISION[rows] * (1, -1)
    sliding.add(rows, signed, signed * VALUES[rows])
    assert sliding.mean == pytest.approx(afresh.mean, abs=1e-4)
    assert sliding.variance == pytest.approx(afresh.variance, abs=1e-4)


@pytest.mark.parametrize("scale", [0.001, 1, 1000])
def test_kernel_features_give_the_kernel_at_any_scale(scale):
    points = np.random.default_rng(1).normal(size=(400, 3)).astype(np.float32)
    squares = np.square(points[:, None] - points).sum(axis=2)
    features = kernel_features(scale * (points + 5), width=2, count=40)
    # The mean squared distance is estimated from the landmarks, to about a tenth.
    assert np.abs(features @ features.T - np.exp(-squares / squares.mean() / 2)).mean() < 0.03


def test_identical_points_share_one_feature():
    features = kernel_features(np.ones((5, 3), np.float32), width=1, count=4)
    assert np.abs(features) == pytest.approx(np.ones((5, 1)))
