"""Where a table starts below its titles, and whether its first row holds names."""

import re

import numpy as np

from mapcore.io.tables.numbers import is_number
from mapcore.io.tables.spellings import DATE, MISSING_NUMBER

Row = list[str]
_BODY_ROWS = 30


def find_start(rows: list[Row], width: int) -> tuple[int, bool]:
    """The index of the table's first row, and whether that row is a header. No row is blank.

    >>> find_start([["Survey", ""], ["x", "y"], ["1", "2"]], 2), find_start([["1", "2"]], 2)
    ((1, True), (0, False))
    """
    most = max(_filled(row) for row in rows if len(row) == width)
    usable = [i for i, row in enumerate(rows) if len(row) == width]
    usable = [i for i in usable if not _is_comment(rows[i], most)] or usable
    full = next((i for i in usable if _filled(rows[i]) > most / 2), usable[0])
    body = [rows[i] for i in usable if i > full]
    evidence = _names_columns(rows[full], body)
    if evidence:
        return full, True
    # The row may be data, so those above it are titles only if they are lone words.
    start = full
    while start > 0 and not _is_title(rows[start - 1], most):
        start -= 1
    if start < full and len(rows[start]) != width:
        return full - 1 if len(rows[full - 1]) != width else start, True
    return start, _names_columns(rows[start], [rows[i] for i in usable if i > start]) is not False


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _is_comment(row: Row, most: int) -> bool:
    return row[0].startswith("# ") and _filled(row) < most


def _is_title(row: Row, most: int) -> bool:
    lone = _filled(row) == 1 and bool(row[0]) and not _is_value(row[0])
    return lone or _is_comment(row, most)


def _is_value(cell: str) -> bool:
    return is_number(cell) or bool(re.match(DATE, cell))


def _is_missing(cell: str) -> bool:
    return cell.lower() in MISSING_NUMBER


def _names_columns(first: Row, body: list[Row]) -> bool | None:
    """Whether ``first`` is a header to ``body``; None if nothing tells."""
    if not body:
        return not any(map(_is_value, first))
    columns = list(zip(*body[:_BODY_ROWS], strict=True))
    valued = [j for j, column in enumerate(columns) if _holds_values(column)]
    if any(not _is_value(first[j]) and not _is_missing(first[j]) for j in valued):
        return True
    recurs = [cell in column for cell, column in zip(first, columns, strict=True) if cell]
    if any(_is_value(first[j]) for j in valued):
        return _is_axis(first, body[:_BODY_ROWS], valued)
    return False if all(recurs) else None


def _holds_values(column: tuple[str, ...]) -> bool:
    filled = [cell for cell in column if not _is_missing(cell)]
    return sum(map(_is_value, filled)) > len(filled) / 2


def _is_axis(first: Row, body: list[Row], valued: list[int]) -> bool:
    """Whether numbers are names: years, wavelengths or 0, 1, 2, … above rows that are not so."""
    named = [j for j in valued if first[j]]
    if len(named) > 1 and all(re.match(DATE, first[j]) for j in named):
        return not any(re.match(DATE, row[j]) for row in body for j in named)
    top, *below = ([row[j] for j in named] for row in [first, *body[:3]])
    if _are_years(top):
        return not any(map(_are_years, below))
    if len(top) > 4:
        return bool(_steps(top)) and not any(map(_steps, below))
    counting = len(top) > 1 and top == [str(j) for j in range(len(top))]
    return counting and all("." in cell for cell in below[0])


def _are_years(cells: Row) -> bool:
    return len(set(cells)) > 1 and all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells)


def _steps(cells: Row) -> float:
    """The step of evenly rising numbers; 0 for anything else."""
    if len(cells) < 2 or not all(re.fullmatch(r"\d{1,9}(\.\d+)?", cell) for cell in cells):
        return 0
    steps = np.diff([float(cell) for cell in cells])
    return float(steps[0]) if steps[0] > 0 and np.allclose(steps, steps[0]) else 0
