"""TIFF: tifffile reads the deep, planar and many-channel kinds, and Pillow the plain ones."""

import io
import math
from typing import Any

import numpy as np
import tifffile
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC

from mapcore import limits
from mapcore.errors import InputError
from mapcore.io.images.decode import FRAMES_NOTE, Frame, to_picture, with_pillow

# These unpack into a buffer of the checked size. An embedded JPEG or PNG declares its own size.
_BOUNDED = (
    COMPRESSION.NONE,
    COMPRESSION.LZW,
    COMPRESSION.ADOBE_DEFLATE,
    COMPRESSION.DEFLATE,
    COMPRESSION.PACKBITS,
    COMPRESSION.LZMA,
    COMPRESSION.ZSTD,
)
_COLOR_CHANNELS = {PHOTOMETRIC.MINISBLACK: 1, PHOTOMETRIC.MINISWHITE: 1, PHOTOMETRIC.RGB: 3}
_ALPHAS = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)


def decode_tiff(name: str, data: bytes) -> Frame:
    """Decode the first page of a TIFF or BigTIFF file."""
    with tifffile.TiffFile(io.BytesIO(data)) as file:
        page = file.pages.first
        _check(name, page, len(data))
        if (
            page.compression not in _BOUNDED
            or page.photometric not in _COLOR_CHANNELS
            or page.bitspersample < 8
        ):
            return with_pillow(name, data)
        planes = page.asarray(squeeze=False, maxworkers=1)  # plane, depth, y, x, sample
        several = page.imagedepth > 1 or file.pages.is_multipage
        notes = [FRAMES_NOTE] if several else []
        values = np.moveaxis(planes[:, 0], 0, 2).reshape(page.imagelength, page.imagewidth, -1)
        pixels, alpha = _color_and_alpha(page, values, notes)
        profile, orientation = page.iccprofile, page.tags.valueof("Orientation")
    if pixels.dtype == np.uint8:
        return Frame(to_picture(pixels, alpha), None, profile, orientation, tuple(notes))
    return Frame(pixels, alpha, profile, orientation, tuple(notes))


def _check(name: str, page: Any, file_size: int) -> None:
    limits.check_image_size(name, page.imagelength, page.imagewidth)
    limits.check_image_size(name, page.tilelength, page.tilewidth)
    size = max(math.prod(page.shaped), math.prod(page.chunks)) * page.dtype.itemsize
    if size > limits.MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} unpacks to {size / 2**20:,.0f} MB and the limit is "
            f"{limits.MAX_UNPACKED_BYTES / 2**20:,.0f} MB. Crop it or keep fewer channels."
        )
    if page.dtype.kind == "c":
        raise InputError(f"{name} holds complex numbers. Export their magnitude instead.")
    # tifffile would fill missing strips with black.
    ends = [sum(strip) for strip in zip(page.dataoffsets, page.databytecounts, strict=True)]
    if len(ends) < math.prod(page.chunked) or max(ends) > file_size:
        raise EOFError


def _color_and_alpha(
    page: Any, values: np.ndarray, notes: list[str]
) -> tuple[np.ndarray, np.ndarray | None]:
    """One or three channels in which more is brighter, and the opacity if there is one."""
    alpha = None
    first_extra = values.shape[2] - len(page.extrasamples)
    kinds = [kind for kind in page.extrasamples if kind in _ALPHAS]
    if kinds:
        at = first_extra + page.extrasamples.index(kinds[0])
        opaque = 1 if values.dtype.kind == "f" else 2**page.bitspersample - 1
        alpha = np.nan_to_num(values[..., at] / np.float32(opaque)).clip(0, 1)
        values = np.delete(values, at, axis=2)
    if values.shape[2] > 3:
        notes.append(f"Of {values.shape[2]} channels, the first three are red, green and blue.")
        values = values[..., :3]
    elif values.shape[2] == 2:
        notes.append("The two channels are shown as magenta and green.")
        values = values[..., [0, 1, 0]]
    if alpha is not None and kinds[0] == EXTRASAMPLE.ASSOCALPHA:
        straight = values / np.where(alpha > 0, alpha, 1)[..., None]
        if values.dtype.kind != "f":
            straight = np.rint(straight).clip(max=np.iinfo(values.dtype).max)
        values = straight.astype(values.dtype)
    if "GDAL_NODATA" in page.tags and values.dtype != np.uint8:
        values = np.where(values == page.nodata, np.float32("nan"), values)
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        values = 2**page.bitspersample - 1 - values if values.dtype.kind == "u" else -1.0 * values
    return values, alpha
