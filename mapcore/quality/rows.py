"""What a check looks at: some rows of a table, and the context to judge them in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from mapcore.io import ReadOptions, Table
from mapcore.io.tables.options import ColumnInfo
from mapcore.io.tables.table import check_known


@dataclass(frozen=True, eq=False)
class Rows:
    """A whole table, a block of it, or a sample. ``frame``'s index is each row's position.

    ``types`` has the reader's type of each column to check. A row is judged within its group of
    ``by`` and against its place in ``time``. ``missing`` has the user's spellings of missing.
    """

    frame: pd.DataFrame
    types: dict[str, str]
    read_written: Callable[[], pd.DataFrame] = field(repr=False)
    decimal: str = "."
    by: tuple[str, ...] = ()
    time: str | None = None
    missing: Sequence[str] = ()

    @classmethod
    def of(cls, table: Table, by: tuple[str, ...] = (), time: str | None = None) -> "Rows":
        """All rows of a table."""
        types = checked_types(table.name, table.columns, table.reading, by, time)
        decimal, missing = table.detected.decimal or ".", table.reading.missing or ()
        return cls(table.frame, types, lambda: table.written, decimal, by, time, missing)

    @cached_property
    def written(self) -> pd.DataFrame:
        """The cells as the file has them. This may read the file again, so ask only when needed."""
        return self.read_written()

    def named(self, *types: str) -> list[str]:
        """The columns of these types."""
        return [name for name, kind in self.types.items() if kind in types]

    def sample(self, size: int) -> "Rows":
        """At most ``size`` random rows, in order. The same rows give the same sample."""
        if len(self.frame) <= size:
            return self
        chosen = np.sort(np.random.default_rng(0).choice(len(self.frame), size, replace=False))
        return replace(
            self, frame=self.frame.iloc[chosen], read_written=lambda: self.written.iloc[chosen]
        )


def checked_types(
    name: str,
    columns: Sequence[ColumnInfo],
    options: ReadOptions,
    by: tuple[str, ...],
    time: str | None,
) -> dict[str, str]:
    """The type of every column but the empty ones and those that the user set aside."""
    context, roles = [*by, *filter(None, [time])], options.roles or {}
    check_known(name, context, [column.name for column in columns])
    return {
        column.name: column.type
        for column in columns
        if column.name in context or (column.type != "empty" and roles.get(column.name) != "aside")
    }
