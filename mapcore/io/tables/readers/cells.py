"""From cells that are Python values to raw columns, so that they are typed as in CSV."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mapcore import limits
from mapcore.errors import counted
from mapcore.io.tables.columns.values import NUMBER
from mapcore.io.tables.labels import LABEL_NAME
from mapcore.io.tables.options import ReadOptions
from mapcore.io.tables.raw import RawColumn, no_rows

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def cell_text(value: Any, decimal: str = ".") -> str:
    """A cell as a CSV file would hold it. A fraction is never mistakable for thousands.

    >>> [cell_text(value) for value in (3.0, 1.234, True, None, ["a", "b"])]
    ['3', '1.2340', 'true', '', 'a;b']
    """
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, bytes):
        return _bytes_text(value)
    if isinstance(value, float):
        text = str(int(value)) if value.is_integer() and abs(value) < 1e18 else repr(value)
        return (text + "0" if _LIKE_THOUSANDS.fullmatch(text) else text).replace(".", decimal)
    if isinstance(value, list) and not any(isinstance(v, list | tuple | dict) for v in value):
        return ";".join(filter(None, map(name_text, value)))
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def _bytes_text(value: bytes) -> str:
    try:
        return value.decode()
    except UnicodeDecodeError:
        return value.hex()


def name_text(value: Any) -> str:
    """A cell as the name of a column or tag: trimmed, and on one line."""
    if isinstance(value, float) and not value.is_integer():
        return repr(value)
    text = cell_text(value).strip()
    return " ".join(text.split()) if "\n" in text else text


def to_column(values: Sequence[Any], decimal: str | None) -> RawColumn:
    """Stored fractions stay exact numbers; anything else is text, whose type is yet to be found."""
    filled = [value for value in values if value is not None]
    if set(map(type, filled)) <= {int, float} and all(abs(value) < math.inf for value in filled):
        numbers = np.array(values, dtype=float)
        if (numbers % 1 > 0).any():
            return pd.Series(numbers)
    mark = decimal or _typed_mark([value for value in filled if isinstance(value, str)])
    return pa.chunked_array([[cell_text(value, mark) or None for value in values]], pa.string())


def _typed_mark(words: list[str]) -> str:
    """The decimal mark of the numbers stored as text, which the true numbers must then share."""
    text = pc.utf8_trim_whitespace(pa.array(words, pa.large_string()))
    point, comma = (pc.match_substring_regex(text, NUMBER[mark]).true_count for mark in ".,")
    return "," if comma > point else "."


def flatten(
    file: str, name: str, values: list[Any], options: ReadOptions | None = None
) -> Iterator[tuple[str, list[Any]]]:
    """Spread objects and vectors over columns of their own. Other lists stay, as tags.

    >>> dict(flatten("f", "a", [{"x": 1, "v": [0.5, 2]}, None]))
    {'a.x': [1, None], 'a.v.1': [0.5, None], 'a.v.2': [2, None]}
    """
    filled = [value for value in values if value is not None]
    asked = options is not None and (options.roles or {}).get(name) == "label"
    if any(filled) and _are_vectors(filled, asked or bool(LABEL_NAME.search(name))):
        values = [value and dict(enumerate(value, 1)) for value in values]
    elif not any(filled) or not all(isinstance(value, dict) for value in filled):
        yield name, values
        return
    keys = dict.fromkeys(key for value in values for key in value or ())
    limits.check_table_size(file, len(values), len(keys))
    for key in keys:
        inner = [value.get(key) if value else None for value in values]
        yield from flatten(file, f"{name}.{key}" if name else str(key), inner, options)


def _are_vectors(cells: list[Any], labels: bool) -> bool:
    if not all(isinstance(cell, list) and len(cell) == len(cells[0]) for cell in cells):
        return False
    if not all(item is None or isinstance(item, int | float) for cell in cells for item in cell):
        return False
    # Among labels, numbers other than yes and no are numbered tags.
    return not labels or all(i in (-1, 0, 1) for cell in cells for i in cell)


def empty_rows(columns: list[RawColumn]) -> np.ndarray:
    """Whether every cell is blank, for each row."""
    empty = np.ones(len(columns[0]), dtype=bool)
    for column in columns:
        if isinstance(column, pd.Series):
            empty &= column.isna().to_numpy()
        else:
            empty &= pc.fill_null(pc.equal(pc.utf8_trim_whitespace(column), ""), True).to_numpy()
        if not empty.any():
            break
    return empty


def without_empty_rows(name: str, columns: list[RawColumn]) -> tuple[list[RawColumn], list[str]]:
    """The columns less the rows in which every cell is blank, and a note."""
    if not columns or not len(columns[0]):
        raise no_rows(name)
    if not (empty := empty_rows(columns)).any():
        return columns, []
    if empty.all():
        raise no_rows(name)
    kept = [
        c[~empty].reset_index(drop=True) if isinstance(c, pd.Series) else c.filter(~empty)
        for c in columns
    ]
    return kept, [f"Skipped {counted(int(empty.sum()), 'empty row')}."]
