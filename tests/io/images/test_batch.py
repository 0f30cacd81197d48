import io
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from mapcore import progress
from mapcore.imaging.objects import ObjectRules
from mapcore.io.images import batch
from mapcore.io.images.batch import Batch, Counting, Labeler, Reading, Recipe
from mapcore.io.images.write import label_file, picture_png
from mapcore.io.source import Source
from mapcore.plots.images import color_table, overlay_picture, segment_colors

RECIPE = Recipe(batch.automatic_labeler(), overlay_picture, segment_colors(), "tif")
FLAT = picture_png(np.zeros((3, 3), np.uint8))
SQUARE = np.pad(np.ones((4, 4), int), 3)
ABOVE_ZERO = Labeler(lambda raster: (1 + (raster.pixels[..., 0] > 0), None), {1: "Bg", 2: "Cell"})


def run(files, recipe):
    results = {}
    outcomes = list(Batch(files, recipe).run(results.__setitem__))
    return outcomes, zipfile.ZipFile(io.BytesIO(batch.to_zip(outcomes, results, recipe)))


def square(name, *scale):
    return Source(name, label_file("tif", SQUARE, segment_colors(), *scale))


def test_the_zip_has_distinct_plain_names_and_says_what_was_skipped():
    names = ["a.png", "A.jpg", "a-2.png", "../up/b?.png"]
    _, archive = run([Source("bad.png", b"text"), *(Source(name, FLAT) for name in names)], RECIPE)
    stems = ["a", "A-2", "a-2-2", "b_"]
    results = [f"{stem}-{end}" for stem in stems for end in ("labels.tif", "overlay.png")]
    assert archive.namelist() == [*results, "summary.csv"]
    summary = pd.read_csv(archive.open("summary.csv"))
    assert list(summary) == ["image", "segments", "label_map", "overlay", "notes"]
    assert summary["segments"].fillna(0).tolist() == [0, 1, 1, 1, 1]
    assert summary["notes"][0].startswith("bad.png is not a PNG")


def test_a_cancelled_batch_keeps_what_finished_and_goes_on_from_there():
    written, three = [], Batch([Source("a.png", FLAT)] * 3, RECIPE)

    def cancel_at_second(fraction, text):
        if "2 of 3" in text:
            raise progress.Cancelled

    with progress.listening(cancel_at_second), pytest.raises(progress.Cancelled):
        list(three.run(lambda name, data: written.append(name)))
    assert (written, three.is_done) == (["a-labels.tif", "a-overlay.png"], False)
    list(three.run(lambda name, data: written.append(name)))
    assert written[::2] == ["a-labels.tif", "a-2-labels.tif", "a-3-labels.tif"]
    assert [outcome.name for outcome in three.outcomes] == ["a.png", "a.png (2)", "a.png (3)"]


def test_painted_classes_keep_their_colours():
    colors = color_table({1: "#FF0000", 2: "#0000FF"})
    _, archive = run([square("a.tif")], replace(RECIPE, labeler=ABOVE_ZERO, class_colors=colors))
    shown = np.asarray(Image.open(archive.open("a-labels.tif")).convert("RGB"))
    assert shown[[0, 5], [0, 5]].tolist() == [[255, 0, 0], [0, 0, 255]]


def test_sizes_in_different_units_never_share_a_column():
    recipe = replace(RECIPE, labeler=ABOVE_ZERO, counting=Counting(2))
    outcomes, archive = run([square("a.tif", 0.5, "µm"), square("b.tif")], recipe)
    table = pd.read_csv(archive.open("objects.csv"))
    assert table[["area_µm²", "area"]].fillna(0).to_numpy().tolist() == [[4, 0], [0, 16]]
    assert "'µm' and 'px'" in batch.mismatches(outcomes)[0]


@pytest.mark.parametrize(("unit", "counts"), [("px", [1, 1]), ("µm", [0, None]), (None, [0, 1])])
def test_a_limit_of_area_is_never_read_in_another_unit(unit, counts):
    counting = Counting(2, ObjectRules(min_area=10), unit)
    recipe = replace(RECIPE, labeler=ABOVE_ZERO, counting=counting)
    outcomes, _ = run([square("a.tif", 0.5, "µm"), square("b.tif")], recipe)
    assert [outcome.count for outcome in outcomes] == counts


def test_a_file_that_lacks_the_plane_is_skipped():
    outcomes, _ = run([square("a.tif")], replace(RECIPE, reading=Reading(plane=2)))
    assert "has 1 plane" in outcomes[0].problem
