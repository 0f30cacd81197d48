"""Which character parts the columns of delimited text."""

import re
from collections import Counter
from itertools import islice

from mapcore.io.tables.columns.numbers import is_number
from mapcore.io.tables.text.records import NO_SEPARATOR, Record, records

_CANDIDATES = "\t;|,"
_LEFTOVER = re.compile(r"[\t;|]|,(?! )")
_HEAD_ROWS = 200
_HEAD_CELLS = 100_000


def head_records(head: bytes, separator: str) -> list[Record]:
    """The first records that are not blank."""
    found, n_cells = [], 0
    for record in islice((r for r in records(head, separator) if r.filled), _HEAD_ROWS):
        found.append(record)
        n_cells += len(record.cells)
        if n_cells > _HEAD_CELLS and len(found) > 10:
            break
    return found


def usual_width(rows: list[Record]) -> int:
    """The commonest number of cells. Lone cells are titles unless there is nothing else."""
    widths = Counter(len(row.cells) for row in _uncommented(rows) if len(row.cells) > 1)
    return widths.most_common(1)[0][0] if widths else 1


def detect_separator(head: bytes) -> str:
    """The separator that gives the most even rows and the cleanest cells.

    >>> detect_separator(b"1,5;2,5\\n3,5;4,5"), detect_separator(b"x,tags\\n1,a;b\\n2,a;c")
    (';', ',')
    """
    if declared := re.match(rb'(?i)"?sep=([\t -!#-~])"?[\r\n]', head):
        return declared[1].decode()
    scores = {
        mark: _score(head_records(head, mark), mark) for mark in _CANDIDATES if ord(mark) in head
    }
    best = max(scores, key=scores.__getitem__, default=NO_SEPARATOR)
    if scores.get(best, 0) >= 1.5:
        return best
    aligned = head_records(head, " ")
    if _score(aligned, " ") > scores.get(best, 0) and _has_number_column(aligned):
        return " "
    return best if scores.get(best) else NO_SEPARATOR


def _uncommented(rows: list[Record]) -> list[Record]:
    kept = [row for row in rows if not re.match("# ", row.cells[0])]
    return kept if len(kept) > 1 else rows


def _score(rows: list[Record], separator: str) -> float:
    """From 0, where the separator does not part the rows, to 1.8."""
    rows = _uncommented(rows)
    width = usual_width(rows)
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
    width = usual_width(rows)
    even = [row.cells for row in rows if len(row.cells) == width]
    return len(even) >= 0.6 * len(rows) and any(
        sum(map(is_number, column)) > len(column) / 2 for column in zip(*even[1:], strict=True)
    )
