import numpy as np
import pytest
from scipy.ndimage import gaussian_filter
from skimage.color import rgb2lab

from mapcore.imaging.features import lab_planes, pixel_features, texture_planes

Y, X = np.mgrid[:41, :41].astype(np.float32)


def test_red_has_its_published_lab_values_and_no_texture():
    features = pixel_features(np.full((5, 5, 3), (255, 0, 0), np.uint8))
    assert features.dtype == np.float32
    np.testing.assert_allclose(features[2, 2], [53.24, 80.09, 67.20, 0, 0, 0], atol=0.01)


def test_grey_has_exactly_no_colour():
    grey = np.arange(256, dtype=np.uint8).reshape(16, 16, 1).repeat(3, axis=2)
    assert not pixel_features(grey)[..., 1:3].any()


def test_a_ramp_is_fully_directed_and_one_sided():
    # The gradient is (0.003, 0.004) everywhere: λ1 = 0.005², λ2 = 0.
    assert np.array(texture_planes(0.003 * X + 0.004 * Y)) == pytest.approx(0.01, rel=1e-3)


def test_stripes_are_directed_but_not_one_sided():
    anisotropy, polarity, contrast = (p[20, 20] for p in texture_planes(np.sin(X * np.pi / 2)))
    assert contrast == pytest.approx(2 * np.sqrt(0.5), rel=1e-3)
    assert anisotropy == pytest.approx(contrast)
    # Smoothing leaves exp(−σ²ω²/2) of the gradient's wave.
    assert polarity == pytest.approx(2 * np.exp(-(np.pi**2) / 2), rel=0.01)


def test_texture_matches_an_eigendecomposition():
    plane = np.random.default_rng(0).random((12, 15))
    gradient = np.stack(np.gradient(plane), axis=-1)
    moments = gaussian_filter(gradient[..., None] * gradient[..., None, :], 2, axes=(0, 1))
    values, vectors = np.linalg.eigh(moments)
    along = np.abs((gaussian_filter(gradient, 2, axes=(0, 1)) * vectors[..., 1]).sum(axis=-1))
    contrast = 2 * np.sqrt(values.sum(axis=-1))
    factors = [1 - values[..., 0] / values[..., 1], along / np.sqrt(values[..., 1]), 1]
    expected = [factor * contrast for factor in factors]
    np.testing.assert_allclose(texture_planes(plane.astype(np.float32)), expected, atol=1e-4)


def test_lab_is_scikit_images():
    pixels = np.random.default_rng(0).integers(0, 256, (60, 60, 3), np.uint8)
    np.testing.assert_allclose(np.moveaxis(lab_planes(pixels), 0, -1), rgb2lab(pixels), atol=0.02)
