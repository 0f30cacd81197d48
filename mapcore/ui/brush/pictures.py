"""Pictures small enough to send to the canvas, as data URLs."""

import base64
import io
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from PIL import Image

from mapcore.plots.images import color_table

LONGEST_SIDE = 1600
"""Of the photograph as first sent, and of each close-up that is sent after zooming in."""

_LOSSLESS_PIXELS = 640 * 480
_SAMPLED_SIDE = 512

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in the photograph's pixels."""


@dataclass(frozen=True, eq=False)
class Layer:
    """A map of ``values`` from 0 to 255 to lay over the photograph, each in its colour.

    ``title`` names its button and ``hint`` explains it. ``stamp`` must change with the values,
    which may be coarser than the photograph. A close-up shows ``full_size``, if there is one.
    """

    title: str
    hint: str
    stamp: str
    values: np.ndarray
    colors: Mapping[int, str]
    full_size: np.ndarray | None = None


@dataclass(frozen=True)
class Picture:
    """What to draw in ``box``. The browser knows it by ``stamp``, and is sent it only once."""

    stamp: str
    box: Box
    tints: bool
    url: Callable[[], str]


def pictures(pixels: np.ndarray, layer: Layer | None, close_up: Box | None) -> list[Picture]:
    """Bottom first: the photograph and its layer, then both again within ``close_up``."""
    height, width = pixels.shape[:2]
    whole = (0, 0, width, height)
    step = -(-max(height, width) // _SAMPLED_SIDE)
    photo_stamp = zlib.crc32(pixels[::step, ::step].tobytes())  # follows a change of contrast
    stack = []
    for is_close, box in enumerate([whole, close_up] if close_up else [whole]):
        stack.append(Picture(f"{photo_stamp} {box}", box, False, partial(_photo_url, pixels, box)))
        if layer:
            sharp = is_close and layer.full_size is not None
            values = layer.values if layer.full_size is None or not is_close else layer.full_size
            stamp = f"{layer.stamp} {layer.title} {layer.colors} {box} {sharp}"
            url = partial(_layer_url, values, layer.colors, box if is_close else None, whole)
            stack.append(Picture(stamp, box, True, url))
    return stack


def _photo_url(pixels: np.ndarray, box: Box) -> str:
    left, top, right, bottom = box
    picture = Image.fromarray(pixels[top:bottom, left:right])
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.HAMMING, reducing_gap=1.0)
    if picture.width * picture.height <= _LOSSLESS_PIXELS:
        return _url(picture, "png", compress_level=1)
    return _url(picture, "jpeg", quality=88)


def _layer_url(values: np.ndarray, colors: Mapping[int, str], box: Box | None, whole: Box) -> str:
    """The part in ``box`` at the photograph's resolution, or else all at the values' own."""
    height, width = values.shape
    left, top, right, bottom = box or (0, 0, width, height)
    down, across = (height / whole[3], width / whole[2]) if box else (1, 1)
    step = max(max(right - left, bottom - top) / LONGEST_SIDE, 1)
    rows, columns = _centers(top, bottom, step) * down, _centers(left, right, step) * across
    picture = Image.fromarray(values[rows.astype(int)][:, columns.astype(int)].astype(np.uint8))
    picture.putpalette(color_table(colors).tobytes())
    return _url(picture, "png", compress_level=1)


def _centers(start: int, stop: int, step: float) -> np.ndarray:
    count = max(round((stop - start) / step), 1)
    return start + (np.arange(count) + 0.5) * (stop - start) / count


def _url(picture: Image.Image, kind: str, **options: Any) -> str:
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"
