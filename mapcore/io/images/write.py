"""Pictures and label maps as PNG and TIFF files."""

import io
from collections.abc import Collection
from functools import partial
from typing import Any

import numpy as np
import tifffile
from PIL import Image

from mapcore.errors import InputError

MOST_INDEXED = 256
_MOST_LABELS = 2**16
_SAVE_OPTIONS: dict[str, dict[str, Any]] = {
    "png": {"format": "PNG", "compress_level": 1},  # higher levels cost more time than they save
    "tif": {"format": "TIFF", "compression": "tiff_adobe_deflate"},
}


def picture_png(pixels: np.ndarray) -> bytes:
    """A PNG of uint8 grey, RGB or RGBA pixels."""
    return _encode(Image.fromarray(pixels), "png")


def cutout_png(pixels: np.ndarray, labels: np.ndarray, kept: Collection[int]) -> bytes:
    """The ``kept`` regions of an RGB picture, on a transparent ground of the same size."""
    opaque = np.isin(labels, list(kept)).astype(np.uint8)[..., None]
    # Blanked as well as hidden, so that what was cut away cannot be recovered from the file.
    return picture_png(np.dstack([pixels * opaque, 255 * opaque]))


def calibrated_tiff(labels: np.ndarray, pixel_size: float, unit: str) -> bytes:
    """A label map as an ImageJ TIFF with a scale. That format's only wider type is float."""
    file = io.BytesIO()
    tifffile.imwrite(
        file,
        labels.astype(np.uint16 if labels.max() < _MOST_LABELS else np.float32),
        imagej=True,
        compression="zlib",
        resolution=(1 / pixel_size, 1 / pixel_size),
        metadata={"unit": unit.replace("µ", "u").encode("ascii", "backslashreplace").decode()},
    )
    return file.getvalue()


def _label_file(ending: str, labels: np.ndarray, colors: np.ndarray) -> bytes:
    """An indexed file: each pixel's value is its label, and a viewer shows it in ``colors[label]``.

    ``colors`` is n × 3 uint8, and is repeated if there are more labels than colours. A palette
    ends at label 255, so a map that goes further is written as 16-bit grey.
    """
    lowest, highest = labels.min(), labels.max()
    if lowest < 0 or highest >= _MOST_LABELS:
        raise InputError(
            f"The labels run from {lowest:,} to {highest:,} and a label map holds 0 to "
            f"{_MOST_LABELS - 1:,}. Ask for fewer segments."
        )
    if highest >= MOST_INDEXED:
        return _encode(Image.fromarray(labels.astype(np.uint16)), ending)
    picture = Image.fromarray(labels.astype(np.uint8))
    # A full palette keeps the file at 8 bits a pixel, which every reader takes as it is.
    picture.putpalette(np.resize(colors, (MOST_INDEXED, 3)).astype(np.uint8).tobytes())
    return _encode(picture, ending)


def _encode(picture: Image.Image, ending: str) -> bytes:
    file = io.BytesIO()
    picture.save(file, **_SAVE_OPTIONS[ending])
    return file.getvalue()


LABEL_FORMATS = {ending: partial(_label_file, ending) for ending in _SAVE_OPTIONS}
"""For each file ending, the function from labels and colours to that file's bytes."""
