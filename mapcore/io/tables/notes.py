"""Notes on a table's layout, which text files and sheets share."""

import re
from collections.abc import Sequence

from mapcore.errors import counted
from mapcore.io.tables.columns.numbers import is_number

_TOTAL = re.compile(r"(grand )?totals?:?|sum|average|mean", re.IGNORECASE)


def head_notes(
    titles: Sequence[Sequence[str]], header: Sequence[str] | None, unit: str
) -> list[str]:
    """On the lines or rows skipped above the table, and on a missing header."""
    notes = []
    if titles:
        opening = next(filter(None, titles[0]))[:40]
        notes.append(f"Skipped {counted(len(titles), unit)} above the table, from '{opening}'.")
    if header is None:
        notes.append(
            "There is no header: the first row is data, and the columns are numbered. "
            "If it holds names, set the header line."
        )
    elif sum(map(is_number, header)) > max(len(header) / 2, 1):
        notes.append("The column names are numbers. If they are data, set the header line to 0.")
    return notes


def total_notes(first_cell: object) -> list[str]:
    """On a last row that looks like a sum of the others."""
    if not _TOTAL.fullmatch(str(first_cell)):
        return []
    return [
        f"The last row starts with '{first_cell}'. If it sums up the others, skip 1 row at the end."
    ]
