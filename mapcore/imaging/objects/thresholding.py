"""Bright objects cut from a plane, once its light is levelled."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import ndimage
from skimage.filters import threshold_otsu

from mapcore import progress
from mapcore.imaging.objects.background import LIFT, background, enlarge, reduce
from mapcore.imaging.objects.rules import pixel_counts, usual_area
from mapcore.imaging.objects.signal import noise_level

FLOOR = 0.45  # of Otsu's level: no object's border is lower
PEAK = 0.8  # of Otsu's level: every object reaches it somewhere
CAP = 8  # times that peak, the most that counts as a height: a speck must not hide its neighbours
CERTAIN = 6.5  # standard deviations, which noise does not reach even in 10⁸ pixels
FAINT = 6  # Otsu's level over the noise, under which the plane is smoothed more
CLEAN = 0.12  # texture over Otsu's level, under which it is not smoothed at all
GRAIN = 0.8  # the most noise after smoothing by σ = 1, over a pixel's own: white noise gives 0.28
SPECK = 400  # pixels, so few that they must not set the threshold
EDGE = 10  # pixels to either side, within which an edge shows
SAMPLE_PIXELS = 1_000_000
_STRIP_PIXELS = 2_000_000


@dataclass(frozen=True)
class _Levels:
    """The background's value in a levelled plane; above it, Otsu's level and the noise."""

    zero: float
    otsu: float
    noise: float


def bright_mask(plane: np.ndarray, border: float, least_noise: float = 0) -> np.ndarray:
    """Each bright object, down to the share ``border`` of its own height.

    The float32 ``plane`` is overwritten, to save memory.
    """
    light = background(reduce(plane))
    plane -= enlarge(light, plane.shape)
    # The light is known only so well, and float32 only to seven digits.
    least_noise = max(least_noise, 0.004 * np.ptp(light), 1e-6 * np.abs(light).max())
    with progress.stage(0.1, 0.5):
        levels = _denoise(plane, least_noise)
    with progress.stage(0.5, 1):
        return _threshold(plane, levels, border)


def _denoise(plane: np.ndarray, least_noise: float) -> _Levels:
    """Smooth the plane in place, no more than its noise and the objects' texture ask for."""
    some = np.s_[:: max(1, plane.size // SAMPLE_PIXELS)]
    # A second difference of white noise varies √3 times as much as a first.
    grain = noise_level(np.diff(plane[some]), 1) / math.sqrt(3)
    for sigma in (1, 2, 3):
        with progress.stage((sigma - 1) / 3, sigma / 3):
            blur = partial(ndimage.gaussian_filter, sigma=sigma)
            smooth = _in_strips(blur, plane, 4 * sigma)
        # In crowded tissue all varies, but far more than the grain of single pixels explains.
        noise = min(noise_level(smooth[some], 3 * sigma + 2), GRAIN * grain / sigma)
        levels = _levels(smooth[some].ravel(), max(noise, least_noise))
        if levels.otsu >= FAINT * levels.noise:
            break
    inside = plane[some] > levels.zero + levels.otsu
    texture = np.abs(np.diff(plane[some]))[inside[:, 1:] & inside[:, :-1]]
    if not texture.size or max(np.median(texture) - grain, grain) > CLEAN * levels.otsu:
        plane[:] = smooth
    return levels


def _levels(values: np.ndarray, noise: float) -> _Levels:
    zero = float(np.median(values[values <= np.percentile(values, LIFT) + 5 * noise]))
    above = values[values > zero + CERTAIN * noise] - zero
    if not len(above):
        return _Levels(zero, 0, noise)
    # A few very bright pixels would otherwise be Otsu's upper class.
    widespread = np.quantile(values, min(0.98, max(1 - SPECK / len(values), 0))) - zero
    clipped = (values - zero).clip(0, max(2 * np.quantile(above, 0.75), widespread))
    return _Levels(zero, float(threshold_otsu(clipped)), noise)


def _threshold(plane: np.ndarray, levels: _Levels, border: float) -> np.ndarray:
    plane -= levels.zero
    floor = max(FLOOR * levels.otsu, 3 * levels.noise)
    peak = max(PEAK * levels.otsu, CERTAIN * levels.noise)
    areas = pixel_counts(ndimage.label(plane > max(levels.otsu, peak))[0])[1:]
    reach = int(np.clip(math.sqrt(usual_area(areas) / math.pi), 2, 50))

    def within_border(strip: np.ndarray) -> np.ndarray:
        plateau = ndimage.uniform_filter(strip, 2 * reach // 3 | 1)
        height = ndimage.maximum_filter(plateau, 2 * reach + 1)
        height = ndimage.uniform_filter(height.clip(None, CAP * peak), reach | 1)
        return strip > np.maximum(border * height, floor)

    def on_edge(strip: np.ndarray) -> np.ndarray:
        # What is left of the light has no edge. An odd reflection makes none at the frame.
        framed = np.pad(strip, EDGE, "reflect", reflect_type="odd")
        around = ndimage.uniform_filter(framed, 2 * EDGE + 1)[EDGE:-EDGE, EDGE:-EDGE]
        return (strip > peak) & (strip - around > 4 * levels.noise)

    with progress.stage(0, 0.6):
        parts, count = ndimage.label(_in_strips(within_border, plane, 2 * reach + 2))
    kept = np.zeros(count + 1, bool)
    with progress.stage(0.6, 1):
        kept[parts[_in_strips(on_edge, plane, EDGE)]] = True
    kept[0] = False
    return kept[parts]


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
