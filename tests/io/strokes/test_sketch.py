import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mapcore.errors import InputError
from mapcore.io.strokes import Stroke, sketch

places = st.tuples(st.floats(-10, 80), st.floats(-10, 80))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.lists(places, min_size=1, max_size=25), max_size=3))
def test_a_reopened_drawing_keeps_its_text(lines):
    text, _ = sketch.to_text(tuple(Stroke(1, 2, tuple(line)) for line in lines))
    assert sketch.to_text(sketch.from_text(text)) == (text, 0)


def test_points_follow_the_stroke_with_y_upwards_and_outlast_the_next_stroke():
    top_edge = sketch.points("AA_A")
    assert top_edge.mean().tolist() == pytest.approx([5, 9.92], abs=0.15)
    assert sketch.points("AA_A.gg").head(len(top_edge)).equals(top_edge)
    assert not sketch.points("AA_A", seed=1).equals(top_edge)


def test_strokes_that_do_not_fit_are_counted():
    dot = Stroke(1, 2, ((1, 1),))
    scribble = Stroke(1, 2, tuple(map(tuple, np.random.default_rng(0).uniform(0, 64, (1000, 2)))))
    assert sketch.to_text((dot,) * 33)[1] == 3
    assert sketch.to_text((dot, scribble)) == ("BB", 1)


@pytest.mark.parametrize("text", ["A", "AA..BB", "éé", 'A"', "AA\n", "AB" * 800, "AA." * 30 + "AA"])
def test_other_text_is_refused(text):
    with pytest.raises(InputError, match="not the text of a drawing"):
        sketch.from_text(text)
