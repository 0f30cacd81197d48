import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mapcore import InputError, MembershipMap, load
from mapcore.io.models import to_bytes
from mapcore.membership.summary.bins import FINE, Bins
from mapcore.membership.summary.mergeable import Summary
from mapcore.membership.summary.row_sample import REFERENCE_ROWS


def fitted_in_blocks(table, size):
    model = MembershipMap()
    for start in range(0, len(table), size):
        model.partial_fit(table[start : start + size])
    return model


@pytest.fixture(scope="module")
def table():
    rng, n = np.random.default_rng(0), 60_000
    return pd.DataFrame(
        {
            "groups": rng.normal(size=n) + 4 * rng.integers(0, 3, n),
            "skewed": rng.lognormal(size=n),
            "drift": np.linspace(0, 9, n) + rng.normal(size=n),
            "sentinel": np.where(rng.random(n) < 0.01, -999, rng.normal(size=n)),
            "site": rng.choice(["a", "b", "c"], n, p=[0.6, 0.399, 0.001]),
        }
    )


@pytest.mark.parametrize("order", ["drift", "skewed", "site", None])
def test_blocks_in_any_order_give_the_map_of_the_whole(table, order):
    whole = MembershipMap().fit(table)
    arranged = table.sort_values(order) if order else table.sample(frac=1, random_state=0)
    model = fitted_in_blocks(arranged, 12_000)
    for j in range(4):
        spread = whole.concepts_[j].deviation
        np.testing.assert_allclose(model.centers_[j], whole.centers_[j], atol=1e-3 * spread)
    same = model.findings(table[:5000])["role"] == whole.findings(table[:5000])["role"]
    assert same.mean() > 0.995


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 2**32 - 1), st.integers(1, 19_999), st.sampled_from([0, 2, 9]))
def test_merged_bins_keep_the_count_the_mean_and_the_ends(seed, cut, digits):
    values = np.random.default_rng(seed).standard_t(3, 20_000).round(digits)
    bins = Bins.of(values[:cut], FINE).merged(Bins.of(values[cut:], FINE))
    assert (bins.count.sum(), bins.low.min(), bins.high.max()) == (
        20_000,
        *np.sort(values)[[0, -1]],
    )
    assert np.average(bins.mean, weights=bins.count) == pytest.approx(values.mean(), abs=1e-12)
    assert (np.diff(bins.mean) >= 0).all()


def test_a_summary_stops_growing():
    rng = np.random.default_rng(0)
    summary, sizes = Summary.of(rng.normal(size=(50_000, 1))), []
    for _ in range(40):
        summary = summary.merged(Summary.of(rng.normal(size=(50_000, 1)), summary.n_rows))
        sizes.append(len(summary.columns[0]))
    assert len(summary.sample.codes) <= 2 * REFERENCE_ROWS
    assert sizes[-1] < 1.5 * sizes[4]


def test_repeated_rows_keep_their_share_of_the_reference_rows():
    rng = np.random.default_rng(0)
    values = np.where(rng.random(100_000) < 0.7, 0, rng.random(100_000))
    assert (Summary.of(values[:, None]).sample.rows() == 0).mean() == pytest.approx(0.7, abs=0.02)


def test_a_late_category_is_learned_and_a_stray_word_is_missing():
    model = MembershipMap(n_concepts=2).fit(pd.DataFrame({"x": [1, 1, 5], "site": [*"bbc"]}))
    with pytest.warns(UserWarning, match="1 other cell counted as missing: 'broken'"):
        model.partial_fit(pd.DataFrame({"site": ["a", 7], "x": ["5", "broken"]}))
    assert model.centers_[0].tolist() == [1, 5]
    assert model.get_feature_names_out()[2:].tolist() == ["site=7", "site=a", "site=b", "site=c"]


def test_a_column_that_starts_empty_takes_its_type_later():
    model = MembershipMap().fit(pd.DataFrame({"x": [1.0, 2.0], "site": np.nan}))
    model.partial_fit(pd.DataFrame({"x": [3.0, 4.0], "site": ["a", "b"]}))
    assert model.schema_.columns[1].categories == ("a", "b")


def test_a_refused_block_leaves_the_map_as_it_was():
    model = MembershipMap(n_concepts=2).fit(pd.DataFrame({"x": [1.0, 5.0]}))
    with pytest.raises(InputError, match="'x'"):
        model.partial_fit(pd.DataFrame({"y": [9.0]}))
    assert model.partial_fit(pd.DataFrame({"x": [5.0]})).centers_[0].tolist() == [1, 5]


def test_a_saved_map_takes_no_more_rows():
    saved = load(to_bytes(MembershipMap().fit([[1.0], [2.0]])))
    with pytest.raises(InputError, match="Fit it anew"):
        saved.partial_fit([[3.0]])


def test_an_empty_block_changes_nothing():
    rows = pd.DataFrame({"x": [1.0, 1.0, 4.0]})
    model = MembershipMap(n_concepts=2).partial_fit(rows).partial_fit(rows[:0])
    assert model.centers_[0].tolist() == [1.0, 4.0]


def test_a_dask_frame_that_lacks_a_column_is_refused_at_once():
    rows = pd.DataFrame({"x": [1.0, 1.0, 4.0], "y": [1.0, 2.0, 3.0]})
    frame = pytest.importorskip("dask.dataframe").from_pandas(rows[["x"]], npartitions=2)
    with pytest.raises(InputError, match="lacks 'y'"):
        MembershipMap().fit(rows).findings(frame)
