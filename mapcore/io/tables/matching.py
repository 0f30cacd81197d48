"""Read a new table the way that a fitted model's own table was read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from mapcore import progress
from mapcore.errors import InputError, counted, quoted
from mapcore.io.source import open_source
from mapcore.io.tables.labels import ABSENT, PRESENT
from mapcore.io.tables.options import ColumnInfo, ReadOptions
from mapcore.io.tables.read import read_table
from mapcore.io.tables.table import Table
from mapcore.schema import UNSEEN, Column, Schema


def read_for(
    schema: Schema, source: Any, options: ReadOptions | None = None
) -> tuple[Table, pd.DataFrame]:
    """The table, and the columns of it that the model takes, matched by name.

    They get the fitted types, since a few rows can make a category look like numbers or codes.

    >>> schema = Schema.learn(pd.DataFrame({"zone": ["1", "2b"], "x": [0.5, 1.5]}))
    >>> read_for(schema, b"x,note,zone\\n2.5,new,1")[1].to_dict("list")
    {'zone': ['1'], 'x': [2.5]}
    """
    file, options = open_source(source), options or ReadOptions()
    with progress.stage(0, 0.5):
        table = read_table(file, options=options)
    if (fitted := fitted_options(schema, file.name, table.columns, options)) != options:
        with progress.stage(0.5, 1):
            table = read_table(file, options=fitted)
    X = model_columns(schema, table.frame) if schema.named else table.features
    notes = matching_notes(schema, table.columns, count_unseen(schema, X))
    return replace(table, reading_notes=(*table.reading_notes, *notes)), X


def fitted_options(
    schema: Schema, table: str, columns: Sequence[ColumnInfo], options: ReadOptions
) -> ReadOptions:
    """The options under which a table's columns get the types that the model was fitted on."""
    if not schema.named:
        return options
    found = {column.name: column.type for column in columns}
    if missing := [name for name in schema.names if name not in found]:
        raise InputError(
            f"{table} lacks {quoted(missing)}, which the model was fitted on. "
            f"Add or rename those columns; it has {quoted(found, 12)}."
        )
    types, roles = {}, {}
    for column in schema.columns:
        name, wanted = column.name, "number" if column.categories is None else "category"
        if wanted == "number" and found[name] == "date":
            roles[name] = "feature"  # which parses the dates
        elif found[name] not in (wanted, "empty"):
            types[name] = wanted
    if not types and not roles:
        return options
    return replace(
        options, types={**types, **(options.types or {})}, roles={**roles, **(options.roles or {})}
    )


def model_columns(schema: Schema, frame: pd.DataFrame) -> pd.DataFrame:
    """The columns that a model with named columns takes."""
    return pd.DataFrame({c.name: _same_case(c, frame[c.name]) for c in schema.columns})


def count_unseen(schema: Schema, X: pd.DataFrame) -> Counter[tuple[str, str]]:
    """The number of rows for each column's name and category that the model has not seen."""
    counts = Counter[tuple[str, str]]()
    for column in schema.columns if schema.named else ():
        if column.categories is not None:
            cells = X[column.name][Schema((column,), True).codes(X)[:, 0] == UNSEEN]
            rows = cells.value_counts(sort=False).items()
            counts.update({(column.name, str(category)): count for category, count in rows})
    return counts


def matching_notes(
    schema: Schema, columns: Sequence[ColumnInfo], unseen: Counter[tuple[str, str]]
) -> list[str]:
    if not schema.named:
        return ["The model's columns have no names, so they were matched by position."]
    notes = []
    for name in dict.fromkeys(name for name, _ in unseen):
        own = {category: count for (column, category), count in unseen.items() if column == name}
        notes.append(
            f"'{name}' has a category that the model has not seen in "
            f"{counted(sum(own.values()), 'row')}: {quoted(own)}."
        )
    known = set(schema.names)
    if extra := [c.name for c in columns if c.role == "feature" and c.name not in known]:
        notes.append(f"Kept but not used, since the model does not know them: {quoted(extra)}.")
    return notes


def _same_case(column: Column, cells: pd.Series) -> pd.Series:
    """The reader folds Yes and yes together only in a file that has both."""
    if not (column.categories and set(column.categories) <= PRESENT | ABSENT):
        return cells
    return cells.str.lower() if isinstance(cells.dtype, pd.StringDtype) else cells
