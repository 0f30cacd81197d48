import numpy as np
import pytest
from skimage.data import binary_blobs
from skimage.measure import regionprops_table

from mapcore import InputError, measure_objects, split_objects
from mapcore.imaging.raster import Raster
from mapcore.plots.images import thumbnail

LABELS = np.zeros((10, 12), np.uint8)
LABELS[2:4, 3:7], LABELS[8, 8] = 2, 7


def test_a_calibrated_table_matches_a_hand_calculation():
    pixels = np.dstack([np.full((10, 12), 60_000), np.indices((10, 12))[1]]).astype(np.uint16)
    table = measure_objects(LABELS, Raster(pixels, ("DAPI", "GFP"), 0.5, "µm"))
    expected = {
        "object": [2, 7],
        "area_µm²": [2, 0.25],
        "diameter_µm": [(8 / np.pi) ** 0.5, (1 / np.pi) ** 0.5],
        "major_axis_µm": [2 * 1.25**0.5, 0],
        "minor_axis_µm": [1, 0],
        "eccentricity": [0.8**0.5, 0],
        "solidity": [1, 1],
        "x_µm": [2.25, 4],
        "y_µm": [1.25, 4],
        "total_DAPI": [480_000, 60_000],
        "mean_GFP": [4.5, 8],
        "min_GFP": [3, 8],
        "max_GFP": [6, 8],
    }
    for column, values in expected.items():
        assert table[column].tolist() == pytest.approx(values), column


def test_shapes_are_scikit_images():
    labels = split_objects(binary_blobs(128, 0.08, volume_fraction=0.35, rng=0))
    names = {
        "area": "area",
        "perimeter": "perimeter_crofton",
        "major_axis": "axis_major_length",
        "minor_axis": "axis_minor_length",
        "eccentricity": "eccentricity",
        "solidity": "solidity",
    }
    table, theirs = measure_objects(labels, labels), regionprops_table(labels, None, names.values())
    for ours, name in names.items():
        np.testing.assert_allclose(table[ours], theirs[name], atol=1e-6, err_msg=ours)


def test_a_disc_is_round():
    disc = np.hypot(*(np.indices((70, 70)) - 35)) < 30
    row = measure_objects(disc.astype(int), disc).iloc[0]
    assert (row.perimeter, row.circularity) == pytest.approx((60 * np.pi, 1), rel=0.02)


def test_missing_values_are_left_out():
    image = np.where(LABELS == 2, 3.0, np.nan)
    image[2, 3] = np.nan
    table = measure_objects(LABELS, image)[["mean_grey", "total_grey", "min_grey"]]
    np.testing.assert_array_equal(table, [[3, 21, 3], [np.nan] * 3])


def test_no_objects_give_the_same_columns():
    empty = measure_objects(0 * LABELS, LABELS)
    assert empty.empty
    assert empty.dtypes.equals(measure_objects(LABELS, LABELS).dtypes)


@pytest.mark.parametrize(("labels", "cause"), [(LABELS.T, "shape"), (LABELS > 0, "split_objects")])
def test_unfit_labels_are_refused(labels, cause):
    with pytest.raises(InputError, match=cause):
        measure_objects(labels, LABELS)


def test_a_thumbnail_is_centred_on_its_object_even_at_the_frame():
    view = np.dstack([LABELS * 30] * 3)
    for label in (2, 7):
        picture = thumbnail(view, LABELS, label)
        assert picture.shape == (96, 96, 3)
        assert (picture[48, 48, 0], picture.max()) == (30 * label, 255)
    with pytest.raises(InputError, match="no object 3"):
        thumbnail(view, LABELS, 3)
