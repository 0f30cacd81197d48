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
_FAR_SPANS = 2  # how far a speck lies from the bulk, in units of the bulk's range
_USUAL_BITS = (8, 10, 12, 14, 16)
_DIM = 0.25
_FILL = 0.99 * float(np.finfo(np.float32).max)  # about the largest float marks no data
_SAMPLE = 10**6
_BLOCK = 2**20


def display(raster: Any, contrast: Sequence[float] | None = None) -> np.ndarray:
    """The height × width × 3 uint8 view of a raster or an array.

    ``contrast`` has the percentiles that become black and white. Without it, 8-bit grey and RGB
    stay as they are, and the rest is stretched over its range less any far-out specks. Red, green
    and blue share one range, which keeps hues; other channels each get their own, and the colour
    that `channel_colors` names. Pixels with no value take the median.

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
        pixels = _stretched(pixels, *_levels(pixels, contrast))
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
        levels = _stretched(channel, *_levels(channel, contrast))
        np.maximum(picture, ramp[levels], out=picture)
    return picture


def _levels(values: np.ndarray, contrast: Sequence[float] | None) -> tuple[float, float, float]:
    """The values of black, of white, and of a pixel that has none."""
    step = math.ceil(math.sqrt(values.size / _SAMPLE))
    sample = values[::step, ::step].astype(float)
    sample = sample[np.abs(sample) < _FILL]
    if not sample.size:
        return 0, 1, 0
    low, high, median = np.percentile(sample, [*(_BULK if contrast is None else contrast), 50])
    if contrast is not None and low < high:
        return low, high, median
    if reach := _FAR_SPANS * (high - low):
        sample = sample[(sample >= low - reach) & (sample <= high + reach)]
    is_color = values.shape[2:] == (len(RGB),)
    return *black_and_white(sample.min(), sample.max(), values.dtype, is_color), median


def black_and_white(
    low: float, high: float, dtype: np.dtype, is_color: bool
) -> tuple[float, float]:
    """Files seldom declare their range: grey gets full contrast, and colour keeps its hues."""
    if is_color or low == high:
        if dtype.kind == "u":
            for bits in _USUAL_BITS:
                if high < 2**bits:
                    return 0, 2**bits - 1
        elif low >= 0 and _DIM < high <= 1:
            return 0, 1
    return (low, high) if low < high else (min(low, 0), max(high, 1))


def _stretched(values: np.ndarray, low: float, high: float, missing: float) -> np.ndarray:
    levels = np.empty(values.shape, np.uint8)
    rows = max(1, _BLOCK // values[0].size)
    for top in range(0, len(values), rows):
        block = values[top : top + rows].astype(float)
        block = np.where(np.abs(block) < _FILL, block, missing).clip(low, high)
        levels[top : top + rows] = np.rint((block - low) / (high - low) * 255)
    return levels
