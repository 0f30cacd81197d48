"""Where a table starts below its titles, and whether its first row holds names."""

import re
from collections.abc import Container

import numpy as np

from mapcore.errors import counted
from mapcore.io.tables.columns.values import DATE, is_number
from mapcore.spellings import MISSING_NUMBER

Row = list[str]
_BODY_ROWS = 30
_LEAST_AXIS = 3  # Ordered numbers that may be names, if they lie far from their columns.
_LONG_AXIS = 8  # So many are not in order by chance.
_FAR_SPANS = 3


def find_start(rows: list[Row], width: int, gaps: Container[int] = ()) -> tuple[int, bool]:
    """The index of the table's first row, and whether that row is a header. No row is blank.

    ``gaps`` are the indices of the rows that follow a blank line.

    >>> find_start([["Survey", ""], ["x", "y"], ["1", "2"]], 2), find_start([["1", "2"]], 2)
    ((1, True), (0, False))
    """
    if later := _header_below_preamble(rows, width, gaps):
        return later, True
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


def _header_below_preamble(rows: list[Row], width: int, gaps: Container[int]) -> int:
    """The index of a row of names below lines such as "Account:, 123"; 0 if there is none."""
    for i in range(1, min(len(rows) - 1, _BODY_ROWS)):
        if not rows[i - 1][0] or is_value(rows[i - 1][0]):
            break
        row, above = rows[i], max(map(_filled, rows[:i]))
        if len(row) != width or _filled(row) < above or any(map(is_value, row)):
            continue
        body = [below for below in rows[i + 1 : i + _BODY_ROWS] if len(below) == width]
        valued = value_columns(body)
        if not valued or all(is_missing(row[j]) for j in valued):
            continue
        fuller = min(_filled(row), float(np.median([*map(_filled, body)]))) > above
        keyed = rows[0][0].endswith(":") or any(map(is_value, rows[0]))
        if (i in gaps and (fuller or keyed)) or (fuller and (keyed or above < width - 1)):
            return i
    return 0


def value_columns(body: list[Row]) -> list[int]:
    """The columns that hold mostly numbers or dates."""
    return [j for j, column in enumerate(zip(*body, strict=True)) if _holds_values(column)]


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _is_comment(row: Row, most: int) -> bool:
    return row[0].startswith("# ") and _filled(row) < most


def _is_title(row: Row, most: int) -> bool:
    lone = _filled(row) == 1 and bool(row[0]) and not is_value(row[0])
    return lone or _is_comment(row, most)


def is_value(cell: str) -> bool:
    return is_number(cell) or bool(re.match(DATE, cell))


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING_NUMBER


def _names_columns(first: Row, body: list[Row]) -> bool | None:
    """Whether ``first`` is a header to ``body``; None if nothing tells."""
    if not body:
        return not any(map(is_value, first))
    columns = list(zip(*body[:_BODY_ROWS], strict=True))
    valued = value_columns(body[:_BODY_ROWS])
    if any(not is_value(first[j]) and not is_missing(first[j]) for j in valued):
        return True
    recurs = [cell in column for cell, column in zip(first, columns, strict=True) if cell]
    if any(is_value(first[j]) for j in valued):
        return _is_axis(first, body[:_BODY_ROWS], valued)
    return False if all(recurs) else None


def _holds_values(column: tuple[str, ...]) -> bool:
    filled = [cell for cell in column if not is_missing(cell)]
    return sum(map(is_value, filled)) > len(filled) / 2


def _is_axis(first: Row, body: list[Row], valued: list[int]) -> bool:
    """Whether numbers are names: years, wavelengths or 0, 1, 2, … above rows that are not so."""
    named = [j for j in valued if first[j]]
    if len(named) > 1 and all(re.match(DATE, first[j]) for j in named):
        return not any(re.match(DATE, row[j]) for row in body for j in named)
    top, *below = ([row[j] for j in named] for row in [first, *body[:3]])
    if _are_years(top):
        return not any(map(_are_years, below))
    if _is_uneven_axis(top, [[row[j] for j in named] for row in body], len(named) < len(first)):
        return True
    if len(top) > 4:
        return bool(_steps(top)) and not any(map(_steps, below))
    counting = len(top) > 1 and top == [str(j) for j in range(len(top))]
    return counting and all("." in cell for cell in below[0])


def _is_uneven_axis(top: Row, body: list[Row], corner: bool) -> bool:
    """Whether ordered numbers, such as doses, stand out from the rows below them."""
    if len(top) < _LEAST_AXIS or len(body) < 2:
        return False
    names, values = _floats([top])[0], _floats(body)
    if not _is_ordered(names):
        return False
    if len(top) >= _LONG_AXIS and np.isfinite(values).any() and not any(map(_is_ordered, values)):
        return True
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    far = np.maximum(low - names, names - high) > _FAR_SPANS * (high - low)
    enough = len(body) >= (_LEAST_AXIS if corner else _LONG_AXIS)
    return enough and bool(far.mean() > 0.5)


def _floats(rows: list[Row]) -> np.ndarray:
    plain = re.compile(r"-?\d{1,15}([.,]\d+)?([eE][-+]?\d\d?)?")
    return np.array(
        [[float(c.replace(",", ".")) if plain.fullmatch(c) else np.nan for c in r] for r in rows]
    )


def _is_ordered(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return bool((steps > 0).all() or (steps < 0).all())


def _are_years(cells: Row) -> bool:
    return len(set(cells)) > 1 and all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells)


def _steps(cells: Row) -> float:
    """The step of evenly rising numbers; 0 for anything else."""
    if len(cells) < 2 or not all(re.fullmatch(r"\d{1,9}(\.\d+)?", cell) for cell in cells):
        return 0
    steps = np.diff([float(cell) for cell in cells])
    return float(steps[0]) if steps[0] > 0 and np.allclose(steps, steps[0]) else 0


def head_notes(titles: list[Row], header: Row | None, unit: str) -> list[str]:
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
