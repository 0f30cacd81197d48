"""Apply a column's `Rule` to its cells. No cell's value depends on the other rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mapcore.errors import InputError, counted
from mapcore.io.tables.columns.rules import Rule
from mapcore.io.tables.columns.values import blank, is_parsed, is_spelled, parse_numbers
from mapcore.io.tables.raw import RawColumn

_NAMED_CELLS = 5
_MANY_CELLS = 10_000


@dataclass(frozen=True)
class Strays:
    """The words in a column of numbers: how many, and the first few with their rows."""

    count: int = 0
    named: tuple[str, ...] = ()

    def __add__(self, later: "Strays") -> "Strays":
        return Strays(self.count + later.count, (*self.named, *later.named)[:_NAMED_CELLS])

    def notes(self, name: str) -> list[str]:
        more = f" and {self.count - len(self.named):,} more" if self.count > len(self.named) else ""
        note = (
            f"'{name}' holds numbers, so {counted(self.count, 'other cell')} became missing: "
            f"{', '.join(self.named)}{more}."
        )
        return [note] if self.count else []


def apply_rule(
    name: str, column: RawColumn, rule: Rule, first_row: int = 1
) -> tuple[pd.Series, Strays]:
    """The typed cells, and those that did not fit. Rows count from ``first_row``."""
    if rule.type == "number" and not (isinstance(column, pd.Series) and column.dtype.kind in "iuf"):
        return _numbers(column, rule, first_row)
    cells = _other_cells(column, rule)
    return cells if rule.day_first is None else _timestamps(name, cells, rule.day_first), Strays()


def is_day_first(name: str, column: RawColumn, in_doubt: bool | None = None) -> bool:
    """Whether dates begin with the day. Where the cells do not tell, ``in_doubt`` must."""
    day_first, month_first, differ = _date_order(_other_cells(column, Rule("date")))
    if differ and not (day_first or month_first) and in_doubt is not None:
        return in_doubt
    if differ and day_first == month_first:
        raise _doubtful_dates(name)
    return day_first


def as_text(column: RawColumn) -> pa.ChunkedArray:
    if isinstance(column, pd.Series):
        column = pa.chunked_array([pa.array(np.asarray(column), from_pandas=True)])
    return column.cast(pa.string())


def _other_cells(column: RawColumn, rule: Rule) -> pd.Series:
    if is_parsed(column):
        return _series(column.to_numpy())
    if isinstance(column, pd.Series):
        if rule.type != "category" or column.dtype.kind not in "iuf":
            return column
        column = as_text(column)
    if rule.type == "category" and len(column) > _MANY_CELLS:
        # Tidy each distinct word once; most files need no change at all.
        words = column.unique().drop_null()
        if _words(words, rule).equals(words):
            return pd.Series(column, dtype="str")
    return pd.Series(_words(column, rule), dtype="str")


def _words(column: pa.ChunkedArray, rule: Rule) -> pa.ChunkedArray:
    text = pc.utf8_trim_whitespace(column)
    if rule.type == "category":
        text = pc.utf8_normalize(text, "NFC")  # macOS may store an accent apart from its letter
    # Identifiers and free text stay as written, even "NA".
    text = blank(text, is_spelled(text, rule.missing if rule.type == "category" else ("",)))
    return pc.utf8_lower(text) if rule.lower else text


def _date_order(cells: pd.Series) -> tuple[bool, bool, bool]:
    """Whether any date must begin with the day, any with the month, and whether it matters."""
    parts = cells.astype("str").str.extract(r"^(\d\d?)[-/.](\d\d?)[-/.]\d").astype(float)
    differ = (parts[0] - parts[1]).abs().sum() > 0
    return bool((parts[0] > 12).any()), bool((parts[1] > 12).any()), bool(differ)


def _timestamps(name: str, cells: pd.Series, day_first: bool) -> pd.Series:
    if cells.dtype.kind in "mM":
        return cells
    text = cells.astype("str")
    dates = pd.to_datetime(text, format="mixed", dayfirst=day_first, errors="coerce", utc=True)
    swapped = _date_order(text)[1 if day_first else 0]
    if swapped or dates.count() < text.count() or text.str.match(r"\d\d?:").any():
        raise _doubtful_dates(name)
    return dates.dt.tz_localize(None)


def _doubtful_dates(name: str) -> InputError:
    return InputError(
        f"The dates in '{name}' cannot all be read in just one way. "
        "Write them like 2024-03-31, or leave the column aside."
    )


def _numbers(column: RawColumn, rule: Rule, first_row: int) -> tuple[pd.Series, Strays]:
    if is_parsed(column):
        return _series(column.to_numpy()), Strays()
    text = as_text(column)
    values, stray = parse_numbers(text, rule.decimal)
    if rule.whole:
        with np.errstate(invalid="ignore"):
            integers = values.astype(np.int64)
        values = integers if (integers == values).all() else values
    named = [f"'{str(text[i])[:30]}' in row {i + first_row}" for i in stray[:_NAMED_CELLS]]
    return _series(values), Strays(stray.size, tuple(named))


def _series(values: np.ndarray) -> pd.Series:
    return pd.Series(values, copy=not values.flags.writeable)
