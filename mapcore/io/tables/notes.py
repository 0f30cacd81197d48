"""Notes on a table's layout, which text files and sheets share."""

import re
from collections.abc import Sequence

from mapcore.errors import counted

_TOTAL = re.compile(r"(grand )?totals?:?|sum|average|mean", re.IGNORECASE)


def head_notes(titles: Sequence[Sequence[str]], named: bool, unit: str) -> list[str]:
    """On the lines or rows skipped above the table, and on a missing header."""
    notes = []
    if titles:
        opening = next(filter(None, titles[0]))[:40]
        notes.append(f"Skipped {counted(len(titles), unit)} above the table, from '{opening}'.")
    if not named:
        notes.append("There is no header: the first row is data, and the columns are numbered.")
    return notes


def total_notes(first_cell: object) -> list[str]:
    """On a last row that looks like a sum of the others."""
    if not _TOTAL.fullmatch(str(first_cell)):
        return []
    return [f"The last row starts with '{first_cell}'. If it sums up the others, remove it."]
