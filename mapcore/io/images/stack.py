"""Read an image as it was recorded: any of its planes, with stored values, names and scale."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from mapcore import progress
from mapcore.errors import InputError, counted
from mapcore.imaging.raster import RGB, Raster
from mapcore.io.images import decode, tiff
from mapcore.io.images.calibration import Calibration, chosen, declared
from mapcore.io.images.channels import Channels, is_position, with_channels
from mapcore.io.images.planes import frame_plane, tiff_plane
from mapcore.io.images.read import decoding, first_frame
from mapcore.io.images.tiff_stack import TiffStack
from mapcore.io.source import Source, open_source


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
        if plane != "max" and not is_position(plane, self.n_planes):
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
        read = partial(tiff_plane, pages, pages.channel_names())
        return Stack(file.name, read, pages.n_planes, pages.plane_bytes, pages.calibration())


def _picture_stack(file: Source) -> Stack:
    first = first_frame(file.name, file.data)

    def read(position: int) -> Raster:
        frame = decode.with_pillow(file.name, file.data, position) if position else first
        return frame_plane(frame, in_color=first.n_frames > 1)

    scale = Calibration()
    if first.dpi and all(first.dpi):
        scale = declared(1 / float(first.dpi[0]), 1 / float(first.dpi[1]), "inch")
    return Stack(file.name, read, first.n_frames, len(RGB) * int(np.prod(first.pixels.size)), scale)
