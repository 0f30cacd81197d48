import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from mapcore.errors import InputError
from mapcore.io.images import read_image, read_photo

IMAGES = Path(__file__).parents[1] / "data" / "images"
PIXELS = np.random.default_rng(0).integers(0, 256, (4, 6, 3), np.uint8)


def saved(pixels, kind="PNG", **options):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize("name", ["cup-rotated.jpg", "cup-cmyk.jpg", "cup-palette.png"])
def test_every_form_of_the_cup_is_the_same_picture(name):
    photo = read_photo(IMAGES / name)
    assert (photo.name, photo.pixels.shape, photo.pixels.dtype) == (name, (64, 96, 3), np.uint8)
    assert np.abs(photo.pixels - read_image(IMAGES / "cup.png").astype(int)).mean() < 6


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
@pytest.mark.parametrize(
    ("tag", "stored"),
    [
        (2, PIXELS[:, ::-1]),
        (3, PIXELS[::-1, ::-1]),
        (4, PIXELS[::-1]),
        (5, PIXELS.swapaxes(0, 1)),
        (6, np.rot90(PIXELS)),
        (7, PIXELS[::-1, ::-1].swapaxes(0, 1)),
        (8, np.rot90(PIXELS, -1)),
    ],
)
def test_every_orientation_comes_upright(kind, tag, stored):
    exif = Image.Exif()
    exif[274] = tag
    photo = read_photo(saved(stored, kind, exif=exif))
    np.testing.assert_array_equal(photo.pixels, PIXELS)
    assert "upright" in photo.notes[0]


def test_grey_is_kept_without_a_note():
    photo = read_photo(saved(PIXELS[..., 0]))
    np.testing.assert_array_equal(photo.pixels, PIXELS[..., [0, 0, 0]])
    assert photo.notes == ()


def test_transparency_hides_its_colours():
    photo = read_photo(saved(np.array([[[9, 9, 9, 0], [0, 0, 0, 51], [1, 2, 3, 255]]], np.uint8)))
    assert photo.pixels.tolist() == [[[255] * 3, [204] * 3, [1, 2, 3]]]
    assert "white background" in photo.notes[0]


def test_twelve_bit_grey_keeps_its_contrast():
    pixels = read_image(saved(np.array([[0, 819, 4095]], np.uint16)))
    assert pixels[0, :, 0].tolist() == [0, 51, 255]


def test_missing_pixels_do_not_spread():
    photo = read_photo(saved(np.array([[0, 0.2, np.nan, 1]], np.float32), "TIFF"))
    assert photo.pixels[0, :, 0].tolist() == [0, 51, 51, 255]
    assert "no value (1)" in photo.notes[0]


def test_a_multi_frame_file_says_which_frame():
    photo = read_photo(saved(PIXELS, "TIFF", save_all=True, append_images=[Image.new("L", (2, 2))]))
    np.testing.assert_array_equal(photo.pixels, PIXELS)
    assert "first" in photo.notes[0]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (IMAGES / "cup-cut-short.jpg", "cup-cut-short.jpg is damaged or incomplete"),
        (b"a,b\n1,2\n", "is not a PNG"),
        (b"", "is empty"),
        (saved(np.full((2, 2), np.nan, np.float32), "TIFF"), "no pixel with a value"),
    ],
    ids=["cut short", "table", "empty", "all missing"],
)
def test_a_bad_file_names_its_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        read_image(source)


@pytest.mark.parametrize("side", [11_000, 100_000])
def test_a_tiny_file_that_declares_a_huge_picture_is_refused(side):
    data = bytearray(saved(PIXELS))
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(InputError, match="120 megapixels"):
        read_image(bytes(data))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.sampled_from(["PNG", "JPEG", "WEBP"]), st.integers(0, 10**4), st.integers(0, 255))
def test_mangled_bytes_give_a_picture_or_an_input_error(kind, position, byte):
    data = bytearray(saved(PIXELS, kind))
    data[position % len(data)] = byte
    try:
        pixels = read_image(bytes(data))
    except InputError:
        return
    assert (pixels.dtype, pixels.shape[2]) == (np.uint8, 3)
