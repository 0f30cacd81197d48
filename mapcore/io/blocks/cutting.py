"""Cut a stream of delimited text into pieces of whole records."""

import codecs
import encodings
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import IO

from mapcore.io.source import Source
from mapcore.io.tables.formats import HEAD_BYTES
from mapcore.io.tables.options import ReadOptions
from mapcore.io.tables.raw import RawTable
from mapcore.io.tables.text.delimited import TAIL_BYTES, read_body
from mapcore.io.tables.text.dialect import Dialect, decide_dialect, open_quote
from mapcore.io.tables.text.encoding import not_valid, to_utf8, unicode_encoding
from mapcore.io.tables.text.records import count_lines

_LONGEST_RECORD = 2**26
_LONGEST_FOOTER_LINE = 2**10


def cut_text(
    name: str, stream: IO[bytes], options: ReadOptions, size: int
) -> Iterator[Callable[[ReadOptions], RawTable]]:
    """A parser for each piece of about ``size`` bytes. Only the last can hold a footer."""
    held = TAIL_BYTES + _LONGEST_FOOTER_LINE * (options.skip_at_end or 0)
    head = stream.read(max(size, HEAD_BYTES) + held)
    chunks: Iterator[bytes] = chain([head], iter(partial(stream.read, size), b""))
    encoding, notes = options.encoding, []
    wide = encoding or unicode_encoding(head[:HEAD_BYTES]) or "utf-8"
    codec = encodings.search_function(wide.lower())
    # Where a line break takes several bytes, the bytes cannot be cut at one.
    if recoded := bool(codec and codec.name.startswith(("utf-16", "utf-32"))):
        notes = [] if encoding else [f"The encoding is {wide}."]
        chunks, encoding = _recoded(name, chunks, wide), "utf-8"
    pending, line, dialect = next(chunks), 1, None
    for following in chain(chunks, [None]):
        if dialect is None:
            lines = pending if following is None else pending[: _line_end(pending, len(pending))]
            text, *_ = to_utf8(Source(name, lines), encoding)
            dialect = decide_dialect(Source(name, text), options)
        end = len(pending) if following is None else _record_end(pending, held, dialect.separator)
        if following is None or end > dialect.body_start:
            text, used, found = to_utf8(Source(name, pending[:end]), encoding, line)
            # Plain ASCII says nothing of a code page, but once one shows it holds for the rest.
            encoding = encoding if used.startswith("utf-8") else used
            piece, saved_as = Source(name, text), wide if recoded else used
            yield partial(_parse, piece, dialect, following is None, notes + found, saved_as)
            line += count_lines(text)
            dialect, notes = replace(dialect, body_start=0, body_line=line, notes=()), []
            pending = pending[end:]
        elif len(pending) > _LONGEST_RECORD + held:
            raise open_quote(name, line)
        pending += following or b""


def _parse(
    file: Source,
    dialect: Dialect,
    last: bool,
    notes: list[str],
    encoding: str,
    options: ReadOptions,
) -> RawTable:
    raw = read_body(file, dialect, options, last)
    detected = replace(raw.detected, encoding=encoding)
    return replace(raw, detected=detected, notes=(*notes, *raw.notes))


def _recoded(name: str, chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    for chunk in chain(chunks, [b""]):
        try:
            text = decoder.decode(chunk, final=not chunk)
        except UnicodeError as error:
            raise not_valid(Source(name, chunk), encoding, line, error) from error
        line += text.count("\n")
        if text:
            yield text.encode()


def _record_end(text: bytes, held: int, separator: str) -> int:
    """Where the last record ends that leaves ``held`` bytes; a line break in quotes ends none."""
    end = _line_end(text, max(len(text) - held, 0))
    mark = rb" \t" if separator == " " else re.escape(separator.encode())
    # A quote opens a cell only at its start, perhaps after a blank or two.
    start = rb"(?:(?<![^%b\r\n])|(?<=[%b\r\n] )|(?<=[%b\r\n]  ))" % (mark, mark, mark)
    closed = re.compile(rb'(?:[^"]++|%b"(?:[^"]++|"")*+"|(?!%b)")*+' % (start, start))
    while text.find(b'"', 0, end) >= 0 and (match := closed.match(text, 0, end)):
        if match.end() == end:
            break
        end = _line_end(text, match.end())
    return end


def _line_end(text: bytes, before: int) -> int:
    if (feed := text.rfind(b"\n", 0, before)) >= 0 or b"\n" in text:
        return feed + 1
    return text.rfind(b"\r", 0, before) + 1
