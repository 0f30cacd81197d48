import numpy as np
import pytest
from sklearn.datasets import load_digits, load_iris, make_blobs

from mapcore import InputError, MembershipMap
from mapcore.membership.inspection.clustering import agreement, cluster_rows
from mapcore.membership.validation import check_against_classes


def test_every_way_finds_plain_blobs():
    X, blob = make_blobs(300, centers=[[0, 0], [10, 10], [20, 0]], random_state=0)
    model = MembershipMap(n_concepts="auto").fit(X)
    results = list(cluster_rows(model, X, model.roles(X, seed=0.2), 3))
    assert [agreement(result.labels, blob) for result in results] == [1] * 12
    assert [result.n_clustered for result in results[:2]] == [300, 60]


def test_clusters_do_not_collapse_in_many_dimensions():
    X, digit = load_digits(return_X_y=True)
    model = MembershipMap(method="histogram").fit(X)
    everything = next(cluster_rows(model, X, model.roles(X), 10, ("raw",)))
    assert everything.labels.max() == 9
    assert agreement(everything.labels, digit) > 0.45


def test_figure_2_on_iris():
    X, species = load_iris(return_X_y=True)
    model = MembershipMap().fit(X)
    check = check_against_classes(model, X, species)
    assert check.typicality_correlation == pytest.approx(-0.48, abs=0.005)
    assert check.purity_correlation == pytest.approx(0.36, abs=0.005)
    with pytest.raises(InputError, match="there are 1"):
        check_against_classes(model, X, np.ones(150))
