"""An image as it was recorded: its stored values, its channels' names and its scale."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mapcore.errors import InputError

RGB = ("red", "green", "blue")


@dataclass(frozen=True, eq=False)
class Raster:
    """One plane of an image, with the values that its file stores.

    Parameters
    ----------
    pixels : ndarray of shape (height, width, n_channels)
        The stored values, in their own type.
    channel_names : tuple of str
        A distinct name for each channel.
    pixel_size : float, default=None
        A pixel's width in ``unit``, if it is known.
    unit : str, default="px"
        The unit of length, such as "µm".
    name : str, default="The image"
        The file's name, as messages give it.
    n_planes : int, default=1
        How many planes the file has, over depth and time.
    plane : int or "max", default=0
        Which of them this is, from 0, or "max" for their maximum projection.
    notes : tuple of str, default=()
        What reading the file found or changed.
    to_srgb : callable, default=None
        From 8-bit pixels to the RGB that a screen should show, if the file has a colour profile
        or stores white as 0.

    Examples
    --------
    >>> import numpy as np
    >>> Raster(np.zeros((4, 6, 2), np.uint16), ("DAPI", "GFP"), 0.65, "µm").channel_names
    ('DAPI', 'GFP')
    """

    pixels: np.ndarray = field(repr=False)
    channel_names: tuple[str, ...]
    pixel_size: float | None = None
    unit: str = "px"
    name: str = "The image"
    n_planes: int = 1
    plane: int | str = 0
    notes: tuple[str, ...] = field(default=(), repr=False)
    to_srgb: Callable[[np.ndarray], np.ndarray] | None = field(default=None, repr=False)


def as_raster(image: Any) -> Raster:
    """A raster as it is, or an array of any depth that is 2-D or has its channels last."""
    if isinstance(image, Raster):
        return image
    pixels = np.asarray(image)
    if pixels.ndim not in (2, 3) or not pixels.size or pixels.dtype.kind not in "biuf":
        raise InputError(
            f"The image has shape {pixels.shape} and type {pixels.dtype}. "
            "Give numbers of shape (height, width) or (height, width, channels)."
        )
    pixels = np.atleast_3d(pixels)
    return Raster(pixels, RGB if pixels.shape[2] == len(RGB) else unnamed(pixels.shape[2]))


def unnamed(n_channels: int) -> tuple[str, ...]:
    """What channels are called when nothing names them."""
    numbered = tuple(f"channel {number + 1}" for number in range(n_channels))
    return ("grey",) if n_channels == 1 else numbered
