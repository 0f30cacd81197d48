"""Read an image as it was recorded: any of its planes, with stored values, names and scale."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
from tifffile import PHOTOMETRIC

from mapcore import progress
from mapcore.errors import InputError, counted, quoted
from mapcore.imaging.raster import RGB, Raster, unnamed
from mapcore.io.images import decode, tiff
from mapcore.io.images.calibration import Calibration, chosen, declared
from mapcore.io.images.read import decoding, first_frame
from mapcore.io.images.tiff_samples import without_alpha
from mapcore.io.images.tiff_stack import TiffStack
from mapcore.io.images.tones import srgb_on_white
from mapcore.io.source import Source, open_source

Channels = Sequence[str | int] | str | int | None


def read_raster(
    source: Any,
    *,
    plane: int | str = 0,
    channels: Channels = None,
    pixel_size: float | None = None,
    unit: str | None = None,
) -> Raster:
    """Read one plane of an image with its stored values, channel names and pixel size.

    Parameters
    ----------
    source : str, path-like, bytes or binary file object
        An ImageJ hyperstack, an OME or plain TIFF, or any other picture that `read_image` takes.
    plane : int or "max", default=0
        A position from 0 over depth and time, with depth running fastest, or "max" for each
        pixel's highest value over all planes.
    channels : str, int or a sequence of them, default=None
        The channels to keep, in this order, by name or by position from 0. None keeps all.
        A number given as text counts from 1, as the names of unnamed channels do.
    pixel_size : float, default=None
        A pixel's width, in place of what the file says.
    unit : str, default=None
        The unit of ``pixel_size``, which is "µm" unless given. Given alone, the unit to which the
        file's pixel size is converted.

    Returns
    -------
    Raster
        The upright pixels as height × width × channels, in the file's own type.

    Raises
    ------
    InputError
        If the file cannot be read, lacks the plane or a channel, or is over the size limits,
        which are checked before the pixels are unpacked.

    See Also
    --------
    read_image : The 8-bit RGB view of a picture.

    Notes
    -----
    A file's pixel size is given in µm if its unit is a known length. A resolution for print, such
    as 72 or 300 dpi, is no pixel size, and pixels that are not square get a note in place of one.
    Transparent areas take the brightest value, and inks and a picture's palette become RGB.

    Examples
    --------
    >>> import io
    >>> import numpy as np
    >>> import tifffile
    >>> file = io.BytesIO()
    >>> stack = np.arange(120, dtype=np.uint16).reshape(3, 2, 4, 5)
    >>> about = {"axes": "ZCYX", "unit": "um", "Labels": ["DAPI", "GFP"] * 3}
    >>> tifffile.imwrite(file, stack, imagej=True, resolution=(2, 2), metadata=about)
    >>> raster = read_raster(file.getvalue(), plane="max", channels="GFP")
    >>> raster.pixels.shape, int(raster.pixels.max()), raster.pixel_size, raster.unit
    ((4, 5, 1), 119, 0.5, 'µm')
    """
    return open_stack(source).raster(plane, channels, pixel_size, unit)


@dataclass(frozen=True)
class Stack:
    """An opened image file. ``read_plane`` unpacks the plane at a position, with all channels."""

    name: str
    read_plane: Callable[[int], Raster]
    n_planes: int
    plane_bytes: int
    calibration: Calibration

    def raster(
        self,
        plane: int | str = 0,
        channels: Channels = None,
        pixel_size: float | None = None,
        unit: str | None = None,
    ) -> Raster:
        """See `read_raster`."""
        scale = chosen(self.calibration, pixel_size, unit)
        if plane != "max" and not _is_position(plane, self.n_planes):
            raise InputError(
                f"{self.name} has {counted(self.n_planes, 'plane')}, so plane {plane!r} is not "
                f"there. Give a number from 0 to {self.n_planes - 1:,}, or 'max'."
            )
        raster = self._projection() if plane == "max" else self._plane(int(plane))
        if raster.pixels.dtype.kind == "f" and not np.isfinite(raster.pixels).any():
            raise InputError(f"{self.name} has no pixel with a value. Export it again.")
        raster = replace(
            raster,
            name=self.name,
            pixel_size=scale.size,
            unit=scale.unit,
            n_planes=self.n_planes,
            plane=plane,
            notes=(*raster.notes, *scale.notes),
        )
        return raster if channels is None else with_channels(raster, channels)

    def _plane(self, position: int) -> Raster:
        with decoding(self.name):
            return self.read_plane(position)

    def _projection(self) -> Raster:
        tiff.check_unpacked_size(self.name, self.n_planes * self.plane_bytes, "planes")
        first = self._plane(0)
        highest = first.pixels
        for position in range(1, self.n_planes):
            with progress.stage(position / self.n_planes, (position + 1) / self.n_planes):
                highest = np.fmax(highest, self._plane(position).pixels)
        return replace(first, pixels=highest)


def open_stack(source: Any) -> Stack:
    """Open a file once, to read several of its planes."""
    file = open_source(source)
    with decoding(file.name):
        if not file.data.startswith(tiff.SIGNATURES):
            return _picture_stack(file)
        pages = TiffStack(file.name, file.data)
        if not pages.holds_values:
            return replace(_picture_stack(file), calibration=pages.calibration())
        read = partial(_tiff_plane, pages, pages.channel_names())
        return Stack(file.name, read, pages.n_planes, pages.plane_bytes, pages.calibration())


def with_channels(raster: Raster, channels: Sequence[str | int] | str | int) -> Raster:
    """The raster with only these channels, by name or position, in their order."""
    wanted = (
        list(channels) if np.iterable(channels) and not isinstance(channels, str) else [channels]
    )
    kept = list(dict.fromkeys(channel_position(raster, channel) for channel in wanted))
    if not kept:
        raise InputError(f"No channel is chosen. Choose from {quoted(raster.channel_names)}.")
    if kept == list(range(len(raster.channel_names))):
        return raster
    names = tuple(raster.channel_names[at] for at in kept)
    return replace(raster, pixels=raster.pixels[..., kept], channel_names=names, to_srgb=None)


def channel_position(raster: Raster, channel: object) -> int:
    """Where a channel is, given its position or its name in any case.

    A number typed as text counts from 1, so that "2" is "channel 2".
    """
    names = raster.channel_names
    if isinstance(channel, Integral) and _is_position(channel, len(names)):
        return int(channel)
    for spell in str, str.casefold:
        if isinstance(channel, str) and spell(channel) in (spelled := list(map(spell, names))):
            return spelled.index(spell(channel))
    if isinstance(channel, str) and channel.isdecimal() and 1 <= int(channel) <= len(names):
        return int(channel) - 1  # only now, since a channel may be named for a wavelength
    first = 1 if isinstance(channel, str) else 0
    raise InputError(
        f"{raster.name} has no channel {channel!r}. Choose from {quoted(names, 12)}, "
        f"or give a number from {first} to {len(names) - 1 + first}."
    )


def _is_position(value: object, length: int) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and 0 <= int(value) < length


def _picture_stack(file: Source) -> Stack:
    first = first_frame(file.name, file.data)

    def read(position: int) -> Raster:
        frame = decode.with_pillow(file.name, file.data, position) if position else first
        return _frame_plane(frame, in_color=first.n_frames > 1)

    scale = Calibration()
    if first.dpi and all(first.dpi):
        scale = declared(1 / float(first.dpi[0]), 1 / float(first.dpi[1]), "inch")
    return Stack(file.name, read, first.n_frames, len(RGB) * int(np.prod(first.pixels.size)), scale)


def _frame_plane(frame: decode.Frame, in_color: bool) -> Raster:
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


def _tiff_plane(pages: TiffStack, names: list[str], position: int) -> Raster:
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
