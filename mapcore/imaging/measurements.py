"""The size, place, outline and colour of each region of a label map."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.ndimage import find_objects
from skimage.measure import label as connected_patches


def measure_regions(
    pixels: np.ndarray, labels: np.ndarray, names: Mapping[int, str] | None = None
) -> pd.DataFrame:
    """One row for each label that occurs in the label map of an RGB picture.

    Places count pixels from 0 at the top left. ``outline`` is the number of pixel sides that face
    another region or the frame, and ``patches`` the number of separate pieces.

    Parameters
    ----------
    pixels : ndarray of shape (height, width, 3)
        The picture, as `read_image` gives it.
    labels : ndarray of shape (height, width)
        Each pixel's region, as an integer from 0.
    names : dict of int to str, optional
        A name for each label, added as a column.

    Returns
    -------
    DataFrame
        Each region's size, place, outline and mean colour.

    Examples
    --------
    >>> table = measure_regions(np.zeros((1, 3, 3), np.uint8), np.array([[0, 1, 0]]))
    >>> table[["region", "pixels", "patches", "outline"]].to_numpy().tolist()
    [[0, 2, 2, 8], [1, 1, 1, 4]]
    """
    flat = labels.ravel()
    areas = np.bincount(flat)
    present = np.flatnonzero(areas)

    def mean(values: np.ndarray) -> np.ndarray:
        sums = np.bincount(flat, np.broadcast_to(values, labels.shape).ravel())
        return (sums[present] / areas[present]).round(2)

    rows, columns = zip(*filter(None, find_objects(labels + 1)), strict=True)
    named = {"name": [names.get(int(label), "") for label in present]} if names else {}
    return pd.DataFrame(
        {
            "region": present,
            **named,
            "pixels": areas[present],
            "share": areas[present] / flat.size,
            "patches": _patch_counts(labels)[present],
            "outline": _outlines(labels, areas)[present],
            "center_x": mean(np.arange(labels.shape[1], dtype=float)),
            "center_y": mean(np.arange(labels.shape[0], dtype=float)[:, None]),
            "left": [span.start for span in columns],
            "top": [span.start for span in rows],
            "width": [span.stop - span.start for span in columns],
            "height": [span.stop - span.start for span in rows],
            "mean_red": mean(pixels[..., 0]),
            "mean_green": mean(pixels[..., 1]),
            "mean_blue": mean(pixels[..., 2]),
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
