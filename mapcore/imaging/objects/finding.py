"""Objects told from their background with no strokes."""

from typing import Any

import numpy as np
from scipy import ndimage
from skimage.filters import threshold_otsu

from mapcore.imaging.raster import as_raster


def find_objects(
    image: Any, *, channel: int | str | None = None, bright: bool | None = None
) -> np.ndarray:
    """A mask of the small things that stand out from an image's background."""
    raster = as_raster(image)
    if isinstance(channel, str):
        channel = raster.channel_names.index(channel)
    pixels = raster.pixels.mean(axis=2) if channel is None else raster.pixels[..., channel]
    plane = ndimage.gaussian_filter(np.nan_to_num(pixels.astype(np.float32)), 1)
    if not (plane.mean() >= np.median(plane) if bright is None else bright):
        plane = -plane
    plane -= ndimage.grey_opening(plane, max(plane.shape) // 4 + 1)
    return plane > 0.85 * threshold_otsu(plane)


def looks_like_objects(image: Any) -> bool:
    """Whether an image shows many separate things on a plain background."""
    mask = find_objects(image)
    areas = np.bincount(ndimage.label(mask)[0].ravel())[1:]
    return bool(len(areas) >= 5 and areas.max() < 0.25 * areas.sum())
