"""What a TIFF page's samples mean: grey, colour, ink, a palette's index or opacity."""

from typing import Any

import numpy as np
from PIL import Image
from tifffile import EXTRASAMPLE, PHOTOMETRIC

from mapcore.io.images.decode import Frame, opacity, to_picture

PHOTOMETRICS = (
    PHOTOMETRIC.MINISBLACK,
    PHOTOMETRIC.MINISWHITE,
    PHOTOMETRIC.RGB,
    PHOTOMETRIC.PALETTE,
    PHOTOMETRIC.SEPARATED,
)
ALPHAS = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)


def to_frame(page: Any, values: np.ndarray, notes: list[str]) -> Frame:
    """From height × width × samples to pixels in which more is brighter, and their opacity."""
    # Samples of unequal depths, as in RGB 565, arrive widened to their type.
    bits = page.bitspersample if isinstance(page.bitspersample, int) else 8 * values.itemsize
    values = values.astype(np.uint8) if values.dtype == bool else values
    full = 1 if values.dtype.kind == "f" else 2 ** (bits - (values.dtype.kind == "i")) - 1
    values, alpha = without_alpha(page, values, full)
    pixels: Image.Image | np.ndarray
    codes: np.ndarray | None
    if page.photometric == PHOTOMETRIC.PALETTE:
        codes = values[..., :1]
        pixels = to_picture(_palette(page)[codes[..., 0]], alpha)
    elif page.photometric == PHOTOMETRIC.SEPARATED and values.shape[2] >= 4:
        codes, pixels = values, _inks(values, alpha, full, notes)
    else:
        codes = values if values.shape[2] > 3 else None
        shown = _tones(page, _one_or_three(values, notes), full)
        pixels = to_picture(shown, alpha) if shown.dtype == np.uint8 else shown
    orientation = page.tags.valueof("Orientation")
    return Frame(pixels, alpha, page.iccprofile, orientation, tuple(notes), codes=codes)


def without_alpha(page: Any, values: np.ndarray, full: int) -> tuple[np.ndarray, np.ndarray | None]:
    kind = next((kind for kind in page.extrasamples if kind in ALPHAS), None)
    if kind is None:
        return values, None
    at = values.shape[2] - len(page.extrasamples) + page.extrasamples.index(kind)
    alpha, values = opacity(values[..., at], full), np.delete(values, at, axis=2)
    if kind == EXTRASAMPLE.ASSOCALPHA:
        straight = values / np.where(alpha > 0, alpha, 1)[..., None]
        if values.dtype.kind != "f":
            straight = np.rint(straight).clip(max=full)
        values = straight.astype(values.dtype)
    return values, alpha


def _palette(page: Any) -> np.ndarray:
    colors = page.colormap.T
    # Some writers leave 8-bit colours in the 16-bit entries.
    return np.asarray(colors >> 8 if colors.max() > 255 else colors, np.uint8)


def _inks(values: np.ndarray, alpha: np.ndarray | None, full: int, notes: list[str]) -> Image.Image:
    if values.shape[2] > 4:
        notes.append(f"Of {values.shape[2]} inks, the first four are taken as CMYK.")
    levels = values[..., :4] * np.float32(255 / full)
    if alpha is not None:  # Pillow has no CMYK with opacity, and white is no ink.
        levels *= alpha[..., None]
    levels = np.rint(levels).clip(0, 255).astype(np.uint8)
    return Image.frombytes("CMYK", levels.shape[1::-1], levels.tobytes())


def _one_or_three(values: np.ndarray, notes: list[str]) -> np.ndarray:
    if values.shape[2] > 3:
        notes.append(f"Of {values.shape[2]} channels, the first three are red, green and blue.")
    elif values.shape[2] == 2:
        notes.append("The two channels are shown as magenta and green.")
        return values[..., [0, 1, 0]]
    return values[..., :3]


def _tones(page: Any, values: np.ndarray, full: int) -> np.ndarray:
    if "GDAL_NODATA" in page.tags and values.dtype != np.uint8:
        values = np.where(values == page.nodata, np.float32("nan"), values)
    if page.photometric in (PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.SEPARATED):
        values = full - values if values.dtype.kind == "u" else -1.0 * values
    if values.dtype == np.uint8 and full < 255:
        values = np.rint(values * np.float32(255 / full)).astype(np.uint8)
    return values
