"""The size, place, outline and colour of each region of a label map."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.ndimage import find_objects
from skimage.measure import label as connected_patches

from mapcore.errors import InputError
from mapcore.imaging.raster import RGB, Raster, as_raster


def measure_regions(
    pixels: np.ndarray | Raster, labels: np.ndarray, names: Mapping[int, str] | None = None
) -> pd.DataFrame:
    """One row for each label that occurs in the label map of a picture.

    Places count pixels from 0 at the top left. ``outline`` is the number of pixel sides that face
    another region or the frame, and ``patches`` the number of separate pieces.

    Parameters
    ----------
    pixels : Raster or ndarray of shape (height, width, 3)
        The picture. A raster, as `read_raster` gives it, is measured on its stored values.
    labels : ndarray of shape (height, width)
        Each pixel's region, as an integer from 0.
    names : dict of int to str, optional
        A name for each label, added as a column.

    Returns
    -------
    DataFrame
        Each region's size, place, outline and mean in each channel, leaving out pixels with no
        value. A raster with a pixel size adds the area in its unit, as in ``area_µm²``.

    Examples
    --------
    >>> table = measure_regions(np.zeros((1, 3, 3), np.uint8), np.array([[0, 1, 0]]))
    >>> table[["region", "pixels", "patches", "outline"]].to_numpy().tolist()
    [[0, 2, 2, 8], [1, 1, 1, 4]]
    """
    raster = as_raster(pixels)
    if raster.pixels.shape[:2] != labels.shape:
        raise InputError(
            f"The labels have shape {labels.shape} and the picture {raster.pixels.shape[:2]}. "
            "Give the picture that was segmented."
        )
    channels = raster.channel_names
    if raster is not pixels and len(channels) >= len(RGB):
        channels = RGB
    flat = labels.ravel()
    areas = np.bincount(flat)
    present = np.flatnonzero(areas)

    def mean(values: np.ndarray) -> np.ndarray:
        sums = np.bincount(flat, np.broadcast_to(values, labels.shape).ravel())
        return (sums[present] / areas[present]).round(2)

    def intensity(values: np.ndarray) -> np.ndarray:
        if raster is not pixels or values.dtype.kind != "f":
            return mean(values)
        known = np.isfinite(values).ravel()  # Not rounded, since such values may all be tiny.
        means = pd.Series(values.ravel()[known], dtype=float).groupby(flat[known]).mean()
        return means.reindex(present).to_numpy()

    size = raster.pixel_size
    scaled = {f"area_{raster.unit}²": areas[present] * size**2} if size else {}
    rows, columns = zip(*filter(None, find_objects(labels + 1)), strict=True)
    named = {"name": [names.get(int(label), "") for label in present]} if names else {}
    return pd.DataFrame(
        {
            "region": present,
            **named,
            "pixels": areas[present],
            **scaled,
            "share": areas[present] / flat.size,
            "patches": _patch_counts(labels)[present],
            "outline": _outlines(labels, areas)[present],
            "center_x": mean(np.arange(labels.shape[1], dtype=float)),
            "center_y": mean(np.arange(labels.shape[0], dtype=float)[:, None]),
            "left": [span.start for span in columns],
            "top": [span.start for span in rows],
            "width": [span.stop - span.start for span in columns],
            "height": [span.stop - span.start for span in rows],
            **{
                f"mean_{name}": intensity(raster.pixels[..., at])
                for at, name in enumerate(channels)
            },
        }
    )


def _patch_counts(labels: np.ndarray) -> np.ndarray:
    patches, count = connected_patches(labels, background=-1, return_num=True)
    owners = np.zeros(count + 1, int)
    owners[patches] = labels
    return np.bincount(owners[1:])


def _outlines(labels: np.ndarray, areas: np.ndarray) -> np.ndarray:
    """Four sides a pixel, less the two that each pair of neighbours within a region hides."""
    pairs = (labels[1:], labels[:-1]), (labels[:, 1:], labels[:, :-1])
    return 4 * areas - 2 * sum(np.bincount(a[a == b], minlength=len(areas)) for a, b in pairs)
