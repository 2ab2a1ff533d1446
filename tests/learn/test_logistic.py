import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from undersong.learn import logistic


def chances(features, outcomes, **options):
    return logistic.sigmoid(logistic.fit(features, outcomes, **options).odds(features))


@pytest.mark.parametrize("penalty", [0.1, 1, 10])
def test_each_regression_is_scikit_learns(penalty):
    rng = np.random.default_rng(0)
    plain = rng.normal(size=(400, 3))
    # One-hot columns and a near copy make the problem badly conditioned, as the weather's is.
    features = np.c_[plain, plain[:, 0] + 0.01 * plain[:, 1], np.eye(4)[rng.integers(4, size=400)]]
    outcomes = rng.random((400, 6)) < logistic.sigmoid(features @ rng.normal(size=(8, 6)) - 2)
    outcomes[:, 0], outcomes[:, 1] = plain[:, 0] > 1.5, np.arange(400) == 7
    exact = LogisticRegression(C=1 / penalty, solver="newton-cholesky", tol=1e-10)
    theirs = [exact.fit(features, column).predict_proba(features)[:, 1] for column in outcomes.T]
    ours = chances(features, outcomes, penalty=penalty).T
    # Closer than scikit-learn's own default tolerance comes.
    assert np.abs(ours - theirs).max() < 5e-4


def test_outcomes_that_are_all_alike_are_all_but_certain():
    fitted = chances(np.arange(10.0)[:, None], np.tile([0, 1], (10, 1)))
    assert fitted == pytest.approx(np.tile([0, 1], (10, 1)), abs=2e-4)


def test_with_no_features_the_chance_is_the_share():
    assert chances(np.zeros((4, 0)), np.c_[[1, 0, 0, 0]]) == pytest.approx(0.25, abs=1e-4)


def test_an_offset_that_explains_the_outcomes_leaves_nothing_to_learn():
    rng = np.random.default_rng(0)
    odds = rng.normal(0, 2, (20_000, 1)).astype(np.float32)
    fitted = logistic.fit(odds, rng.random(odds.shape) < logistic.sigmoid(odds), offset=odds)
    assert [fitted.weights.item(), fitted.intercepts.item()] == pytest.approx([0, 0], abs=0.05)
