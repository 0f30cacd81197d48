import io

import numpy as np
import pytest
from PIL import Image

from mapcore.errors import InputError
from mapcore.io.images import read_image
from mapcore.io.images.write import LABEL_FORMATS, cutout_png, picture_png

COLORS = np.array([[10, 20, 30], [200, 100, 0]], np.uint8)


@pytest.mark.parametrize("write", LABEL_FORMATS.values())
def test_a_label_map_keeps_every_value_and_repeats_the_colours(write):
    labels = np.arange(256).reshape(8, 32)
    picture = Image.open(io.BytesIO(write(labels, COLORS)))
    assert picture.mode == "P"
    np.testing.assert_array_equal(picture, labels)
    np.testing.assert_array_equal(picture.convert("RGB"), COLORS[labels % 2])


@pytest.mark.parametrize("label", [-1, 65536])
def test_labels_that_would_wrap_round_are_refused(label):
    with pytest.raises(InputError, match="0 to 65,535"):
        LABEL_FORMATS["png"](np.array([[0, label]]), COLORS)


def test_picture_png_is_lossless():
    pixels = np.random.default_rng(0).integers(0, 256, (5, 7, 3), np.uint8)
    np.testing.assert_array_equal(read_image(picture_png(pixels)), pixels)


@pytest.mark.parametrize("write", LABEL_FORMATS.values())
def test_labels_past_255_keep_their_values(write):
    labels = np.array([[0, 255, 256, 65535]])
    np.testing.assert_array_equal(Image.open(io.BytesIO(write(labels, COLORS))), labels)


def test_a_cutout_keeps_nothing_of_the_other_regions():
    file = cutout_png(np.full((1, 3, 3), 9, np.uint8), np.array([[0, 1, 2]]), [0, 2])
    kept, gone = [9, 9, 9, 255], [0, 0, 0, 0]
    assert np.asarray(Image.open(io.BytesIO(file))).tolist() == [[kept, gone, kept]]
