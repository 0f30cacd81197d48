"""Check the strokes, and choose the painted pixels to learn from."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mapcore.errors import InputError, counted
from mapcore.imaging.pixels.prepared import PreparedPixels, prepare_pixels

MOST_PIXELS = 3000
LEAST_PER_CLASS = 200
MOST_CLASSES = 64
PLACE = 32
"""Painted pixels in one square of this side are much alike, so they are held out together."""


@dataclass(frozen=True, eq=False)
class TrainingPixels:
    """One image's chosen pixels: rows and columns, positions among the classes, and squares."""

    points: np.ndarray
    targets: np.ndarray
    places: np.ndarray


def painted_pairs(images: Any, strokes: Any) -> list[tuple[PreparedPixels, np.ndarray]]:
    """Each image that has strokes, with them."""
    if not isinstance(strokes, list | tuple) and np.ndim(strokes) != 3:
        strokes = [strokes]
        images = images if isinstance(images, list | tuple) else [images]
    elif not isinstance(images, list | tuple):
        one_map = len(strokes) == 1 and np.shape(images)[:2] == np.shape(strokes[0])
        images = [images] if one_map or np.ndim(images) < 3 else images
    if len(images) != len(strokes):
        raise InputError(
            f"There are strokes for {counted(len(strokes), 'image')}, not for {len(images)}. "
            "Give a list of images, and a list with one map of strokes for each."
        )
    prepared = [prepare_pixels(image, max_bytes=0) for image in images]
    pairs = [(one, _checked(marks, one)) for one, marks in zip(prepared, strokes, strict=True)]
    if not (pairs := [(image, marks) for image, marks in pairs if marks.any()]):
        raise InputError("Nothing is painted. Paint a stroke on each thing to tell apart.")
    return pairs


def training_pixels(
    strokes: list[np.ndarray],
) -> tuple[np.ndarray, np.ndarray, list[TrainingPixels]]:
    """The classes, their painted areas, and pixels drawn from each class in each image."""
    spots = [np.flatnonzero(marks) for marks in strokes]
    values = [marks.flat[at].astype(np.int64) for marks, at in zip(strokes, spots, strict=True)]
    classes, areas = np.unique(np.concatenate(values), return_counts=True)
    if len(classes) < 2:
        raise InputError("Only one class is painted. Paint another, such as the background.")
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"The strokes have {len(classes):,} different values, and the most is {MOST_CLASSES}. "
            "Give one value to each kind of thing, not to each object."
        )
    quota = max(MOST_PIXELS // len(classes) // len(strokes), LEAST_PER_CLASS)
    generator = np.random.default_rng(0)
    chosen, first_place = [], 0
    for marks, at, painted in zip(strokes, spots, values, strict=True):
        each = [np.flatnonzero(painted == value) for value in classes]
        kept = np.concatenate([generator.permutation(members)[:quota] for members in each])
        points = np.array(np.unravel_index(at[kept], marks.shape))
        squares = np.ravel_multi_index(tuple(points // PLACE), marks.shape)
        targets = np.searchsorted(classes, painted[kept])
        chosen.append(TrainingPixels(points, targets, first_place + squares))
        first_place += marks.size
    return classes, areas, chosen


def _checked(strokes: Any, image: PreparedPixels) -> np.ndarray:
    strokes = np.asarray(strokes)
    if strokes.shape != image.shape:
        raise InputError(
            f"The strokes have shape {strokes.shape} and the image {image.shape}. "
            "Give one whole number for each pixel."
        )
    kind = strokes.dtype.kind
    whole = kind in "biu" or (kind == "f" and (strokes == strokes.round()).all())
    if not whole or not 0 <= float(strokes.min()) <= float(strokes.max()) < 2**31:
        raise InputError("Strokes must be whole numbers: 0 where unpainted, and classes from 1.")
    return strokes
