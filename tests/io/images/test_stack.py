import io

import numpy as np
import pytest
import tifffile
from PIL import Image

from mapcore import InputError, limits, measure_regions, read_image, read_raster
from mapcore.imaging.display import display
from mapcore.io.images.write import label_file

TZCYX = np.random.default_rng(0).integers(0, 4000, (2, 3, 2, 20, 24)).astype(np.uint16)
PLANE = TZCYX[0, 0, 0]
PHOTO = np.random.default_rng(1).integers(0, 256, (20, 24, 3)).astype(np.uint8)


def tif(values, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, values, **options)
    return file.getvalue()


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def hyperstack(**options):
    about = {"axes": "TZCYX", "unit": "micron", "Labels": ["DAPI", "GFP"] * 6}
    return tif(TZCYX, imagej=True, resolution=(4, 4), metadata=about, **options)


def ome(axes, **options):
    about = {"axes": axes, "Channel": {"Name": ["DAPI", "GFP"]}}
    about |= {"PhysicalSizeX": 250, "PhysicalSizeXUnit": "nm"}
    about |= {"PhysicalSizeY": 0.25, "PhysicalSizeYUnit": "µm"}
    values = TZCYX.transpose(["TZCYX".index(axis) for axis in axes])
    return tif(values, ome=True, photometric="minisblack", metadata=about, **options)


@pytest.mark.parametrize(
    "data",
    [
        hyperstack(),
        hyperstack(byteorder=">"),
        hyperstack(truncate=True),
        hyperstack(compression="zlib"),
        ome("TZCYX"),
        ome("CZTYX", compression="lzw"),
        ome("ZCTYX", tile=(16, 16)),
    ],
    ids=range(7),
)
def test_a_stack_gives_every_plane_with_its_names_and_scale(data):
    for plane in range(6):
        raster = read_raster(data, plane=plane)
        np.testing.assert_array_equal(raster.pixels, np.dstack(TZCYX[divmod(plane, 3)]))
    assert raster.pixels.dtype == np.uint16
    assert (raster.channel_names, raster.pixel_size, raster.unit) == (("DAPI", "GFP"), 0.25, "µm")
    assert raster.n_planes == 6
    projected = read_raster(data, plane="max", channels=["gfp", 0])
    np.testing.assert_array_equal(projected.pixels, np.dstack(TZCYX.max(axis=(0, 1))[::-1]))
    assert projected.channel_names == ("GFP", "DAPI")


@pytest.mark.parametrize("n_channels", [2, 3, 4, 5])
@pytest.mark.parametrize("layout", [{}, {"photometric": "minisblack", "planarconfig": "contig"}])
def test_an_array_saved_with_channels_last_comes_back(n_channels, layout):
    values = np.dstack(TZCYX.reshape(-1, 20, 24)[:n_channels])
    np.testing.assert_array_equal(read_raster(tif(values, **layout)).pixels, values)


def test_pages_written_one_by_one_are_planes():
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        for page in TZCYX[0, :, 0]:
            writer.write(page)
    raster = read_raster(file.getvalue(), plane=2)
    assert raster.n_planes == 3
    np.testing.assert_array_equal(raster.pixels[..., 0], TZCYX[0, 2, 0])


def test_an_animation_has_planes():
    first, *rest = (Image.new("L", (4, 3), level) for level in (10, 200, 90))
    data = saved(first, "GIF", save_all=True, append_images=rest)
    assert [read_raster(data, plane=at).pixels[0, 0, 0] for at in (0, 2, "max")] == [10, 90, 200]


@pytest.mark.parametrize(
    ("resolution", "unit", "size"),
    [
        (72, "INCH", None),
        (300, "INCH", None),
        (118.11, "CENTIMETER", None),
        (5, "NONE", None),
        (20_000, "CENTIMETER", 0.5),
        (200, "CENTIMETER", 50),
        (50_800, "INCH", 0.5),
    ],
)
def test_a_print_resolution_is_no_calibration(resolution, unit, size):
    raster = read_raster(tif(PLANE, resolution=(resolution,) * 2, resolutionunit=unit))
    assert (raster.pixel_size, raster.unit) == (size, "µm" if size else "px")


def test_oblong_pixels_get_a_note_and_no_size():
    raster = read_raster(tif(PLANE, imagej=True, resolution=(2, 1), metadata={"unit": "um"}))
    assert raster.pixel_size is None
    assert "0.5 × 1 µm" in raster.notes[0]


def test_a_typed_size_or_unit_overrules_the_file():
    typed = read_raster(hyperstack(), pixel_size=2, unit="m")
    assert (typed.pixel_size, typed.unit) == (2, "m")
    assert "0.25 µm" in typed.notes[0]
    assert read_raster(hyperstack(), unit="nm").pixel_size == 250


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP"])
def test_a_photograph_is_shown_as_read_image_gives_it(kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    data = saved(Image.fromarray(PHOTO), kind, exif=exif)
    np.testing.assert_array_equal(display(read_raster(data)), read_image(data))


@pytest.mark.parametrize("mode", ["1", "L", "P", "CMYK", "RGBA", "LA"])
def test_every_mode_is_shown_as_read_image_gives_it(mode):
    picture = Image.fromarray(PHOTO).convert(mode)
    if "A" in mode:
        picture.putalpha(Image.fromarray(np.uint8(255) * (PLANE > 900)))
    for kind in ["TIFF", "JPEG" if mode == "CMYK" else "PNG"]:
        data = saved(picture, kind)
        np.testing.assert_array_equal(display(read_raster(data)), read_image(data))


def test_an_image_with_no_value_is_refused():
    with pytest.raises(InputError, match="no pixel with a value"):
        read_raster(tif(np.full((4, 5), np.nan)))


def test_a_deep_png_is_intact():
    data = saved(Image.fromarray(PLANE), "PNG", dpi=(300, 300))
    np.testing.assert_array_equal(read_raster(data).pixels[..., 0], PLANE)
    assert read_raster(data).pixel_size is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"plane": 6}, "from 0 to 5"),
        ({"plane": -1}, "from 0 to 5"),
        ({"plane": "mean"}, "or 'max'"),
        ({"channels": "RFP"}, "'DAPI' and 'GFP'"),
        ({"channels": []}, "No channel"),
        ({"pixel_size": 0}, "above 0"),
        ({"unit": "furlong"}, "cannot be converted"),
    ],
)
def test_bad_choices_name_the_remedy(options, message):
    with pytest.raises(InputError, match=message):
        read_raster(hyperstack(), **options)


@pytest.mark.parametrize("options", [{}, {"compression": "zlib"}, {"truncate": True}])
def test_a_stack_cut_short_is_refused(options):
    data = hyperstack(**options)
    with pytest.raises(InputError, match="damaged or incomplete"):
        read_raster(data[: len(data) // 2], plane="max")


def test_the_limit_counts_all_channels_and_the_planes_of_a_projection(monkeypatch):
    data = tif(np.zeros((6, 2, 100, 100), np.uint8), imagej=True, compression="zlib")
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 3 * 10_000)
    assert read_raster(data).n_planes == 6
    with pytest.raises(InputError, match="fewer planes"):
        read_raster(data, plane="max")
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10_000)
    with pytest.raises(InputError, match="fewer channels"):
        read_raster(data)


@pytest.mark.parametrize("level", [np.uint16(215), np.uint16(860), np.float32(2**-20)])
def test_regions_are_measured_on_stored_values(level):
    raster = read_raster(tif(np.full((4, 5), level)), pixel_size=0.5)
    table = measure_regions(raster, np.zeros((4, 5), int))
    assert table[["mean_grey", "area_µm²"]].to_numpy().tolist() == [[level, 5]]


@pytest.mark.parametrize("highest", [255, 256, 65_535, 65_536])
@pytest.mark.parametrize(
    ("scale", "read_back"),
    [
        ((0.3225, "µm"), (0.3225, "µm")),
        ((2, "Å"), (2e-4, "µm")),
        ((1, "cm"), (1e4, "µm")),
        ((), (None, "px")),
    ],
)
def test_a_tiff_label_map_comes_back_with_its_scale(highest, scale, read_back):
    labels = np.array([[0, 1, highest]])
    data = label_file("tif", labels, PHOTO[0], *scale)
    raster = read_raster(data)
    np.testing.assert_array_equal(raster.pixels[..., 0], labels)
    np.testing.assert_array_equal(Image.open(io.BytesIO(data)), labels)
    assert (raster.pixel_size, raster.unit) == read_back
