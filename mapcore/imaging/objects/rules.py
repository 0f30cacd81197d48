"""From any mask, found or painted, to numbered objects."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from scipy import ndimage

from mapcore import progress
from mapcore.errors import InputError
from mapcore.imaging.objects.splitting import DIAGONALS, as_mask, split_objects

DEBRIS = 0.1  # of the usual object's area


@dataclass(frozen=True)
class ObjectRules:
    """Which parts of a mask count as objects. Areas are in the raster's unit, squared.

    Parameters
    ----------
    split : bool, default=True
        Whether to part objects that touch.
    fill_holes : bool, default=True
        Whether an object includes the background that it encloses.
    min_area : float, default=None
        The least area. None leaves out what is under a tenth of the usual object.
    max_area : float, default=None
        The greatest area. None sets no limit.
    keep_frame : bool, default=True
        Whether to keep objects that touch the picture's frame.
    """

    split: bool = True
    fill_holes: bool = True
    min_area: float | None = None
    max_area: float | None = None
    keep_frame: bool = True

    def __post_init__(self) -> None:
        for name, area in (("min_area", self.min_area), ("max_area", self.max_area)):
            if area is not None and not (isinstance(area, Real) and area >= 0):
                raise InputError(f"{name} is {area!r}. Give an area of 0 or more, or None.")
        if self.max_area is not None and (self.min_area or 0) > self.max_area:
            raise InputError(
                f"The least area, {self.min_area:g}, is above the greatest, {self.max_area:g}. "
                "Lower the one or raise the other."
            )


def label_objects(
    mask: Any, rules: ObjectRules | None = None, pixel_size: float | None = None
) -> np.ndarray:
    """An int32 map with 0 for the background and each object that ``rules`` keep from 1.

    >>> label_objects([[1, 0, 1, 1]], ObjectRules(min_area=0.5), pixel_size=0.5).tolist()
    [[0, 0, 1, 1]]
    """
    mask, rules = as_mask(mask), rules or ObjectRules()
    if rules.fill_holes:
        mask = fill_holes(mask)
    with progress.stage(0.1, 0.9):
        labels = split_objects(mask) if rules.split else ndimage.label(mask, DIAGONALS)[0]
    areas = pixel_counts(labels) * (pixel_size or 1) ** 2
    areas[0] = 0
    least = DEBRIS * usual_area(areas) if rules.min_area is None else rules.min_area
    kept = (areas > 0) & (areas >= least)
    if rules.max_area is not None:
        kept &= areas <= rules.max_area
    if not rules.keep_frame:
        kept[_frame(labels)] = False
    return (kept.cumsum() * kept).astype(np.int32)[labels]


def fill_holes(mask: np.ndarray) -> np.ndarray:
    """The mask with what it encloses: SciPy's `binary_fill_holes`, in linear time."""
    gaps, count = ndimage.label(~mask)
    filled = np.ones(count + 1, bool)
    filled[_frame(gaps)] = False
    return filled[gaps] | mask


def pixel_counts(labels: np.ndarray) -> np.ndarray:
    """Each label's number of pixels, without the 64-bit copy that `np.bincount` makes."""
    counts = np.zeros(labels.max() + 1, int)
    np.add.at(counts, labels.ravel(), 1)
    return counts


def usual_area(areas: np.ndarray) -> float:
    """The median area, weighted by width so that neither dust nor one giant decides."""
    if not areas.any():
        return 0.0
    return float(np.quantile(areas, 0.5, weights=np.sqrt(areas), method="inverted_cdf"))


def _frame(labels: np.ndarray) -> np.ndarray:
    return np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
