import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris

from mapcore import MembershipMap

BULK = np.random.default_rng(0).normal(50, 5, 1000)


def fit(values, **parameters):
    return MembershipMap(**parameters).fit(np.asarray(values, dtype=float)[:, None])


def test_a_typo_looks_typical_only_without_robust():
    X = load_iris().data
    X[0, 0] = 51
    plain = MembershipMap(robust=False).fit(X)
    assert plain.centers_[0][-1] == pytest.approx(51, abs=0.01)
    assert plain.typicality(X)[0] > np.median(plain.typicality(X))
    assert MembershipMap().fit(X).typicality(X).argmin() == 0


@pytest.mark.parametrize(
    "strays",
    [
        [500],
        [1e300, -1e300],
        [-999] * 3,
        [-999] * 200,
        [-999] * 50 + [9999] * 50,
        BULK[:20] * 10,
        BULK[:4] * [10, 100, 1000, -10],
    ],
)
@pytest.mark.parametrize("bulk", [BULK, BULK.round()], ids=["continuous", "rounded"])
def test_typos_and_sentinels_leave_the_groups_as_they_were(bulk, strays):
    clean, dirty = fit(bulk), fit(np.append(bulk, strays))
    assert dirty.concepts_[0].n_far_out == len(strays)
    assert_allclose(dirty.centers_, clean.centers_, atol=0.01)
    assert_allclose(dirty.widths_, clean.widths_, rtol=0.01)


@pytest.mark.parametrize("size", [10, 30, 100])
@pytest.mark.parametrize("place", [120, 5000])
def test_a_minority_cluster_keeps_its_sub_concept(size, place):
    minority = np.random.default_rng(1).normal(place, 3, size)
    centers = fit(np.append(BULK, minority)).centers_[0]
    assert centers[-1] == pytest.approx(minority.mean(), abs=1)


def test_a_sentinel_in_a_yes_no_column():
    assert fit([0, 1] * 50 + [-999] * 3).centers_[0].tolist() == [0, 1]


def test_a_rare_flag_and_a_mostly_zero_column_are_left_alone():
    assert fit([0] * 999 + [1]).centers_[0].tolist() == [0, 1]
    assert fit(np.append(np.zeros(5000), BULK[:60])).concepts_[0].n_far_out == 0


def test_a_common_level_among_a_few_is_no_sentinel():
    terms = np.repeat([12, 24, 36, 360], [300, 300, 200, 200])
    assert fit(terms).centers_[0][-1] == pytest.approx(360, abs=0.1)
