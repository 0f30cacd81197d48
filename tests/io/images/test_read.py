import io
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import imagecodecs
import numpy as np
import pillow_heif
import pytest
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageCms

from mapcore.errors import InputError
from mapcore.io.images import read_image, read_photo

IMAGES = Path(__file__).parents[2] / "data" / "images"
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


def tiff(values, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, values, **options)
    return file.getvalue()


def heic(*frames, **options):
    file, heif = io.BytesIO(), pillow_heif.HeifFile()
    for frame in frames:
        heif.add_from_pillow(Image.fromarray(frame))
    heif.save(file, **options)
    return file.getvalue()


CUP = read_image(IMAGES / "cup.png")
DEEP = PIXELS.astype(np.uint16) * 257
FILES = {
    **{kind: saved(PIXELS, kind) for kind in ["PNG", "JPEG", "WEBP", "TIFF", "BMP", "GIF"]},
    "lossless WEBP": saved(PIXELS, "WEBP", lossless=True),
    "animated WEBP": saved(PIXELS, "WEBP", save_all=True, append_images=[Image.new("RGB", (6, 4))]),
    "deep PNG": bytes(imagecodecs.png_encode(DEEP)),
    "deep TIFF": tiff(DEEP, photometric="rgb", compression="lzw"),
    "HEIC": heic(PIXELS),
}
EXACT = {
    "16-bit PNG": FILES["deep PNG"],
    "12-bit PNG": bytes(imagecodecs.png_encode(np.rint(PIXELS / 255 * 4095).astype(np.uint16))),
    "LZW": FILES["deep TIFF"],
    "big-endian BigTIFF": tiff(DEEP, photometric="rgb", bigtiff=True, byteorder=">"),
    "float": tiff(PIXELS / 255, photometric="rgb", compression="zlib", predictor=True),
    "planar": tiff(np.moveaxis(DEEP, 2, 0), photometric="rgb", planarconfig="separate"),
    "tiled": tiff(PIXELS, photometric="rgb", tile=(16, 16)),
    "six channels": tiff(np.dstack([DEEP, DEEP]), photometric="minisblack", planarconfig="contig"),
    **{kind: FILES[kind] for kind in ["BMP", "GIF", "lossless WEBP"]},
}


@pytest.mark.parametrize("kind", EXACT)
def test_every_depth_and_layout_gives_the_same_pixels(kind):
    np.testing.assert_array_equal(read_image(EXACT[kind]), PIXELS)


def test_heic_is_turned_once_and_names_its_frame():
    exif = Image.Exif()
    exif[274] = 6
    turned = read_image(heic(np.rot90(CUP), exif=exif.tobytes(), quality=95))
    assert np.abs(turned - CUP.astype(int)).mean() < 6
    photo = read_photo(heic(PIXELS, CUP, primary_index=1))
    assert photo.pixels.shape == CUP.shape
    assert "main one, 2," in photo.notes[0]


@pytest.mark.parametrize("kind", ["PNG", "GIF", "WEBP"])
def test_an_animation_says_which_frame(kind):
    data = saved(PIXELS, kind, save_all=True, append_images=[Image.new("RGB", (6, 4))])
    assert "first" in read_photo(data).notes[0]


@pytest.mark.parametrize("write", [imagecodecs.png_encode, tiff], ids=["PNG", "TIFF"])
def test_hidden_deep_values_do_not_set_the_contrast(write):
    values = np.array([[[60000, 0], [0, 65535], [819, 65535], [4095, 65535]]], np.uint16)
    options = {"photometric": "minisblack", "extrasamples": [2]} if write is tiff else {}
    assert read_image(write(values, **options))[0, :, 0].tolist() == [255, 0, 51, 255]


def test_tiff_conventions_are_followed():
    inverted = tiff(np.array([[0, 255]], np.uint8), photometric="miniswhite")
    assert read_image(inverted)[0, :, 0].tolist() == [255, 0]
    mapped = tiff(np.array([[-9999, 0, 2, 10]], np.int16), extratags=[(42113, "s", 0, "-9999")])
    assert read_image(mapped)[0, :, 0].tolist() == [51, 0, 51, 255]
    premultiplied = tiff(
        np.array([[[51, 0, 0, 51]]], np.uint8), photometric="rgb", extrasamples=[1]
    )
    assert read_image(premultiplied).tolist() == [[[255, 204, 204]]]


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "WEBP"])
def test_a_colour_profile_is_applied(kind):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    pixels = read_image(saved(PIXELS, kind, icc_profile=swapped, lossless=True))
    np.testing.assert_allclose(pixels.astype(int), PIXELS[..., ::-1], atol=2)


def test_a_broken_profile_is_ignored_with_a_note():
    photo = read_photo(saved(PIXELS, icc_profile=b"broken"))
    np.testing.assert_array_equal(photo.pixels, PIXELS)
    assert "cannot be used" in photo.notes[0]


def test_the_awkward_cups_and_tiny_pictures():
    gray = np.asarray(Image.fromarray(CUP).convert("L"))
    for name in "cup-12bit.png", "cup-nan.tif":
        pixels = read_image(IMAGES / name)
        assert np.ptp(pixels) > 230
        assert np.corrcoef(pixels.mean(axis=2).ravel(), gray.ravel())[0, 1] > 0.9
    hidden = (
        np.asarray(Image.open(io.BytesIO((IMAGES / "cup-alpha.png").read_bytes())))[..., 3] == 0
    )
    assert np.unique(read_image(IMAGES / "cup-alpha.png")[hidden]).tolist() == [255]
    assert len(np.unique(read_image(IMAGES / "flat.png").reshape(-1, 3), axis=0)) == 1
    assert read_image(IMAGES / "three-by-three.png").shape == (3, 3, 3)


def declaring(kind, side):
    data = bytearray(FILES[kind])
    if "TIFF" in kind:
        with tifffile.TiffFile(io.BytesIO(data)) as file:
            for tag in "ImageWidth", "ImageLength":
                struct.pack_into("<I", data, file.pages.first.tags[tag].valueoffset, side)
    elif "PNG" in kind:
        struct.pack_into(">II", data, 16, side, side)
        struct.pack_into(">I", data, 29, zlib.crc32(data[12:29]))
    else:
        layout, at, values = {
            "JPEG": (">HH", data.find(b"\xff\xc0") + 5, (side, side)),
            "BMP": ("<II", 18, (side, side)),
            "GIF": ("<HH", 6, (side, side)),
            "WEBP": ("<HH", 26, (side, side)),
            "lossless WEBP": ("<I", 21, (side << 14 | side,)),
            "animated WEBP": ("<HxHx", 24, (side, side)),
            "HEIC": (">II", data.find(b"ispe") + 8, (side, side)),
        }[kind]
        struct.pack_into(layout, data, at, *values)
    return data


UNDER_A_CAP = """
import pathlib, resource, sys
import imagecodecs, pillow_heif
from mapcore.errors import InputError
from mapcore.io.images import read_image

used = int(pathlib.Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 100 * 2**20,) * 2)
for path in pathlib.Path(sys.argv[1]).iterdir():
    try:
        read_image(path)
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's cap on address space")
def test_a_tiny_file_that_declares_a_huge_picture_is_refused(tmp_path):
    for kind in FILES:
        for side in 11_000, 16_000:
            (tmp_path / f"{kind} {side}").write_bytes(declaring(kind, side))
    command = [sys.executable, "-c", UNDER_A_CAP, str(tmp_path)]
    run = subprocess.run(command, capture_output=True, text=True, check=True, cwd=IMAGES.parents[2])
    lines = run.stdout.splitlines()
    assert [line for line in lines if "120 megapixels" not in line] == []
    assert len(lines) == 2 * len(FILES)


@pytest.mark.parametrize("kind", FILES)
def test_a_file_cut_short_is_refused(kind):
    for share in 0.1, 0.5, 0.7:
        with pytest.raises(InputError):
            read_image(FILES[kind][: int(share * len(FILES[kind]))])


@pytest.mark.parametrize("kind", FILES)
@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 10**4), st.integers(0, 255)), min_size=1, max_size=3))
def test_mangled_bytes_give_a_picture_or_an_input_error(kind, changes):
    data = bytearray(FILES[kind])
    for position, byte in changes:
        data[position % len(data)] = byte
    try:
        pixels = read_image(bytes(data))
    except InputError:
        return
    assert (pixels.dtype, pixels.shape[2]) == (np.uint8, 3)
    assert pixels.size
