import numpy as np
import pandas as pd
import pytest
import tifffile
from click.testing import CliRunner

from mapcore import PixelClassifier, read_raster, save
from mapcore.cli import main

CORNERS = [(8, 8), (8, 40), (40, 24)]


@pytest.fixture(autouse=True)
def stack(tmp_path, monkeypatch):
    """Plane z has z + 1 squares of 10 × 10 pixels, each pixel 0.5 µm wide."""
    monkeypatch.chdir(tmp_path)
    values = np.full((3, 2, 64, 64), 100, np.uint16)
    for at, (top, left) in enumerate(CORNERS):
        values[at:, 0, top : top + 10, left : left + 10] = 2000
        values[at:, 1, top - 2 : top + 12, left - 2 : left + 12] = 300 * (at + 1)
    about = {"axes": "ZCYX", "unit": "um", "Labels": ["DAPI", "GFP"] * 3}
    tifffile.imwrite("a.tif", values, imagej=True, resolution=(2, 2), metadata=about)


def run(words):
    return CliRunner().invoke(main, ["segment", "-o", "out", *words.split()])


def test_a_stack_is_counted_plane_by_plane():
    assert run("a.tif --method objects --plane each --find-in DAPI").exit_code == 0
    counts, objects = pd.read_csv("out/summary.csv"), pd.read_csv("out/objects.csv")
    assert counts[["plane", "objects"]].to_numpy().tolist() == [[1, 1], [2, 2], [3, 3]]
    assert objects["plane"].tolist() == [1, 2, 2, 3, 3, 3]
    assert objects["mean_GFP"].tolist() == [300, 300, 600, 300, 600, 900]
    labels = read_raster("out/a-plane3-labels.tif")
    assert objects["area_µm²"][3:].tolist() == (np.bincount(labels.pixels.ravel())[1:] / 4).tolist()
    assert (labels.pixels.max(), labels.pixel_size, labels.unit) == (3, 0.5, "µm")


@pytest.mark.parametrize(
    ("flags", "count"),
    [
        ("", 1),
        ("--plane max", 3),
        ("--plane 2", 2),
        ("--plane 2 --min-area 90", 0),
        ("--pixel-size 2 --min-area 90", 1),
    ],
)
def test_the_flags_reach_the_count(flags, count):
    result = run(f"a.tif --method objects --channels 1 {flags}")
    assert pd.read_csv("out/summary.csv")["objects"].tolist() == [count]
    assert len(pd.read_csv("out/objects.csv")) == count
    assert ("the first is used" in result.stderr) == ("--plane" not in flags)


def test_a_channel_that_is_picked_differently_in_each_image_is_warned_of():
    spots = np.tile(np.pad(np.full((6, 6), 900, np.uint16), 7), (3, 3))
    for name, channels in {"on.tif": [spots, spots], "off.tif": [0 * spots, spots]}.items():
        tifffile.imwrite(name, np.array(channels), imagej=True, metadata={"axes": "CYX"})
    assert "different channels" in run("on.tif off.tif --method objects").stderr
    notes = pd.read_csv("out/summary.csv")["notes"]
    assert notes.tolist() == [f"The objects were found in 'channel {n}'." for n in (1, 2)]
    assert "found in" not in run("on.tif off.tif --method objects --find-in 2").stderr
    assert pd.read_csv("out/summary.csv")["objects"].tolist() == [9, 9]


def test_a_taught_class_becomes_objects_and_an_unlike_image_is_named():
    strokes = np.zeros((64, 64), int)
    strokes[28, 5:60], strokes[12, 9:17] = 1, 2
    model = PixelClassifier().fit([read_raster("a.tif", plane=2, channels="DAPI")], [strokes])
    save(model.with_names({2: "Nucleus"}), "m.mapcore")
    noise = np.random.default_rng(0).integers(0, 4000, (64, 64), np.uint16)
    tifffile.imwrite("noise.tif", noise)
    run("a.tif noise.tif --model m.mapcore --objects nucleus --find-in 1 --plane max")
    summary = pd.read_csv("out/summary.csv").fillna("")
    assert summary["objects"][0] == 3
    assert ["unlike" in note for note in summary["notes"]] == [False, True]
    assert "'Nucleus'" in run("a.tif --model m.mapcore --objects Cell").stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--min-area 3", "need --method objects"),
        ("--dark", "for --method objects"),
        ("--method objects --segments 3", "its own count"),
        ("--plane top", "max or each"),
        ("--plane 0", "from 1"),
        ("--plane 4", "3 planes, so plane 4 is not there"),
        ("--channels RFP", "'DAPI' and 'GFP'"),
        ("--channels 0", "from 1 to 2"),
        ("--pixel-size 0", "above 0"),
    ],
)
def test_flags_that_cannot_hold_are_refused(flags, message):
    result = run(f"a.tif {flags}")
    assert result.exit_code == 2
    assert message in result.stderr
