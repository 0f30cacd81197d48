"""An image as the pages hold it: its stored values, and its 8-bit views."""

from dataclasses import dataclass, field, replace

import numpy as np

from mapcore.imaging.display import display
from mapcore.imaging.raster import Raster
from mapcore.io.images import Photo
from mapcore.io.images.channels import with_channels
from mapcore.io.images.stack import read_raster
from mapcore.io.source import Source

Contrast = tuple[float, float] | None


@dataclass(frozen=True)
class ImageOptions:
    """The arguments of `read_raster`. None leaves a setting to the file."""

    channels: tuple[str, ...] | None = None
    plane: int | str = 0
    pixel_size: float | None = None
    unit: str | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Picture(Photo):
    """``raster`` is for measuring, ``pixels`` for segmenting by colour, and ``shown`` for the eye.

    Only ``shown`` follows ``contrast``. ``file_channels`` includes those that are not chosen.
    """

    raster: Raster
    file_channels: tuple[str, ...]
    shown: np.ndarray = field(repr=False)
    contrast: Contrast = None

    @property
    def area_unit(self) -> str:
        return f"{self.raster.unit}²" if self.raster.pixel_size else "pixels"

    def at_contrast(self, contrast: Contrast) -> "Picture":
        return replace(self, shown=display(self.raster, contrast), contrast=contrast)


def read_picture(file: Source, options: ImageOptions) -> Picture:
    whole = read_raster(file, plane=options.plane, pixel_size=options.pixel_size, unit=options.unit)
    raster = with_channels(whole, options.channels) if options.channels else whole
    view = display(raster)
    return Picture(
        raster.name,
        view,
        raster.notes,
        raster=raster,
        file_channels=whole.channel_names,
        shown=view,
    )
