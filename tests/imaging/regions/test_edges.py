import numpy as np
from scipy import ndimage

from mapcore.imaging.regions.edges import blur, halve, slopes
from mapcore.imaging.regions.network import Network

PLANE = np.random.default_rng(0).random((5, 8))


def test_slopes_are_sobels():
    for axis, slope in enumerate(slopes(PLANE[None])):
        np.testing.assert_allclose(slope[0], ndimage.sobel(PLANE, axis) / 8, atol=1e-12)


def test_blur_is_binomial():
    kernel = np.outer([1, 2, 1], [1, 2, 1]) / 16
    np.testing.assert_allclose(blur(PLANE[None])[0], ndimage.convolve(PLANE, kernel))


def test_halving_an_odd_side_repeats_its_end():
    assert halve(np.array([[0.0, 2, 7]])).tolist() == [[1, 7]]


def test_a_network_clips_its_inputs_and_rectifies():
    network = Network(*map(np.array, ([-5.0], [2.0], [[1.0]], [-1.0], [np.log(3)], [0.0])))
    np.testing.assert_allclose(
        network.probability(np.array([[-3.0], [2], [50]])), [0.5, 0.75, 0.75]
    )
