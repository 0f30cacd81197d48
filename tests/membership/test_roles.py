import numpy as np
import pytest

from mapcore import InputError, MembershipMap
from mapcore.membership import Scores, find_cutoffs

SCORES = Scores(
    typicality=np.array([0.9, 0.1, 0.5, 0.6, 1.0]),
    purity=np.array([0.9, 0.8, 0.4, 0.7, 1.0]),
    norm=np.array([1.5, 1.0, 0.9, 0.2, 1.2]),
    known=np.array([1, 1, 1, 1, 0.2]),
    outlier_score=np.array([0, 3.0, 1.0, 0.5, -1]),
)


def select_roles(scores, *amounts, **rules):
    return find_cutoffs(scores, *amounts, **rules).apply(scores)


def test_by_share_and_a_mostly_empty_row_is_no_seed():
    names = select_roles(SCORES, 0.2, 0.2, 0.2).names
    assert names.tolist() == ["seed", "noise", "boundary", "ordinary", "ordinary"]


def test_by_threshold_with_the_norm():
    roles = select_roles(SCORES, 0.9, 0.25, 0.75, by="threshold", noise_score="norm")
    assert roles.boundary.tolist() == [False, False, True, True, False]
    assert roles.names.tolist() == ["seed", "ordinary", "boundary", "noise", "ordinary"]


def test_equal_rows_get_no_role():
    roles = select_roles(Scores(*np.ones((5, 40))))
    assert (roles.seed.sum(), roles.noise.sum(), roles.boundary.sum()) == (0, 0, 0)


def test_a_row_has_the_same_role_alone():
    X = np.random.default_rng(0).normal(size=(100, 3))
    model = MembershipMap().fit(X)
    roles = model.roles(X)
    assert (roles.seed.sum(), roles.noise.sum(), roles.boundary.sum()) == (5, 5, 5)
    assert [model.roles(row[None]).names[0] for row in X] == roles.names.tolist()


def test_a_percentage_is_refused_as_a_share():
    with pytest.raises(InputError, match=r"noise=5 .* at most 1"):
        select_roles(SCORES, noise=5)
