"""How far a zipped workbook's sheets reach, found before the whole range is allocated."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO

from mapcore import limits
from mapcore.errors import InputError
from mapcore.io.source import Source
from mapcore.io.tables.readers.guards import check_unpacked

_CHUNK = 2**22
_KINDS = {"xl/workbook.xml": "xlsx", "xl/workbook.bin": "xlsb", "content.xml": "ods"}
# A cell that closes itself is only formatted, and takes no room.
_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+)(\d+)["'][^<>]*+(?<!/)>""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)")
_ODS_REPEAT = re.compile(rb"""number-(?:rows|columns)-repeated\s*=\s*["'](\d+)""")


def inspect_archive(file: Source) -> tuple[str, int]:
    """The workbook's format and unpacked size. It is refused if any sheet is past the limits."""
    with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        parts = archive.infolist()
        names = {part.filename.lower().replace("\\", "/") for part in parts}
        kind = next((kind for name, kind in _KINDS.items() if name in names), None)
        if kind is None:
            raise InputError(
                f"{file.name} is a zip archive or document, not a spreadsheet. "
                "Unpack it, or save the table as CSV."
            )
        size = sum(part.file_size for part in parts)
        check_unpacked(file.name, size)
        for part in parts:
            if part.filename == "content.xml" or re.search("sheets/[^/]+$", part.filename):
                with archive.open(part) as stream:
                    for reach in _REACH[kind](stream):
                        _check(file.name, *reach)
    return kind, size


def _check(name: str, n_rows: int, n_columns: int) -> None:
    try:
        limits.check_table_size(f"A sheet in {name}", n_rows, n_columns)
    except InputError as error:
        raise InputError(f"{error} Delete any stray cell far from the table.") from None


def _whole_tags(stream: IO[bytes]) -> Iterator[bytes]:
    """XML in pieces that end between tags."""
    rest = b""
    while chunk := stream.read(_CHUNK):
        text, mark, tail = (rest + chunk).rpartition(b"<")
        rest = (mark + tail)[:_CHUNK]
        yield text
    yield rest


def _xlsx_reach(stream: IO[bytes]) -> Iterator[tuple[int, int]]:
    height = width = 0
    for text in _whole_tags(stream):
        if cells := _XLSX_CELL.findall(text):
            height = max(height, *map(int, {row for _, row in cells}))
            width = max(width, *map(_column_number, {letters for letters, _ in cells}))
            yield height, width


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(letters.upper()[:8][::-1]))


def _ods_reach(stream: IO[bytes]) -> Iterator[tuple[int, int]]:
    row = column = width = 0
    for text in _whole_tags(stream):
        for tag, attributes in _ODS_TAG.findall(text):
            repeat = int(match[1]) if (match := _ODS_REPEAT.search(attributes)) else 1
            if tag == b"table":
                row = width = 0
            elif tag == b"table-row":
                row, column = row + repeat, 0
            else:
                column += repeat
                # Every sheet ends in a run of empty cells out to its last row and column.
                if b"value" in attributes or b"formula" in attributes:
                    width = max(width, column)
                    yield row, width


def _xlsb_reach(stream: IO[bytes]) -> Iterator[tuple[int, int]]:
    row = height = width = 0
    stream = io.BufferedReader(stream)  # type: ignore[type-var]
    while stream.peek(1):
        record, size = _varint(stream), _varint(stream)
        body = stream.read(size)
        if record == 0:  # A row begins.
            row = int.from_bytes(body[:4], "little") + 1
        elif 2 <= record <= 11:  # A cell with a value.
            height, width = max(height, row), max(width, int.from_bytes(body[:4], "little") + 1)
            yield height, width


def _varint(stream: IO[bytes]) -> int:
    value = 0
    for shift in range(0, 28, 7):
        byte = stream.read(1)[0]
        value |= (byte & 127) << shift
        if byte < 128:
            break
    return value


_REACH = {"xlsx": _xlsx_reach, "xlsb": _xlsb_reach, "ods": _ods_reach}
