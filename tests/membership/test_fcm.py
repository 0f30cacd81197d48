from itertools import islice

import numpy as np
import pytest
import skfuzzy
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris

from mapcore.membership import fcm


def test_labels_by_hand():
    squared = fcm.squared_distances(np.array([[1.0], [3.0]]), np.array([[0.0], [3.0]]))
    assert_allclose(squared, [[1, 9], [4, 0]])
    assert_allclose(fcm.crisp_labels(squared), [[1, 0], [0, 1]])
    assert_allclose(fcm.soft_labels(squared, 2), [[0.8, 0], [0.2, 1]], atol=1e-12)
    assert_allclose(fcm.soft_labels(squared, 3)[:, 0], [2 / 3, 1 / 3])
    assert_allclose(fcm.possibilistic_labels(squared, 2), [[1 / 2, 1 / 10], [1 / 5, 1]])


@pytest.mark.parametrize("m", [1.5, 2.0, 3.0])
def test_four_dimensions_agree_with_scikit_fuzzy(m):
    X = load_iris().data
    theirs = skfuzzy.cmeans(X.T, 3, m, 1e-9, 1000, seed=0)[0]
    ours = fcm.fuzzy_c_means(X, fcm.spread_start(X, 3), m, tolerance=1e-8).centers
    assert_allclose(np.sort(ours, axis=0), np.sort(theirs, axis=0), atol=1e-5)


def test_a_weight_counts_as_repeated_points():
    points, weights, start = np.array([[0.0], [1], [5], [7]]), np.array([3, 1, 2, 4]), [[0], [4]]
    weighted = fcm.fuzzy_c_means(points, start, weights=weights)
    repeated = fcm.fuzzy_c_means(points.repeat(weights, axis=0), start)
    assert_allclose(weighted.centers, repeated.centers)


def test_the_objective_never_rises():
    points = np.random.default_rng(0).normal(size=(200, 2))
    objectives = [step.objective for step in islice(fcm.iterate(points, points[:4]), 30)]
    assert np.all(np.diff(objectives) < 0)
