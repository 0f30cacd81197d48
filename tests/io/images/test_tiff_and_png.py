"""Valid files of the less usual kinds, against the values that were put in them."""

import io
import struct
import zlib
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import ImageCms

from mapcore.errors import InputError
from mapcore.io.images import read_image, read_photo
from mapcore.io.images.masks import read_mask

READING = Path(__file__).parents[2] / "data" / "reading"
Y, X = np.mgrid[:40, :56]
RAMPS = np.dstack([4 * X, 6 * Y, 2 * (X + Y)]).astype(np.uint8)
LABELS = (X // 20).astype(np.uint8)
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def tiff(*pages):
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        for values, options in pages:
            writer.write(values, metadata=None, **options)
    return file.getvalue()


def png(values, *chunks):
    data = bytes(imagecodecs.png_encode(values))
    added = b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
    return data[:33] + added + data[33:]


def test_the_awkward_files():
    disc = read_image(READING / "alpha-255-in-16-bit.tif")
    assert disc[24, 24].tolist() == [125, 78, 39]  # 8000, 5000 and 2500 of 16383
    assert disc[-1, -1].tolist() == [31, 47, 39]
    assert np.unique(read_image(READING / "linear-profile.png")).tolist() == [128]
    for name in "thumbnail-first.tif", "jpeg2000.tif", "large-metadata.png":
        photo = read_photo(READING / name)
        assert (photo.pixels.shape, photo.notes) == ((64, 96, 3), ())


@pytest.mark.parametrize("layout", [{"rowsperstrip": 16}, {"tile": (32, 32)}])
@pytest.mark.parametrize(
    "compression", ["jpeg", "jpeg2000", "jpegxl", "jpegxr", "webp", "png", "lerc", "zstd", "lzma"]
)
def test_every_compression_gives_the_picture(compression, layout):
    data = tiff((RAMPS, {"compression": compression, **layout}))
    assert np.abs(read_image(data) - RAMPS.astype(int)).mean() < 2


@pytest.mark.parametrize("compression", ["jpeg2000", "jpegxl", "png", "lerc"])
def test_a_deep_compressed_mask_after_a_thumbnail(compression):
    values = LABELS.astype(np.uint16) + 60000
    data = tiff((values[::4, ::4], {"subfiletype": 1}), (values, {"compression": compression}))
    np.testing.assert_array_equal(read_mask(data), LABELS)


@pytest.mark.parametrize("photometric", ["rgb", "cielab"])
@pytest.mark.parametrize("nesting", [{}, {"subifds": 1}])
def test_a_thumbnail_is_passed_over(photometric, nesting):
    whole, small = (RAMPS, {"photometric": photometric}), RAMPS[::4, ::4]
    for data in (
        tiff((small, {"subfiletype": 1, **nesting}), whole),
        tiff(whole, (small, {"subfiletype": 1})),
    ):
        np.testing.assert_array_equal(read_image(data), read_image(tiff(whole)))
        assert read_photo(data).notes == ()


def test_palettes_inks_and_few_bits():
    colors = np.zeros((3, 2**16), np.uint16)
    colors[0, 300:302] = 65535
    indexed = tiff((np.array([[0, 300, 301]], np.uint16), {"colormap": colors}))
    assert read_image(indexed).tolist() == [[[0, 0, 0], [255, 0, 0], [255, 0, 0]]]
    assert read_mask(indexed).tolist() == [[0, 1, 2]]
    inks = np.array([[[65535, 0, 0, 0, 65535], [0, 0, 0, 65535, 0]]], np.uint16)
    options = {"photometric": "separated", "extrasamples": [2], "planarconfig": "contig"}
    assert read_image(tiff((inks, options))).tolist() == [[[0, 255, 255], [255, 255, 255]]]
    bilevel = tiff((np.array([[True, False]]), {"photometric": "miniswhite"}))
    assert read_image(bilevel)[0, :, 0].tolist() == [0, 255]


def test_an_unspecified_sample_is_no_opacity_but_parts_a_mask():
    values = np.dstack([np.full((40, 56, 3), 9, np.uint8), LABELS])
    data = tiff((values, {"photometric": "rgb", "extrasamples": [0]}))
    assert np.unique(read_image(data)).tolist() == [9]
    np.testing.assert_array_equal(read_mask(data), LABELS)


@pytest.mark.parametrize("opaque", [1, 255, 4095, 65535])
def test_a_deep_png_with_a_shallow_alpha(opaque):
    values = np.array([[[7, 0], [0, opaque], [819, opaque], [4095, opaque]]], np.uint16)
    assert read_image(png(values))[0, :, 0].tolist() == [255, 0, 51, 255]


def test_a_raw_mosaic_is_named_and_not_called_damaged():
    with pytest.raises(InputError, match=r"kind of TIFF .*CFA"):
        read_image(tiff((LABELS, {"photometric": "cfa"})))


def test_a_strip_that_declares_a_huge_picture_is_refused():
    data = bytearray(tiff((RAMPS, {"compression": "jpeg2000"})))
    struct.pack_into(">II", data, data.find(b"\xff\x4f\xff\x51") + 8, 16_000, 16_000)
    with pytest.raises(InputError, match="120 megapixels"):
        read_image(data)


def test_large_text_and_profiles_are_read_past_and_still_obeyed():
    padding = b" " * 2**21
    comment = b"zTXtComment\0\0" + zlib.compress(padding)
    profile = b"iCCPname\0\0" + zlib.compress(SRGB + padding)
    turn = b"iTXtXML:com.adobe.xmp\0\1\0\0\0" + zlib.compress(padding + b'tiff:Orientation="3"')
    photo = read_photo(png(RAMPS, comment, profile, turn))
    np.testing.assert_array_equal(photo.pixels, RAMPS[::-1, ::-1])
    assert len(photo.notes) == 1
    np.testing.assert_array_equal(read_mask(png(LABELS, comment, profile)), LABELS)


@pytest.mark.parametrize(
    ("gamma", "more", "grey"), [(100_000, [], 128), (45_455, [], 55), (100_000, [b"sRGB\0"], 55)]
)
def test_gamma_counts_unless_a_colour_space_is_named(gamma, more, grey):
    data = png(np.full((2, 2), 55, np.uint8), b"gAMA" + struct.pack(">I", gamma), *more)
    assert np.unique(read_image(data)).tolist() == [grey]
