"""Read JSON records, JSON Lines and the layouts that pandas writes."""

import json
import re
from dataclasses import replace
from typing import Any

from mapcore import limits
from mapcore.errors import InputError, quoted
from mapcore.io.source import Source
from mapcore.io.tables.options import Detected, ReadOptions
from mapcore.io.tables.raw import RawTable, no_rows, unique_names
from mapcore.io.tables.readers.cells import flatten, name_text, to_column, without_empty_rows
from mapcore.io.tables.readers.grid import read_grid
from mapcore.io.tables.readers.guards import check_values, decoding

_OPENING = re.compile(
    rb"""\s*(?:[\[\s]*\{\s*["'}]|\[\s*\[|[\[{]\s*\]?\s*\Z|\[[^\[\]\n]*\]\s*\n\s*\[|\[\s*null)"""
)
# Comments and the code fence of a pasted snippet may stand around the documents.
_FILLER = r"(?:\s++|(?://|```)[^\r\n]*+|/\*(?s:.*?)\*/)*+"
_BLANKS = re.compile(_FILLER)
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"')
Columns = list[tuple[str, list[Any]]]


def is_json(file: Source) -> bool:
    head = re.sub(_FILLER.encode(), b"", file.data[:4096], count=1)
    return bool(_OPENING.match(head))


def read_json(file: Source, options: ReadOptions) -> RawTable:
    """Read UTF-8 JSON. Nested objects become columns such as ``size.width``."""
    with decoding(file.name, "JSON"):
        documents = _parse(file)
        kind = "jsonl" if len(documents) > 1 else "json"
        data, notes = _unwrapped(file.name, documents if len(documents) > 1 else documents[0])
        if isinstance(data, list) and data and all(isinstance(row, list) for row in data):
            _check_lengths(file.name, data, len(data[0]))
            raw = read_grid(file.name, kind, data, options)
            return replace(raw, notes=(*notes, *raw.notes))
        given, index = _layout(file.name, data, notes)
        names, columns = [], []
        for key, cells in given:
            for name, values in flatten(file.name, key, cells, options):
                names.append(name_text(name))
                columns.append(to_column(values, options.decimal))
                limits.check_table_size(file.name, len(values), len(columns))
    columns, skipped = without_empty_rows(file.name, columns)
    return RawTable(names, columns, Detected(kind), (*notes, *skipped), identifiers=index)


def _parse(file: Source) -> list[Any]:
    """The file's documents: one, or one for each line."""
    if file.data.count(b",") > limits.MAX_CELLS:
        check_values(file.name, _STRING.sub(b"", file.data).count(b",") + 1)
    text, documents, at = file.data.decode(), [], 0
    decoder = json.JSONDecoder(object_pairs_hook=_object, strict=False)
    try:
        while (gap := _BLANKS.match(text, at)) and gap.end() < len(text):
            document, at = decoder.raw_decode(text, gap.end())
            documents.append(document)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{file.name} is not valid JSON at line {error.lineno}, column {error.colno} "
            f"({error.msg}). Correct that, and check that the file is not cut short."
        ) from error
    return documents


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A repeated key is numbered like any repeated name, where Python would keep only the last."""
    if len(members := dict(pairs)) == len(pairs):
        return members
    keys, values = zip(*pairs, strict=True)
    return dict(zip(unique_names(list(keys)), values, strict=True))


def _holds_rows(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict | list)


def _unwrapped(name: str, data: Any) -> tuple[Any, list[str]]:
    """The table inside an envelope such as ``{"count": 2, "results": [...]}``, and notes."""
    notes = []
    while isinstance(data, dict) and not _is_split(data) and not _is_table_schema(data):
        keys = [key for key, value in data.items() if _holds_rows(value)]
        if len(data) > 1 and _are_columns(data) and len(keys) < len(data):
            break
        if len(keys) > 1:
            raise InputError(
                f"{name} holds several tables, under {quoted(keys)}. Save the one that you need."
            )
        keys = keys or [key for key, value in data.items() if _is_envelope(value)]
        if len(keys) != 1:
            break
        key = keys[0]
        others = [other for other in data if other != key]
        left = f", and left out {quoted(others)}" if others else ""
        notes.append(f"Read the table under '{key}'{left}.")
        data = data[key]
    return data, notes


def _is_envelope(member: Any) -> bool:
    """Whether an object holds records, and is not a column keyed by row numbers."""
    return isinstance(member, dict) and any(
        _holds_rows(value) and isinstance(value[0], dict) and not key.isdigit()
        for key, value in member.items()
    )


def _is_split(data: dict[str, Any]) -> bool:
    return isinstance(data.get("columns"), list) and isinstance(data.get("data"), list)


def _is_table_schema(data: dict[str, Any]) -> bool:
    return isinstance(data.get("schema"), dict) and isinstance(data.get("data"), list)


def _are_columns(data: dict[str, Any]) -> bool:
    lengths = {len(value) if isinstance(value, list) else -1 for value in data.values()}
    return len(lengths) == 1 and -1 not in lengths


def _layout(name: str, data: Any, notes: list[str]) -> tuple[Columns, tuple[str, ...]]:
    """The columns, and the names of those that are a saved index."""
    if not data:
        raise no_rows(name)
    if isinstance(data, list):
        return _records(name, data), ()
    if _is_table_schema(data):
        return _records(name, data["data"]), tuple(data["schema"].get("primaryKey", ()))
    if _is_split(data):
        if not all(isinstance(row, list) for row in data["data"]):
            return _records(name, data["data"]), ()
        _check_lengths(name, data["data"], len(data["columns"]))
        columns = [
            (name_text(key), [row[j] for row in data["data"]])
            for j, key in enumerate(data["columns"])
        ]
        return _indexed(data.get("index", []), columns)
    if _are_columns(data):
        return list(data.items()), ()
    if all(isinstance(value, dict) for value in data.values()):
        return _keyed(name, data, notes)
    if all(isinstance(value, list) for value in data.values()):
        raise InputError(f"{name} has columns of different lengths. Fill the gaps with null.")
    return _records(name, [data]), ()


def _records(name: str, rows: list[Any]) -> Columns:
    for number, row in enumerate(rows, 1):
        if row is not None and not isinstance(row, dict):
            raise InputError(
                f"{name} is JSON, but item {number} is not a record. "
                'Write each row like {"size": 1.5, "site": "north"}.'
            )
    keys = dict.fromkeys(key for row in rows for key in row or ())
    limits.check_table_size(name, len(rows), len(keys))
    return [(key, [row.get(key) if row else None for row in rows]) for key in keys]


def _check_lengths(name: str, rows: list[list[Any]], width: int) -> None:
    limits.check_table_size(name, len(rows), width)
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise InputError(
                f"{name} has {len(row):,} cells in row {number}, but the table has {width:,}. "
                "Complete or remove that row."
            )


def _indexed(index: list[Any], columns: Columns) -> tuple[Columns, tuple[str, ...]]:
    """Put the rows' names first, unless they only count from 0."""
    if not columns or all(str(key) == str(i) for i, key in enumerate(index)):
        return columns, ()
    if len(index) != len(columns[0][1]):
        raise ValueError("The index does not fit the rows.")
    name = unique_names([*(key for key, _ in columns), "index"])[-1]
    return [(name, index), *columns], (name,)


def _keyed(name: str, data: dict[str, Any], notes: list[str]) -> tuple[Columns, tuple[str, ...]]:
    """Objects in an object: pandas writes either columns or rows on the outside."""
    across = _records(name, list(data.values()))
    outer, inner = list(data), [key for key, _ in across]
    down = [(key, [cells.get(row) for row in inner]) for key, cells in data.items()]
    numbered = [all(key.isdigit() for key in keys) for keys in (outer, inner)]
    if numbered[0] != numbered[1]:
        rows_outside = numbered[0]
    else:
        # Columns hold one kind of value each, and rows usually outnumber them.
        rows_outside = (_mixed(across), len(inner)) < (_mixed(down), len(outer))
        keys = quoted(outer if rows_outside else inner, 3)
        notes.append(f"The keys {keys} were taken as rows. If they are columns, save as records.")
    return _indexed(outer, across) if rows_outside else _indexed(inner, down)


def _mixed(columns: Columns) -> float:
    """The share of columns that hold both text and something else."""
    kinds = [{isinstance(v, str) for v in cells if v is not None} for _, cells in columns]
    return sum(len(kind) > 1 for kind in kinds) / max(len(kinds), 1)
