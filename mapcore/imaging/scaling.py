"""Between a picture's own size and the working size at which it is analysed."""

import math
from os import PathLike
from typing import Any

import numpy as np
from PIL import Image

from mapcore import limits, progress
from mapcore.errors import InputError

WORKING_PIXELS = 160_000  # the smoothing scales, in pixels, suit pictures of about 480 × 320
_STRIP_PIXELS = 1_000_000


def as_rgb(image: Any) -> np.ndarray:
    """Height × width × 3 uint8 from a grey or RGB array: integers to 255, or floats to 1."""
    if isinstance(image, str | bytes | PathLike):
        raise InputError("The image is a file, not an array. Give read_image(file) instead.")
    pixels = np.asarray(image)
    if pixels.ndim == 2:
        pixels = pixels[..., None]
    if pixels.ndim != 3 or pixels.shape[2] not in (1, 3) or not pixels.size:
        raise InputError(
            f"The image has shape {np.shape(image)}. Give an array of height × width or "
            "height × width × 3; read_image makes one from a file."
        )
    limits.check_image_size("The image", *pixels.shape[:2])
    if pixels.dtype != np.uint8:
        top = 255 if pixels.dtype.kind in "iu" else 1
        if pixels.dtype.kind not in "biuf" or not 0 <= pixels.min() <= pixels.max() <= top:
            raise InputError(
                f"The image's {pixels.dtype} values are missing or out of range. Give integers "
                "from 0 to 255 or floats from 0 to 1."
            )
        pixels = np.rint(pixels.astype(np.float32) * (255 / top)).astype(np.uint8)
    return pixels if pixels.shape[2] == 3 else np.repeat(pixels, 3, axis=2)


def shrink(pixels: np.ndarray, most: int = WORKING_PIXELS) -> np.ndarray:
    """The picture with at most ``most`` pixels; a smaller one is returned as it is.

    >>> shrink(np.zeros((3000, 4000, 3), np.uint8)).shape
    (346, 461, 3)
    """
    height, width = pixels.shape[:2]
    if height * width <= most:
        return pixels
    scale = math.sqrt(most / (height * width))
    width, height = (min(most, max(1, int(side * scale))) for side in (width, height))
    return resize(pixels, (height, width))


def resize(pixels: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """The picture at another height and width; at its own it is returned as it is."""
    if pixels.shape[:2] == tuple(shape):
        return pixels
    return np.asarray(Image.fromarray(pixels).resize(shape[::-1], Image.Resampling.HAMMING))


def cheapest_labels(costs: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Label each pixel of ``shape`` by the lowest of segments × height × width ``costs``.

    The costs are enlarged, not the labels, so borders come out as curves and not as blocks.
    Working in strips keeps the memory at about the size of the result.
    """
    height, width = shape
    planes = [Image.fromarray(plane) for plane in costs.astype(np.float32)]
    labels = np.zeros(shape, np.int32)
    step, scale = max(1, _STRIP_PIXELS // width), costs.shape[1] / height
    for top in progress.track(range(0, height, step)):
        strip = labels[top : top + step]
        box = (0, top * scale, costs.shape[2], min((top + step) * scale, costs.shape[1]))
        lowest = np.full(strip.shape, np.inf, np.float32)
        for label, plane in enumerate(planes):
            cost = np.asarray(plane.resize((width, len(strip)), Image.Resampling.BILINEAR, box))
            strip[cost < lowest] = label
            np.minimum(lowest, cost, out=lowest)
    return labels
