"""Apply a column's `Rule` to its cells. No cell's value depends on the other rows."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mapcore.errors import InputError, counted
from mapcore.io.tables.columns.notation import NOTES, WITHHELD, read_notated
from mapcore.io.tables.columns.rules import Rule
from mapcore.io.tables.columns.sampling import matches
from mapcore.io.tables.columns.values import (
    blank,
    is_parsed,
    is_spelled,
    missing_numbers,
    narrow_digits,
    parse_numbers,
)
from mapcore.io.tables.raw import RawColumn
from mapcore.spellings import MISSING_NUMBER

_NAMED_CELLS = 5
_MANY_CELLS = 10_000


@dataclass(frozen=True)
class Strays:
    """The cells in a column of numbers that are no plain numbers.

    ``count`` became missing, of which ``words`` are no marks such as `**`; the first are ``named``.
    ``notated`` has, for each kind that was read all the same, how many there are and the first.
    """

    count: int = 0
    named: tuple[str, ...] = ()
    words: int = 0
    notated: dict[str, tuple[int, str]] = field(default_factory=dict)

    def __add__(self, later: "Strays") -> "Strays":
        notated = dict(self.notated)
        for kind, (count, example) in later.notated.items():
            before, first = notated.get(kind, (0, example))
            notated[kind] = before + count, first
        named = (*self.named, *later.named)[:_NAMED_CELLS]
        return Strays(self.count + later.count, named, self.words + later.words, notated)

    def notes(self, name: str) -> list[str]:
        more = f" and {self.count - len(self.named):,} more" if self.count > len(self.named) else ""
        note = (
            f"'{name}' holds numbers, so {counted(self.count, 'other cell')} became missing: "
            f"{', '.join(self.named)}{more}."
        )
        notes = [note] if self.count else []
        for kind, sentence in NOTES.items():
            if kind in self.notated:
                count, example = self.notated[kind]
                said = sentence.format(name=name, cells=counted(count, "cell"), example=example)
                notes.append(f"{said} If that is wrong, set its type to category or text.")
        return notes


def apply_rule(
    name: str, column: RawColumn, rule: Rule, first_row: int = 1
) -> tuple[pd.Series, Strays]:
    """The typed cells, and those that did not fit. Rows count from ``first_row``."""
    if rule.type == "number":
        return _numbers(column, rule, first_row)
    if rule.day_first is None:
        return _other_cells(column, rule), Strays()
    return _timestamps(name, _date_cells(column, rule), rule.day_first), Strays()


def is_day_first(name: str, column: RawColumn, rule: Rule, in_doubt: bool | None = None) -> bool:
    """Whether dates begin with the day. Where the cells do not tell, ``in_doubt`` must."""
    day_first, month_first, differ = _date_order(_date_cells(column, rule))
    if differ and not (day_first or month_first) and in_doubt is not None:
        return in_doubt
    if differ and day_first == month_first:
        raise _doubtful_dates(name)
    return day_first


def arrow_text(column: RawColumn) -> pa.ChunkedArray:
    if isinstance(column, pd.Series):
        column = pa.chunked_array([pa.array(np.asarray(column), from_pandas=True)])
    return column.cast(pa.string())


def _date_cells(column: RawColumn, rule: Rule) -> pd.Series:
    """Dates that are to be parsed cannot keep their "NA"."""
    usual = rule.missing == ("",)
    return _other_cells(column, replace(rule, missing=MISSING_NUMBER) if usual else rule)


def _other_cells(column: RawColumn, rule: Rule) -> pd.Series:
    if is_parsed(column):
        return _series(column.to_numpy())
    if isinstance(column, pd.Series):
        if rule.missing != ("",):
            words = column.astype("str").str.lower().str.removesuffix(" 00:00:00")
            column = column.mask(words.isin(rule.missing))
        if rule.type != "category" or column.dtype.kind not in "iuf":
            return column
        column = arrow_text(column)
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
    text = blank(text, is_spelled(text, rule.missing))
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
    strays = Strays()
    if is_parsed(column):
        cells = _series(column.to_numpy())
    elif isinstance(column, pd.Series) and column.dtype.kind in "iufm":
        cells = column.dt.total_seconds() if column.dtype.kind == "m" else column
    else:
        text = arrow_text(column)
        values, odd = parse_numbers(text, rule.decimal, rule.missing)
        if odd.size:
            cells = pc.utf8_trim_whitespace(text.take(odd).combine_chunks())
            values[odd], strays = _odd_numbers(cells, odd + first_row, rule)
        if rule.whole:
            with np.errstate(invalid="ignore"):
                integers = values.astype(np.int64)
            values = integers if (integers == values).all() else values
        cells = _series(values)
    if (codes := missing_numbers(rule.missing)) and (gaps := np.isin(cells, codes)).any():
        cells = pd.Series(np.where(gaps, np.nan, cells)).astype(
            pd.SparseDtype(float, 0) if isinstance(cells.dtype, pd.SparseDtype) else float
        )
    return cells, strays


def _odd_numbers(cells: pa.Array, rows: np.ndarray, rule: Rule) -> tuple[np.ndarray, Strays]:
    values, kinds = read_notated(narrow_digits(cells), rule.decimal, rule.notation)
    notated = {}
    for kind, found in kinds.items():
        if found.any():
            i = found.argmax()
            example = f"'{cells[i]}' in row {rows[i]} is {values[i]:.15g}"
            notated[kind] = int(found.sum()), example
    lost = np.flatnonzero(np.isnan(values))
    named = tuple(f"'{str(cells[i])[:30]}' in row {rows[i]}" for i in lost[:_NAMED_CELLS])
    return values, Strays(
        lost.size, named, lost.size - matches(cells.take(lost), WITHHELD), notated
    )


def _series(values: np.ndarray) -> pd.Series:
    return pd.Series(values, copy=not values.flags.writeable)
