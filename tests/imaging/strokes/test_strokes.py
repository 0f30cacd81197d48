import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from mapcore import InputError, load, save, segment_strokes


def disc(shape=(90, 120), center=(45, 40), radius=25):
    rows, columns = np.indices(shape)
    inside = np.hypot(rows - center[0], columns - center[1]) < radius
    noise = np.random.default_rng(0).integers(0, 20, (*shape, 3))
    return (np.where(inside[..., None], [200, 40, 40], [40, 120, 60]) + noise).astype("u1"), inside


def dots(shape, *painted):
    strokes = np.zeros(shape, int)
    for row, column, value in painted:
        strokes[row, column] = value
    return strokes


def test_two_dots_find_a_disc_and_keep_their_values():
    image, inside = disc()
    labels = segment_strokes(image, dots(inside.shape, (45, 40, 9), (5, 110, 400))).labels
    assert np.mean(labels == np.where(inside, 9, 400)) > 0.99


def test_a_correcting_stroke_splits_a_uniform_region_where_doubt_is_greatest():
    result = segment_strokes(np.ones((36, 120)), dots((36, 120), (18, 5, 1), (18, 114, 2)))
    assert (result.labels[:, :40] == 1).all()
    assert (result.labels[:, 80:] == 2).all()
    assert 40 <= result.uncertainty[18].argmax() < 80


def test_a_large_picture_comes_back_whole_with_single_painted_pixels():
    image, inside = disc((900, 1200), (450, 400), 250)
    strokes = dots(inside.shape, (450, 400, 1), (50, 1100, 2), (50, 1101, 3))
    strokes[800, 700:1100] = 2
    labels = segment_strokes(image, strokes).labels
    assert_array_equal(labels[strokes > 0], strokes[strokes > 0])
    assert np.mean((labels == 1) == inside) > 0.998


def test_what_was_taught_is_saved_and_applies_to_another_picture(tmp_path):
    image, inside = disc()
    model = segment_strokes(image, dots(inside.shape, (45, 40, 1), (5, 110, 2))).model
    save(model.with_names({1: "berry"}), tmp_path / "taught.mapcore")
    loaded = load(tmp_path / "taught.mapcore")
    other, inside = disc(center=(50, 85))
    assert loaded.names == {1: "berry", 2: "Class 2"}
    assert np.mean((loaded.segment(other).labels == 1) == inside) > 0.98


@settings(max_examples=60)
@given(st.integers(1, 30), st.integers(1, 30), st.integers(0, 99), st.booleans())
def test_a_painted_pixel_always_keeps_its_class(height, width, seed, flat):
    rng = np.random.default_rng(seed)
    image = rng.random((height, width)) * (not flat)
    strokes = rng.integers(1, 4, image.shape) * (rng.random(image.shape) < 0.1)
    strokes[0, 0] = 2
    result = segment_strokes(image, strokes)
    assert_array_equal(result.labels[strokes > 0], strokes[strokes > 0])
    assert set(result.labels.flat) == set(strokes[strokes > 0])
    assert ((result.uncertainty >= 0) & (result.uncertainty <= 1)).all()


@pytest.mark.parametrize(
    ("strokes", "message"),
    [
        (np.zeros((3, 3), int), "Nothing is painted"),
        (np.ones((3, 4), int), r"shape \(3, 4\)"),
        (np.full((3, 3), 0.5), "whole numbers"),
        (-np.ones((3, 3), int), "whole numbers"),
    ],
)
def test_bad_strokes_are_named(strokes, message):
    with pytest.raises(InputError, match=message):
        segment_strokes(np.zeros((3, 3)), strokes)


def test_a_thin_line_is_followed_without_leaking():
    image, strokes = np.full((60, 120, 3), 255, np.uint8), np.zeros((60, 120), int)
    image[29:32] = 0, 128, 0
    strokes[30, :30], strokes[5, :30], strokes[55, :30] = 1, 2, 2
    found, line = segment_strokes(image, strokes).labels == 1, image[..., 0] == 0
    assert found[line].mean() > 0.95
    assert not found[~line].any()


def test_by_looks_finds_the_object_that_was_not_painted():
    (left, inside), (right, _) = disc(), disc()
    strokes = dots((90, 240), (45, 40, 1), (5, 110, 2))
    labels = segment_strokes(np.hstack([left, right]), strokes, by_looks=True).labels
    assert np.mean((labels == 1) == np.hstack([inside, inside])) > 0.98
