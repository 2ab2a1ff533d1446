import numpy as np
import pytest

from undersong.learn.als import factorise


def low_rank():
    rng = np.random.default_rng(0)
    return rng.random((12, 2)) @ rng.random((2, 30))


def test_a_matrix_of_low_rank_is_recovered_with_orthogonal_factors_strongest_first():
    rows, columns = factorise(low_rank(), np.ones(12), 2, penalty=1e-6)
    assert rows @ columns.T == pytest.approx(low_rank(), abs=1e-3)
    assert columns.T @ columns == pytest.approx(np.eye(2), abs=1e-9)
    assert np.linalg.norm(rows[:, 0]) > np.linalg.norm(rows[:, 1])


def test_a_row_sways_the_factors_by_its_confidence():
    rates, confidence = low_rank(), np.r_[0, 0.01, np.full(10, 100)]
    rates[:2] = 3 * np.random.default_rng(1).random((2, 30))
    rows, columns = factorise(rates, confidence, 2, penalty=1e-3)
    assert (rows @ columns.T)[2:] == pytest.approx(rates[2:], abs=0.01)
    assert not rows[0].any()
