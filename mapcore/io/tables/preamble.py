"""Where a table starts below a block of comments or settings."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise, takewhile

from mapcore.io.tables.rows import Row, count_filled, is_missing, is_unit, is_value, value_columns

HEAD_ROWS = 1000
"""The rows in which a table's start is looked for, comments apart."""

COMMENT = r"(?:#+|//|%+|!+)"
_BODY_ROWS = 30
_LONGEST_HEADER = 5


def is_comment(row: Row) -> bool:
    return bool(re.match(COMMENT, row[0]))


def is_setting(row: Row) -> bool:
    """Whether a row starts like "Gain:, 20" or "Gain = 20"."""
    keys = [bool(re.search(r"[:=]$|\w ?= ?\S", cell)) for cell in row[:2]]
    return keys[0] and not any(keys[1:]) and (count_filled(row) < len(row) or len(row) < 3)


def count_comments(rows: list[Row]) -> int:
    """How many rows at the top are comments. A full row such as "#id, x" is none.

    >>> count_comments([["# Tides"], ["#day", "m"], ["1", "2.5"]])
    1
    """
    count = sum(1 for _ in takewhile(is_comment, rows))
    if count == len(rows):
        return 0
    widths = {len(row) for row in rows[count : count + _BODY_ROWS]}
    while count and len(row := rows[count - 1]) in widths and count_filled(row) > len(row) / 2:
        if re.match(rf"{COMMENT}\s", row[0]) or re.fullmatch(COMMENT, "".join(row)):
            break
        count -= 1
    return count


def find_header(rows: list[Row], gaps: Collection[int]) -> tuple[int, int]:
    """The index of the row that names the largest block of values, and that block's cells.

    The index is 0 unless the rows above are plainly no part of the table.

    >>> find_header([["Gain", "20"], ["nm", "abs"], ["400", "0.1"], ["410", "0.2"]], ())
    (1, 4)
    """
    if len(gaps) >= max(len(rows) - 2, 2):
        gaps = ()  # Every other line is blank, so a gap says nothing.
    latest = len(rows)
    for size, last in sorted(_blocks(rows), key=lambda block: -block[0]):
        if last > latest:
            continue
        start, latest = _top_of_header(rows, last, gaps), last
        body = rows[last + 1 : last + _BODY_ROWS]
        if not start or _is_preamble(rows[:start], rows[start], body, start in gaps):
            return start, size
    return 0, 0


def find_unnamed_start(rows: list[Row], gaps: Collection[int]) -> int:
    """Where a table starts below settings if it has no names or no values to tell; else 0."""
    start = next((i for i, row in enumerate(rows) if is_value(row[0])), 0)
    if start > 1 and all(is_value(row[0]) for row in rows[start : start + _BODY_ROWS]):
        ends = (rows[0], rows[start - 1])
        if all(is_setting(row) or (row[0] and count_filled(row) == 1) for row in ends):
            return start if count_filled(rows[start]) > 1 else 0
    for start in sorted(gap for gap in gaps if gap < len(rows) / 2 and gap + 1 not in gaps):
        names, first = rows[start : start + 2]
        widest = max(len(row) if row[-1] else count_filled(row) for row in rows[:start])
        if widest < min(count_filled(names), count_filled(first)) and not any(map(is_value, names)):
            return start
    return 0


def _blocks(rows: list[Row]) -> Iterator[tuple[int, int]]:
    """For each row of words that names the values below: their cells, and its index."""
    valued = [any(map(is_value, row)) for row in rows]
    heads: dict[tuple[str, ...], int] = {}
    for i, row in enumerate(rows[:-2]):
        if not valued[i] and valued[i + 1] and count_filled(row) + (not row[0]) > 1:
            heads.setdefault(tuple(row), i)  # A repeated header starts no new block.
    named = [i for i in heads.values() if _names_values(rows[i : i + _BODY_ROWS])]
    for i, end in pairwise([*named, len(rows)]):
        data = (rows[k] for k in range(i + 1, end) if valued[k] and not is_setting(rows[k]))
        yield sum(map(count_filled, data)), i


def _names_values(rows: list[Row]) -> bool:
    names, *below = rows
    width = len(names)
    if len(below[0]) > width + 1 or is_setting(names):
        return False
    valued = value_columns([(row + [""] * width)[:width] for row in below])
    valued = [j for j in valued if j or names[0]]  # An index has no name.
    return sum(not is_missing(names[j]) for j in valued) > len(valued) / 2


def _top_of_header(rows: list[Row], last: int, gaps: Collection[int]) -> int:
    """The first row of a header that ends at ``last``, perhaps with units or questions."""
    top = last
    while top and last - top < _LONGEST_HEADER:
        row, above = rows[top], rows[top - 1]
        if is_setting(above) or any(map(is_value, above)) or not 0 <= len(row) - len(above) <= 1:
            break
        filled = count_filled(above)
        units = filled > 1 and sum(map(is_unit, row)) > count_filled(row) / 2
        # Two words alone are as likely a setting.
        full = filled > 2 and (filled >= count_filled(row) - 1 or bool(above[0] and not row[0]))
        if not (units or (full and top not in gaps)):
            break
        top -= 1
    return top


def _is_preamble(above: list[Row], names: Row, body: list[Row], gap: bool) -> bool:
    """Whether the rows ``above`` some names are something other than the table's first rows."""
    if sum(is_setting(row) or is_comment(row) for row in above) > len(above) / 2:
        return True
    first, *rest = above
    shapes = {_shape(row) for row in body}
    fitting = sum(_shape(row) in shapes for row in rest if any(map(is_value, row)))
    # A header may leave one column unnamed.
    headed = count_filled(first) >= max(count_filled(names) - 1, 2) and len(first) <= len(names)
    is_table = headed and not any(map(is_value, first)) and (not rest or fitting > len(rest) / 2)
    if all(_is_out_of_line(row, names) for row in above):
        return gap or not is_table
    # Settings start with a word, which tells them from rows that start with a value.
    unlike = all(is_value(row[0]) for row in body) and not any(is_value(row[0]) for row in above)
    if gap or count_filled(above[-1]) == 1:
        return unlike or not is_table
    no_header = len(above) >= _LONGEST_HEADER or any(is_value(c) for row in above for c in row)
    return unlike and no_header


def _is_out_of_line(row: Row, names: Row) -> bool:
    """Whether a row is too short or too long to belong with ``names``."""
    missing = count_filled(names) - count_filled(row)
    return missing > 1 or len(row) != len(names) or (missing > 0 and not row[-1])


def _shape(row: Row) -> tuple[bool, ...]:
    return tuple(map(is_value, row))
