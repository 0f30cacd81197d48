"""A row for each object: its size, shape, position and stored values."""

import math
from typing import Any

import numpy as np
import pandas as pd
from scipy import ndimage
from scipy.spatial import ConvexHull
from skimage.measure import perimeter_crofton

from mapcore import progress
from mapcore.errors import InputError
from mapcore.imaging.raster import as_raster

_SHAPE = ["area", "perimeter", "major", "minor", "hull", "x", "y"]
_SIDE_MIDDLES = np.array([[0.5, 0], [-0.5, 0], [0, 0.5], [0, -0.5]])
_STATISTICS = ("mean", "total", "min", "max")


def measure_objects(labels: Any, image: Any) -> pd.DataFrame:
    """Measure each object's size, shape, position and intensity.

    Parameters
    ----------
    labels : array-like of shape (height, width)
        0 for the background and a whole number for each object, as `split_objects` gives.
    image : array-like or Raster
        Of any depth, 2-D or with its channels last. Intensities are its stored values, without
        those that are missing.

    Returns
    -------
    DataFrame
        A row per object: ``object`` (its label), ``area``, ``perimeter``, ``diameter`` (of a disc
        of the same area), ``major_axis``, ``minor_axis``, ``circularity``, ``eccentricity``,
        ``solidity``, the centre's ``x`` and ``y``, and ``mean_``, ``total_``, ``min_`` and
        ``max_`` with each channel's name. Sizes and positions are in pixels, unless a raster has a
        pixel size: then their names end in its unit, as in ``area_µm²`` and ``x_µm``.

    See Also
    --------
    split_objects : Number the objects of a mask.

    Examples
    --------
    >>> from mapcore import measure_objects
    >>> table = measure_objects([[1, 1, 0, 2]], [[800, 900, 0, 40]])
    >>> table[["object", "area", "mean_grey"]].to_numpy().tolist()
    [[1.0, 2.0, 850.0], [2.0, 1.0, 40.0]]
    """
    raster = as_raster(image)
    labels = _as_labels(labels, raster.pixels.shape[:2])
    numbers, shapes, values = [], [], []
    for number, box in enumerate(progress.track(ndimage.find_objects(labels)), start=1):
        if box:
            inside = labels[box] == number
            numbers.append(number)
            shapes.append(_shape(inside, box))
            values.append(_intensities(raster.pixels[box][inside]))
    area, perimeter, major, minor, hull, x, y = np.reshape(shapes, (-1, len(_SHAPE))).T
    size = raster.pixel_size or 1
    unit = f"_{raster.unit}" if raster.pixel_size else ""
    names = [f"{statistic}_{name}" for name in raster.channel_names for statistic in _STATISTICS]
    return pd.DataFrame(
        {
            "object": np.array(numbers, int),
            f"area{unit and unit + '²'}": area * size**2,
            f"perimeter{unit}": perimeter * size,
            f"diameter{unit}": np.sqrt(4 * area / np.pi) * size,
            f"major_axis{unit}": major * size,
            f"minor_axis{unit}": minor * size,
            "circularity": np.minimum(4 * np.pi * area / perimeter**2, 1),
            "eccentricity": np.sqrt(1 - (minor / np.maximum(major, 1e-9)) ** 2) * (major > 0),
            "solidity": area / hull,
            f"x{unit}": x * size,
            f"y{unit}": y * size,
            **dict(zip(names, np.reshape(values, (-1, len(names))).T, strict=True)),
        }
    )


def _as_labels(labels: Any, shape: tuple[int, ...]) -> np.ndarray:
    labels = np.asarray(labels)
    if labels.shape != shape:
        raise InputError(
            f"The labels have shape {labels.shape} and the image {shape}. "
            "Give the label map that was made from this image."
        )
    if labels.dtype.kind not in "iu" or labels.min() < 0:
        raise InputError(
            "The labels are not whole numbers from 0. Number a mask's objects with split_objects."
        )
    return labels


def _shape(inside: np.ndarray, box: tuple[slice, slice]) -> tuple[float, ...]:
    """The values that `_SHAPE` names, in pixels, as scikit-image's `regionprops` defines them."""
    rows, columns = inside.sum(axis=1), inside.sum(axis=0)
    area, y, x = rows.sum(), np.arange(len(rows)), np.arange(len(columns))
    centre_y, centre_x = rows @ y / area, columns @ x / area
    y, x = y - centre_y, x - centre_x
    yy, xx, xy = rows @ y**2 / area, columns @ x**2 / area, np.einsum("i,ij,j", y, inside, x) / area
    mean, gap = (yy + xx) / 2, math.hypot((yy - xx) / 2, xy)
    axes = 4 * math.sqrt(mean + gap), 4 * math.sqrt(max(mean - gap, 0))
    centre = box[1].start + centre_x, box[0].start + centre_y
    return area, perimeter_crofton(inside), *axes, _hull_area(inside), *centre


def _hull_area(inside: np.ndarray) -> int:
    """The number of pixels in the convex hull, counted row by row."""
    rows = np.flatnonzero(inside.any(axis=1))
    first, last = inside.argmax(axis=1), inside.shape[1] - 1 - inside[:, ::-1].argmax(axis=1)
    ends = np.concatenate([(rows, first[rows]), (rows, last[rows])], axis=1).T
    sides = ConvexHull((ends[:, None] + _SIDE_MIDDLES).reshape(-1, 2)).equations
    down, across, offset = sides[np.abs(sides[:, 1]) > 1e-9].T
    bounds = -(np.arange(len(inside))[:, None] * down + offset) / across
    left, right = bounds[:, across < 0].max(axis=1), bounds[:, across > 0].min(axis=1)
    return int((np.floor(right + 1e-9) - np.ceil(left - 1e-9) + 1).sum())


def _intensities(stored: np.ndarray) -> np.ndarray:
    """Channels × `_STATISTICS` of pixels × channels; NaN for a channel with no value."""
    known = np.isfinite(stored)
    counts, total = known.sum(axis=0), stored.sum(axis=0, dtype=float, where=known)
    stored = np.where(known, stored, np.nan)
    found = total / np.maximum(counts, 1), total, np.fmin.reduce(stored), np.fmax.reduce(stored)
    return np.where(counts, found, np.nan).T
