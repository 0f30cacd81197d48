"""The separator, header and first row of delimited text, decided from the file's head."""

import re
from dataclasses import dataclass
from itertools import islice

from mapcore import limits
from mapcore.errors import InputError
from mapcore.io.source import Source
from mapcore.io.tables.extra_rows import count_extra_headers, skipped_notes
from mapcore.io.tables.header import find_start, head_notes
from mapcore.io.tables.options import ReadOptions
from mapcore.io.tables.preamble import COMMENT
from mapcore.io.tables.raw import no_rows
from mapcore.io.tables.text.records import NO_SEPARATOR, Record, count_lines, records
from mapcore.io.tables.text.separator import detect_separator, gaps_in, head_records

_HEAD_BYTES = 2**22
_SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", " ": "spaces"}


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
    separator = options.separator or detect_separator(head, bool(options.header_row))
    rows = [r for r in head_records(head, separator) if not re.fullmatch("sep=.?", r.cells[0])]
    if not rows:
        raise no_rows(file.name)
    start, named = 0, True
    if not options.header_row:
        start, named = find_start([row.cells for row in rows], gaps_in(rows))
        named = named and options.header_row is None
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
        width = max(len(row.cells) for row in (rows[start:] if options.pad_short_rows else [first]))
        return Dialect(separator, ("",) * width, 0, begin, line, notes)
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
    if separator == " ":
        names[0] = re.sub(rf"^{COMMENT} ", "", names[0])
    widths = {len(row.cells) for row in body}
    if len(widths) == 1:
        width = widths.pop()
        if not any(names[width:]) and not any(any(row.cells[len(names) :]) for row in body):
            return tuple([*names, *[""] * width][:width])  # Separators at the ends of lines.
        row_names = len({row.cells[0] for row in body}) == len(body) > 1
        like_r = separator in " \t" or head.startswith(b'"', body[0].start)
        if width == len(names) + 1 and row_names and like_r:
            return ("", *names)  # R writes no name above its row names.
    return tuple(names)


def _notes(separator: str, titles: list[Record], header: list[str] | None) -> tuple[str, ...]:
    notes = []
    if separator not in (",", NO_SEPARATOR):
        notes.append(f"Columns are parted by {_SEPARATOR_NAMES.get(separator, repr(separator))}.")
    return (*notes, *head_notes([row.cells for row in titles], header, "line"))
