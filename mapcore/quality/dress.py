"""Write a new value like the cells around it: their currency, marks, notation or date format."""

import datetime as dt
import re
import warnings
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.tseries.api import guess_datetime_format

from mapcore.errors import InputError
from mapcore.io.export.as_written import as_text
from mapcore.io.tables.columns.notation import Notation
from mapcore.io.tables.columns.values import parse_numbers
from mapcore.io.tables.written import Layout
from mapcore.quality.notated import column_notation, notated_numbers, written_like

_MODEL_CELLS = 500
_DAY_SECONDS = 86_400
_PARTS = re.compile(r"([^\d.,]*)([.,]?\d(?:[\d.,'’\s]*\d)?)(\D*)")
_SIGNS = re.compile(r"[-+−()<>≤≥~]")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ][\d:.]+)?")


def dressed(
    new: list[Any], rows: np.ndarray, values: pd.Series, cells: pd.Series, kind: str, layout: Layout
) -> tuple[list[Any], list[Any]]:
    """What is to go into these rows of a column, as values and as written. None is a blank."""
    sound = values.dropna().index.difference(pd.Index(rows))
    sound = sound[:: max(len(sound) // _MODEL_CELLS, 1)] if len(sound) else values.dropna().index
    write: Any
    if kind == "number":
        write = _Numbers.like(values, cells, sound, layout)
        notation = column_notation(cells.loc[sound], values.loc[sound], write.layout.decimal)
        if notation.scaled or notation.timed:
            write = _Notated(write, notation, values.loc[sound].abs())
    elif kind == "date":
        write = _Dates(values, cells, cells.loc[sound].tolist())
    else:
        write = _Words(values, cells, layout.decimal)
    pairs = [(None, None) if v is None else write(v, row) for v, row in zip(new, rows, strict=True)]
    return [value for value, _ in pairs], [cell for _, cell in pairs]


def number_in(value: Any, layout: Layout) -> float:
    """A number, or the one that a user typed with the table's decimal mark or the other; or NaN."""
    if isinstance(value, int | float | np.number) and np.isfinite(value):
        return float(value)
    for mark in dict.fromkeys([layout.decimal, ".", ","]):
        if np.isfinite(number := _parsed([str(value)], mark)[0]):
            return float(number)
    return np.nan


def _parsed(texts: list[str], decimal: str) -> np.ndarray:
    return parse_numbers(pa.chunked_array([texts], pa.string()), decimal)[0]


@dataclass(frozen=True)
class _Numbers:
    """``around`` has the usual text before and after the digits; None if cells are numbers."""

    values: pd.Series
    cells: pd.Series
    layout: Layout
    around: tuple[str, str] | None
    group: str = ""
    places: int = 0
    model: Any = None

    @classmethod
    def like(
        cls, values: pd.Series, cells: pd.Series, sound: pd.Index, layout: Layout
    ) -> "_Numbers":
        models = zip(cells.loc[sound], values.loc[sound].abs(), strict=True)
        parts = [(p, v) for c, v in models if isinstance(c, str) and (p := _PARTS.fullmatch(c))]
        if not isinstance(cells.dtype, pd.StringDtype) and len(parts) <= len(sound) / 2:
            return cls(values, cells, layout, None, model=next(iter(cells.loc[sound]), None))
        # A column may have a mark of its own. A cell such as 174K is no model.
        digits, sizes = [p[2] for p, _ in parts], np.array([size for _, size in parts])
        fits = {mark: _parsed(digits, mark) == sizes for mark in (layout.decimal, ".", ",")}
        mark = max(fits, key=lambda mark: fits[mark].sum())
        plain = [p for (p, _), fit in zip(parts, fits[mark], strict=True) if fit]
        around = Counter(_around(p) for p in plain).most_common(1)
        groups = re.findall(r"\D", "".join(p[2].partition(mark)[0] for p in plain))
        places = min((len(p[2].partition(mark)[2]) for p in plain), default=0)
        usual = around[0][0] if around else ("", "")
        return cls(values, cells, Layout(decimal=mark), usual, "".join(groups[:1]), places)

    def __call__(self, given: Any, row: int) -> tuple[float, Any]:
        value, mark = number_in(given, self.layout), self.layout.decimal
        if np.isnan(value):
            raise InputError(
                f"'{self.values.name}' holds numbers, and '{given}' is none. "
                "Type a number, or blank it."
            )
        if self.around is None:
            return value, _stored_like(value, self.model)
        before, after = self.around
        own = _PARTS.fullmatch(cell) if isinstance(cell := self.cells.at[row], str) else None
        if own and _parsed([own[2]], mark)[0] == abs(self.values.at[row]):
            before, after = _around(own)
        whole, _, fraction = np.format_float_positional(abs(value)).partition(".")
        digits = (
            f"{int(whole):,}".replace(",", self.group) + mark + fraction.ljust(self.places, "0")
        )
        text, sign = before.lstrip() + digits.removesuffix(mark) + after, "-" * (value < 0)
        return value, before[: len(before) - len(before.lstrip())] + sign + text


@dataclass(frozen=True)
class _Notated:
    """Multiples and durations follow the cell that is nearest in size, or else stay plain."""

    plain: _Numbers
    notation: Notation
    sizes: pd.Series

    def __call__(self, given: Any, row: int) -> tuple[float, Any]:
        mark = self.plain.layout.decimal
        typed = notated_numbers([str(given)], mark, self.notation)[0]
        value, cell = self.plain(given if np.isnan(typed) else typed, row)
        nearest = (self.sizes[self.sizes > 0] - abs(value)).abs().nsmallest(1).index
        for model in self.plain.cells.loc[nearest]:
            cell = written_like(value, str(model), mark, self.notation) or cell
        return value, cell


def _stored_like(value: float, model: Any) -> Any:
    """A number, or the duration of so many seconds where the file stores durations as such."""
    if isinstance(model, dt.time) and 0 <= value < _DAY_SECONDS:
        return (dt.datetime.min + dt.timedelta(seconds=value)).time()
    if isinstance(model, dt.timedelta):
        return dt.timedelta(seconds=value)
    return int(value) if value.is_integer() else value


def _around(parts: re.Match[str]) -> tuple[str, str]:
    return _SIGNS.sub("", parts[1]), _SIGNS.sub("", parts[3])


class _Dates:
    """A date given like 2024-03-31 takes the column's format. Other text stays as it was typed."""

    def __init__(self, values: pd.Series, cells: pd.Series, models: list[Any]) -> None:
        self._values, self._cells = values, cells
        self._model = next((cell for cell in models if isinstance(cell, dt.date)), None)
        self._format = _date_format([cell.strip() for cell in models if isinstance(cell, str)])

    def __call__(self, given: Any, row: int) -> tuple[Any, Any]:
        is_time = isinstance(given, dt.date) or bool(_ISO.fullmatch(str(given)))
        pattern = None if is_time else self._format or "ISO8601"
        time = pd.to_datetime(given, format=pattern, errors="coerce")
        typed = self._values.dtype.kind == "M"
        if pd.isna(time) and (typed or is_time):
            name = self._values.name
            raise InputError(
                f"'{name}' holds dates, and '{given}' is none. Write it like 2024-03-31."
            )
        if pd.isna(time):
            return str(given), str(given)
        if (zone := getattr(self._model, "tzinfo", None)) and time.tzinfo is None:
            time = time.tz_localize(zone)
        if self._model is None:
            # A format without a time of day must not cost a date its time.
            text = time.strftime(self._format) if self._format and is_time else as_text(given)
            kept = pd.to_datetime(text, format=self._format, errors="coerce") == time
            cell = text if kept else as_text(given)
        else:
            day = type(self._model) is dt.date and time == time.normalize()
            cell = time.date() if day else time.to_pydatetime()
        return time if typed else as_text(cell), cell


def _date_format(texts: list[str]) -> str | None:
    """The format that reads the most cells, unless day and month could be either way round."""
    with warnings.catch_warnings(action="ignore"):
        guesses = {guess_datetime_format(t, first) for t in texts[:10] for first in (False, True)}
    counts = Counter[str]()
    for guess in sorted(filter(None, guesses)):
        if not guess.startswith(("%Y-%d", "%Y/%d", "%Y.%d", "%m.")):
            with suppress(ValueError):
                counts[guess] = pd.to_datetime(
                    pd.Series(texts), format=guess, errors="coerce"
                ).count()
    best = counts.most_common(2)
    return best[0][0] if best and (len(best) == 1 or best[0][1] > best[1][1]) else None


class _Words:
    """Where a file stores a category as a number or a flag, a known one is stored so again."""

    def __init__(self, values: pd.Series, cells: pd.Series, decimal: str) -> None:
        self._decimal, self._known = decimal, {}
        if not isinstance(cells.dtype, pd.StringDtype):
            first = values.dropna().drop_duplicates()
            for value, cell in zip(first, cells.loc[first.index], strict=True):
                if not isinstance(cell, str):
                    self._known[str(value)] = self._known[as_text(cell, decimal)] = value, cell

    def __call__(self, given: Any, row: int) -> tuple[Any, Any]:
        text = given if isinstance(given, str) else as_text(given, self._decimal)
        return self._known.get(text, (text, text))
