"""Read a new table the way that a fitted model's own table was read."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from mapcore import progress
from mapcore.errors import InputError, counted, quoted
from mapcore.io.source import open_source
from mapcore.io.tables.labels import ABSENT, PRESENT
from mapcore.io.tables.options import ReadOptions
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
    if not schema.named:
        note = "The model's columns have no names, so they were matched by position."
        return _noted(table, [note]), table.features
    if missing := [name for name in schema.names if name not in table.frame.columns]:
        raise InputError(
            f"{file.name} lacks {quoted(missing)}, which the model was fitted on. "
            f"Add or rename those columns; it has {quoted(table.frame.columns, 12)}."
        )
    if (fitted := _with_fitted_types(options, table, schema)) != options:
        with progress.stage(0.5, 1):
            table = read_table(file, options=fitted)
    X = pd.DataFrame({c.name: _same_case(c, table.frame[c.name]) for c in schema.columns})
    notes = _unseen(schema, X)
    if extra := [name for name in table.features.columns if name not in X.columns]:
        notes.append(f"Kept but not used, since the model does not know them: {quoted(extra)}.")
    return _noted(table, notes), X


def _with_fitted_types(options: ReadOptions, table: Table, schema: Schema) -> ReadOptions:
    found = {column.name: column.type for column in table.columns}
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


def _same_case(column: Column, cells: pd.Series) -> pd.Series:
    """The reader folds Yes and yes together only in a file that has both."""
    if not (column.categories and set(column.categories) <= PRESENT | ABSENT):
        return cells
    return cells.str.lower() if isinstance(cells.dtype, pd.StringDtype) else cells


def _unseen(schema: Schema, X: pd.DataFrame) -> list[str]:
    notes = []
    for column in schema.columns:
        if column.categories is not None:
            cells = X[column.name][Schema((column,), True).codes(X)[:, 0] == UNSEEN]
            if len(cells):
                notes.append(
                    f"'{column.name}' has a category that the model has not seen in "
                    f"{counted(len(cells), 'row')}: {quoted(cells.unique())}."
                )
    return notes


def _noted(table: Table, notes: Sequence[str]) -> Table:
    return replace(table, reading_notes=(*table.reading_notes, *notes))
