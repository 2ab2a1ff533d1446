import numpy as np
import pytest
from sklearn.cluster import KMeans

from undersong.learn.k_means import partition


@pytest.mark.parametrize(("shape", "count"), [((600, 5), 8), ((40, 300), 3), ((30, 1), 1)])
def test_points_with_no_clusters_of_their_own_are_parted_as_scikit_learn_parts_them(shape, count):
    points = 5 + np.random.default_rng(0).normal(size=shape)
    labels, error = partition(points, count)
    reference = KMeans(count, n_init=10, random_state=0).fit(points)
    assert labels.tolist() == reference.labels_.tolist()
    assert error == pytest.approx(reference.inertia_)


def test_points_that_repeat_each_get_a_cluster():
    labels, error = partition(np.repeat([[0.0], [1], [5]], [50, 1, 2], axis=0), 3)
    assert sorted(np.bincount(labels)) == [1, 2, 50]
    assert error == pytest.approx(0, abs=1e-9)
