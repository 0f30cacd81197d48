import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skimage.metrics import variation_of_information
from sklearn.metrics import rand_score

from mapcore.errors import InputError
from mapcore.imaging import SegmentationScores, segmentation_scores


def test_a_hand_calculation():
    scores = segmentation_scores([[0, 0, 1, 1, 1, 1]], [[4, 4, 4, 9, 9, 9]])
    assert scores.pri == pytest.approx(10 / 15)
    assert scores.vi == pytest.approx(1)  # twice the joint entropy, 1.459, less 0.918 and 1
    assert scores.covering == pytest.approx((2 / 3 + 3 / 4) / 2)


def test_covering_is_of_the_truth_and_averaged_over_people():
    truths = [np.array([[0, 1, 1, 1]]), np.array([[0, 1, 2, 3]])]
    covering = segmentation_scores(np.zeros((1, 4), int), truths).covering
    assert covering == pytest.approx((10 / 16 + 1 / 4) / 2)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(0, 999), st.integers(1, 6), st.integers(1, 6))
def test_pri_and_vi_match_the_peers(seed, n_ours, n_theirs):
    rng = np.random.default_rng(seed)
    ours, theirs = rng.integers(n_ours, size=(7, 9)), rng.integers(n_theirs, size=(7, 9))
    scores = segmentation_scores(ours * 1000 - 5, theirs)
    assert scores.pri == pytest.approx(rand_score(theirs.ravel(), ours.ravel()))
    assert scores.vi == pytest.approx(variation_of_information(theirs, ours).sum())


def test_one_pixel_agrees_perfectly():
    assert segmentation_scores([[3]], [[0]]) == SegmentationScores(1, 0, 1)


@pytest.mark.parametrize(("truths", "words"), [(np.zeros((3, 2)), "shape"), ([], "no true map")])
def test_unusable_truths_are_refused(truths, words):
    with pytest.raises(InputError, match=words):
        segmentation_scores(np.zeros((2, 3), int), truths)
