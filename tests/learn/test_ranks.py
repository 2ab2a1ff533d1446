import numpy as np
import pytest

from undersong.learn.ranks import LIMIT, knots, normal_scores


def test_two_scales_that_agree_in_order_give_the_same_scores():
    normal = np.random.default_rng(0).normal(size=20_000)
    probes = np.array([-2, -0.5, 0, 1.25])
    for scale in np.exp, np.tanh:
        # Twenty thousand samples fix a quantile to a few hundredths.
        assert normal_scores(scale(probes), knots(scale(normal))) == pytest.approx(probes, abs=0.05)


def test_the_unknown_is_average_and_the_extreme_is_limited():
    population = knots([np.nan, *range(1000)])
    assert normal_scores([np.nan, -1e9, 1e9], population).tolist() == [0, -LIMIT, LIMIT]


def test_a_population_with_one_value_ranks_it_in_the_middle():
    assert normal_scores([3], knots([3] * 50)) == pytest.approx([0])
