"""What surrounds a pixel in one channel: brightness, lines and texture, each at several scales.

Every feature grows in proportion to the channel's contrast, and only the levels follow its
offset. So a change of exposure can be undone on the features, without filtering again.
"""

import numpy as np
from scipy import ndimage

LEVELS = ("level 0.7", "level 1.5", "level 3")
SURROUNDS = ("above 6", "above 16")
CURVED_AT = (1.5, 3, 5)
CURVATURES = tuple(f"{kind} {sigma}" for sigma in CURVED_AT for kind in ("valley", "ridge"))
LINES = ("slope 1.5", "tilt 5", *CURVATURES)
TEXTURES = ("grain 4", "grain 10", "mottle 10", "slope 4", "slope 10", "stripes 10", "upright 10")
NAMES = LEVELS + SURROUNDS + LINES + TEXTURES
"""The number in each name is the Gaussian's σ, in pixels."""

STEP = 4
"""Wide filters run on means of STEP × STEP pixels, so a window must start at a multiple of it."""
REACH = 64
"""No feature depends on a pixel that is further away."""


def channel_features(plane: np.ndarray) -> list[np.ndarray]:
    """One picture for each of `NAMES`, of a float32 plane."""
    height, width = plane.shape
    plane = np.pad(plane, ((0, -height % STEP), (0, -width % STEP)), mode="symmetric")
    fine, middle = _smooth(plane, 0.7), _smooth(plane, 1.5)
    broad = _smooth(middle, np.sqrt(3**2 - 1.5**2))
    surrounds = [fine - _enlarge(_smooth(_shrink(plane), sigma / STEP)) for sigma in (6, 16)]
    down, across = _slopes(middle)
    slope = np.sqrt(down**2 + across**2)
    broadest = _smooth(broad, np.sqrt(5**2 - 3**2))
    tilt = np.sqrt(sum(rise**2 for rise in _slopes(broadest)))
    lines = [slope, tilt, *_curvatures(middle), *_curvatures(broad), *_curvatures(broadest)]

    grain, mottle = _shrink(np.abs(plane - middle)), _shrink(np.abs(middle - broad))
    steep = _shrink(slope)
    # The structure tensor, with each pixel weighed by its slope and not by the square of it.
    weight = 1 / (slope + np.float32(1e-6))
    upright = _smooth(_shrink((across**2 - down**2) * weight), 10 / STEP)
    slanted = _smooth(_shrink(2 * across * down * weight), 10 / STEP)
    pooled = [(grain, 4), (grain, 10), (mottle, 10), (steep, 4), (steep, 10)]
    textures = [_smooth(energy, sigma / STEP) for energy, sigma in pooled]
    textures += [np.hypot(upright, slanted), upright]
    pictures = [fine, middle, broad, *surrounds, *lines, *map(_enlarge, textures)]
    return [picture[:height, :width] for picture in pictures]


def _smooth(plane: np.ndarray, sigma: float) -> np.ndarray:
    return ndimage.gaussian_filter(plane, sigma, truncate=3)


def _slopes(plane: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    padded = np.pad(plane, 1, mode="edge")
    return padded[2:, 1:-1] - padded[:-2, 1:-1], padded[1:-1, 2:] - padded[1:-1, :-2]


def _curvatures(plane: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The Hessian's eigenvalues: the first is high on a dark line, the second low on a bright."""
    padded = np.pad(plane, 1, mode="edge")
    down = padded[2:, 1:-1] + padded[:-2, 1:-1]
    across = padded[1:-1, 2:] + padded[1:-1, :-2]
    twist = (padded[2:, 2:] + padded[:-2, :-2] - padded[2:, :-2] - padded[:-2, 2:]) / 2
    trace, gap = down + across - 4 * plane, np.sqrt((down - across) ** 2 + twist**2)
    return trace + gap, trace - gap


def _shrink(plane: np.ndarray) -> np.ndarray:
    rows = np.sum([plane[start::STEP] for start in range(STEP)], axis=0)
    return np.sum([rows[:, start::STEP] for start in range(STEP)], axis=0) / STEP**2


def _enlarge(plane: np.ndarray) -> np.ndarray:
    """Bilinear, and many times as fast as `ndimage.zoom`."""
    return _stretch_rows(np.ascontiguousarray(_stretch_rows(plane.T).T))


def _stretch_rows(plane: np.ndarray) -> np.ndarray:
    rises = np.diff(plane, axis=0, prepend=plane[:1], append=plane[-1:])
    result = np.empty((len(plane) * STEP, plane.shape[1]), plane.dtype)
    for row in range(STEP):
        shift = (row + 0.5) / STEP - 0.5
        np.add(plane, shift * (rises[1:] if shift > 0 else rises[:-1]), out=result[row::STEP])
    return result
