import numpy as np
import pytest

from undersong.learn.clusters import best_parted, elbow, k_means


@pytest.mark.parametrize("count", [3, 4])
def test_elbow_and_silhouette_both_find_how_many_blobs_there_are(count):
    truth = np.repeat(np.arange(count), 15)
    points = 10 * np.eye(count)[truth] + np.random.default_rng(0).normal(size=(len(truth), count))
    found = k_means(points, range(1, 9))
    assert elbow(found) == best_parted(found) == count
    assert len(set(zip(truth, found[count].labels, strict=True))) == count


def test_error_and_silhouette_are_those_worked_by_hand():
    found = k_means(np.array([[0.0], [2], [10], [12]]), (1, 2))
    assert (found[1].squared_error, found[1].silhouette) == (pytest.approx(104), None)
    assert found[2].squared_error == pytest.approx(4)
    assert found[2].silhouette == pytest.approx((9 / 11 + 7 / 9) / 2)


def test_there_are_always_fewer_clusters_than_distinct_points():
    assert list(k_means(np.repeat([[0.0], [1], [5]], 4, axis=0), range(1, 9))) == [1, 2]
