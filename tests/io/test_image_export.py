import io

import numpy as np
import pytest
from PIL import Image

from mapcore.errors import InputError
from mapcore.io.image_export import label_png, picture_png
from mapcore.io.images import read_image

COLORS = np.array([[10, 20, 30], [200, 100, 0]], np.uint8)


def test_label_png_keeps_every_value_and_repeats_the_colours():
    labels = np.arange(256).reshape(8, 32)
    picture = Image.open(io.BytesIO(label_png(labels, COLORS)))
    assert picture.mode == "P"
    np.testing.assert_array_equal(picture, labels)
    np.testing.assert_array_equal(picture.convert("RGB"), COLORS[labels % 2])


@pytest.mark.parametrize("label", [-1, 256])
def test_labels_that_would_wrap_round_are_refused(label):
    with pytest.raises(InputError, match="0 to 255"):
        label_png(np.array([[0, label]]), COLORS)


def test_picture_png_is_lossless():
    pixels = np.random.default_rng(0).integers(0, 256, (5, 7, 3), np.uint8)
    np.testing.assert_array_equal(read_image(picture_png(pixels)), pixels)
