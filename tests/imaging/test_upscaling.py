import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mapcore.errors import InputError
from mapcore.imaging.upscaling import refine_labels, sample_labels


def test_borders_follow_the_guide_and_not_the_blocks():
    y, x = np.indices((400, 560))
    disc = np.hypot(y - 190, x - 270) < 133
    guide = np.where(disc[..., None], (200, 60, 40), (90, 110, 120))
    guide += np.random.default_rng(0).integers(-8, 9, guide.shape)
    coarse = np.where(disc[4::8, 4::8], 7, -2)
    assert ((sample_labels(coarse, disc.shape) == 7) != disc).sum() > 1000
    assert ((refine_labels(coarse, guide) == 7) != disc).sum() < 20


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(1, 6), st.integers(1, 6), st.integers(0, 20), st.integers(0, 20))
def test_no_label_is_lost_or_invented(height, width, taller, wider):
    rng = np.random.default_rng(taller)
    labels = rng.integers(0, 9, (height, width)).astype(np.uint8) * 3
    guide = rng.integers(0, 256, (height + taller, width + wider, 3))
    refined = refine_labels(labels, guide)
    assert (refined.shape, refined.dtype) == (guide.shape[:2], np.uint8)
    assert set(refined.flat) == set(labels.flat)


def test_a_smaller_guide_samples_the_centres():
    assert refine_labels(np.arange(6)[None], np.zeros((1, 2))).tolist() == [[1, 4]]


def test_fractions_are_not_labels():
    with pytest.raises(InputError, match="integers"):
        refine_labels(np.zeros((2, 2)), np.zeros((4, 4)))
