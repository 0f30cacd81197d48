"""For each kind of file, its header and its cells as they are stored. Readers call these lazily."""

import csv
import datetime
import io
import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

import pandas as pd
import pyarrow as pa

from mapcore.io.tables.raw import RawColumn, Stored
from mapcore.io.tables.readers.cells import empty_rows

_LINE_END = re.compile(rb"\r*\n|\r")


class _TimeText(str):
    """A workbook's date or time: text to the readers, but its class tells what it was."""

    __slots__ = ()


_TIME_TEXTS = {
    kind: type(kind, (_TimeText,), {"__slots__": ()})
    for kind in ("date", "datetime", "time", "timedelta")
}


def time_text(members: dict[str, Any]) -> Any:
    """The JSON hook that turns ``{"date": "2024-03-31"}`` into such text."""
    kind = next(iter(members))
    return _TIME_TEXTS[kind](members[kind]) if kind in _TIME_TEXTS else members


def of_text(text: bytes, start: int, line: int, separator: str, names: Sequence[str]) -> Stored:
    """The header on ``line`` of text whose rows begin at byte ``start``. Those need no help."""
    ends = _LINE_END.findall(text, 0, start)[-1:] or _LINE_END.findall(text, 0, 2**20)[-1:]
    lines = io.StringIO(text[:start].decode(), newline="")
    try:
        rows = csv.reader(islice(lines, max(line - 1, 0), None), delimiter=separator)
        cells = next(rows, []) if line else []
    except csv.Error:  # A name too long for the module.
        cells = []
    # Where the names had to be moved over their columns, they are kept in place of the cells.
    header = [c if c.split() == n.split() else n for c, n in zip(cells, names, strict=False)]
    return Stored(header, [], ends[0][-2:].decode() if ends else Stored.line_end)


def of_grid(header: Sequence[Any], rows: Sequence[Sequence[Any]], raw: list[RawColumn]) -> Stored:
    """Cells that each have their own type. ``raw`` are the same rows' columns."""
    kept = [row for row, empty in zip(rows, empty_rows(raw), strict=True) if not empty]
    columns = [pd.Series(map(_value, cells), dtype=object) for cells in zip(*kept, strict=True)]
    blank = pa.chunked_array([pa.nulls(len(kept), pa.string())])
    return Stored([*map(_value, header)], [c if c.count() else blank for c in columns])


def of_arrow(own: dict[int, tuple[str, pa.ChunkedArray]], raw: list[RawColumn]) -> Stored:
    """``own`` has the name and cells of those ``raw`` columns that were not spread from another."""
    kept, columns = ~empty_rows(raw), []
    for j, column in enumerate(raw):
        if j in own:
            cells = own[j][1]
            # Rows cannot be picked from a view.
            cells = cells.cast(pa.large_string()) if cells.type == pa.string_view() else cells
            column = pd.Series(pd.arrays.ArrowExtensionArray(cells))
        columns.append(column[kept] if isinstance(column, pd.Series) else column.filter(kept))
    return Stored([own[j][0] if j in own else None for j in range(len(raw))], columns)


def _value(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return int(cell)
    if not isinstance(cell, _TimeText):
        return cell
    if (kind := type(cell).__name__) != "timedelta":
        return getattr(datetime, kind).fromisoformat(cell)
    hours, minutes, seconds = map(float, cell.removeprefix("-").split(":"))
    length = datetime.timedelta(hours=hours, minutes=minutes, seconds=seconds)
    return -length if cell.startswith("-") else length
