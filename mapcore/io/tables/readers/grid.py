"""From rows of cells, perhaps under titles and a header, to a RawTable."""

from itertools import islice
from typing import Any

import pandas as pd

from mapcore.errors import InputError
from mapcore.io.tables.dialect import no_rows
from mapcore.io.tables.header import find_start
from mapcore.io.tables.notes import head_notes, total_notes
from mapcore.io.tables.options import Detected, ReadOptions
from mapcore.io.tables.raw import RawTable
from mapcore.io.tables.readers.cells import name_text, to_column, without_empty_rows

_HEAD_ROWS = 200


def read_grid(
    name: str, kind: str, rows: list[list[Any]], options: ReadOptions, first_row: int = 1
) -> RawTable:
    """Read rows of equal length, None where empty. The first has the number ``first_row``."""
    texts = ((i, [name_text(cell) for cell in row]) for i, row in enumerate(rows))
    head = dict(islice(((i, row) for i, row in texts if any(row)), _HEAD_ROWS))
    if not head:
        raise no_rows(name)
    if options.header_row:
        start, named = max(options.header_row - first_row, min(head)), True
        start = next((i for i in head if i >= start), start)
        if start >= len(rows):
            raise InputError(
                f"{name} has no header in row {options.header_row}. Choose an earlier row."
            )
    else:
        position, named = find_start(list(head.values()), len(rows[0]))
        start, named = list(head)[position], named and options.header_row is None
    cells = zip(*rows[start + named :], strict=True)
    columns, notes = without_empty_rows(name, [to_column(c, options.decimal) for c in cells])
    notes = head_notes([row for i, row in head.items() if i < start], named, "row") + notes
    if not isinstance(columns[0], pd.Series):
        notes += total_notes(columns[0][-1])
    names = [name_text(cell) if named else "" for cell in rows[start]]
    detected = Detected(kind, header_row=start + first_row if named else 0)
    return RawTable(names, columns, detected, tuple(notes))
