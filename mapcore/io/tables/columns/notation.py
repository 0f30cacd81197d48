"""Measurements that are more than a number: `<0.6`, `61.5 e`, `$174K`, `1:30.7`."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapcore.io.tables.columns.values import UNIT, parse_numbers

WITHHELD = (
    r"^(?:[^\pL\d]+|[(\[]\pL{1,3}[)\]]|: ?[a-z]{1,3}|[xX]|< ?\pL{2,4}|ND|BDL"
    r"|(?i:[nk]\. ?\pL\.|\pL* ?suppressed|withheld|confidential|redacted))$"
)
"""What statistics and laboratories print in place of a number: `**`, `(D)`, `<LOD`, `n.d.`."""

_POWERS = {
    **dict.fromkeys(("k", "thousand", "tsd"), 3),
    **dict.fromkeys(("m", "mn", "mm", "million", "mio"), 6),
    **dict.fromkeys(("b", "bn", "billion", "mrd"), 9),
    **dict.fromkeys(("t", "tn", "trillion"), 12),
}
_WORDS = r"(?i:thousand|[mb]illion|trillion|bn|mn|tn|tsd|mio|mrd)"
_BOUND = r"(?P<bound>[<>]=?|[≤≥~≈])?\s*"
_TAIL = (
    rf"(?P<unit>\s?{UNIT})?(?P<plus>\+)?"
    r"(?P<flag>\s+(?:[bcdefnprsuz]{1,3}|[EJPRU])"
    r"|\s*(?:[*†‡]+|[(\[][A-Za-z]{1,2}[)\]]|(?:\[\d{1,3}\])+))?$"
)
# Without a currency, "5m" is a length and "273 K" a temperature.
_NOTATED = (
    rf"^{_BOUND}(?P<number>[-+−]?(?:{UNIT}\s?)?[-−]?[.,]?\d(?:[\d.,'’\s\pZ]*\d)?(?:[eE][-+]?\d+)?)"
    rf"(?P<scale>\s?(?:{_WORDS}\.?|MM|[kKmMbBT]))??{_TAIL}"
)
_SURE_SCALE = rf"\d[kKM]\b|[.,]\d+B\b|\d\s?{_WORDS}|[$€£¥₹].*\d\s?[kKmMbBT]|\d\s?[kKmMbBT]\s?{UNIT}"
_MEASURE = (
    r"\d\s?(?P<unit>(?:°\s?[CF]?|[kcmµμn]m[23²³]?|m[23²³]|[kmµμn]?g|[mdcµμ][lL]|[kMG]?(?:Wh?|Hz)"
    r"|[hkM]?Pa|[kKMGT]B|[mµμ]?mol|mmHg|ms|lbs?|oz|ft|mph|kmpl|cc|b?hp|rpm|bpm|ppm|kcal|dB"
    r"|sq ?ft|(?:year|month|week|mile)s)(?:/\pL{1,3}[23²³]?)?|m/s)$"
    r"|\d\s(?P<letter>[mlLV])$"
)

_SECONDS = r"(?P<s>[0-5]\d(?:[.,]\d+)?)"
_CLOCK = rf"^(?P<sign>[-+])?(?:(?P<d>\d+) days?,? )?(?:(?P<h>\d+):)?(?P<m>\d+):{_SECONDS}$"
_AMOUNT = r"\d+(?:[.,]\d+)?"
_SPOKEN = (
    rf"(?i)^(?P<sign>-)?(?:PT)?(?:(?P<d>{_AMOUNT}) ?d(?:ays?)? ?)?"
    rf"(?:(?P<h>{_AMOUNT}) ?h(?:rs?|ours?)? ?)?(?:(?P<m>{_AMOUNT}) ?m(?:ins?|inutes?)? ?)?"
    rf"(?:(?P<s>{_AMOUNT}) ?s(?:ecs?|econds?)?)?$"
)
_DURATION = r"^[-+]?(?:\d+ days?,? )?\d+(?::[0-5]\d){1,2}(?:[.,]\d+)?$"
_TWO_UNITS = r"(?i)^(?:PT)?\d+ ?[dhm][a-z]* ?\d+(?:[.,]\d+)? ?[hms]|^PT\d+[HMS]$"
_ONE_UNIT = r"(?i)^\d+(?:[.,]\d+)?(?: h| ?(?:day|hr|hour|min|minute|sec|second)s?)$"
_FEW_CHOICES = 10  # So few, such as "15 min" and "30 min", are categories.
_NO_TIME_OF_DAY = r"^[-+]|day|^(?:2[5-9]|[3-9]\d|\d{3,}):|^\d+:\d\d[.,]"
_DURATION_NAME = re.compile(
    r"\b(?:duration|dauer|duree|duracion|elapsed|laps?|laptime|length|runtime|pace|split|spent"
    r"|taken|wait|delay)\b"
)
_CLOCK_NAME = re.compile(
    r"\b(?:start|begin|end|arriv|depart|open|clos|clock|sunrise|sunset|wake|uhrzeit|hora\b|heure\b"
    r"|at$|of day)"
)

NOTES = {
    "bound": "'{name}' has {cells} with a bound or an estimate, counted at the number given: "
    "{example}.",
    "flag": "'{name}' has {cells} with a flag after the number, which was left off: {example}.",
    "scale": "'{name}' has {cells} with a multiple, which was written out: {example}.",
    "unit": "'{name}' has {cells} with the same unit, which was left off: {example}.",
    "duration": "'{name}' has {cells} with a duration, read as seconds: {example}.",
}


@dataclass(frozen=True)
class Notation:
    """Whether a column may hold multiples and durations. Elsewhere, 12B is no 12 billion.

    ``unit`` is the one unit of measure that its numbers carry, if any.
    """

    scaled: bool = False
    timed: bool = False
    unit: str = ""

    @classmethod
    def shown_by(cls, words: str, cells: pa.Array, numeric: bool) -> "Notation":
        """By a name's ``words`` and a sample. ``numeric`` says that the type was set to number."""
        timed = _are_durations(words, cells)
        unit = "" if timed else _shared_unit(cells)
        return cls(numeric or _any(cells, _SURE_SCALE), numeric or timed, unit)


def _shared_unit(cells: pa.Array) -> str:
    """The unit after most numbers. Nothing is converted, so there may be no second one."""
    parts = _groups(cells, _MEASURE)
    found = pc.if_else(pc.equal(parts["unit"], ""), parts["letter"], parts["unit"])
    units = found.drop_null().unique().to_pylist()
    numbers = pc.sum(pc.match_substring_regex(cells, r"\d")).as_py()
    return units[0] if len(units) == 1 and len(found) - found.null_count > numbers / 2 else ""


def _without_unit(cells: pa.Array, unit: str) -> pa.Array:
    return pc.replace_substring_regex(cells, rf"(\d)\s?\Q{unit}\E$", r"\1") if unit else cells


def _are_durations(words: str, cells: pa.Array) -> bool:
    clock = cells.filter(pc.match_substring_regex(cells, _DURATION))
    if not len(clock):
        spoken = cells.filter(pc.match_substring_regex(cells, _ONE_UNIT)).unique()
        return _any(cells, _TWO_UNITS) or len(spoken) > _FEW_CHOICES
    # Times of day would reach ten o'clock, or be padded.
    early = pc.all(pc.match_substring_regex(clock, r"^(?:\d|00):\d\d:")).as_py()
    early = early and not _CLOCK_NAME.search(words)
    return early or _any(clock, _NO_TIME_OF_DAY) or bool(_DURATION_NAME.search(words))


def without_notation(cells: pa.Array, notation: Notation) -> pa.Array:
    """The cells, each notated one as a plain number, to judge a column's type and marks by."""
    cells = _without_unit(cells, notation.unit)
    if not _any(cells, r"^(?:[^\pL\d]*|PT|.{0,2}\$|[A-Z]{3} ?)\d.*[^\d.,]|^[<>≤≥~≈]"):
        return cells
    parts, _ = _parts(cells, notation)
    number = pc.binary_join_element_wise(parts["number"], parts["unit"], pa.scalar("", cells.type))
    bare = pc.coalesce(number, cells)
    if notation.timed and np.isfinite(seconds := _seconds(cells)).any():
        # Whole milliseconds stay distinct, and say nothing of the decimal mark.
        whole = pa.array(np.round(seconds * 1000), from_pandas=True).cast(pa.int64(), safe=False)
        return pc.coalesce(whole.cast(cells.type), bare)
    return bare


def read_notated(
    cells: pa.Array, decimal: str, notation: Notation
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Floats, NaN for any other cell, and for each kind in `NOTES` the cells that have it.

    >>> cells = pa.array(["<0.6", "61.5 e", "$1.1M", "1:30.5", "x"])
    >>> read_notated(cells, ".", Notation(True, True))[0].tolist()
    [0.6, 61.5, 1100000.0, 90.5, nan]
    """
    written, cells = cells, _without_unit(cells, notation.unit)
    parts, powers = _parts(cells, notation)
    values = parse_numbers(pa.chunked_array([parts["number"]]), decimal)[0]
    # Rounding undoes the binary error in 1.1 × 10⁶.
    values = np.where(powers > 0, np.round(values * 10.0**powers, 3), values)
    seconds = _seconds(cells) if notation.timed else np.full(len(cells), np.nan)
    timed = np.isfinite(seconds) & np.isnan(values)
    has = {key: _filled(part) & np.isfinite(values) for key, part in parts.items()}
    if notation.timed and _any(cells, f"{_TWO_UNITS}|{_DURATION}"):
        timed = np.isfinite(seconds)  # Among durations, the s of "45 s" is no flag.
    kinds = {"bound": has["bound"] | has["plus"], "flag": has["flag"] & ~timed}
    kinds["unit"] = np.isfinite(values) & (np.asarray(written) != np.asarray(cells))
    return np.where(timed, seconds, values), kinds | {"scale": has["scale"], "duration": timed}


def _parts(cells: pa.Array, notation: Notation) -> tuple[dict[str, pa.Array], np.ndarray]:
    """The pattern's groups, and each cell's power of ten. Other cells have a null number."""
    parts = _groups(cells, _NOTATED)
    word = pc.ascii_lower(pc.utf8_trim(parts["scale"], " .\t"))
    position = pc.index_in(word, value_set=pa.array(list(_POWERS))).fill_null(-1)
    powers = np.array([*_POWERS.values(), 0])[position.to_numpy()]
    if powers.any():
        sure = pc.match_substring_regex(cells, rf"{_SURE_SCALE}|\dB\b")
        usable = (powers == 0) | (sure.to_numpy(zero_copy_only=False) & notation.scaled)
        parts["number"] = pc.if_else(usable, parts["number"], None)
    return parts, powers


def _seconds(cells: pa.Array) -> np.ndarray:
    seconds = np.full(len(cells), np.nan)
    for pattern in (_CLOCK, _SPOKEN):
        parts = _groups(cells, pattern)
        total = np.zeros(len(cells))
        for key, size in (("d", 86400), ("h", 3600), ("m", 60), ("s", 1)):
            digits = pc.utf8_lpad(pc.replace_substring(parts[key], ",", "."), 1, "0")
            total += size * digits.cast(pa.float64()).to_numpy(zero_copy_only=False)
        total[pc.equal(parts["sign"], "-").fill_null(False).to_numpy(zero_copy_only=False)] *= -1
        found = np.any([_filled(parts[key]) for key in "dhms"], axis=0)
        seconds = np.where(found, np.round(total, 9), seconds)
    return seconds


def _groups(cells: pa.Array, pattern: str) -> dict[str, pa.Array]:
    found = pc.extract_regex(cells, pattern)
    return dict(zip(found.type.names, found.flatten(), strict=True))


def _filled(part: pa.Array) -> np.ndarray:
    return pc.not_equal(part, "").fill_null(False).to_numpy(zero_copy_only=False)


def _any(cells: pa.Array, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells, pattern)).as_py())
