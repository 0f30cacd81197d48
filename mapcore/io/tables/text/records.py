"""Delimited text, record by record: for judging a file's head and for locating its faults."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

QUOTED = rb'"((?:[^"]++|"")*+)"'
NO_SEPARATOR = "\x1f"
"""Stands in for the separator of a file with one column."""

_COUNTED_AT_ONCE = 2**18
_LINE = re.compile(rb"([^\r\n]*)(?:\r{0,2}\n|\r|\Z)")


@dataclass(frozen=True)
class Record:
    """A row's trimmed cells, its first line (from 1) and where its bytes start and end."""

    cells: list[str]
    line: int
    start: int
    end: int
    open_quote: bool = False

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


def records(text: bytes, separator: str, line: int = 1) -> Iterator[Record]:
    """Every record, blank ones too. A space as ``separator`` stands for any run of blanks.

    >>> [(record.line, record.cells) for record in records(b'a,"b\\nc"\\nd, e', ",")]
    [(1, ['a', 'b\\nc']), (3, ['d', 'e'])]
    """
    mark = rb" \t" if separator == " " else re.escape(separator.encode())
    gap = rb"[ \t]++(?![\r\n]|\Z)" if separator == " " else mark
    field = re.compile(
        rb" *(?:%b)?([^%b\r\n]*)(?:(%b)|[ \t]*(?:\r{0,2}\n|\r|\Z))" % (QUOTED, mark, gap)
    )
    start = 0
    while start < len(text) and (match := _LINE.match(text, start)):
        if b'"' in match[1]:
            record = _quoted_record(text, field, line, start)
        else:
            cells = match[1].decode(errors="replace").split(None if separator == " " else separator)
            record = Record([cell.strip() for cell in cells], line, start, match.end())
        yield record
        line += count_lines(text[start : record.end])
        start = record.end


def count_lines(text: bytes) -> int:
    """The number of lines, whichever way they end."""
    ends = _count(text, b"\n")
    all_crlf = len(text) >= _COUNTED_AT_ONCE and b"\r" in text and _count(text, b"\r") == ends
    if b"\r" in text and not all_crlf:
        ends += text.count(b"\r") - text.count(b"\r\n") - text.count(b"\r\r\n")
    return ends + (not text.endswith((b"\n", b"\r")))


def _count(text: bytes, byte: bytes) -> int:
    if len(text) < _COUNTED_AT_ONCE:
        return text.count(byte)
    # Several times quicker than bytes.count.
    codes, starts = np.frombuffer(text, np.uint8), range(0, len(text), _COUNTED_AT_ONCE)
    return sum(int(np.count_nonzero(codes[i : i + _COUNTED_AT_ONCE] == byte[0])) for i in starts)


def _quoted_record(text: bytes, field: re.Pattern[bytes], line: int, start: int) -> Record:
    cells, end, open_quote = [], start, False
    while match := field.match(text, end):
        inside, after = match[1], match[2]
        if inside is None:
            open_quote |= after.startswith(b'"')
        elif after.strip() and count_lines(inside + b".") > 1:
            # Some later cell's opening quote has closed this one, swallowing the rows between.
            open_quote = True
        cell = (inside or b"").replace(b'""', b'"') + after
        cells.append(cell.decode(errors="replace").strip())
        end = match.end()
        if not match[3]:
            break
    return Record(cells, line, start, end, open_quote)
