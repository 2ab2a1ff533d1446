import numpy as np
import pytest
from scipy.stats import multivariate_normal

from undersong.learn.averaging import Evidence, Hypotheses, posterior

SPREADS, NOISES, CHANCES = np.array([0.1, 2.0]), np.array([1.0, 0.5]), np.array([0.9, 0.1])
HYPOTHESES = Hypotheses(np.tile(SPREADS[:, None, None], 3), NOISES[:, None], CHANCES)


def test_it_agrees_with_the_same_average_worked_out_over_observations():
    rng = np.random.default_rng(0)
    inputs, values = rng.normal(size=(6, 3)), rng.normal(size=6)
    means, chances = [], []
    for spread, noise, chance in zip(SPREADS, NOISES, CHANCES, strict=True):
        kernel = spread**2 * inputs @ inputs.T + noise**2 * np.eye(6)
        means.append(spread**2 * inputs.T @ np.linalg.solve(kernel, values))
        chances.append(chance * multivariate_normal(cov=kernel).pdf(values))

    first, second = (Evidence.of(inputs[None, x], values[None, x]) for x in np.s_[:2, 2:])
    mean, _, noise = posterior(HYPOTHESES, first + second)
    assert mean[0] == pytest.approx(np.average(means, axis=0, weights=chances))
    assert noise[0] == pytest.approx(np.average(NOISES, weights=chances))


def test_with_no_evidence_it_is_the_prior():
    mean, covariance, _ = posterior(HYPOTHESES, Evidence.of(np.zeros((1, 0, 3)), np.zeros((1, 0))))
    assert not mean.any()
    assert covariance[0] == pytest.approx(CHANCES @ SPREADS**2 * np.eye(3))
