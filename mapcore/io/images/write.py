"""Pictures and label maps as PNG and TIFF files."""

import io
from collections.abc import Collection

import numpy as np
from PIL import Image

from mapcore.errors import InputError

MOST_INDEXED = 256
_MOST_LABELS = 2**16


def label_png(labels: np.ndarray, colors: np.ndarray) -> bytes:
    """An indexed PNG: each pixel's value is its label, and a viewer shows it in ``colors[label]``.

    ``colors`` is n × 3 uint8, and is repeated if there are more labels than colours. A palette
    ends at label 255, so a map that goes further is written as 16-bit grey.

    >>> file = label_png(np.array([[0, 1]]), np.array([[0, 0, 0], [255, 0, 0]]))
    >>> np.asarray(Image.open(io.BytesIO(file))).tolist()
    [[0, 1]]
    """
    return _png(_label_image(labels, colors))


def label_tiff(labels: np.ndarray, colors: np.ndarray) -> bytes:
    """The same as `label_png`, as a losslessly compressed TIFF."""
    file = io.BytesIO()
    _label_image(labels, colors).save(file, "TIFF", compression="tiff_adobe_deflate")
    return file.getvalue()


LABEL_FORMATS = {"png": label_png, "tif": label_tiff}


def picture_png(pixels: np.ndarray) -> bytes:
    """A PNG of uint8 grey, RGB or RGBA pixels.

    >>> picture_png(np.zeros((1, 1, 3), np.uint8))[1:4]
    b'PNG'
    """
    return _png(Image.fromarray(pixels))


def cutout_png(pixels: np.ndarray, labels: np.ndarray, kept: Collection[int]) -> bytes:
    """The ``kept`` regions of an RGB picture, on a transparent ground of the same size."""
    opaque = np.isin(labels, list(kept)).astype(np.uint8)[..., None]
    # Blanked as well as hidden, so that what was cut away cannot be recovered from the file.
    return picture_png(np.dstack([pixels * opaque, 255 * opaque]))


def _label_image(labels: np.ndarray, colors: np.ndarray) -> Image.Image:
    lowest, highest = labels.min(), labels.max()
    if lowest < 0 or highest >= _MOST_LABELS:
        raise InputError(
            f"The labels run from {lowest:,} to {highest:,} and a label map holds 0 to "
            f"{_MOST_LABELS - 1:,}. Ask for fewer segments."
        )
    if highest >= MOST_INDEXED:
        return Image.fromarray(labels.astype(np.uint16))
    picture = Image.fromarray(labels.astype(np.uint8))
    # A full palette keeps the file at 8 bits a pixel, which every reader takes as it is.
    picture.putpalette(np.resize(colors, (MOST_INDEXED, 3)).astype(np.uint8).tobytes())
    return picture


def _png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=1)  # higher levels cost far more time than they save
    return file.getvalue()
