import numpy as np
import pandas as pd
import pytest
import tifffile
from playwright.sync_api import expect

from mapcore import read_raster

HEIGHT, WIDTH, PIXEL, BACKGROUND = 200, 300, 0.5, 40
# Each disc's x, y and radius in pixels, and its value in the two channels.
DISCS = [
    (40, 30, 10, 3000, 150),
    (150, 45, 12, 3100, 2400),
    (250, 60, 14, 2900, 700),
    (60, 100, 11, 3200, 900),
    (170, 115, 13, 3000, 1300),
    (260, 140, 10, 2800, 310),
    (100, 165, 12, 3050, 4000),
    (200, 175, 11, 2950, 55),
]


def disc(x, y, radius):
    rows, columns = np.indices((HEIGHT, WIDTH))
    return (columns - x) ** 2 + (rows - y) ** 2 <= radius**2


def write_well(path):
    channels = np.full((2, HEIGHT, WIDTH), BACKGROUND, np.uint16)
    for x, y, radius, dapi, gfp in DISCS:
        channels[:, disc(x, y, radius)] = [[dapi], [gfp]]
    about = {"axes": "CYX", "unit": "um", "Labels": ["DAPI", "GFP"]}
    tifffile.imwrite(path, channels, imagej=True, resolution=(1 / PIXEL,) * 2, metadata=about)
    return path


def click_at(app, x, y):
    picture = app.page.get_by_alt_text("each object outlined")
    scale = picture.bounding_box()["width"] / WIDTH
    picture.click(position={"x": (x + 0.5) * scale, "y": (y + 0.5) * scale})
    app.settle(300)


def press(app, name):
    app.page.get_by_role("button", name=name).click()
    app.settle(300)


def see(app, text):
    expect(app.page.get_by_text(text, exact=True)).to_be_visible()


def test_a_calibrated_tiff_becomes_a_table_that_matches_a_hand_calculation(app, tmp_path):
    app.page.set_viewport_size({"width": 1280, "height": 720})
    app.open("/segment")
    app.upload(write_well(tmp_path / "well.tif"))
    press(app, "Count and measure them")
    app.page.get_by_role("combobox", name="Channel").click()
    app.page.get_by_role("option", name="In DAPI").click()
    app.settle(300)
    see(app, "8 objects")
    expect(app.page.get_by_alt_text("each object outlined")).to_be_in_viewport(ratio=1)

    # An object leads to its row, which comes first, and a row to its object.
    click_at(app, *DISCS[4][:2])
    see(app, "Object 5")
    grid = app.page.get_by_test_id("stDataFrame")
    expect(grid.get_by_test_id("glide-cell-1-0")).to_have_text("5")
    grid.click(position={"x": 150, "y": 35 + 2.5 * 28})
    see(app, "Object 2")

    app.page.get_by_text("Click removes").click()
    app.settle(300)
    click_at(app, *DISCS[7][:2])
    click_at(app, *DISCS[0][:2])
    see(app, "6 objects")
    press(app, "Undo")
    see(app, "7 objects")

    press(app, "Download")
    table = pd.read_csv(app.download("Table of objects"))
    labels = read_raster(app.download("Label map"))
    assert (labels.pixel_size, labels.unit) == (PIXEL, "µm")
    assert len(table) == 7 == len(np.unique(labels.pixels)) - 1
    for row, (x, y, radius, dapi, gfp) in zip(table.to_dict("records"), DISCS, strict=False):
        drawn, found = disc(x, y, radius), labels.pixels[..., 0] == row["object"]
        assert row["area_µm²"] == pytest.approx(np.pi * (radius * PIXEL) ** 2, rel=0.04)
        assert row["area_µm²"] == found.sum() * PIXEL**2
        assert (row["x_µm"], row["y_µm"]) == pytest.approx((x * PIXEL, y * PIXEL), abs=0.05)
        share = drawn[found].mean()  # an outline may take in a few pixels of the background
        assert share > 0.96
        for name, value in {"DAPI": dapi, "GFP": gfp}.items():
            assert row[f"max_{name}"] == value
            assert row[f"mean_{name}"] == pytest.approx(share * value + (1 - share) * BACKGROUND)

    app.page.keyboard.press("Escape")
    press(app, "Open in Explore")
    see(app, "The most typical objects")
