"""Section 4.2's colour and texture features, which are Blobworld's (Carson et al., 2002)."""

from functools import partial

import numpy as np
from scipy.ndimage import gaussian_filter
from skimage.color import rgb2xyz, xyz_tristimulus_values

FEATURE_NAMES = ("lightness", "green_red", "blue_yellow", "anisotropy", "polarity", "contrast")
FEATURE_WEIGHTS = np.array([1, 3, 3, 100, 100, 100], np.float32)
SIGMA = 2.0
_GREY_CHROMA = 0.02  # rounding leaves grey's a and b below this; one 8-bit step gives about 0.3
_LINEAR = rgb2xyz(np.linspace([0] * 3, [1] * 3, 256, dtype=np.float32))[:, 1].copy()
_WHITE = xyz_tristimulus_values(illuminant="D65", observer="2")
_TO_XYZ = (rgb2xyz(np.eye(3)) / _WHITE).T.astype(np.float32)


def pixel_features(pixels: np.ndarray) -> np.ndarray:
    """Height × width × 6 float32 features of a uint8 RGB picture, in `FEATURE_NAMES` order.

    >>> white = np.full((2, 2, 3), 255, np.uint8)
    >>> pixel_features(white)[0, 0].round().tolist()
    [100.0, 0.0, 0.0, 0.0, 0.0, 0.0]
    """
    lab = lab_planes(pixels)
    return np.stack(
        [*gaussian_filter(lab, SIGMA, axes=(1, 2)), *texture_planes(lab[0] / 100)], axis=-1
    )


def lab_planes(pixels: np.ndarray) -> np.ndarray:
    """CIE L, a and b as 3 × height × width, with a and b exactly 0 for grey pixels.

    It equals scikit-image's `rgb2lab`, but looks up the 256 levels of light, which is quicker.
    """
    xyz = np.einsum("ij,j...->i...", _TO_XYZ, _LINEAR.take(np.moveaxis(pixels, -1, 0)))
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    lab = np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])
    np.copyto(lab[1:], 0, where=np.abs(lab[1:]).max(axis=0) < _GREY_CHROMA)
    return lab


def texture_planes(
    lightness: np.ndarray, sigma: float = SIGMA
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Anisotropy × contrast, polarity × contrast and contrast.

    With λ1 ≥ λ2 the eigenvalues of the structure tensor, contrast is
    2√(λ1 + λ2), anisotropy is 1 − λ2/λ1, and polarity is |mean gradient · dominant direction|
    / √λ1. The last two mean nothing where there is no contrast, hence the products.
    """
    smooth = partial(gaussian_filter, sigma=sigma)
    dy, dx = (_slope(lightness, axis) for axis in (0, 1))
    xx, xy, yy = smooth(dx * dx), smooth(dx * dy), smooth(dy * dy)
    gap = np.hypot(xx - yy, 2 * xy)  # λ1 − λ2
    largest = np.maximum((xx + yy + gap) / 2, np.finfo(np.float32).tiny)
    angle = np.arctan2(2 * xy, xx - yy) / 2
    along = np.abs(smooth(dx) * np.cos(angle) + smooth(dy) * np.sin(angle))
    contrast = 2 * np.sqrt(xx + yy)
    anisotropy = np.minimum(gap / largest, 1)
    polarity = np.minimum(along / np.sqrt(largest), 1)
    return anisotropy * contrast, polarity * contrast, contrast


def _slope(plane: np.ndarray, axis: int) -> np.ndarray:
    return np.gradient(plane, axis=axis) if plane.shape[axis] > 1 else np.zeros_like(plane)
