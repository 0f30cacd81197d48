"""TIFF: finding the picture among the pages, and unpacking it within the size limits.

tifffile reads most kinds. Pillow reads the rest: fax, old JPEG, Lab and plain YCbCr.
"""

import io
import math
import struct
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import tifffile
from PIL import Image
from tifffile import COMPRESSION, FILETYPE, PHOTOMETRIC, PLANARCONFIG, TIFF

from mapcore import limits
from mapcore.errors import InputError
from mapcore.io.images.decode import FRAMES_NOTE, Frame, with_pillow
from mapcore.io.images.tiff_samples import PHOTOMETRICS, to_frame

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_FOR_PILLOW = (
    COMPRESSION.CCITTRLE,
    COMPRESSION.CCITTFAX3,
    COMPRESSION.CCITTFAX4,
    COMPRESSION.OJPEG,
)
_JPEGS = (COMPRESSION.JPEG, COMPRESSION.ALT_JPEG, COMPRESSION.JPEG_LOSSY)
# Unlike the other picture codecs, these take their size from the page.
_SIZED_BY_PAGE = (COMPRESSION.JETRAW, COMPRESSION.EER_V0, COMPRESSION.EER_V1, COMPRESSION.EER_V2)


def decode_tiff(name: str, data: bytes) -> Frame:
    """Decode the first full-size picture of a TIFF or BigTIFF file."""
    with tifffile.TiffFile(io.BytesIO(data)) as file:
        page, *others = pictures(file)
        check_page(name, page, len(data))
        notes = [FRAMES_NOTE] if others or page.imagedepth > 1 else []
        if not suits_tifffile(page):
            frame = _with_pillow(name, data, page)
            return replace(frame, notes=(*notes, *(n for n in frame.notes if n != FRAMES_NOTE)))
        planes = unpack(name, data, page)
        values = np.moveaxis(planes[:, 0], 0, 2).reshape(page.imagelength, page.imagewidth, -1)
        return to_frame(page, values, notes)


def unpack(name: str, data: bytes, page: Any) -> np.ndarray:
    """A page's samples as separate samples × depth × height × width × interleaved samples."""
    check_page(name, page, len(data))
    if page.compression in TIFF.IMAGE_COMPRESSIONS and page.compression not in _SIZED_BY_PAGE:
        _check_embedded(name, data, page)
    try:
        return np.asarray(page.asarray(squeeze=False, maxworkers=1))
    except (NotImplementedError, ImportError) as error:
        raise _unsupported(name, page) from error


def pictures(file: tifffile.TiffFile) -> list[Any]:
    """The first two pages that are no thumbnail or mask, or else the largest page."""
    first = file.pages.first
    for pages in file.pages, first.pages or ():  # A thumbnail may hold its picture as a sub-page.
        if found := list(islice(filter(is_picture, pages), 2)):
            return found
    return [max(file.pages, key=lambda page: page.size)]


def is_picture(page: Any) -> bool:
    return not page.keyframe.subfiletype & (FILETYPE.REDUCEDIMAGE | FILETYPE.MASK)


def suits_tifffile(page: Any) -> bool:
    if page.dtype is None or page.compression in _FOR_PILLOW:
        return False
    if page.photometric == PHOTOMETRIC.YCBCR:  # the JPEG decoder turns it into RGB
        interleaved = page.planarconfig == PLANARCONFIG.CONTIG and not page.extrasamples
        return interleaved and page.compression in _JPEGS
    return page.photometric in PHOTOMETRICS and page.compression in TIFF.DECOMPRESSORS


def _with_pillow(name: str, data: bytes, page: Any) -> Frame:
    # Pillow cannot seek to a sub-page, so the header is pointed at the page.
    layout = page.parent.tiff
    at, offset = layout.offsetsize, struct.pack(layout.offsetformat, page.offset)
    try:
        return with_pillow(name, data[:at] + offset + data[2 * at :])
    except Image.UnidentifiedImageError as error:
        raise _unsupported(name, page) from error


def _unsupported(name: str, page: Any) -> InputError:
    colors, packing = (getattr(tag, "name", tag) for tag in (page.photometric, page.compression))
    return InputError(
        f"{name} is a kind of TIFF that cannot be read (colours {colors}, {page.bitspersample} "
        f"bits, compression {packing}). Export it as a grey or RGB TIFF, or as PNG."
    )


def check_unpacked_size(name: str, size: int, fewer: str = "channels") -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} unpacks to {size / 2**20:,.0f} MB and the limit is "
            f"{limits.MAX_UNPACKED_BYTES / 2**20:,.0f} MB. Crop it or keep fewer {fewer}."
        )


def check_page(name: str, page: Any, file_size: int) -> None:
    limits.check_image_size(name, page.imagelength, page.imagewidth)
    limits.check_image_size(name, page.tilelength, page.tilewidth)
    dtype = np.dtype(page.dtype)
    check_unpacked_size(name, max(math.prod(page.shaped), math.prod(page.chunks)) * dtype.itemsize)
    if dtype.kind == "c":
        raise InputError(f"{name} holds complex numbers. Export their magnitude instead.")
    # tifffile would fill missing strips with black.
    ends = [sum(strip) for strip in zip(page.dataoffsets, page.databytecounts, strict=True)]
    if len(ends) < math.prod(page.chunked) or max(ends) > file_size:
        raise EOFError


def _check_embedded(name: str, data: bytes, page: Any) -> None:
    """A strip that is a picture file declares a size of its own, which tifffile would unpack."""
    for start, length in zip(page.dataoffsets, page.databytecounts, strict=True):
        if not (strip := data[start : start + length]):
            continue
        if size := _declared_size(strip):
            limits.check_image_size(name, *size)
        elif not page.jpegheader:
            # A trial, which the codec refuses if the buffer is too small. It may add an alpha.
            room = bytearray(2 * math.prod(page.chunks) * page.dtype.itemsize)
            tables = {"tables": page.jpegtables} if page.compression in _JPEGS else {}
            TIFF.DECOMPRESSORS[page.compression](strip, out=room, **tables)


def _declared_size(strip: bytes) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        return Image.open(io.BytesIO(strip), formats=("JPEG", "JPEG2000", "PNG")).size[::-1]
    return None
