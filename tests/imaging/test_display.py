import numpy as np
import pytest

from mapcore import InputError
from mapcore.imaging.display import display

RAMP = np.arange(10_000, dtype=np.uint16).reshape(100, 100) // 10 + 200


def test_a_bright_speck_leaves_the_rest_as_it_was():
    specked = RAMP.copy()
    specked[50:54, 50:54] = 60_000
    same = specked == RAMP
    np.testing.assert_array_equal(display(specked)[same], display(RAMP)[same])


def test_contrast_sets_the_percentiles_of_black_and_white():
    shown = display(np.arange(101.0)[None], (20, 71))[0, :, 0]
    assert shown[[0, 20, 30, 71, 100]].tolist() == [0, 0, 50, 255, 255]


def test_two_channels_are_magenta_and_green_each_at_its_own_contrast():
    shown = display(np.array([[[900, 1], [100, 7], [900, 7]]]))
    assert shown.tolist() == [[[255, 0, 255], [0, 255, 0], [255, 255, 255]]]


def test_pixels_with_no_value_take_the_median():
    assert display(np.array([[np.nan, 1, 2, 6]]))[0, :, 0].tolist() == [51, 0, 51, 255]


@pytest.mark.parametrize("contrast", [(5, 5), (-1, 50), 3, ("a", "b")])
def test_a_bad_contrast_is_refused(contrast):
    with pytest.raises(InputError, match="percentiles"):
        display(RAMP, contrast)
