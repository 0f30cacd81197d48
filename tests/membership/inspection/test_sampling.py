import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mapcore import MembershipMap
from mapcore.membership.inspection.sampling import representative_sample

RNG = np.random.default_rng(0)
CLUSTER = np.repeat(range(4), [1500, 400, 80, 20])
SPREAD = np.array([0.3, 0.5, 1, 1.5])[CLUSTER, None]
X = RNG.normal(np.array([[0, 0], [20, 20], [0, 20], [20, 0]])[CLUSTER], SPREAD)
MODEL = MembershipMap(n_concepts=2).fit(X)
WIDE = RNG.normal(size=(400, 12))
WIDE_MODEL = MembershipMap("crisp").fit(WIDE)


def test_every_region_is_covered_where_the_top_5_percent_misses_one():
    assert len(set(CLUSTER[np.argsort(-MODEL.typicality(X))[:100]])) < 4
    assert sorted(CLUSTER[representative_sample(MODEL, X, 4)]) == [0, 1, 2, 3]


def test_a_larger_sample_follows_the_regions_sizes():
    counts = np.bincount(CLUSTER[representative_sample(MODEL, X, 100)])
    assert counts == pytest.approx([75, 20, 4, 1], abs=1)


@settings(max_examples=40)
@given(st.integers(1, 400))
def test_any_size_gives_that_many_distinct_rows(size):
    rows = representative_sample(WIDE_MODEL, WIDE, size)
    assert len(rows) == len(set(rows)) == size
    assert size < 15 or WIDE_MODEL.transform(WIDE[rows]).any(axis=0).all()
