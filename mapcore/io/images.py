"""Read a picture file as upright 8-bit RGB, with a note of everything that was changed."""

import io
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from mapcore import limits
from mapcore.errors import InputError
from mapcore.io.source import open_source

# Pillow knows many more, some of which start other programs, so only these decoders are tried.
_FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "BMP", "GIF")


@dataclass(frozen=True, eq=False)
class Photo:
    """A picture's name, its height × width × 3 uint8 pixels, and what reading it changed."""

    name: str
    pixels: np.ndarray
    notes: tuple[str, ...] = ()


def read_image(source: Any) -> np.ndarray:
    """Read a path, bytes or an open file as an upright height × width × 3 uint8 array.

    >>> file = io.BytesIO()
    >>> Image.new("L", (3, 2), 200).save(file, "PNG")
    >>> read_image(file.getvalue()).shape
    (2, 3, 3)
    """
    return read_photo(source).pixels


def read_photo(source: Any) -> Photo:
    """Like `read_image`, with the file's name and the notes."""
    file = open_source(source)
    notes: list[str] = []
    picture = _decode(file.name, file.data, notes)
    if picture.mode.startswith(("I", "F")):
        picture = _stretched(file.name, picture, notes)
    elif picture.has_transparency_data:
        picture = _on_white(picture, notes)
    rgb = picture if picture.mode == "RGB" else picture.convert("RGB")
    return Photo(file.name, np.array(rgb), tuple(notes))


def _decode(name: str, data: bytes, notes: list[str]) -> Image.Image:
    """The first frame, upright. Its declared size is checked before any pixel is unpacked."""
    try:
        with warnings.catch_warnings():
            # Pillow warns below our own limit.
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            picture = Image.open(io.BytesIO(data), formats=_FORMATS)
            limits.check_image_size(name, picture.height, picture.width)
            if getattr(picture, "is_animated", False):
                notes.append("The file holds several frames; the first is used.")
            if picture.getexif().get(ExifTags.Base.Orientation) in range(2, 9):
                notes.append("Turned upright, as the camera's orientation tag says.")
            picture.load()
            ImageOps.exif_transpose(picture, in_place=True)
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(
            f"{name} is larger than the limit of {limits.MAX_PIXELS // 10**6} megapixels. "
            "Scale it down or crop it."
        ) from error
    except UnidentifiedImageError as error:
        raise InputError(
            f"{name} is not a PNG, JPEG, WebP, TIFF, BMP or GIF picture that can be read, or its "
            "start is damaged. Save it again as PNG or JPEG."
        ) from error
    except Exception as error:  # the decoders raise half a dozen types on bad bytes
        raise InputError(f"{name} is damaged or incomplete. Copy or export it again.") from error
    return picture


def _stretched(name: str, picture: Image.Image, notes: list[str]) -> Image.Image:
    """Map deep grey onto 0 to 255. Pillow would clip it, and files seldom declare their range."""
    values = np.array(picture, dtype=np.float32)
    known = np.isfinite(values)
    if not known.any():
        raise InputError(f"{name} has no pixel with a value. Export it again.")
    if not known.all():
        values[~known] = np.median(values[known])
        notes.append(f"Pixels with no value ({np.count_nonzero(~known):,}) take the median grey.")
    low, high = float(values.min()), float(values.max())
    notes.append(f"Grey values from {low:g} to {high:g} are stretched from black to white.")
    values /= (high - low) or 1
    values -= values.min()
    return Image.fromarray(np.rint(values * 255).astype(np.uint8))


def _on_white(picture: Image.Image, notes: list[str]) -> Image.Image:
    """Lay the picture on white, so that colours hidden by transparency stay hidden."""
    rgba = picture.convert("RGBA")
    if np.asarray(rgba.getchannel("A")).min() < 255:
        notes.append("Transparent areas are treated as a white background.")
    canvas = Image.new("RGB", rgba.size, "white")
    canvas.paste(rgba, mask=rgba)
    return canvas
