import numpy as np
import pandas as pd
import pytest
import skfuzzy
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from mapcore import InputError, MembershipMap
from mapcore.membership import KINDS

IRIS, SPECIES = load_iris(return_X_y=True)


def peer_centers(values, n=3, m=2.0):
    return np.sort(skfuzzy.cmeans(values[None], n, m, 1e-8, 2000, seed=0)[0].ravel())


def all_scores(X, **parameters):
    scores = MembershipMap(**parameters).fit(X).scores(X)
    return np.array([scores.typicality, scores.purity, scores.norm])


@parametrize_with_checks([MembershipMap(), MembershipMap("possibilistic", robust=False)])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("robust", [True, False])
def test_iris_centers_match_scikit_fuzzy(robust):
    ours = MembershipMap(robust=robust).fit(IRIS).centers_
    assert_allclose(ours, [peer_centers(column) for column in IRIS.T], atol=1e-4)


def test_iris_correlations_of_figure_2():
    model = MembershipMap().fit(IRIS)
    centroids = np.array([IRIS[k == SPECIES].mean(axis=0) for k in range(3)])
    distances = np.linalg.norm(IRIS[:, None] - centroids, axis=2)
    own = (np.arange(150), SPECIES)
    membership = distances[own] ** -2 / (distances**-2).sum(axis=1)
    assert np.corrcoef(model.typicality(IRIS), distances[own])[0, 1] == pytest.approx(
        -0.48, abs=5e-3
    )
    assert np.corrcoef(model.purity(IRIS), membership)[0, 1] == pytest.approx(0.36, abs=5e-3)
    assert (model.purity(IRIS[:50]) < 0.75).sum() == 18


@pytest.mark.parametrize("m", [1.5, 2.0, 3.0])
def test_maps_and_scores_follow_the_equations(m):
    model = MembershipMap(m=m).fit(IRIS)
    d = np.abs(IRIS[:, :, None] - np.array(model.centers_))
    soft = d ** (-2 / (m - 1)) / (d ** (-2 / (m - 1))).sum(axis=2, keepdims=True)
    eta = np.sqrt((soft**m * d**2).sum(axis=0) / (soft**m).sum(axis=0))
    possible = 1 / (1 + (d / eta) ** (2 / (m - 1)))
    crisp = d == d.min(axis=2, keepdims=True)
    for kind, expected in zip(KINDS, [crisp, soft, possible], strict=True):
        assert_allclose(MembershipMap(kind, m=m).fit_transform(IRIS), expected.reshape(150, 12))
    assert_allclose(model.typicality(IRIS), possible.max(axis=2).min(axis=1))
    assert_allclose(model.purity(IRIS), soft.max(axis=2).min(axis=1))
    assert_allclose(model.norm(IRIS), np.linalg.norm(possible.reshape(150, 12), axis=1))


@pytest.mark.parametrize("draw", ["normal", "exponential", "uniform"])
def test_binned_centers_match_exact_ones(draw):
    values = getattr(np.random.default_rng(0), draw)(size=5000)
    ours = MembershipMap(robust=False).fit(values[:, None]).centers_[0]
    assert_allclose(ours, peer_centers(values), atol=5e-4)


def test_categories_few_values_and_names():
    table = pd.DataFrame({"site": ["b", "a", "b", None], "n": [1, 2, 2, 2], "x": [1, 2, 5, 9]})
    model = MembershipMap().set_output(transform="pandas").fit(table)
    result = model.transform(table)
    assert list(result) == ["site=a", "site=b", "n=1", "n=2", "x=low", "x=medium", "x=high"]
    assert_allclose(result["site=b"], [1, 0, 1, 2 / 3])
    assert_allclose(result["n=1"], [1, 0, 0, 0], atol=1e-12)
    assert model.typicality(table.assign(site="new")).max() == 0
    assert_allclose(model.transform(table[["x", "site", "n"]]), result)


@pytest.mark.parametrize("filler", [7.0, np.nan, "same"])
def test_a_constant_or_empty_column_changes_no_score(filler):
    assert_allclose(all_scores(pd.DataFrame(IRIS).assign(c=filler)), all_scores(IRIS))


def test_a_missing_cell_is_left_out_of_the_minimum():
    holed = IRIS.copy()
    holed[:, 0] = np.nan
    model, others = MembershipMap().fit(IRIS), MembershipMap().fit(IRIS[:, 1:])
    assert_allclose(model.typicality(holed), others.typicality(IRIS[:, 1:]))
    assert_allclose(model.purity(holed), others.purity(IRIS[:, 1:]))
    assert_allclose(model.transform(holed)[0, :3], model.transform(IRIS)[:, :3].mean(axis=0))


@pytest.mark.parametrize(("unit", "offset"), [(1e-200, 0), (1e200, 0), (1, 1e7), (-3, 5)])
def test_units_do_not_matter(unit, offset):
    assert_allclose(all_scores(IRIS * unit + offset), all_scores(IRIS), atol=1e-5)


def test_a_row_scores_the_same_in_any_block():
    X = np.random.default_rng(0).normal(size=(40_000, 2))
    model = MembershipMap().fit(X)
    assert_array_equal(model.typicality(X)[-3:], model.typicality(X[-3:]))
    assert_array_equal(model.transform(X)[-3:], model.transform(X[-3:]))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.floats(width=32, allow_infinity=False), min_size=1, max_size=30),
    st.integers(2, 14),
    st.sampled_from([1.001, 2.0, 6.0]),
    st.booleans(),
)
def test_any_column_gives_labels_within_bounds(values, n_concepts, m, robust):
    X = np.column_stack([values, np.arange(len(values))])
    model = MembershipMap(n_concepts=n_concepts, m=m, robust=robust).fit(X)
    for kind in KINDS:
        labels = model.memberships(X, kind)
        assert np.all((labels >= 0) & (labels <= 1 + 1e-9))
    assert_allclose(model.transform(X).sum(axis=1), 2 - np.isnan(X[:, 0]).all())
    assert np.isfinite(all_scores(X, n_concepts=n_concepts, m=m, robust=robust)).all()


def test_in_a_grid_search():
    pipeline = make_pipeline(MembershipMap(), LogisticRegression())
    search = GridSearchCV(pipeline, {"membershipmap__n_concepts": [2, 3]}, cv=3)
    assert search.fit(IRIS, SPECIES).best_score_ > 0.9


@pytest.mark.parametrize("bad", [{"kind": "fuzzy"}, {"m": 1}, {"n_concepts": 1.5}])
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(InputError, match=f"^{next(iter(bad))}="):
        MembershipMap(**bad).fit(IRIS)


@pytest.mark.filterwarnings("error")
def test_a_column_of_the_smallest_floats_gets_finite_labels():
    X = np.array([[0.0], [5e-324], [1e-320], [3e-318], [4e-318]])
    assert np.isfinite(MembershipMap().fit_transform(X)).all()
