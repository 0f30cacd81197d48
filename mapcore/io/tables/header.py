"""Where a table starts below its titles, and whether its first row holds names."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np

from mapcore.errors import counted
from mapcore.io.tables.columns.values import DATE, is_number
from mapcore.io.tables.preamble import count_comments, find_header, find_unnamed_start, is_setting
from mapcore.io.tables.rows import Row, count_filled, is_missing, is_value, value_columns

_BODY_ROWS = 30
_LEAST_AXIS = 3  # Ordered numbers that may be names, if they lie far from their columns.
_LONG_AXIS = 8  # So many are not in order by chance.
_FAR_SPANS = 3


def find_start(rows: list[Row], gaps: Collection[int] = ()) -> tuple[int, bool]:
    """The index of the table's first row, and whether that row is a header. No row is blank.

    ``gaps`` are the indices of the rows that follow a blank line.

    >>> find_start([["Survey", ""], ["x", "y"], ["1", "2"]]), find_start([["1", "2"]])
    ((1, True), (0, False))
    """
    skipped = count_comments(rows)
    start, named = _below_titles(rows[skipped:], {i - skipped for i in gaps if i > skipped})
    if skipped and not start and not named:
        # The last comment may hold the names, where the table has none of its own.
        last, first = rows[skipped - 1], rows[skipped]
        fits = len(last) == len(first) > 1 and count_filled(last) >= count_filled(first)
        if fits and (skipped == 1 or (named is False and not any(map(is_value, last)))):
            return skipped - 1, True
    first = rows[skipped + start]
    if (
        start
        and not gaps
        and all(_is_sibling(row, first) for row in rows[skipped : skipped + start])
    ):
        return skipped, False
    return skipped + start, named is not False


def _is_sibling(row: Row, below: Row) -> bool:
    """Whether a row is data with empty cells, and no title: its code is built like the next's."""
    shapes = {re.sub(r"\d+", "0", cells[0]) for cells in (row, below)}
    return len(row) == len(below) and len(shapes) == 1 and "0" in shapes.pop()


def _below_titles(rows: list[Row], gaps: Collection[int]) -> tuple[int, bool | None]:
    """The first row, and whether it is a header; None if nothing tells."""
    if later := find_header(rows, gaps)[0]:
        return later, True
    if later := find_unnamed_start(rows, gaps):
        first, *body = rows[later : later + _BODY_ROWS]
        return later, _names_columns(first, [row for row in body if len(row) == len(first)])
    width = usual_width(rows)
    usable = [i for i, row in enumerate(rows) if len(row) == width]
    most = max(count_filled(rows[i]) for i in usable)
    if most > 1:
        usable = [i for i in usable if not _is_title(rows[i], most)]
    full = next((i for i in usable if count_filled(rows[i]) > most / 2), usable[0])
    if _names_columns(rows[full], [rows[i] for i in usable if i > full]):
        return full, True
    # The row may be data, so those above it are skipped only if they are plainly titles.
    start = full
    while start > 0 and not _is_title(rows[start - 1], most):
        start -= 1
    if start < full and len(rows[start]) != width:
        return full - 1 if len(rows[full - 1]) != width else start, True
    body = [row for row in rows[start + 1 :] if len(row) == width]
    return start, _names_columns(rows[start], body)


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells. Lone cells are titles unless there is nothing else."""
    parted = [row for row in rows if len(row) > 1]
    widths = Counter(map(len, [row for row in parted if not is_setting(row)] or parted))
    return widths.most_common(1)[0][0] if widths else 1


def _is_title(row: Row, most: int) -> bool:
    lone = count_filled(row) == 1 and bool(row[0]) and not is_value(row[0])
    marked = is_setting(row) or row[0].startswith("# ")
    return lone or (marked and count_filled(row) < most)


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
