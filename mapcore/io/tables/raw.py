"""What every format reader hands to the shared column typing."""

from collections import Counter
from dataclasses import dataclass
from typing import TypeAlias

import pandas as pd
import pyarrow as pa

from mapcore.errors import InputError
from mapcore.io.tables.options import Detected

RawColumn: TypeAlias = pa.ChunkedArray | pd.Series
"""Arrow text whose type is yet to be found, or a Series that the format has already typed."""


@dataclass(frozen=True)
class RawTable:
    """Columns as the file has them. The fields from ``labels`` on are what it declares."""

    names: list[str]
    columns: list[RawColumn]
    detected: Detected
    notes: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    label_notes: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()


def unique_names(names: list[str]) -> list[str]:
    """Number the repeats of a name, without taking another column's.

    >>> unique_names(["a", "a", "a_2"])
    ['a', 'a_3', 'a_2']
    """
    taken, uses, unique = set(names), Counter[str](), []
    for name in names:
        uses[name] += 1
        if uses[name] > 1:
            while f"{name}_{uses[name]}" in taken:
                uses[name] += 1
            name = f"{name}_{uses[name]}"
            taken.add(name)
        unique.append(name)
    return unique


class NoRows(InputError):
    """A fault in a whole table, but not in one part of it."""


def no_rows(name: str) -> NoRows:
    return NoRows(f"{name} has no rows. Give a table with at least one row of data.")
