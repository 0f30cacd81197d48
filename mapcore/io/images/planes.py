"""One decoded frame or TIFF plane as a raster: upright, opaque and with named channels."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from tifffile import PHOTOMETRIC

from mapcore.imaging.raster import RGB, Raster, unnamed
from mapcore.io.images import decode
from mapcore.io.images.tiff_samples import without_alpha
from mapcore.io.images.tiff_stack import TiffStack
from mapcore.io.images.tones import srgb_on_white


def frame_plane(frame: decode.Frame, in_color: bool) -> Raster:
    """``in_color`` keeps an animation's frames alike, which may differ in their modes."""
    notes = [note for note in frame.notes if not (in_color and note == decode.FRAMES_NOTE)]
    picture, to_srgb = frame.pixels, None
    if isinstance(picture, np.ndarray):
        values = _on_white(picture, frame.alpha, notes)
    elif picture.mode in ("CMYK", "LAB"):
        values = np.array(srgb_on_white(picture, frame.profile, notes))
    else:
        values = np.array(srgb_on_white(picture, None, notes))
        if picture.mode in ("1", "L", "LA") and not in_color:
            values = values[..., :1].copy()
    if (frame.profile or frame.gamma) and getattr(picture, "mode", "") not in ("CMYK", "LAB"):
        to_srgb = partial(_to_srgb, frame.profile, frame.gamma)
    values = _upright(values, frame.orientation, notes)
    names = RGB if values.shape[2] == len(RGB) else unnamed(values.shape[2])
    return Raster(values, names, notes=tuple(notes), to_srgb=to_srgb)


def tiff_plane(pages: TiffStack, names: list[str], position: int) -> Raster:
    page, values, notes = pages.page, pages.plane(position), list(pages.notes)
    if values.dtype == bool:
        values = values * np.uint8(255)
    if pages.has_opacity:
        full = 1 if values.dtype.kind == "f" else np.iinfo(values.dtype).max
        values, alpha = without_alpha(page, values, full)
        values, names = _on_white(values, alpha, notes), names[:-1]
    marks_gaps = "GDAL_NODATA" in page.tags and values.dtype != np.uint8
    if marks_gaps and (missing := values == page.nodata).any():
        values = np.where(missing, np.float32("nan"), values)
        notes.append(f"The file's mark for no data, {page.nodata:g}, counts as no value.")
    to_srgb: Callable[[np.ndarray], np.ndarray] | None = None
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        to_srgb = _inverted
        notes.append("The file stores white as 0, so higher values are darker.")
    elif page.iccprofile:
        to_srgb = partial(_to_srgb, page.iccprofile, None)
    values = _upright(values, page.tags.valueof("Orientation"), notes)
    return Raster(values, _distinct(names), notes=tuple(notes), to_srgb=to_srgb)


def _distinct(names: Sequence[str]) -> tuple[str, ...]:
    distinct: dict[str, None] = {}
    for number, (given, usual) in enumerate(zip(names, unnamed(len(names)), strict=True), 1):
        name = given or usual
        while name in distinct:
            name = f"{name} {number}"
        distinct[name] = None
    return tuple(distinct)


def _on_white(values: np.ndarray, alpha: np.ndarray | None, notes: list[str]) -> np.ndarray:
    if alpha is None or alpha.min() == 1 or not alpha.any():
        return np.array(values)
    notes.append("Transparent areas are treated as a white background.")
    white = 255 if values.dtype == np.uint8 else np.nanmax(values[alpha > 0])
    share = alpha[..., None]
    mixed = np.where(share < 1, values * share + white * (1 - share), values)
    return (mixed if values.dtype.kind == "f" else np.rint(mixed)).astype(values.dtype)


def _upright(values: np.ndarray, orientation: Any, notes: list[str]) -> np.ndarray:
    if orientation not in decode.TURNED:
        return values
    notes.append(decode.UPRIGHT_NOTE)
    turned = values.swapaxes(0, 1) if orientation >= 5 else values
    flipped = {2: (1,), 3: (0, 1), 4: (0,), 5: (), 6: (1,), 7: (0, 1), 8: (0,)}[orientation]
    return np.ascontiguousarray(np.flip(turned, flipped))


def _to_srgb(profile: bytes | None, gamma: float | None, levels: np.ndarray) -> np.ndarray:
    picture = decode.to_picture(levels, None)
    return np.array(srgb_on_white(picture, profile, [], gamma))


def _inverted(levels: np.ndarray) -> np.ndarray:
    return np.broadcast_to(255 - levels, (*levels.shape[:2], 3)).copy()
