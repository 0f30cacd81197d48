import numpy as np
import pytest

from mapcore.errors import InputError
from mapcore.imaging.scaling import WORKING_PIXELS, as_rgb, cheapest_labels, shrink


def test_floats_and_integers_mean_the_same_grey():
    assert as_rgb([[0.2, 1.0]]).tolist() == as_rgb([[51, 255]]).tolist() == [[[51] * 3, [255] * 3]]


@pytest.mark.parametrize(
    "image", [np.zeros((0, 3)), np.zeros((2, 2, 4)), "cat.jpg", [[np.nan]], [[2.0]], [[300]]]
)
def test_an_array_that_is_no_picture_is_refused(image):
    with pytest.raises(InputError, match="Give"):
        as_rgb(image)


@pytest.mark.parametrize("shape", [(1, 400_000), (400_000, 1), (500, 700)])
def test_any_shape_shrinks_to_the_working_size(shape):
    small = shrink(np.zeros((*shape, 3), np.uint8))
    assert 0.99 * WORKING_PIXELS < small[..., 0].size <= WORKING_PIXELS


def test_an_enlarged_border_is_straight_across_strips():
    y, x = np.mgrid[:20, :20] + 0.5
    labels = cheapest_labels(np.stack([x, y]), (1200, 1200))
    rows, columns = np.mgrid[:1200, :1200]
    inside = (np.minimum(rows, columns) > 30) & (np.maximum(rows, columns) < 1170)
    inside &= rows != columns
    np.testing.assert_array_equal(labels[inside], (rows < columns)[inside])
