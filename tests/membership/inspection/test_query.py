import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from skimage.measure import points_in_poly
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA

from mapcore import MembershipMap
from mapcore.membership.inspection import projection, query
from mapcore.membership.inspection.query import Difference, contrast

IRIS = load_iris(as_frame=True).data


@pytest.mark.parametrize("seed", range(10))
def test_tangled_polygons_agree_with_scikit_image(seed):
    rng = np.random.default_rng(seed)
    points, corners = rng.normal(size=(2000, 2)), rng.normal(size=(3 + 5 * seed, 2))
    assert_array_equal(query.in_polygon(*points.T, *corners.T), points_in_poly(points, corners))


def test_a_row_with_no_position_is_in_no_outline():
    x, y = np.array([1, np.nan, 1]), np.array([1, 1, np.nan])
    assert query.in_polygon(x, y, [0, 5, 0], [0, 0, 5]).tolist() == [True, False, False]


def test_groups_are_the_crisp_map():
    model = MembershipMap("crisp").fit(IRIS)
    groups = query.groups_of(model.concepts_, IRIS.to_numpy())
    crisp = model.transform(IRIS).reshape(150, 4, 3)
    assert_array_equal(groups, crisp.argmax(axis=2))
    assert_array_equal(query.matching(groups, [(2, 2), (1, 0)]), crisp[:, 2, 2] * crisp[:, 1, 0])


def test_contrast_by_hand():
    table = pd.DataFrame(
        {"size": [1, 1, 9, 9, 9, 1], "site": [None, "a", "a", "a", "b", "b"], "flat": 1.0}
    )
    model = MembershipMap(n_concepts=2).fit(table)
    groups = query.groups_of(model.concepts_, model.schema_.codes(table))
    assert contrast(model.concepts_, groups, np.arange(6) < 2) == [
        Difference(0, "1", 1.0, 0.25),
        Difference(1, None, 0.5, 0.0),
    ]
    assert contrast(model.concepts_, groups, np.ones(6, bool)) == []


def test_a_projection_in_blocks_is_the_maps_pca(monkeypatch):
    monkeypatch.setattr(projection, "BLOCK_CELLS", 12 * 150)
    model = MembershipMap().fit(IRIS)
    found, peer = projection.project(model, IRIS, "soft"), PCA(2).fit(model.transform(IRIS))
    assert_allclose(abs(found.points.T), abs(peer.transform(model.transform(IRIS))), atol=1e-8)
    assert_allclose(found.explained, peer.explained_variance_ratio_)
    thrice = projection.project(model, pd.concat([IRIS] * 3), "soft").points
    assert_allclose(thrice[:, :150], thrice[:, 300:], atol=1e-12)


@pytest.mark.parametrize("of", ["data", "crisp"])
def test_a_constant_table_projects_to_a_point(of):
    table = pd.DataFrame({"a": [1.0, 1.0, 1.0]})
    assert not projection.project(MembershipMap().fit(table), table, of).points.any()
