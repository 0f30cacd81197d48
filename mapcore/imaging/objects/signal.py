"""The one plane in which objects are sought, with the objects bright."""

import numpy as np
from scipy import ndimage

from mapcore.errors import InputError, check_choice
from mapcore.imaging.objects.background import enlarge, reduce, trend
from mapcore.imaging.raster import RGB, Raster

_QUARTILE = 0.4506  # of the absolute difference between two standard normal values


def channel_plane(raster: Raster, channel: int | str) -> np.ndarray:
    """A float32 copy of the channel with this name, or this position from 0."""
    names = raster.channel_names
    if isinstance(channel, str):
        check_choice("channel", channel, names)
        channel = names.index(channel)
    if not isinstance(channel, int | np.integer) or not 0 <= channel < len(names):
        raise InputError(f"There is no channel {channel!r}. Give one of {', '.join(names)}.")
    return _without_gaps(raster.pixels[..., channel].astype(np.float32))


def colour_plane(raster: Raster) -> np.ndarray:
    """The mix of red, green and blue that varies most: their first principal component."""
    step = max(1, int(np.sqrt(raster.pixels.size / len(RGB))) // 512)
    colours = np.nan_to_num(raster.pixels[::step, ::step], posinf=0, neginf=0).reshape(-1, 3)
    weights = np.linalg.eigh(np.cov(colours.T, bias=True))[1][:, -1]
    weights /= np.copysign(np.abs(weights).sum(), weights.sum())
    plane = np.zeros(raster.pixels.shape[:2], np.float32)
    for channel, weight in enumerate(weights):
        plane += channel_plane(raster, channel) * np.float32(weight)
    return plane


def is_bright(plane: np.ndarray) -> bool:
    """Whether more stands out above the background than below it."""
    coarse = reduce(plane, 512)
    rest = ndimage.gaussian_filter(coarse - trend(coarse), 1)
    rest -= np.median(rest)
    # The root keeps a brilliant speck from outvoting many plain objects.
    votes = np.sqrt((np.abs(rest) - 3 * noise_level(rest, 2)).clip(0))
    return bool(np.sum(np.sign(rest) * votes) >= 0)


def noise_level(rows: np.ndarray, lag: int) -> float:
    """The standard deviation that the smaller differences along rows imply; edges add little."""
    steps = np.abs(rows[:, lag:] - rows[:, :-lag])
    return float(np.quantile(steps, 0.25) / _QUARTILE) if steps.size else 0


def _without_gaps(plane: np.ndarray) -> np.ndarray:
    """Missing values take the mean of what is known nearby."""
    gaps = ~np.isfinite(plane)
    plane[gaps] = 0
    if gaps.any() and not gaps.all():
        sums, known = (
            ndimage.uniform_filter(reduce(part, 1024), 3, float)
            for part in (plane, (~gaps).astype(np.float32))
        )
        nearest = ndimage.distance_transform_edt(known < 1e-6, None, False, True)
        means = sums[tuple(nearest)] / known[tuple(nearest)]
        plane[gaps] = enlarge(means, plane.shape)[gaps]
    return plane
