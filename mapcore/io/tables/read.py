"""From a file to a Table."""

import io
from collections.abc import Sequence
from typing import Any

import pandas as pd

from mapcore.io.source import open_source
from mapcore.io.tables.options import ColumnInfo, Detected, ReadOptions
from mapcore.io.tables.table import Table


def read_table(
    source: Any,
    labels: str | Sequence[str] | None = None,
    *,
    label_file: Any = None,
    options: ReadOptions | None = None,
) -> Table:
    """Read a clean CSV file."""
    file = open_source(source)
    frame = pd.read_csv(io.BytesIO(file.data))
    columns = tuple(
        ColumnInfo(n, "identifier", "aside")
        if n == "id"
        else ColumnInfo(n, "number" if c.dtype.kind in "if" else "category", "feature")
        for n, c in frame.items()
    )
    return Table(file.name, frame, Detected("text", "utf-8", ",", ".", 1), columns).with_labels(
        labels
    )
