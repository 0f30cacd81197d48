"""Read a picture file as upright 8-bit RGB, with a note of everything that was changed."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image, UnidentifiedImageError

from mapcore import limits
from mapcore.errors import InputError
from mapcore.io.images.decode import HEIC, UPRIGHT_NOTE, Frame, decode_heic, decode_with_pillow
from mapcore.io.images.tiff import decode_tiff
from mapcore.io.images.tones import eight_bit, srgb_on_white
from mapcore.io.source import open_source

_TIFF = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_TURNS: dict[object, Image.Transpose] = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


@dataclass(frozen=True, eq=False)
class Photo:
    """A picture's name, its height × width × 3 uint8 pixels, and what reading it changed."""

    name: str
    pixels: np.ndarray
    notes: tuple[str, ...] = ()


def read_image(source: Any) -> np.ndarray:
    """Read a path, bytes or an open file as an upright height × width × 3 uint8 array.

    >>> import io
    >>> file = io.BytesIO()
    >>> Image.new("L", (3, 2), 200).save(file, "PNG")
    >>> read_image(file.getvalue()).shape
    (2, 3, 3)
    """
    return read_photo(source).pixels


def read_photo(source: Any) -> Photo:
    """Like `read_image`, with the file's name and the notes."""
    file = open_source(source)
    try:
        with warnings.catch_warnings():
            # Pillow warns of sizes below our own limit, and of metadata that is not used.
            warnings.filterwarnings("ignore", module=r"PIL\.")
            return _develop(file.name, _decode(file.name, file.data))
    except InputError:
        raise
    except Exception as error:  # the decoders raise a dozen types on bad bytes
        raise InputError(f"{file.name} {_cause(error)}") from error


def _decode(name: str, data: bytes) -> Frame:
    if data.startswith(_TIFF):
        return decode_tiff(name, data)
    return decode_heic(name, data) if HEIC.match(data) else decode_with_pillow(name, data)


def _develop(name: str, frame: Frame) -> Photo:
    notes, picture = list(frame.notes), frame.pixels
    if isinstance(picture, np.ndarray):
        picture = eight_bit(name, picture, frame.alpha, notes)
    picture = srgb_on_white(picture, frame.profile, notes)
    if frame.orientation in _TURNS:
        picture = picture.transpose(_TURNS[frame.orientation])
        notes.append(UPRIGHT_NOTE)
    return Photo(name, np.array(picture), tuple(notes))


def _cause(error: Exception) -> str:
    if isinstance(error, Image.DecompressionBombError):
        most = limits.MAX_PIXELS // 10**6
        return f"is larger than the limit of {most} megapixels. Scale it down or crop it."
    if isinstance(error, MemoryError):
        return "does not fit in the free memory. Scale it down or crop it."
    if isinstance(error, UnidentifiedImageError):
        return (
            "is not a PNG, JPEG, WebP, TIFF, BMP, GIF or HEIC picture that can be read, or its "
            "start is damaged. Save it again as PNG or JPEG."
        )
    return "is damaged or incomplete. Copy or export it again."
