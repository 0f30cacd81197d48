"""Read a ground-truth mask, whose pixel values are names and not tones."""

from typing import Any

import numpy as np
from PIL import Image

from mapcore.errors import InputError
from mapcore.io.images.decode import Frame, upright, with_pillow
from mapcore.io.images.tiff import decode_tiff
from mapcore.io.source import Source, open_source

MAX_REGIONS = 10_000
_PNG, _TIFF = b"\x89PNG", (b"II", b"MM")


def read_mask(source: Any, shape: tuple[int, ...] | None = None) -> np.ndarray:
    """An upright label map from an indexed, grey or colour PNG or TIFF, of ``shape`` if given.

    Each distinct index, grey value or colour is one region, as is all that is fully transparent.
    They are numbered from 0 in order of value. Colour profiles are ignored.

    >>> import io
    >>> file = io.BytesIO()
    >>> Image.fromarray(np.array([[7, 60001, 60000]], np.uint16)).save(file, "PNG")
    >>> read_mask(file.getvalue()).tolist()
    [[0, 2, 1]]
    """
    file = open_source(source)
    frame = _decode(file)
    labels = np.array(upright(Image.fromarray(_number_values(frame)), frame.orientation))
    if labels.max() >= MAX_REGIONS:
        raise InputError(
            f"{file.name} has {labels.max() + 1:,} different values, so it looks like a "
            "photograph. Give a mask with one flat colour or number for each region."
        )
    if shape is not None and labels.shape != shape[:2]:
        raise InputError(
            f"{file.name} is {labels.shape[1]:,} × {labels.shape[0]:,} pixels and the photograph "
            f"is {shape[1]:,} × {shape[0]:,}. Give a mask of the same size."
        )
    return labels


def _decode(file: Source) -> Frame:
    if not file.data.startswith((_PNG, *_TIFF)):
        raise InputError(
            f"{file.name} is not a PNG or TIFF. Export the mask as one of those, since formats "
            "such as JPEG blur its values."
        )
    decode = with_pillow if file.data.startswith(_PNG) else decode_tiff
    try:
        return decode(file.name, file.data)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # the decoders raise a dozen types on bad bytes
        raise InputError(f"{file.name} is damaged or incomplete. Export it again.") from error


def _number_values(frame: Frame) -> np.ndarray:
    values, alpha = np.atleast_3d(np.asarray(frame.pixels)), frame.alpha
    if frame.codes is not None:
        values = frame.codes
    elif isinstance(frame.pixels, Image.Image) and frame.pixels.mode in ("LA", "PA", "RGBA"):
        values, alpha = values[..., :-1], values[..., -1]
    codes = np.zeros(values.shape[:2], np.int64)
    for channel in np.moveaxis(values, -1, 0):
        ranks = _ranks(channel)
        if codes.max() >= 2**31:  # many channels would overflow
            codes = _ranks(codes)
        codes = codes * (ranks.max() + 1) + ranks
    if alpha is not None:
        codes[alpha == 0] = -1
    return _ranks(codes).astype(np.int32)


def _ranks(values: np.ndarray) -> np.ndarray:
    return np.searchsorted(np.unique(values), values)
