from dataclasses import replace

import numpy as np
import pytest

from mapcore.datasets.samples import IMAGE_SAMPLES, load_photo
from mapcore.imaging.strokes import prepare_strokes
from mapcore.io.strokes import ERASER, Stroke, to_fields
from mapcore.io.strokes.raster import rasterize
from mapcore.ui.brush import Board, new_drawing
from mapcore.ui.segment.painting.editor import next_step
from mapcore.ui.segment.painting.overlays import layers
from mapcore.ui.segment.painting.teaching import spread
from mapcore.ui.segment.painting_examples import example_drawing


def drawn(width, height, *strokes):
    return replace(new_drawing(width, height, ["Sea", "Sky"]), strokes=strokes)


def test_the_next_step_goes_by_the_paint_that_is_left():
    canvas = prepare_strokes(np.zeros((20, 30, 3), np.uint8))
    sea, sky = Stroke(1, 2, ((5, 5),)), Stroke(2, 2, ((20, 5),))
    assert "Paint a stroke" in next_step(drawn(30, 20), spread(canvas, drawn(30, 20)).painted)
    erased = spread(canvas, drawn(30, 20, sea, sky, replace(sky, label=ERASER)))
    assert erased.model is None
    assert "Only “Sea” is painted" in next_step(drawn(30, 20), erased.painted)


def test_strokes_finer_than_the_working_size_keep_their_class():
    canvas = prepare_strokes(np.zeros((900, 1200, 3), np.uint8))
    lines = [Stroke(1 + i % 2, 0.5, ((600.5 + i, 100), (600.5 + i, 800))) for i in range(6)]
    drawing = drawn(1200, 900, *lines, Stroke(1, 20, ((100, 100),)))
    labels = spread(canvas, drawing).labelling().full_size()
    assert (labels[100:800, 600:606] == [1, 2, 1, 2, 1, 2]).all()


def test_a_three_by_three_image_can_be_painted():
    drawing = drawn(3, 3, Stroke(1, 0.03, ((0.5, 0.5),)), Stroke(2, 0.03, ((2.5, 2.5),)))
    result = spread(prepare_strokes(np.zeros((3, 3, 3), np.uint8)), drawing).labelling()
    assert result.full_size().diagonal()[[0, 2]].tolist() == [1, 2]
    assert layers(result, drawing.colors, False)[0].values.all()  # no outline hides a pixel


@pytest.mark.parametrize("sample", IMAGE_SAMPLES)
def test_every_sample_has_an_example_that_shows_all_its_classes(sample):
    drawing = example_drawing(load_photo(sample))
    assert set(np.unique(rasterize(drawing))) == {0, *drawing.names}


def test_a_late_or_bad_report_from_the_browser_loses_nothing():
    board, loaded = Board(drawn(30, 20)), drawn(30, 20, Stroke(1, 2, ((5, 5),)))
    late = {"edition": board.edition, "drawing": to_fields(board.drawing)}
    board.replace(loaded)
    board.hear(late)
    too_many = to_fields(replace(loaded, strokes=loaded.strokes * 5001))
    board.hear({"edition": board.edition, "drawing": too_many})
    assert board.drawing == loaded
    assert "5,001 strokes" in board.problem
