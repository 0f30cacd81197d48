"""Read and write a number in its column's notation: `$174K`, `95 min`, `1h 35m` or `1:30.7`."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from mapcore.io.tables.columns.notation import Notation, read_notated

_CLOCK = re.compile(r"[-+]?(\d+ days?,? )?(\d+)((?::\d\d){1,2})(?:([.,])(\d+))?")
_AMOUNT = re.compile(r"(\d+(?:[.,]\d+)?)(\D*)")
_SECONDS = {"d": 86_400, "h": 3_600, "m": 60, "s": 1}
_SIGNS = re.compile(r"^[-+−<>=≤≥~≈ ]+|(?<=\D)[-−]|\+$")


def column_notation(cells: Iterable[Any], values: Iterable[float], decimal: str) -> Notation:
    """The notation by which these cells gave these values."""
    pairs = [(c, v) for c, v in zip(cells, values, strict=True) if isinstance(c, str)]
    texts = pa.array([cell.strip() for cell, _ in pairs], pa.string())
    if not pairs:
        return Notation()
    read, kinds = read_notated(texts, decimal, Notation(scaled=True, timed=True))
    agree = read == [value for _, value in pairs]
    return Notation(bool(kinds["scale"][agree].any()), bool(kinds["duration"][agree].any()))


def notated_numbers(texts: list[str], decimal: str, notation: Notation) -> np.ndarray:
    """The values of the texts that are multiples or durations, and NaN for the others."""
    if not (texts and (notation.scaled or notation.timed)):
        return np.full(len(texts), np.nan)
    values, kinds = read_notated(pa.array(texts, pa.string()), decimal, notation)
    return np.where(kinds["scale"] | kinds["duration"], values, np.nan)


def written_like(value: float, model: str, decimal: str, notation: Notation) -> str | None:
    """``value`` in the notation of the cell ``model``, if it has one that gives the value back."""
    model = _SIGNS.sub("", model.strip())
    # An export would guard a minus before such text, as it does a formula.
    if value < 0 or np.isnan(notated_numbers([model], decimal, notation)[0]):
        return None
    amounts = list(_AMOUNT.finditer(model))
    if clock := _CLOCK.fullmatch(model):
        text = _clock(value, clock, decimal)
    elif notation.timed and all(amount[2].strip()[:1].lower() in _SECONDS for amount in amounts):
        text = model[: amounts[0].start()] + _spoken(value, amounts, decimal)
    else:
        before, after = model[: amounts[0].start()], amounts[-1][2]
        unit = notated_numbers([f"{before}1{after}"], decimal, notation)[0]
        text = before + _digits(value / unit, decimal) + after
    return text if notated_numbers([text], decimal, notation)[0] == value else None


def _clock(seconds: float, model: re.Match[str], decimal: str) -> str:
    digits, _, fraction = _digits(seconds, ".").partition(".")
    whole, days = int(digits), ""
    if model[1]:
        n_days, whole = divmod(whole, _SECONDS["d"])
        days = re.sub(r"\d+", str(n_days), model[1])
    fields = ""
    for _ in range(model[3].count(":")):
        whole, part = divmod(whole, 60)
        fields = f":{part:02}{fields}"
    first = str(whole).zfill(len(model[2]) if model[2].startswith("0") else 1)
    fraction = fraction.ljust(len(model[5] or ""), "0")
    return days + first + fields + ((model[4] or decimal) + fraction if fraction else "")


def _spoken(seconds: float, amounts: list[re.Match[str]], decimal: str) -> str:
    """Whole numbers of the model's units, with what is left in the last."""
    text = ""
    for amount in amounts:
        unit = _SECONDS[amount[2].strip()[0].lower()]
        count, seconds = (seconds / unit, 0) if amount is amounts[-1] else divmod(seconds, unit)
        text += _digits(count, decimal) + amount[2]
    return text


def _digits(number: float, decimal: str) -> str:
    return np.format_float_positional(number, precision=9, trim="-").replace(".", decimal)
