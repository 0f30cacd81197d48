"""Pictures small enough to send to the canvas, as data URLs."""

import base64
import io
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from PIL import Image

from mapcore.plots.images import color_table

LONGEST_SIDE = 1600
"""Of the photograph as first sent, and of each close-up that is sent after zooming in."""

_LOSSLESS_PIXELS = 128 * 128


def photo_url(pixels: np.ndarray, box: Sequence[int] | None = None) -> str:
    """The photograph, or its part within ``box`` (left, top, right, bottom)."""
    if box:
        left, top, right, bottom = box
        pixels = pixels[top:bottom, left:right]
    picture = Image.fromarray(pixels)
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.HAMMING, reducing_gap=1.0)
    if picture.width * picture.height <= _LOSSLESS_PIXELS:
        return _url(picture, "png")
    return _url(picture, "jpeg", quality=88)


def indexed_url(indices: np.ndarray, colors: Mapping[int, str]) -> str:
    """A map of values from 0 to 255, each in its colour."""
    picture = Image.fromarray(indices.astype(np.uint8))
    picture.putpalette(color_table(colors).tobytes())
    return _url(picture, "png", compress_level=3)


def _url(picture: Image.Image, kind: str, **options: Any) -> str:
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"
