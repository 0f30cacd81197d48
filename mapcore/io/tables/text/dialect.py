"""The separator, header and first row of delimited text, decided from the file's head."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from mapcore import limits
from mapcore.errors import InputError
from mapcore.io.source import Source
from mapcore.io.tables.columns.values import is_number
from mapcore.io.tables.extra_rows import count_extra_headers, skipped_notes
from mapcore.io.tables.header import find_start, head_notes
from mapcore.io.tables.options import ReadOptions
from mapcore.io.tables.raw import no_rows
from mapcore.io.tables.text.records import NO_SEPARATOR, Record, count_lines, records

_HEAD_BYTES = 2**22
_SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", " ": "spaces"}
_CANDIDATES = "\t;|,"
_LEFTOVER = re.compile(r"[\t;|]|,(?! )")
_HEAD_ROWS = 200
_HEAD_CELLS = 100_000


@dataclass(frozen=True)
class Dialect:
    """The layout of a file. Its rows begin at byte ``body_start``, on line ``body_line``.

    ``header_row`` is the header's line, or 0. A column without a name has an empty one.
    """

    separator: str
    names: tuple[str, ...]
    header_row: int
    body_start: int
    body_line: int
    notes: tuple[str, ...]


def decide_dialect(file: Source, options: ReadOptions) -> Dialect:
    """Find the separator, the header and the first row of UTF-8 text."""
    head = file.data[:_HEAD_BYTES]
    widest = max(map(head.split(b"\n", 1)[0].split(b"\r", 1)[0].count, b",;\t|"))
    limits.check_table_size(file.name, 0, widest + 1)
    skipped = _lines_before(file, head, options.header_row or 1)
    # Blanking the lines above a chosen header keeps every offset and line number.
    head = re.sub(rb"[^\r\n]", b" ", head[:skipped]) + head[skipped:]
    separator = options.separator or _detect_separator(head)
    rows = [r for r in _head_records(head, separator) if not re.fullmatch("sep=.?", r.cells[0])]
    if not rows:
        raise no_rows(file.name)
    width = _usual_width(rows)
    gaps = {i for i in range(1, len(rows)) if rows[i].start > rows[i - 1].end}
    start, named = find_start([row.cells for row in rows], width, gaps)
    if options.header_row is not None:
        start, named = (0, True) if options.header_row else (start, False)
    first = rows[start]
    if first.open_quote:
        raise open_quote(file.name, first.line)
    notes = _notes(separator, rows[:start], first.cells if named else None)
    below, count = rows[start + named :], options.skip_below_header
    if count is None:
        count = count_extra_headers(first.cells, [row.cells for row in below]) if named else 0
    begin = first.end if named else first.start
    line = first.line + (count_lines(head[first.start : first.end]) if named else 0)
    if count:
        following = (r for r in records(file.data[begin:], separator, line) if r.filled)
        extra = list(islice(following, min(count, len(file.data))))
        if extra:
            line += count_lines(file.data[begin : begin + extra[-1].end])
            begin += extra[-1].end
        cells = [row.cells for row in extra]
        notes += tuple(skipped_notes(cells, "below the header", options.skip_below_header))
    if not named:
        return Dialect(separator, ("",) * len(first.cells), 0, begin, line, notes)
    names = _names(first, below[count:], head, separator)
    return Dialect(separator, names, first.line, begin, line, notes)


def open_quote(name: str, line: int) -> InputError:
    return InputError(
        f'{name} has a quote (") on line {line} that is never closed. '
        "Close or remove it, and check that the file is complete."
    )


def _lines_before(file: Source, head: bytes, line: int) -> int:
    """The number of bytes above a line."""
    lines = head.splitlines(keepends=True) if line > 1 else [head]
    if line > len(lines):
        raise InputError(f"{file.name} has no header on line {line}. Choose an earlier line.")
    return sum(map(len, lines[: line - 1]))


def _names(header: Record, body: list[Record], head: bytes, separator: str) -> tuple[str, ...]:
    """The header's cells, made up to the rows' width where the reason for a gap is evident."""
    names = [" ".join(cell.split()) if "\n" in cell else cell for cell in header.cells]
    widths = {len(row.cells) for row in body}
    if len(widths) == 1:
        width = widths.pop()
        if not any(names[width:]) and not any(any(row.cells[len(names) :]) for row in body):
            return tuple([*names, *[""] * width][:width])  # Separators at the ends of lines.
        row_names = len({row.cells[0] for row in body}) == len(body) > 1
        like_r = separator in " \t" or head.startswith(b'"', body[0].start)
        if width == len(names) + 1 and row_names and like_r:
            return ("", *names)  # R writes no name above its row names.
        if width == len(names) - 1 and names[0] == "#":
            return tuple(names[1:])
    return tuple(names)


def _notes(separator: str, titles: list[Record], header: list[str] | None) -> tuple[str, ...]:
    notes = []
    if separator not in (",", NO_SEPARATOR):
        notes.append(f"Columns are parted by {_SEPARATOR_NAMES.get(separator, repr(separator))}.")
    return (*notes, *head_notes([row.cells for row in titles], header, "line"))


def _head_records(head: bytes, separator: str) -> list[Record]:
    """The first records that are not blank."""
    found, n_cells = [], 0
    for record in islice((r for r in records(head, separator) if r.filled), _HEAD_ROWS):
        found.append(record)
        n_cells += len(record.cells)
        if n_cells > _HEAD_CELLS and len(found) > 10:
            break
    return found


def _usual_width(rows: list[Record]) -> int:
    """The commonest number of cells. Lone cells are titles unless there is nothing else."""
    widths = Counter(len(row.cells) for row in _uncommented(rows) if len(row.cells) > 1)
    return widths.most_common(1)[0][0] if widths else 1


def _detect_separator(head: bytes) -> str:
    """The separator that gives the most even rows and the cleanest cells.

    >>> _detect_separator(b"1,5;2,5\\n3,5;4,5"), _detect_separator(b"x,tags\\n1,a;b\\n2,a;c")
    (';', ',')
    """
    if declared := re.match(rb'(?i)"?sep=([\t -!#-~])"?[\r\n]', head):
        return declared[1].decode()
    scores = {
        mark: _score(_head_records(head, mark), mark) for mark in _CANDIDATES if ord(mark) in head
    }
    best = max(scores, key=scores.__getitem__, default=NO_SEPARATOR)
    if scores.get(best, 0) >= 1.5:
        return best
    aligned = _head_records(head, " ")
    if _score(aligned, " ") > scores.get(best, 0) and _has_number_column(aligned):
        return " "
    return best if scores.get(best) else NO_SEPARATOR


def _uncommented(rows: list[Record]) -> list[Record]:
    kept = [row for row in rows if not re.match("# ", row.cells[0])]
    return kept if len(kept) > 1 else rows


def _score(rows: list[Record], separator: str) -> float:
    """From 0, where the separator does not part the rows, to 1.8."""
    rows = _uncommented(rows)
    width = _usual_width(rows)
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
    width = _usual_width(rows)
    even = [row.cells for row in rows if len(row.cells) == width]
    return len(even) >= 0.6 * len(rows) and any(
        sum(map(is_number, column)) > len(column) / 2 for column in zip(*even[1:], strict=True)
    )
