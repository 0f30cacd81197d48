"""A raster as an 8-bit RGB picture to look at. Nothing is measured on it."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from mapcore.errors import InputError
from mapcore.imaging.raster import RGB, as_raster

# Red never stands beside green. The lists differ so that each set is as far apart as it can be.
_TWO = {"magenta": (255, 0, 255), "green": (0, 255, 0)}
_MORE = {
    "cyan": (0, 255, 255),
    "magenta": (255, 0, 255),
    "yellow": (255, 255, 0),
    "blue": (40, 90, 255),
    "orange": (255, 130, 0),
    "grey": (170, 170, 170),
}
_BULK = (0.5, 99.5)  # percentiles; a speck covers less than what lies outside them
_SAMPLE = 10**6
_BLOCK = 2**20


def display(raster: Any, contrast: Sequence[float] | None = None) -> np.ndarray:
    """The height × width × 3 uint8 view of a raster or an array.

    ``contrast`` has the percentiles that become black and white. Without it, 8-bit grey and RGB
    stay as they are, and the rest is stretched over its range less any far-out specks. Red, green
    and blue share one range, which keeps hues; other channels each get their own, and the colour
    that `channel_colors` names. Pixels with no value are black.

    >>> display(np.array([[1000, 1200, 2000]], np.uint16))[0, :, 0].tolist()
    [0, 51, 255]
    """
    raster = as_raster(raster)
    pixels, is_rgb = raster.pixels, raster.channel_names == RGB
    if contrast is not None:
        _check_contrast(contrast)
    if not is_rgb and pixels.shape[2] > 1:
        return _composite(pixels, contrast)
    if contrast is not None or pixels.dtype != np.uint8:
        low, high = _black_and_white(pixels, contrast)
        pixels = _stretched(pixels, min(low, 0) if is_rgb and contrast is None else low, high)
    if raster.to_srgb:
        return raster.to_srgb(pixels)
    return pixels if is_rgb else pixels.repeat(3, axis=2)


def channel_colors(names: Sequence[str]) -> dict[str, str]:
    """The colour in which `display` shows each channel of a composite; empty for grey and RGB.

    >>> channel_colors(["DAPI", "GFP"])
    {'DAPI': 'magenta', 'GFP': 'green'}
    """
    if len(names) == 1 or tuple(names) == RGB:
        return {}
    colors = list(_palette(len(names)))
    return {name: colors[at % len(colors)] for at, name in enumerate(names)}


def _palette(n_channels: int) -> dict[str, tuple[int, int, int]]:
    return _TWO if n_channels == len(_TWO) else _MORE


def _check_contrast(contrast: Any) -> None:
    try:
        low, high = contrast
        if 0 <= low < high <= 100:
            return
    except (TypeError, ValueError):
        pass
    raise InputError(
        f"contrast={contrast!r} is out of range. Give two rising percentiles, such as (1, 99.5)."
    )


def _composite(pixels: np.ndarray, contrast: Sequence[float] | None) -> np.ndarray:
    colors = list(_palette(pixels.shape[2]).values())
    picture = np.zeros((*pixels.shape[:2], 3), np.uint8)
    for at, channel in enumerate(np.moveaxis(pixels, 2, 0)):
        ramp = np.rint(np.outer(np.linspace(0, 1, 256), colors[at % len(colors)])).astype(np.uint8)
        levels = _stretched(channel, *_black_and_white(channel, contrast))
        np.maximum(picture, ramp[levels], out=picture)
    return picture


def _black_and_white(values: np.ndarray, contrast: Sequence[float] | None) -> tuple[float, float]:
    step = math.ceil(math.sqrt(values.size / _SAMPLE))
    sample = values[::step, ::step].astype(float)
    sample = sample[np.abs(sample) < 0.99 * float(np.finfo(np.float32).max)]  # no NaN or fill value
    if not sample.size:
        return 0, 1
    low, high = np.percentile(sample, _BULK if contrast is None else contrast)
    if contrast is None or low == high:
        if reach := high - low:
            sample = sample[(sample >= low - reach) & (sample <= high + reach)]
        low, high = sample.min(), sample.max()
    return (low, high) if low < high else (min(low, 0), max(2 * high, 1))


def _stretched(values: np.ndarray, low: float, high: float) -> np.ndarray:
    levels = np.empty(values.shape, np.uint8)
    rows = max(1, _BLOCK // values[0].size)
    for top in range(0, len(values), rows):
        block = values[top : top + rows].astype(float).clip(low, high)
        levels[top : top + rows] = np.rint(np.nan_to_num(block - low) * (255 / (high - low)))
    return levels
