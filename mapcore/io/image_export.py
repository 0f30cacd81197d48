"""Pictures and label maps as PNG files."""

import io

import numpy as np
from PIL import Image

from mapcore.errors import InputError

_MOST_INDEXED = 256


def label_png(labels: np.ndarray, colors: np.ndarray) -> bytes:
    """An indexed PNG: each pixel's value is its label, and a viewer shows it in ``colors[label]``.

    ``colors`` is n × 3 uint8, and is repeated if there are more labels than colours.

    >>> file = label_png(np.array([[0, 1]]), np.array([[0, 0, 0], [255, 0, 0]]))
    >>> np.asarray(Image.open(io.BytesIO(file))).tolist()
    [[0, 1]]
    """
    if labels.min() < 0 or labels.max() >= _MOST_INDEXED:
        raise InputError(
            f"The labels run from {labels.min()} to {labels.max()} and an indexed PNG holds 0 to "
            f"{_MOST_INDEXED - 1}. Ask for fewer segments."
        )
    picture = Image.fromarray(labels.astype(np.uint8))
    # A full palette keeps the file at 8 bits a pixel, which every reader takes as it is.
    picture.putpalette(np.resize(colors, (_MOST_INDEXED, 3)).astype(np.uint8).tobytes())
    return _png(picture)


def picture_png(pixels: np.ndarray) -> bytes:
    """A PNG of uint8 grey, RGB or RGBA pixels.

    >>> picture_png(np.zeros((1, 1, 3), np.uint8))[1:4]
    b'PNG'
    """
    return _png(Image.fromarray(pixels))


def _png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=1)  # higher levels cost far more time than they save
    return file.getvalue()
