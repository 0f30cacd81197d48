"""A pixel's size in the world, from what a file declares or what the user types."""

import math
import re
from dataclasses import dataclass

from mapcore.errors import InputError, check_number

MICROMETRE = "µm"
_MICROMETRES = {"pm": 1e-6, "Å": 1e-4, "nm": 1e-3, "µm": 1, "mm": 1e3, "cm": 1e4, "dm": 1e5}
_MICROMETRES |= {"m": 1e6, "km": 1e9, "inch": 25_400}
_SPELLINGS = {
    **dict.fromkeys(("um", "μm", "µm", "micron", "micrometer", "micrometre"), MICROMETRE),
    **dict.fromkeys(("å", "angstrom"), "Å"),
    **dict.fromkeys(("nanometer", "nanometre"), "nm"),
    **dict.fromkeys(("millimeter", "millimetre"), "mm"),
    **dict.fromkeys(("centimeter", "centimetre"), "cm"),
    **dict.fromkeys(("meter", "metre"), "m"),
    **dict.fromkeys(("in", "inche"), "inch"),
    **dict.fromkeys(("", "pixel"), "px"),
}
_PRINT_DPI = (72, 75, 96, 100, 120, 144, 150, 180, 200, 240, 300, 350, 360, 400, 600, 720, 1200)
_ROUNDING = 0.002  # files store a resolution as a fraction or a whole number


@dataclass(frozen=True)
class Calibration:
    """A pixel's width in ``unit``, if known, and what the user should hear of it."""

    size: float | None = None
    unit: str = "px"
    notes: tuple[str, ...] = ()


def declared(width: float, height: float, unit: str, height_unit: str = "") -> Calibration:
    """What a file's pixel width and height amount to, in µm if the unit is a known length.

    >>> declared(650, 650, "nm")
    Calibration(size=0.65, unit='µm', notes=())
    >>> declared(1 / 300, 1 / 300, "inch").size is None
    True
    """
    unit, height_unit = _spelled(unit), _spelled(height_unit or unit)
    if unit == "px" or not (0 < width < math.inf and 0 < height < math.inf):
        return Calibration()
    if _is_for_print(width, unit):
        return Calibration()
    width, height = width * _MICROMETRES.get(unit, 1), height * _MICROMETRES.get(height_unit, 1)
    unit = MICROMETRE if unit in _MICROMETRES else unit
    if not math.isclose(width, height, rel_tol=_ROUNDING):
        note = (
            f"The pixels are not square ({width:g} × {height:g} {unit}), so sizes are in pixels. "
            f"A pixel size of {math.sqrt(width * height):g} {unit} gives true areas, but not "
            "true lengths or shapes."
        )
        return Calibration(notes=(note,))
    return Calibration(float(f"{width:.9g}"), unit)


def chosen(own: Calibration, size: float | None, unit: str | None) -> Calibration:
    """A typed size, in µm unless a unit is given; or else the file's own, in any given unit."""
    if unit is not None and not isinstance(unit, str):
        raise InputError(f"unit={unit!r} is not known. Give a name, such as 'µm' or 'mm'.")
    wanted = _spelled(unit or MICROMETRE)
    if size is not None:
        check_number("pixel_size", size, 0, above=True)
        if own.size is None or (own.size, own.unit) == (size, wanted):
            return Calibration(float(size), wanted)
        note = f"The given pixel size replaces the file's {own.size:g} {own.unit}."
        return Calibration(float(size), wanted, (note,))
    if own.size is None or not unit or wanted == own.unit:
        return own
    if not {wanted, own.unit} <= _MICROMETRES.keys():
        raise InputError(
            f"The file's {own.unit} cannot be converted to {wanted}. Give a pixel size as well."
        )
    return Calibration(own.size * _MICROMETRES[own.unit] / _MICROMETRES[wanted], wanted)


def for_imagej(size: float, unit: str) -> tuple[float, str]:
    """A pixel size in ImageJ's ASCII, and in no unit that could be taken for one of print.

    >>> for_imagej(2, "inch")
    (50800, 'micron')
    """
    if unit in (MICROMETRE, "inch", "cm"):
        return size * _MICROMETRES[unit], "micron"
    return size, re.sub(r"[^ -~]", lambda letter: f"\\u{ord(letter[0]):04X}", unit)


def _spelled(unit: str) -> str:
    unit = re.sub(r"\\u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), unit)
    return _SPELLINGS.get(unit.strip().lower().removesuffix("s"), unit.strip())


def _is_for_print(width: float, unit: str) -> bool:
    """Cameras and editors fill in a resolution for paper, which says nothing of the subject."""
    if unit not in ("inch", "cm"):
        return False
    dpi = _MICROMETRES["inch"] / (width * _MICROMETRES[unit])
    if unit == "inch":
        return dpi <= max(_PRINT_DPI) * (1 + _ROUNDING)
    return width == 1 or any(math.isclose(dpi, usual, rel_tol=0.015) for usual in _PRINT_DPI)
