"""The uneven light under the objects, estimated on a reduced copy."""

import math

import numpy as np
from PIL import Image
from scipy import ndimage

COARSE_SIDE = 256
LEAST_WINDOW = 15  # pixels of the reduced copy
SOFT = 0.25  # a background's sharpest bend, as a share of that at the objects' edges
LIFT = 25  # the percentile of a window that is still background among crowded objects


def reduce(plane: np.ndarray, side: int = COARSE_SIDE) -> np.ndarray:
    """Block means of a float32 plane, in about ``side`` × ``side`` pixels or fewer."""
    step = math.ceil(math.sqrt(plane.size) / side)
    return np.array(Image.fromarray(plane).reduce(step))


def enlarge(coarse: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """A reduced plane back at full size."""
    image = Image.fromarray(coarse.astype(np.float32))
    return np.asarray(image.resize((shape[1], shape[0]), Image.Resampling.BILINEAR))


def trend(coarse: np.ndarray) -> np.ndarray:
    """The quadratic surface of least absolute error: a tilt and a vignette, ignoring objects."""
    y, x = (np.indices(coarse.shape) / max(coarse.shape)).reshape(2, -1)
    terms = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=1)
    some = slice(None, None, 7 if coarse.size > 4000 else 1)
    known, values = terms[some], coarse.ravel()[some]
    weights = np.ones(len(values))
    for _ in range(12):
        fit = np.linalg.lstsq(known * weights[:, None], values * weights)[0]
        errors = np.abs(values - known @ fit)
        weights = (errors + 0.1 * np.median(errors) + 1e-12) ** -0.5
    return (terms @ fit).reshape(coarse.shape)


def background(coarse: np.ndarray) -> np.ndarray:
    """What lies under bright objects: the narrowest opening that takes in none of their edges."""
    window = max(coarse.shape) / 2
    surface = trend(coarse)
    surface += trend(_opening(coarse - surface, window))
    rest = coarse - surface
    bends = _bends(rest)
    edge = np.quantile(bends, 0.9, weights=bends + 1e-12, method="inverted_cdf")
    edge = min(edge, 2 * np.quantile(bends, 0.98))  # or one brilliant speck would set it
    rest = ndimage.gaussian_filter(rest, 1)
    # Each window is tried at half its width, which keeps it well clear of the largest object.
    while window > LEAST_WINDOW and _bends(_opening(rest, window / 2)).max() < SOFT * edge:
        window /= 1.4
    under = ndimage.uniform_filter(_opening(rest, window), int(window / 2) | 1)
    # An opening follows the darkest pixels, so noise and dark rims leave it too low.
    step = max(1, int(window / 9))
    lift = ndimage.percentile_filter((rest - under)[::step, ::step], LIFT, 9)
    return surface + under + enlarge(ndimage.uniform_filter(lift, 3), coarse.shape)


def _opening(plane: np.ndarray, window: float) -> np.ndarray:
    return ndimage.grey_opening(plane, int(window) | 1)


def _bends(plane: np.ndarray) -> np.ndarray:
    return np.abs(ndimage.laplace(ndimage.gaussian_filter(plane, 1)))
