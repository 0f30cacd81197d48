"""Objects told from their background with no strokes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import ndimage
from skimage.filters import threshold_otsu

from mapcore import progress
from mapcore.errors import InputError
from mapcore.imaging.objects.background import background, enlarge, reduce, trend
from mapcore.imaging.objects.rules import usual_area
from mapcore.imaging.raster import RGB, Raster, as_raster

BORDER = 0.4  # an object ends at this share of its own height
FLOOR = 0.5  # or at this share of Otsu's level, if that is higher
PEAK = 0.8  # and it must somewhere reach this share of Otsu's level
CERTAIN = 6.5  # standard deviations that noise does not reach, even in 10⁸ pixels
CLEAN, FAINT = 60, 6  # Otsu's level over the noise, where smoothing is dropped and doubled
REACH = 1.0
_STRIP_PIXELS = 2_000_000
_SAMPLE_PIXELS = 1_000_000


@dataclass(frozen=True)
class _Levels:
    """The background's value in a levelled plane; above it, Otsu's level and the noise."""

    zero: float
    otsu: float
    noise: float


def find_objects(
    image: Any, *, channel: int | str | None = None, bright: bool | None = None
) -> np.ndarray:
    raster = as_raster(image)
    plane = _plane(raster, channel)
    # Rounding to whole numbers is noise too, which a flat background hides.
    least_noise = 0.2 if raster.pixels.dtype.kind in "iu" and np.ptp(plane) > 1 else 0
    if not (_is_bright(plane) if bright is None else bright):
        np.negative(plane, out=plane)
    light = background(reduce(plane))
    plane -= enlarge(light, plane.shape)
    least_noise = max(least_noise, 0.004 * np.ptp(light), 1e-5 * np.abs(light).max())
    with progress.stage(0.1, 0.5):
        plane, levels = _denoise(plane, least_noise)
    with progress.stage(0.5, 1):
        return _threshold(plane, levels)


def looks_like_objects(image: Any) -> bool:
    mask = find_objects(image)
    areas = np.bincount(ndimage.label(mask)[0].ravel())[1:]
    return bool(len(areas) >= 5 and areas.max() < 0.25 * areas.sum())


def _plane(raster: Raster, channel: int | str | None) -> np.ndarray:
    pixels, names = raster.pixels, raster.channel_names
    if channel is None and names == RGB:
        return _filled(pixels.mean(axis=2, dtype=np.float32))
    return _filled(pixels[..., channel or 0].astype(np.float32))


def _filled(plane: np.ndarray) -> np.ndarray:
    return plane


def _is_bright(plane: np.ndarray) -> bool:
    coarse = reduce(plane, 512)
    rest = ndimage.gaussian_filter(coarse - trend(coarse), 1)
    rest -= np.median(rest)
    return bool(np.sum(np.sign(rest) * np.sqrt((np.abs(rest) - 3 * _noise(rest)).clip(0))) >= 0)


def _denoise(plane: np.ndarray, least_noise: float) -> tuple[np.ndarray, _Levels]:
    """The plane smoothed no more than its noise asks for, and its levels."""
    for sigma in (1, 2, 3):
        smooth = _in_strips(lambda strip: ndimage.gaussian_filter(strip, sigma), plane, 4 * sigma)
        levels = _levels(smooth, least_noise)
        if levels.otsu >= FAINT * levels.noise:
            break
    if levels.otsu > CLEAN * levels.noise:
        return plane, levels
    return smooth, levels


def _levels(plane: np.ndarray, least_noise: float) -> _Levels:
    rows = plane[:: max(1, plane.size // _SAMPLE_PIXELS)]
    noise, values = max(_noise(rows), least_noise), rows.ravel()
    low = np.quantile(values, 0.1)
    zero = float(np.median(values[values <= low + 5 * noise]))
    above = values[values > zero + CERTAIN * noise] - zero
    if not len(above):
        return _Levels(zero, 0, noise)
    # A few very bright pixels would otherwise be Otsu's upper class.
    clipped = (values - zero).clip(0, 2 * np.quantile(above, 0.75))
    return _Levels(zero, float(threshold_otsu(clipped)), noise)


def _noise(rows: np.ndarray) -> float:
    """The standard deviation that the smaller differences along rows imply; edges add none."""
    steps = np.abs(rows[:, 6:] - rows[:, :-6])
    return float(np.quantile(steps, 0.25) / 0.45) if steps.size else 0


def _threshold(plane: np.ndarray, levels: _Levels) -> np.ndarray:
    plane -= levels.zero
    floor = max(FLOOR * levels.otsu, 3 * levels.noise)
    peak = max(PEAK * levels.otsu, CERTAIN * levels.noise)
    areas = np.bincount(ndimage.label(plane > max(levels.otsu, peak))[0].ravel())[1:]
    reach = int(np.clip(REACH * np.sqrt(usual_area(areas) / np.pi), 2, 50))

    def within_border(strip: np.ndarray) -> np.ndarray:
        height = ndimage.maximum_filter(strip, 2 * reach + 1).clip(None, CAP * peak)
        return strip > np.maximum(BORDER * ndimage.uniform_filter(height, reach | 1), floor)

    parts, count = ndimage.label(_in_strips(within_border, plane, 2 * reach))
    kept = np.zeros(count + 1, bool)
    kept[parts[plane > peak]] = True
    kept[0] = False
    return kept[parts]

CAP = 4
def _in_strips(
    work: Callable[[np.ndarray], np.ndarray], plane: np.ndarray, margin: int
) -> np.ndarray:
    """``work(plane)``, for work that looks no farther than ``margin``, with progress."""
    step = max(_STRIP_PIXELS // plane.shape[1], 4 * margin)
    result = np.empty(plane.shape, work(plane[:1, :1]).dtype)
    for top in progress.track(range(0, len(plane), step)):
        above = min(top, margin)
        result[top : top + step] = work(plane[top - above : top + step + margin])[above:][:step]
    return result
