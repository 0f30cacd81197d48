"""Bring decoded pixels to 8-bit sRGB: their depth, colour profile and transparency."""

import io
from typing import cast

import numpy as np
from PIL import Image, ImageCms

from mapcore.errors import InputError
from mapcore.imaging.display import black_and_white
from mapcore.io.images.decode import to_picture

_USUAL_GAMMA = 1 / 2.2  # what a PNG in sRGB declares
_ROUNDING = 2  # levels by which two makers' sRGB profiles may differ
_FILL_VALUES = (float(np.finfo(np.float32).max), float(np.finfo(np.float64).max))
_EXTREME_SHARE = 0.001  # At each end, the share of values that may be hot or dead pixels.
_FAR_SPANS = 2  # How far they lie from the rest, in units of the rest's range.
_LEAST_VALUES = 100
_SORTED_VALUES = 10**6


def eight_bit(
    name: str, values: np.ndarray, alpha: np.ndarray | None, notes: list[str]
) -> Image.Image:
    """Map deep pixels of one or three channels onto 0 to 255.

    >>> np.asarray(eight_bit("", np.array([[[0], [819], [4095]]]), None, [])).tolist()
    [[0, 51, 255]]
    """
    known = np.isfinite(values).all(axis=2)
    if not known.any():
        raise InputError(f"{name} has no pixel with a value. Export it again.")
    if (real := known & ~_is_fill(values)).any():
        known = real
    shown = known if alpha is None else known & (alpha > 0)
    sample = values if shown.all() else values[shown if shown.any() else known]
    usual, is_color = _without_extremes(sample, notes), values.shape[2] == 3
    low, high = black_and_white(float(usual.min()), float(usual.max()), values.dtype, is_color)
    if not known.all():
        values = np.where(known[..., None], values, np.median(sample, axis=0))
        notes.append(f"Pixels with no value ({np.count_nonzero(~known):,}) take the median colour.")
    notes.append(f"Values from {low:g} to {high:g} are stretched from black to white.")
    levels: np.ndarray = np.empty(values.shape, np.uint8)
    # Row by row, so that double precision needs no copy of the whole; halved against overflow.
    for row, cells in zip(levels, values, strict=True):
        share = (cells.astype(float) / 2 - low / 2) / (high / 2 - low / 2)
        row[:] = np.rint(share.clip(0, 1) * 255)
    return to_picture(levels, alpha)


def srgb_on_white(
    picture: Image.Image, profile: bytes | None, notes: list[str], gamma: float | None = None
) -> Image.Image:
    """Apply the profile or gamma, and lay the picture on white to keep hidden colours hidden.

    >>> srgb_on_white(Image.new("LA", (1, 1), (9, 0)), None, []).getpixel((0, 0))
    (255, 255, 255)
    """
    alpha = None
    if picture.has_transparency_data:
        is_gray = picture.mode in ("1", "L", "LA")
        picture = picture.convert("RGBA")
        alpha = picture.getchannel("A")
        picture = picture.convert("L" if is_gray else "RGB")
    if profile:
        picture = _through_profile(picture, profile, notes)
    if picture.mode != "RGB":
        picture = picture.convert("RGB")
    if gamma and abs(gamma - _USUAL_GAMMA) > 0.01:
        picture = _through_gamma(picture, gamma, notes)
    if alpha is None or alpha.getextrema()[0] == 255:
        return picture
    notes.append("Transparent areas are treated as a white background.")
    return Image.composite(picture, Image.new("RGB", picture.size, "white"), alpha)


def _is_fill(values: np.ndarray) -> np.ndarray:
    """Which pixels hold about the largest float of either sign, a common mark for no data."""
    fill = np.zeros(values.shape[:2], bool)
    if values.dtype.kind == "f":
        for top in _FILL_VALUES:
            if top <= float(np.finfo(values.dtype).max):
                size = np.abs(values)
                fill |= ((size >= 0.99 * top) & (size <= top)).any(axis=2)
    return fill


def _without_extremes(sample: np.ndarray, notes: list[str]) -> np.ndarray:
    """The pixels less a few so far from the rest that they would leave those no contrast."""
    pixels = sample.reshape(-1, sample.shape[-1])
    if len(pixels) < _LEAST_VALUES:
        return sample
    ordered = np.sort(pixels[:: 1 + len(pixels) // _SORTED_VALUES], axis=None)
    ends = max(pixels.shape[1], int(_EXTREME_SHARE * ordered.size))
    low, high = float(ordered[ends]), float(ordered[-1 - ends])
    reach = _FAR_SPANS * (high - low)
    least, most = np.float64(low - reach), np.float64(high + reach)
    if not reach or (least <= pixels.min() and pixels.max() <= most):
        return sample
    usual = ((pixels >= least) & (pixels <= most)).all(axis=1)
    notes.append(
        f"Pixels far outside the others' range ({np.count_nonzero(~usual):,}) are clipped."
    )
    return pixels[usual]


def _through_profile(picture: Image.Image, profile: bytes, notes: list[str]) -> Image.Image:
    if picture.mode not in ("L", "RGB", "CMYK", "LAB"):
        picture = picture.convert("RGB")
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if picture.mode == "L" and source.profile.xcolor_space == "RGB ":
            picture = picture.convert("RGB")
        srgb = ImageCms.createProfile("sRGB")
        transform = ImageCms.buildTransform(source, srgb, picture.mode, "RGB")
        if picture.mode in ("L", "RGB") and _changes_nothing(transform, picture.mode):
            return picture
        converted = ImageCms.applyTransform(picture, transform)
    except (ImageCms.PyCMSError, OSError, TypeError, ValueError):
        notes.append("The colour profile cannot be used, so colours are taken as they are stored.")
        return picture
    notes.append("Colours are converted from the file's profile to sRGB.")
    return cast(Image.Image, converted)  # None only when converting in place


def _changes_nothing(transform: ImageCms.ImageCmsTransform, mode: str) -> bool:
    """Tried on a grid of colours, since a profile named "sRGB" may well be linear."""
    grid = 17 * np.indices((16, 16, 16), np.uint8).reshape(3, 64, 64).transpose(1, 2, 0)
    probe = Image.fromarray(grid).convert(mode)
    moved = np.asarray(transform.apply(probe), int) - np.asarray(probe.convert("RGB"))
    return bool(np.abs(moved).max() <= _ROUNDING)


def _through_gamma(picture: Image.Image, gamma: float, notes: list[str]) -> Image.Image:
    light = np.linspace(0, 1, 256) ** (1 / gamma)
    srgb = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    notes.append(f"Tones are converted from the file's gamma of {gamma:.2g} to sRGB.")
    return picture.point(np.rint(255 * srgb).astype(int).tolist() * 3)
