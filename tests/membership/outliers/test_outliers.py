import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from skimage.filters import threshold_multiotsu
from sklearn.metrics import roc_auc_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from mapcore import InputError, MembershipMap, MembershipOutlierDetector
from mapcore.membership.outliers.geometry import Correlation, Panels


def people(n=500):
    """Weight follows height, and shoe size follows the site."""
    rng = np.random.default_rng(0)
    height, north = rng.normal(170, 10, n).round(), rng.random(n) < 0.5
    return pd.DataFrame(
        {
            "age": rng.uniform(20, 60, n).round(),
            "height": height,
            "weight": (height - 100 + rng.normal(0, 2, n)).round(),
            "site": np.where(north, "north", "south"),
            "shoe": (np.where(north, 38, 44) + rng.normal(0, 0.7, n)).round(1),
        }
    )


def with_first_row(table, **cells):
    for name, value in cells.items():
        table.loc[0, name] = value
    return table


@parametrize_with_checks([MembershipOutlierDetector()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("cells", "blamed", "words"),
    [
        ({"age": 400}, {"age"}, "age 400 is far above its highest group (about 5"),
        ({"age": -999}, {"age"}, "age -999 is far below its lowest group"),
        ({"height": 185, "weight": 55}, {"height", "weight"}, "unusual combination: "),
        ({"site": "north", "shoe": 44.5}, {"site", "shoe"}, "unusual combination: "),
        ({"site": "nroth"}, {"site"}, "site 'nroth' is rare (0.2% of rows)"),
    ],
)
def test_a_planted_row_is_found_and_explained(cells, blamed, words):
    table = with_first_row(people(), **cells)
    model = MembershipMap().fit(table)
    assert np.sum(model.outlier_score(table) > model.outlier_score(table)[0]) <= 2
    findings = model.findings(table)
    assert findings["role"][0] == "noise"
    assert words in findings["reason"][0]
    assert all(name in findings["reason"][0] for name in blamed)
    lines = model.explain(table, 0)
    assert set(lines.index[: len(blamed)]) == blamed
    assert lines["share"].sum() == pytest.approx(1)
    assert lines.loc["age", "value"] == table["age"][0]


def test_an_unseen_category():
    model = MembershipMap().fit(people())
    new = with_first_row(people(), site="east")
    assert model.outlier_score(new).argmax() == 0
    assert model.reasons(new[:1]) == ["site has a category that was never seen before"]


def test_missing_cells_do_not_make_a_row_strange():
    table = people(2000)
    holes = np.random.default_rng(1).random(table.shape) < 0.1
    scores = MembershipMap().fit(table.mask(holes)).outlier_score(table.mask(holes))
    assert 0.4 < roc_auc_score(holes.any(axis=1), scores) < 0.52


def test_a_clump_of_duplicated_outliers_does_not_hide_itself():
    clump = with_first_row(people(1), height=195, weight=50).loc[[0] * 10]
    table = pd.concat([clump, people()], ignore_index=True)
    flagged = MembershipOutlierDetector(contamination=0.03).fit_predict(table) == -1
    assert flagged[:10].all()


@pytest.mark.parametrize("width", [300, 1100])
def test_hundreds_of_columns(width):
    X = np.random.default_rng(0).normal(size=(150, width)).round(1)
    X[:3] *= 1.4
    model = MembershipMap(method="histogram").fit(X)
    assert set(np.argsort(model.outlier_score(X))[-3:]) == {0, 1, 2}


def test_units_constants_and_company_change_nothing():
    table = people()
    expected = MembershipMap().fit(table).outlier_score(table)
    changed = table.assign(height=table["height"] / 100 + 7, batch=1)
    model = MembershipMap().fit(changed)
    assert_allclose(model.outlier_score(changed), expected, atol=1e-4)
    assert_allclose(model.outlier_score(changed[7:8]), expected[7], atol=1e-4)


def test_panel_distance_against_scipy():
    points = np.random.default_rng(0).normal(size=(3, 900))
    panels = Panels.draw(points, seed=0)
    nearest = np.sort([cdist(members, points.T).min(axis=0) for members in panels.members], axis=0)
    assert_allclose(panels.distance(points), nearest[1:].mean(axis=0))


def test_a_gap_is_filled_from_the_related_column():
    x = np.random.default_rng(0).normal(size=5000)
    filled = Correlation.of(np.array([x, -x])).fill(np.array([[2.0, np.nan], [np.nan, np.nan]]))
    assert_allclose(filled, [[2, 0], [-2, 0]], atol=0.03)


@settings(max_examples=80)
@given(
    st.lists(
        st.tuples(st.floats(width=32, allow_infinity=False), st.sampled_from(["a", "b", None])),
        min_size=1,
        max_size=25,
    )
)
def test_any_small_table_gets_finite_scores_and_reasons(rows):
    table = pd.DataFrame(rows, columns=["x", "kind"])
    model = MembershipMap().fit(table)
    assert np.isfinite(model.outlier_score(table)).all()
    assert all(model.reasons(table))
    assert len(model.findings(table)) == len(table)
    assert np.isfinite(model.explain(table)["share"]).all()


def test_counts_per_column_and_from_the_data():
    rng = np.random.default_rng(0)
    groups = {f"of {k}": rng.integers(k, size=600) * 10 + rng.normal(size=600) for k in (1, 2, 5)}
    table = pd.DataFrame(groups)
    assert list(map(len, MembershipMap(n_concepts="auto").fit(table).centers_)) == [3, 2, 5]
    chosen = MembershipMap(n_concepts={"of 1": 4, 2: "auto"}).fit(table)
    assert list(map(len, chosen.centers_)) == [4, 3, 5]
    with pytest.raises(InputError, match="names 'of 3'"):
        MembershipMap(n_concepts={"of 3": 2}).fit(table)


def test_histogram_thresholds_match_scikit_image():
    values = np.random.default_rng(0).poisson([10, 30, 60], (400, 3)).ravel()
    runs = np.digitize(values, threshold_multiotsu(values), right=True)
    model = MembershipMap(method="histogram").fit(values[:, None])
    assert_allclose(model.centers_[0], [values[runs == k].mean() for k in range(3)])


@pytest.mark.parametrize("share", [0.08, 0.2, 0.3])
def test_a_block_of_sentinels_is_flagged_whole(share):
    X = np.random.default_rng(0).normal(50, 10, (1000, 1))
    X[: round(share * 1000)] = -999
    flagged = MembershipOutlierDetector().fit_predict(X) == -1
    assert flagged.tolist() == (X[:, 0] == -999).tolist()


def test_one_wild_cell_is_not_lost_in_a_wide_table():
    X = np.random.default_rng(0).normal(size=(1000, 100))
    X[range(8), range(8)] = 10
    model = MembershipMap(method="histogram").fit(X)
    assert set(np.argsort(model.outlier_score(X))[-8:]) == set(range(8))
    assert model.explain(X, 3).loc["x3", "alone"] > 0.8


def test_an_unrelated_column_is_not_blamed_with_a_high_value():
    table = with_first_row(people(), age=68)
    assert MembershipMap().fit(table).reasons(table[:1])[0].startswith("age 68 is ")
