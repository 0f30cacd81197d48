"""The mark that parts the cells of delimited text, judged on the table's own lines."""

import re
from dataclasses import replace

from mapcore.io.tables.columns.values import is_number
from mapcore.io.tables.header import usual_width
from mapcore.io.tables.preamble import COMMENT, HEAD_ROWS, find_header, is_comment
from mapcore.io.tables.text.records import NO_SEPARATOR, Record, records

_CANDIDATES = "\t;|,"
_LEFTOVER = re.compile(r"[\t;|]|,(?! )")
_COMMENT_LINES = re.compile(rb"(?:\s*+%b[^\r\n]*+)*+" % COMMENT.encode())
_HEAD_CELLS = 100_000
_MOST_COMMENTS = 20_000
_SURE = 1.5
_FLAWLESS = 1.79


def detect_separator(head: bytes, starts_at_header: bool = False) -> str:
    """The separator that gives the most even rows and the cleanest cells.

    >>> detect_separator(b"1,5;2,5\\n3,5;4,5"), detect_separator(b"x,tags\\n1,a;b\\n2,a;c")
    (';', ',')
    """
    if declared := re.match(rb'(?i)"?sep=([\t -!#-~])"?[\r\n]', head):
        return declared[1].decode()
    if starts_at_header:
        splits = _splits(head)
        parting = {mark: rows for mark, rows in splits.items() if len(rows[0].cells) > 1}
        return _best(parting)
    comments = _COMMENT_LINES.match(head)
    below = head[comments.end() :] if comments else head
    if re.search(rb"\S[^\r\n]*+\s++\S", below[: 2**16]):  # Two rows at least.
        head = below
    splits = _splits(head)
    if all(_score(rows, mark) < _FLAWLESS for mark, rows in splits.items()):
        # Settings above the table may be parted otherwise, and may outnumber its rows.
        _, offset = max((_table_in(rows, mark) for mark, rows in splits.items()), default=(0, 0))
        splits = _splits(head[offset:]) if offset else splits
    return _best(splits)


def head_records(head: bytes, separator: str) -> list[Record]:
    """The first records that are not blank."""
    found: list[Record] = []
    n_rows = n_cells = 0
    for record in (r for r in records(head, separator) if r.filled):
        found.append(record)
        if n_rows or not is_comment(record.cells) or len(found) > _MOST_COMMENTS:
            n_rows, n_cells = n_rows + 1, n_cells + len(record.cells)
        if n_rows >= HEAD_ROWS or (n_cells > _HEAD_CELLS and n_rows > 10):
            break
    if separator != " ":
        return found
    # In a header such as "# name size", the mark may stand above a column of its own.
    own = len(found) > 1 and len(found[0].cells) == len(found[1].cells)
    kept = int(own and not is_comment(found[1].cells))
    return [*found[:kept], *map(_with_mark_joined, found[kept:])]


def _with_mark_joined(record: Record) -> Record:
    """The blank after a comment's mark parts no cells."""
    if not re.fullmatch(COMMENT, record.cells[0]):
        return record
    return replace(record, cells=[" ".join(record.cells[:2]), *record.cells[2:]])


def gaps_in(rows: list[Record]) -> set[int]:
    """The indices of the records that follow a blank line."""
    return {i for i in range(1, len(rows)) if rows[i].start > rows[i - 1].end}


def _splits(head: bytes) -> dict[str, list[Record]]:
    found = {mark: head_records(head, mark) for mark in f"{_CANDIDATES} " if ord(mark) in head}
    return {mark: rows for mark, rows in found.items() if rows}


def _table_in(rows: list[Record], separator: str) -> tuple[int, int]:
    """The cells of the largest block of values, and the byte at which its header starts."""
    start, size = find_header([row.cells for row in rows], gaps_in(rows))
    sure = _score(rows[start:], separator) >= _SURE or (separator != " " and not start)
    return (size, rows[start].start if start else 0) if sure else (0, 0)


def _best(splits: dict[str, list[Record]]) -> str:
    scores = {mark: _score(rows, mark) for mark, rows in splits.items()}
    aligned = scores.pop(" ", 0)
    best = max(scores, key=scores.__getitem__, default=NO_SEPARATOR)
    score = scores.get(best, 0)
    if score < min(_SURE, aligned) and _has_number_column(splits[" "]):
        return " "
    return best if score else NO_SEPARATOR


def _score(rows: list[Record], separator: str) -> float:
    """From 0, where the separator does not part the rows, to 1.8."""
    width = usual_width([row.cells for row in rows])
    if width == 1:
        return 0
    even = [row for row in rows if len(row.cells) == width]
    if len(rows[0].cells) == 1:
        # One column, whose cells may still hold the odd separator or a decimal comma.
        rejoined = (separator.join(row.cells) for row in even)
        if len(even) < min(len(rows) / 2, 20) or all(map(is_number, rejoined)):
            return 0
        if len(even) < 2 or all(len(row.cells) == 1 for row in rows[-2:]):
            return 0
    cells = [cell for row in even[:20] for cell in row.cells[:50]]
    clean = sum(not _LEFTOVER.search(cell) or is_number(cell) for cell in cells) / len(cells)
    return len(even) / len(rows) + 0.5 * clean + 0.3 * (len(rows[0].cells) == width)


def _has_number_column(rows: list[Record]) -> bool:
    """Spaces also part words, so they count as separators only in even rows with numbers."""
    width = usual_width([row.cells for row in rows])
    even = [row.cells for row in rows if len(row.cells) == width]
    return len(even) >= 0.6 * len(rows) and any(
        sum(map(is_number, column)) > len(column) / 2 for column in zip(*even[1:], strict=True)
    )
