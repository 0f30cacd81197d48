import io

import numpy as np
import pytest
import tifffile
from PIL import Image

from mapcore.errors import InputError
from mapcore.io.images.masks import read_mask

LABELS = np.array([[0, 1, 1], [2, 2, 0]])


def saved(picture, kind="PNG", **options):
    file = io.BytesIO()
    (Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture).save(
        file, kind, **options
    )
    return file.getvalue()


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
@pytest.mark.parametrize(
    "values",
    [
        np.array([0, 1, 2], np.uint8),
        np.array([0, 1, 65535], np.uint16),
        np.array([[0, 0, 1], [0, 1, 0], [1, 0, 0]], np.uint8),
        np.array([[0, 0, 0, 0], [0, 0, 0, 255], [255, 255, 255, 255]], np.uint8),
    ],
)
def test_values_that_look_alike_stay_apart(values, kind):
    np.testing.assert_array_equal(read_mask(saved(values[LABELS], kind)), LABELS)


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_indices_count_even_when_they_share_a_colour(kind):
    picture = Image.fromarray(LABELS.astype(np.uint8))
    picture.putpalette(bytes(768))
    np.testing.assert_array_equal(read_mask(saved(picture, kind)), LABELS)


@pytest.mark.parametrize("values", [np.array([-1, 2**30, 2**30 + 1], np.int32), np.arange(3.0)])
def test_deep_tiffs(values):
    file = io.BytesIO()
    tifffile.imwrite(file, values[LABELS], photometric="minisblack")
    np.testing.assert_array_equal(read_mask(file.getvalue()), LABELS)


def test_a_mask_is_turned_upright_like_its_photograph():
    exif = Image.Exif()
    exif[274] = 6
    file = saved(np.rot90(LABELS).astype(np.uint8), exif=exif)
    np.testing.assert_array_equal(read_mask(file, (2, 3, 3)), LABELS)


NOISE = np.random.default_rng(0).integers(0, 256, (120, 120, 3), np.uint8)


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (saved(NOISE, "JPEG"), "not a PNG or TIFF"),
        (saved(NOISE), "looks like a photograph"),
        (saved(NOISE)[:200], "damaged"),
        (saved(NOISE[:2, :4]), "is 4 × 2 pixels and the photograph is 3 × 2"),
    ],
    ids=["lossy", "photograph", "cut short", "other size"],
)
def test_refusals(file, message):
    with pytest.raises(InputError, match=message):
        read_mask(file, (2, 3))
