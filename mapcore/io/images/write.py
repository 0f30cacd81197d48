"""Pictures and label maps as PNG and TIFF files."""

import io
from collections.abc import Collection
from functools import partial
from typing import Any

import numpy as np
import tifffile
from PIL import Image

from mapcore.errors import InputError
from mapcore.io.images.calibration import for_imagej

MOST_INDEXED = 256
_HIGHEST_LABEL = {"png": 2**16 - 1, "tif": 2**32 - 1}


def picture_png(pixels: np.ndarray) -> bytes:
    """A PNG of uint8 grey, RGB or RGBA pixels."""
    return _png(Image.fromarray(pixels))


def cutout_png(pixels: np.ndarray, labels: np.ndarray, kept: Collection[int]) -> bytes:
    """The ``kept`` regions of an RGB picture, on a transparent ground of the same size."""
    opaque = np.isin(labels, list(kept)).astype(np.uint8)[..., None]
    # Blanked as well as hidden, so that what was cut away cannot be recovered from the file.
    return picture_png(np.dstack([pixels * opaque, 255 * opaque]))


def label_file(
    ending: str,
    labels: np.ndarray,
    colors: np.ndarray,
    pixel_size: float | None = None,
    unit: str = "px",
) -> bytes:
    """An indexed file: each pixel's value is its label, and a viewer shows it in ``colors[label]``.

    ``colors`` is n × 3 uint8, and is repeated if there are more labels than colours. A palette
    ends at label 255, so a map that goes further is 16-bit grey. Only a TIFF goes on to 32 bits,
    and only a TIFF keeps the pixel size.
    """
    lowest, highest = int(labels.min()), int(labels.max())
    if lowest < 0 or highest > _HIGHEST_LABEL[ending]:
        raise InputError(
            f"The labels run from {lowest:,} to {highest:,} and a {ending.upper()} label map holds "
            f"0 to {_HIGHEST_LABEL[ending]:,}. Choose TIFF, or ask for fewer segments."
        )
    values = labels.astype(np.min_scalar_type(highest))
    # A full palette keeps the file at 8 bits a pixel, which every reader takes as it is.
    palette = np.resize(colors, (MOST_INDEXED, 3)).astype(np.uint8)
    if ending == "tif":
        return _imagej_tiff(values, palette, pixel_size, unit)
    picture = Image.fromarray(values)
    if highest < MOST_INDEXED:
        picture.putpalette(palette.tobytes())
    return _png(picture)


def _imagej_tiff(
    values: np.ndarray, palette: np.ndarray, pixel_size: float | None, unit: str
) -> bytes:
    """The description is written here since tifffile's own for ImageJ refuses 32-bit integers."""
    file = io.BytesIO()
    scale: dict[str, Any] = {}
    if pixel_size:
        pixel_size, scale["unit"] = for_imagej(pixel_size, unit)
    tifffile.imwrite(
        file,
        values,
        colormap=palette.T * np.uint16(257) if values.dtype == np.uint8 else None,
        compression="zlib",
        description=tifffile.imagej_description(values.shape, **scale),
        metadata=None,
        resolution=(1 / (pixel_size or 1),) * 2,
        resolutionunit="NONE",
    )
    return file.getvalue()


def _png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=1)  # higher levels cost more time than they save
    return file.getvalue()


LABEL_FORMATS = {ending: partial(label_file, ending) for ending in _HIGHEST_LABEL}
"""For each file ending, `label_file` for that format."""
