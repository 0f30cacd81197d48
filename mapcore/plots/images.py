"""Scores, roles and segments drawn as uint8 RGB pictures."""

import numpy as np
from plotly.colors import get_colorscale, hex_to_rgb
from skimage.segmentation import find_boundaries

from mapcore.plots.style import ROLE_COLORS, SCORE_SCALE, SERIES

SCORE_COLORS = [color for _, color in get_colorscale(SCORE_SCALE)]
"""The colours of `score_picture`, evenly spaced from 0 to 1."""


def score_picture(scores: np.ndarray, low: float = 0.0) -> np.ndarray:
    """Colour a height × width array of scores from ``low`` to 1.

    >>> score_picture(np.array([[0.0, 1.0]])).tolist()
    [[[68, 1, 84], [253, 231, 37]]]
    """
    stops = np.linspace(low, 1, len(SCORE_COLORS))
    channels = np.array([hex_to_rgb(color) for color in SCORE_COLORS]).T
    return _bytes(np.stack([np.interp(scores, stops, values) for values in channels], axis=-1))


def role_picture(pixels: np.ndarray, masks: dict[str, np.ndarray]) -> np.ndarray:
    """Each role's pixels in its colour on a pale grey copy; a later role covers an earlier one."""
    pale = 165 + pixels.mean(axis=-1, keepdims=True) * (90 / 255)
    picture = _bytes(pale).repeat(3, axis=-1)
    for role, mask in masks.items():
        picture[mask.reshape(pixels.shape[:2])] = hex_to_rgb(ROLE_COLORS[role])
    return picture


def segment_colors(count: int) -> np.ndarray:
    """Count × 3 colours: the palette, then darker rounds of it."""
    rounds, index = np.divmod(np.arange(count), len(SERIES))
    palette = np.array([hex_to_rgb(color) for color in SERIES])
    return _bytes(palette[index] / (1 + 0.7 * rounds[:, None]))


def label_picture(labels: np.ndarray) -> np.ndarray:
    """Each segment in a colour of its own."""
    return segment_colors(labels.max() + 1)[labels]


def mean_color_picture(pixels: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each segment in the mean colour of its pixels.

    >>> mean_color_picture(np.array([[[0, 0, 0], [2, 4, 6]]]), np.array([[0, 0]])).tolist()
    [[[1, 2, 3], [1, 2, 3]]]
    """
    flat = labels.ravel()
    sums = np.stack([np.bincount(flat, pixels[..., c].ravel()) for c in range(3)], axis=-1)
    return _bytes(sums / np.maximum(np.bincount(flat), 1)[:, None])[labels]


def border_picture(pixels: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The picture with its segments outlined, white beside black so that lines always show."""
    picture = pixels.copy()
    picture[find_boundaries(labels)] = 0
    picture[:-1][labels[:-1] != labels[1:]] = 255
    picture[:, :-1][labels[:, :-1] != labels[:, 1:]] = 255
    return picture


def _bytes(values: np.ndarray) -> np.ndarray:
    return np.rint(values).astype(np.uint8)
