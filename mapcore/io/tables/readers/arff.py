"""Read dense and sparse ARFF into columns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mapcore import limits, progress
from mapcore.errors import InputError, counted, quoted
from mapcore.io.source import Source
from mapcore.io.tables.columns.values import blank, parse_numbers
from mapcore.io.tables.options import Detected
from mapcore.io.tables.raw import RawColumn, RawTable, no_rows, unique_names
from mapcore.io.tables.readers.declared_labels import meka_labels
from mapcore.io.tables.readers.java_dates import parse_dates

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_VALUE = re.compile(rf"(?:^|,)((?:\s*(?:\d+\s+)?(?:{_QUOTED}))?[^,]*)")
_WORD = re.compile(rf"{_QUOTED}|[^\s,]+")
_UNCOMMENTED = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_KINDS = {
    **dict.fromkeys(("numeric", "real", "integer"), "numeric"),
    "string": "text",
    "date": "date",
}

_OPENING = re.compile(rb"(?:\s++|%[^\r\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_WEIGHT = re.compile(r"[,\s]\s*\{\s*[\d.]+(?:[eE]-?\d+)?\s*\}$")
_PART = "\0"  # Parts values once quotes are resolved; text files cannot hold it.


@dataclass(frozen=True)
class Attribute:
    """A column: ``numeric``, ``text``, ``date`` with a pattern, or ``nominal`` with values."""

    name: str
    kind: str
    values: tuple[str, ...] = ()
    pattern: str = ""


def _read_header(name: str, lines: list[str]) -> tuple[str, list[Attribute], int]:
    """The relation's name, the attributes, and the number of the ``@data`` line."""
    relation = ""
    attributes: list[Attribute] = []
    for number, line in enumerate(map(_uncommented, lines), 1):
        if line.lower().startswith("@relation"):
            relation = _unquoted(line[len("@relation") :])
        elif line.lower() == "@data" and attributes:
            return relation, attributes, number
        elif line:
            attributes.append(_attribute(name, number, line))
    raise InputError(f"{name} has no @data line. Check that the file is complete.")


def _uncommented(line: str) -> str:
    """A line without its comment and outer blanks."""
    match = _UNCOMMENTED.match(line) if "%" in line else None
    return (match[0] if match else line).strip()


def _split_values(text: str) -> list[str]:
    """Split at the commas that are outside quotes.

    >>> [_unquoted(value) for value in _split_values("1, 'a, b',?")]
    ['1', 'a, b', '?']
    """
    return [value.strip() for value in _VALUE.findall(" " + text)]


def _unquoted(word: str) -> str:
    word = word.strip()
    if len(word) > 1 and word[0] == word[-1] and word[0] in "'\"":
        return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), word[1:-1])
    return word


def _attribute(name: str, number: int, line: str) -> Attribute:
    if match := _ATTRIBUTE.fullmatch(line):
        declared = match[2]
        if declared.startswith("{") and declared.endswith("}"):
            listed = _split_values(declared[1:-1])
            words = listed if len(listed) > 1 else _WORD.findall(listed[0]) or listed
            values = (_unquoted(word).strip() for word in words)
            return Attribute(_unquoted(match[1]), "nominal", tuple(dict.fromkeys(values)))
        if kind := _KINDS.get(re.split(r"\W", declared.lower())[0]):
            pattern = _unquoted(declared[len("date") :]) if kind == "date" else ""
            return Attribute(_unquoted(match[1]), kind, pattern=pattern)
    raise InputError(
        f"{name} cannot be read at line {number}: '{line[:60]}'. Above @data, each line must be "
        "an @attribute with a name and a type: numeric, string, date or {a, b}."
    )


@dataclass(frozen=True)
class _Rows:
    """The data rows, and the line that each is on."""

    file: str
    texts: list[str]
    lines: list[int]

    def error(self, row: int, fault: str) -> InputError:
        return InputError(
            f"{self.file} has {fault} on line {self.lines[row]}. "
            "Correct that line, and check that the file is not cut short."
        )


def is_arff(file: Source) -> bool:
    return bool(_OPENING.match(file.data))


def read_arff(file: Source) -> RawTable:
    """Read UTF-8 ARFF. If any row is sparse, so are the columns."""
    lines = [line.decode() for line in file.data.splitlines()]
    relation, attributes, data_line = _read_header(file.name, lines)
    rows, notes = _data_rows(file.name, lines, data_line)
    limits.check_table_size(file.name, len(rows.texts), len(attributes))
    sparse = any(text.startswith("{") for text in rows.texts)
    cells = (_sparse_cells if sparse else _dense_cells)(rows, len(attributes))
    columns = [
        _column(attribute, *next(cells), rows, sparse) for attribute in progress.track(attributes)
    ]
    names = [attribute.name for attribute in attributes]
    labels, label_notes = meka_labels(relation, unique_names(names))
    texts = []
    for j, (name, attribute) in enumerate(zip(unique_names(names), attributes, strict=True)):
        if attribute.kind == "date":
            dates = parse_dates(columns[j].to_pandas(), attribute.pattern)
            if dates is not None:
                columns[j] = dates
                continue
            notes.append(f"'{name}' does not fit its declared format, so it was read as written.")
        elif attribute.kind == "text":
            texts.append(name)
    raw = RawTable(names, columns, Detected("arff"), tuple(notes), labels, label_notes)
    return replace(raw, texts=tuple(texts))


def _data_rows(name: str, lines: list[str], data_line: int) -> tuple[_Rows, list[str]]:
    texts, numbers, weighted = [], [], False
    for number, line in enumerate(map(_uncommented, lines[data_line:]), data_line + 1):
        if line.endswith("}") and (weight := _WEIGHT.search(line)):
            line, weighted = line[: weight.start()].rstrip(), True
        if line:
            texts.append(line)
            numbers.append(number)
    if not texts:
        raise no_rows(name)
    return _Rows(name, texts, numbers), ["Row weights were ignored."] if weighted else []


def _parted(rows: _Rows, row: int, text: str, indexed: bool) -> str:
    """A row's values, unquoted and parted by `_PART`."""
    if "'" not in text and '"' not in text:
        return text.replace(",", _PART)
    parts = []
    for value in _split_values(text):
        *index, word = value.split(maxsplit=1) if indexed and value else [value]
        if word.startswith(("'", '"')) and _unquoted(word) == word:
            raise rows.error(row, "a quote that is never closed")
        parts.append(" ".join([*index, _unquoted(word) or "?"]))
    return _PART.join(parts)


def _split(texts: list[str]) -> tuple[pa.Array, np.ndarray]:
    """All values in reading order, and how many each row has."""
    lists = pc.split_pattern(pa.array(texts, pa.large_string()), _PART)
    return pc.utf8_trim_whitespace(lists.flatten()), pc.list_value_length(lists).to_numpy()


def _dense_row(rows: _Rows, row: int, width: int) -> str:
    """A row's values, parted by commas if that gives them all, and else by tabs or blanks too."""
    text = rows.texts[row]
    words = _WORD.findall(text) if text.count(",") != width - 1 else []
    if len(words) == width and len(_split_values(text)) < width:
        text = ",".join(words)
    parted = _parted(rows, row, text, indexed=False)
    if (count := parted.count(_PART) + 1) != width:
        raise rows.error(row, f"{counted(count, 'value')} for {counted(width, 'attribute')}")
    return parted


def _dense_cells(rows: _Rows, width: int) -> Iterator[tuple[pa.Array, np.ndarray]]:
    """For each column, its cells and their rows."""
    texts = [_dense_row(rows, row, width) for row in range(len(rows.texts))]
    values, every_row = _split(texts)[0], np.arange(len(texts))
    for j in range(width):
        yield values.take(every_row * width + j), every_row


def _entries(rows: _Rows, row: int, width: int) -> str:
    """A row as "index value" entries."""
    text = rows.texts[row]
    if not text.startswith("{"):
        values = _dense_row(rows, row, width).split(_PART)
        return _PART.join(f"{j} {value}" for j, value in enumerate(values))
    if not text.endswith("}"):
        raise rows.error(row, "no closing }")
    text = text[1:-1]
    if "," not in text and len(words := _WORD.findall(text)) % 2 == 0:
        text = ",".join(map(" ".join, zip(words[::2], words[1::2], strict=True)))
    return _parted(rows, row, text, indexed=True)


def _sparse_cells(rows: _Rows, width: int) -> Iterator[tuple[pa.Array, np.ndarray]]:
    """For each column, the cells that are written out and their rows."""
    entries, counts = _split([_entries(rows, i, width) for i in range(len(rows.texts))])
    written = pc.not_equal(entries, "")
    row_of = np.repeat(np.arange(len(counts)), counts)[written.to_numpy(zero_copy_only=False)]
    pairs = pc.extract_regex(entries.filter(written), r"(?s)^(?P<j>\d{1,18})\s+(?P<value>.*)$")
    if pairs.null_count:
        row = row_of[pc.index(pairs.is_null(), True).as_py()]
        raise rows.error(row, "an entry that is not an index and a value")
    column_of = pairs.field("j").cast(pa.int64()).to_numpy()
    if (beyond := np.flatnonzero(column_of >= width)).size:
        fault = f"index {column_of[beyond[0]]}, past its {counted(width, 'attribute')},"
        raise rows.error(row_of[beyond[0]], fault)
    order = np.argsort(column_of, kind="stable")
    values, row_of, column_of = pairs.field("value").take(order), row_of[order], column_of[order]
    if (twice := np.flatnonzero((np.diff(column_of) == 0) & (np.diff(row_of) == 0))).size:
        raise rows.error(row_of[twice[0]], f"index {column_of[twice[0]]} twice")
    bounds = np.searchsorted(column_of, np.arange(width + 1))
    for j in range(width):
        yield values[bounds[j] : bounds[j + 1]], row_of[bounds[j] : bounds[j + 1]]


def _column(
    attribute: Attribute, cells: pa.Array, at: np.ndarray, rows: _Rows, sparse: bool
) -> RawColumn:
    if attribute.kind in ("text", "date"):
        positions = np.full(len(rows.texts), -1)
        positions[at] = np.arange(len(at))
        text = blank(cells, pc.equal(cells, "?")).take(pa.array(positions, mask=positions < 0))
        return pa.chunked_array([text])
    if attribute.kind == "numeric":
        values, wrong = parse_numbers(cells, ".")
        omitted, expected = np.zeros(1), "a finite number"
    else:
        values, wrong, omitted = _nominal(attribute.values, cells)
        expected = f"one of {quoted(attribute.values)}"
    if wrong.size:
        fault = f"'{cells[wrong[0]]}' for '{attribute.name}', which must be {expected},"
        raise rows.error(at[wrong[0]], fault)
    if not sparse:
        return pd.Series(values)
    # Only one column at a time is dense.
    column = np.repeat(omitted, len(rows.texts)).astype(values.dtype)
    column[at] = values
    return pd.Series(pd.arrays.SparseArray(column, fill_value=omitted.tolist()[0]))


def _nominal(
    declared: tuple[str, ...], cells: pa.Array
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The values, the positions of undeclared ones, and what an omitted cell stands for."""
    known = pa.array([*declared, "?"], cells.type)
    codes = pc.fill_null(pc.index_in(cells, value_set=known), -1).to_numpy()
    if set(declared) == {"0", "1"}:
        meanings = np.array([*map(int, declared), np.nan if (codes == 2).any() else 0])
    else:
        meanings = np.array([*declared, np.nan], dtype=object)
    return meanings[codes], np.flatnonzero(codes < 0), meanings[:1]
