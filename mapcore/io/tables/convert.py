"""Apply a column's `Rule` to its cells. Nothing here depends on the other rows."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mapcore.errors import InputError, counted
from mapcore.io.tables.column_types import Rule
from mapcore.io.tables.numbers import blank, is_parsed, is_spelled, parse_numbers
from mapcore.io.tables.raw import RawColumn

_NAMED_CELLS = 5
_MANY_CELLS = 10_000


def apply_rule(
    name: str, column: RawColumn, rule: Rule, first_row: int = 1
) -> tuple[pd.Series, list[str]]:
    """The typed cells, and notes on any that did not fit. Rows count from ``first_row``."""
    if is_parsed(column):
        values = column.to_numpy()
        return pd.Series(values, copy=not values.flags.writeable), []
    if isinstance(column, pd.Series):
        numeric = column.dtype.kind in "iuf"
        if numeric == (rule.type == "number") or rule.type not in ("number", "category"):
            return column, []
        column = _as_text(column)
    if rule.type == "number":
        return _numbers(name, column, rule, first_row)
    if rule.type == "category" and len(column) > _MANY_CELLS:
        # Tidy each distinct word once; most files need no change at all.
        words = column.unique().drop_null()
        if _words(words, rule).equals(words):
            return pd.Series(column, dtype="str"), []
    return pd.Series(_words(column, rule), dtype="str"), []


def _words(column: pa.ChunkedArray, rule: Rule) -> pa.ChunkedArray:
    text = pc.utf8_trim_whitespace(column)
    if rule.type == "category":
        text = pc.utf8_normalize(text, "NFC")  # macOS may store an accent apart from its letter
    # Identifiers and free text stay as written, even "NA".
    text = blank(text, is_spelled(text, rule.missing if rule.type == "category" else ("",)))
    return pc.utf8_lower(text) if rule.lower else text


def parse_dates(name: str, cells: pd.Series) -> pd.Series:
    """Dates as timestamps, for use as a feature. Day and month must not be in doubt."""
    if cells.dtype.kind in "mM":
        return cells
    text = cells.astype("str")
    parts = text.str.extract(r"^(\d\d?)[-/.](\d\d?)[-/.]\d").astype(float)
    day_first, month_first = (parts[0] > 12).any(), (parts[1] > 12).any()
    dates = pd.to_datetime(text, format="mixed", dayfirst=day_first, errors="coerce", utc=True)
    doubtful = day_first == month_first and (parts[0] - parts[1]).abs().sum() > 0
    if doubtful or dates.count() < text.count() or text.str.match(r"\d\d?:").any():
        raise InputError(
            f"The dates in '{name}' cannot all be read in just one way. "
            "Write them like 2024-03-31, or leave the column aside."
        )
    return dates.dt.tz_localize(None)


def _as_text(cells: pd.Series) -> pa.ChunkedArray:
    return pa.chunked_array([pa.array(np.asarray(cells), from_pandas=True).cast(pa.string())])


def _numbers(
    name: str, text: pa.ChunkedArray, rule: Rule, first_row: int
) -> tuple[pd.Series, list[str]]:
    values, stray = parse_numbers(text, rule.decimal)
    if rule.whole:
        with np.errstate(invalid="ignore"):
            integers = values.astype(np.int64)
        values = integers if (integers == values).all() else values
    notes = []
    if stray.size:
        cells = [f"'{str(text[i])[:30]}' in row {i + first_row}" for i in stray[:_NAMED_CELLS]]
        more = f" and {stray.size - len(cells):,} more" if stray.size > len(cells) else ""
        notes.append(
            f"'{name}' holds numbers, so {counted(stray.size, 'other cell')} became missing: "
            f"{', '.join(cells)}{more}."
        )
    return pd.Series(values, copy=not values.flags.writeable), notes
