"""Touching objects parted at their necks."""

from typing import Any

import numpy as np
from scipy import ndimage
from skimage.measure import block_reduce
from skimage.morphology import local_maxima, reconstruction
from skimage.segmentation import watershed

from mapcore import progress
from mapcore.errors import InputError

NECK = 0.99  # a neck parts two objects if it is narrower than this share of the smaller one
# By this much the grid alone varies the depth along a slanted rod, a thin one most. In pixels.
DEPTHS, RIPPLES = (3, 5), (0.7, 0.5)
DIAGONALS = np.ones((3, 3), bool)
_MOST_PIXELS = 4_000_000


def split_objects(mask: Any) -> np.ndarray:
    """Number the objects of a mask, parting those that touch.

    Parameters
    ----------
    mask : array-like of shape (height, width)
        True, or not 0, on the objects.

    Returns
    -------
    ndarray of shape (height, width)
        0 for the background, and each object's number from 1. No pixel of the mask is lost.

    See Also
    --------
    measure_objects : A row for each object.

    Notes
    -----
    A watershed of the distance to the background cuts a clump wherever it narrows between two
    wider parts. No size is assumed, so large and small objects can share a mask.

    Examples
    --------
    >>> import numpy as np
    >>> from mapcore import split_objects
    >>> y, x = np.indices((30, 50))
    >>> pair = (np.hypot(y - 15, x - 16) < 10) | (np.hypot(y - 15, x - 33) < 10)
    >>> split_objects(pair)[15, [0, 16, 33]].tolist()
    [0, 1, 2]
    """
    labels, count = ndimage.label(as_mask(mask), DIAGONALS)
    for clump, box in enumerate(progress.track(ndimage.find_objects(labels)), start=1):
        parts = _parts(labels[box] == clump)
        labels[box][parts > 1] = parts[parts > 1] + count - 1
        count += parts.max() - 1
    return labels


def as_mask(mask: Any) -> np.ndarray:
    """Where a height × width array is set."""
    values = np.asarray(mask)
    if values.ndim != 2 or not values.size or values.dtype.kind not in "biuf":
        raise InputError(
            f"The mask has shape {values.shape} and type {values.dtype}. "
            "Give an array of height × width that is true on the objects."
        )
    return values if values.dtype == bool else np.nan_to_num(values) != 0


def _parts(clump: np.ndarray) -> np.ndarray:
    """A clump's parts, numbered from 1."""
    if clump.size > _MOST_PIXELS:
        return _parts_of_halved(clump)
    inside = np.zeros(np.add(clump.shape, 2), bool)
    inside[1:-1, 1:-1] = clump
    depth = ndimage.gaussian_filter(ndimage.distance_transform_edt(inside), 1) * inside
    if np.count_nonzero(inside & (depth == ndimage.maximum_filter(depth, 3))) == 1:
        return clump.astype(np.int32)
    necks = NECK * depth - np.interp(depth, DEPTHS, RIPPLES)
    peaks = local_maxima(reconstruction(necks, depth)) & inside
    seeds, count = ndimage.label(peaks, DIAGONALS)
    if count < 2:
        return clump.astype(np.int32)
    return watershed(-depth, seeds, connectivity=2, mask=inside)[1:-1, 1:-1]


def _parts_of_halved(clump: np.ndarray) -> np.ndarray:
    """Bounds the memory for a vast clump, whose necks are found at half the resolution."""
    parts = _parts(block_reduce(clump, 2, np.any)).repeat(2, axis=0).repeat(2, axis=1)
    return parts[: clump.shape[0], : clump.shape[1]] * clump
