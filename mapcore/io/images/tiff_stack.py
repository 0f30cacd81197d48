"""A TIFF's pages as planes and channels, with the names and scale that ImageJ or OME record."""

import io
import math
import re
from functools import cached_property
from typing import Any

import numpy as np
import tifffile
from defusedxml import ElementTree
from tifffile import PHOTOMETRIC, RESUNIT

from mapcore import limits
from mapcore.errors import InputError
from mapcore.imaging.raster import RGB
from mapcore.io.images import tiff
from mapcore.io.images.calibration import MICROMETRE, Calibration, declared
from mapcore.io.images.tiff_samples import ALPHAS

_IN_A_PLANE = "YXCS"  # tifffile's letters for rows, columns, channels and a pixel's samples
_UNITS = {
    RESUNIT.INCH: "inch",
    RESUNIT.CENTIMETER: "cm",
    RESUNIT.MILLIMETER: "mm",
    RESUNIT.MICROMETER: MICROMETRE,
}
_POSITION_LABEL = re.compile(r"[czt]:\d+")  # ImageJ's "c:1/3 z:1/5 - file" names no channel
_MOST_CHANNELS_LAST = 8
_LEAST_OPAQUE = 0.02  # A real opacity is at its top over much of the picture; a stain is not.


class TiffStack:
    """The first picture of a TIFF file, whose planes are unpacked one at a time."""

    def __init__(self, name: str, data: bytes) -> None:
        self._name, self._data = name, data
        self._file = tifffile.TiffFile(io.BytesIO(data), _multifile=False)
        self.page, *_ = tiff.pictures(self._file)
        tiff.check_page(name, self.page, len(data))
        self.notes: list[str] = []
        self._series = self._find_series()
        first = self._series[0]
        self._shape, self._axes = first.shape, _axes(first)
        self._imagej = self._file.imagej_metadata or {}
        if self._imagej.get("images", 1) > first.size // self.page.size:
            raise EOFError  # tifffile would offer the pages that are left as a plain stack
        # Depth runs fastest, whatever the file's order.
        across = [at for at, axis in enumerate(self._axes) if axis not in _IN_A_PLANE]
        self._across = sorted(across, key=lambda at: self._axes[at] == "Z")
        self.n_planes = len(self._series) * math.prod(self._shape[at] for at in across)
        self.plane_bytes = first.nbytes * len(self._series) // self.n_planes
        limits.check_image_size(name, self._length("Y"), self._length("X"))
        tiff.check_unpacked_size(name, self.plane_bytes)

    @property
    def holds_values(self) -> bool:
        """Whether the samples are measurements, and not inks or a picture's palette."""
        page = self.page
        if not tiff.suits_tifffile(page) or page.bitspersample not in (1, *range(8, 65)):
            return False
        if page.photometric == PHOTOMETRIC.PALETTE:  # a microscope's palette only tints the view
            return bool(self._file.is_imagej or self._file.is_ome or self._file.is_lsm)
        return bool(page.photometric != PHOTOMETRIC.SEPARATED)

    @cached_property
    def has_opacity(self) -> bool:
        """Whether the last sample is an opacity. Writers also give that name to a fourth stain."""
        extras = self.page.extrasamples
        if not extras or extras[-1] not in ALPHAS or self._length("C") > 1:
            return False
        last = self.plane(0)[..., -1]
        at_top = last == last.max()
        return bool(at_top.mean() >= _LEAST_OPAQUE or (at_top | (last == 0)).all())

    def plane(self, position: int) -> np.ndarray:
        """One plane as height × width × channels."""
        lengths = (len(self._series), *(self._shape[at] for at in self._across))
        which, *places = np.unravel_index(position, lengths)
        place = dict(zip(self._across, places, strict=True))
        key = tuple(place.get(at, slice(None)) for at in range(len(self._shape)))
        values = self._read(self._series[which], key)
        axes = [axis for axis in self._axes if axis in _IN_A_PLANE]
        values = values.transpose([axes.index(axis) for axis in _IN_A_PLANE if axis in axes])
        values = values.reshape(self._length("Y"), self._length("X"), -1)
        return values.astype(values.dtype.newbyteorder("="), order="C")

    def channel_names(self) -> list[str]:
        """A name for each channel, which is empty where the file gives none."""
        n_channels, n_samples = self._length("C"), self._length("S")
        names = self._recorded_names()
        if self.page.photometric in (PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR):
            if n_channels * n_samples == len(RGB) and not (len(names) == len(RGB) and all(names)):
                return list(RGB)
            if n_channels == 1 and len(names) != n_samples:
                return [*RGB, *[""] * (n_samples - len(RGB))]
        return names if len(names) == n_channels * n_samples else [""] * (n_channels * n_samples)

    def calibration(self) -> Calibration:
        if (pixels := self._ome_pixels()) is not None and (width := pixels.get("PhysicalSizeX")):
            unit = pixels.get("PhysicalSizeXUnit", MICROMETRE)
            height = pixels.get("PhysicalSizeY", width)
            return declared(float(width), float(height), unit, pixels.get("PhysicalSizeYUnit", ""))
        across = self.page.tags.valueof("XResolution", (0, 1))
        down = self.page.tags.valueof("YResolution", across)
        if not (across[0] and down[0]):
            return Calibration()
        imagej = self._imagej
        unit = str(imagej.get("unit", _UNITS.get(self.page.resolutionunit, "")))
        return declared(across[1] / across[0], down[1] / down[0], unit, imagej.get("yunit", ""))

    def _length(self, axis: str) -> int:
        return int(self._shape[self._axes.index(axis)]) if axis in self._axes else 1

    def _find_series(self) -> list[Any]:
        """The picture's series, and those like it if the file was written a page at a time."""
        page, found = self.page, self._file.series
        own = next((one for one in found if one.keyframe.offset == page.offset), None)
        if own is None:
            return [tifffile.TiffPageSeries([page], page.shape, page.dtype, page.axes)]
        pictures = [one for one in found if tiff.is_picture(one.keyframe)]
        alike = [one for one in pictures if (one.shape, one.dtype) == (own.shape, own.dtype)]
        used = alike if own in alike and not self._file.is_ome else [own]
        if len(pictures) > len(used):
            self.notes.append("The file holds several separate images; the first is used.")
        return used

    def _read(self, series: Any, key: tuple[Any, ...]) -> np.ndarray:
        if series.dataoffset is not None:  # unpacked already; ImageJ may list only its first page
            dtype = series.dtype.newbyteorder(self._file.byteorder)
            whole = np.frombuffer(self._data, dtype, series.size, series.dataoffset)
            return whole.reshape(self._shape)[key]
        ends = range(len(self._shape) + 1)
        split = next(at for at in ends if math.prod(self._shape[at:]) == series.keyframe.size)
        numbers = np.arange(math.prod(self._shape[:split])).reshape(self._shape[:split])
        numbers = np.asarray(numbers[key[:split]])
        parts = [
            self._unpack(series[int(number)]).reshape(self._shape[split:])[key[split:]]
            for number in numbers.flat
        ]
        return np.stack(parts).reshape(*numbers.shape, *parts[0].shape)

    def _unpack(self, page: Any) -> np.ndarray:
        if page is None:
            raise InputError(
                f"{self._name} lacks some of its planes or channels, which may lie in other "
                "files. Export the image as a single TIFF."
            )
        return tiff.unpack(self._name, self._data, page.aspage())

    def _ome_pixels(self) -> Any:
        if not self._file.is_ome or self._series[0].kind != "ome":
            return None
        return ElementTree.fromstring(self._file.ome_metadata).find(".//{*}Pixels")

    def _recorded_names(self) -> list[str]:
        if (pixels := self._ome_pixels()) is not None:
            channels = pixels.findall("{*}Channel")
            return [channel.get("Name") or channel.get("Fluor") or "" for channel in channels]
        labels = self._imagej.get("Labels", [])
        if "C" not in self._axes or isinstance(labels, str):
            return []
        names = [label.partition("\n")[0].strip() for label in labels[: self._length("C")]]
        return ["" if _POSITION_LABEL.match(name) else name for name in names]


def _axes(series: Any) -> str:
    axes: str = series.axes
    # An array saved with its channels last, without saying so, is filed as many thin pages.
    if axes == "QYX" and series.shape[2] <= _MOST_CHANNELS_LAST < min(series.shape[:2]) / 2:
        return "YXC"
    return axes
