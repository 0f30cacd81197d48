import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from mapcore import progress
from mapcore.io.images.batch import Recipe, automatic_labeler, segment_files, segment_to_zip
from mapcore.io.images.write import picture_png
from mapcore.io.source import Source
from mapcore.plots.images import overlay_picture, segment_colors

RECIPE = Recipe(automatic_labeler(), overlay_picture, segment_colors(), "tif")
FLAT = picture_png(np.zeros((3, 3), np.uint8))


def test_the_zip_has_distinct_plain_names_and_says_what_was_skipped():
    names = ["a.png", "A.jpg", "a-2.png", "../up/b?.png"]
    files = [Source("bad.png", b"text"), *(Source(name, FLAT) for name in names)]
    with zipfile.ZipFile(io.BytesIO(segment_to_zip(files, RECIPE)[1])) as archive:
        stems = ["a", "A-2", "a-2-2", "b_"]
        results = [f"{stem}-{end}" for stem in stems for end in ("labels.tif", "overlay.png")]
        assert archive.namelist() == [*results, "summary.csv"]
        summary = pd.read_csv(archive.open("summary.csv"))
    assert summary["segments"].fillna(0).tolist() == [0, 1, 1, 1, 1]
    assert summary["notes"][0].startswith("bad.png is not a PNG")


def test_cancelling_stops_the_whole_batch():
    written = {}

    def cancel_at_second(fraction, text):
        if "2 of 3" in text:
            raise progress.Cancelled

    with progress.listening(cancel_at_second), pytest.raises(progress.Cancelled):
        segment_files([Source("a.png", FLAT)] * 3, RECIPE, written.__setitem__)
    assert list(written) == ["a-labels.tif", "a-overlay.png"]
