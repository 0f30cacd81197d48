"""What a check looks at: some rows of a table, and the context to judge them in."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from mapcore.io import Table
from mapcore.io.tables.table import check_known


@dataclass(frozen=True, eq=False)
class Rows:
    """A whole table, a block of it, or a sample. ``frame``'s index is each row's position.

    ``types`` has the reader's type of each column to check. A row is judged within its group of
    ``by`` and against its place in ``time``.
    """

    frame: pd.DataFrame
    types: dict[str, str]
    read_written: Callable[[], pd.DataFrame] = field(repr=False)
    decimal: str = "."
    by: tuple[str, ...] = ()
    time: str | None = None

    @classmethod
    def of(cls, table: Table, by: tuple[str, ...] = (), time: str | None = None) -> "Rows":
        """Every column but the empty ones and those that the user set aside."""
        context = [*by, *filter(None, [time])]
        check_known(table.name, context, list(table.frame))
        ignored = {name for name, role in (table.reading.roles or {}).items() if role == "aside"}
        types = {
            column.name: column.type
            for column in table.columns
            if column.name in context or (column.type != "empty" and column.name not in ignored)
        }
        return cls(
            table.frame, types, lambda: table.written, table.detected.decimal or ".", by, time
        )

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
