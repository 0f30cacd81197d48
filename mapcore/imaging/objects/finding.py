"""Objects told from their background with no strokes."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import ndimage

from mapcore import progress
from mapcore.imaging.objects.background import reduce
from mapcore.imaging.objects.rules import DEBRIS, fill_holes, pixel_counts, usual_area
from mapcore.imaging.objects.signal import channel_plane, colour_plane, is_bright
from mapcore.imaging.objects.thresholding import SAMPLE_PIXELS, bright_mask
from mapcore.imaging.raster import RGB, Raster, as_raster

# An object ends at this share of its height. What glows fades outwards; what absorbs saturates.
BRIGHT_BORDER, DARK_BORDER = 0.38, 0.48
MANY = 5
COMPACT_SHARE = 0.4  # of the mask's area; in a photograph most of it sprawls


def find_objects(
    image: Any, *, channel: int | str | None = None, bright: bool | None = None
) -> np.ndarray:
    """A mask of the things that stand out from an image's background.

    ``channel`` is a name or a position from 0. None takes the colours of an RGB picture together,
    and otherwise the first channel that shows objects. ``bright`` says whether the objects are
    lighter than the background; None finds out.

    >>> image = np.full((20, 30), 200)
    >>> image[5:9, 5:10] = 50
    >>> int(find_objects(image).sum())
    20
    """
    raster = as_raster(image)
    channel = automatic_channel(raster) if channel is None else channel
    plane = colour_plane(raster) if channel is None else channel_plane(raster, channel)
    # Rounding to whole numbers is noise too, which a flat background hides.
    least_noise = 0.2 if raster.pixels.dtype.kind in "iu" and np.ptp(plane) > 1.5 else 0
    if _objects_are_bright(plane) if bright is None else bright:
        return bright_mask(plane, BRIGHT_BORDER, least_noise)
    return bright_mask(np.negative(plane, out=plane), DARK_BORDER, least_noise)


def automatic_channel(raster: Raster) -> str | None:
    """The channel that `find_objects` takes when none is named; None for RGB's colours together."""
    return None if raster.channel_names == RGB else raster.channel_names[_best_channel(raster)]


def looks_like_objects(image: Any) -> bool:
    """Whether an image shows many separate, compact things on a plainer background.

    >>> looks_like_objects(np.tile(np.pad(np.ones((6, 6)), 7), (4, 4)))
    True
    """
    return _are_objects(find_objects(_preview(as_raster(image))))


def _preview(raster: Raster) -> Raster:
    """Every few pixels, in the stored type, so that noise and edges keep their size."""
    step = math.ceil(math.sqrt(raster.pixels[..., 0].size / SAMPLE_PIXELS))
    return replace(raster, pixels=raster.pixels[::step, ::step])


def _are_objects(mask: np.ndarray) -> bool:
    """Whether many parts are compact: small, and within three times their inscribed disc."""
    mask = fill_holes(mask)
    parts, count = ndimage.label(mask)
    areas, radii = pixel_counts(parts)[1:], np.zeros(count)
    np.maximum.at(radii, parts[mask] - 1, ndimage.distance_transform_edt(mask)[mask])
    sized = (areas >= DEBRIS * usual_area(areas)) & (areas < mask.size / 20)
    compact = areas[sized & (areas < 3 * math.pi * radii**2)]
    return bool(len(compact) >= MANY and compact.sum() >= COMPACT_SHARE * areas.sum())


def _best_channel(raster: Raster) -> int:
    """The first channel that shows many objects, or else the first that shows any."""
    if len(raster.channel_names) == 1:
        return 0
    preview, filled = _preview(raster), []
    for channel in range(len(raster.channel_names)):
        with progress.stage(0, 0):
            mask = find_objects(preview, channel=channel)
        if _are_objects(mask):
            return channel
        filled.append(mask.any())
    return int(np.argmax(filled))


def _objects_are_bright(plane: np.ndarray) -> bool:
    """The rarer side, unless that is a web: the background between crowded objects."""
    bright, coarse = is_bright(plane), reduce(plane, 400)
    with progress.stage(0, 0):
        mask = bright_mask(coarse if bright else -coarse, 0.5)
    parts, holes = (pixel_counts(ndimage.label(side)[0])[1:] for side in (mask, ~mask))
    is_whole = mask.mean() > 0.2 and parts.max() > 0.8 * parts.sum()
    return bright != bool(is_whole and holes.max(initial=0) < 0.3 * holes.sum())
