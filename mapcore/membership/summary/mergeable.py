"""All that a map needs to know of a table, in a size that does not grow with its rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mapcore import limits, progress
from mapcore.errors import InputError, quoted
from mapcore.membership.summary.bins import FINE, Bins
from mapcore.membership.summary.row_sample import RowSample, scrambled
from mapcore.schema import Column, Schema

ColumnSummary = Bins | np.ndarray
"""A numeric column's bins, or the number of rows in each category."""


@dataclass(frozen=True)
class Summary:
    """A summary of some rows. Those of a table's blocks merge into that of the whole.

    >>> early, late = pd.DataFrame({"site": ["b", "b"]}), pd.DataFrame({"site": ["a", "b"]})
    >>> whole = Summary.of(early).merged(Summary.of(late, first_row=2))
    >>> whole.schema.columns[0].categories, whole.columns[0].tolist()
    (('a', 'b'), [1, 3])
    """

    schema: Schema
    columns: tuple[ColumnSummary, ...]
    sample: RowSample
    n_rows: int

    @classmethod
    def of(cls, X: Any, first_row: int = 0) -> "Summary":
        """``first_row`` places a block in its table, so that no two blocks sample alike."""
        schema = Schema.learn(X)
        codes = schema.codes(X)
        columns: list[ColumnSummary] = []
        content = np.zeros(len(codes), dtype=np.uint64)
        for j in progress.track(range(codes.shape[1])):
            # Adding zero makes the column contiguous, and −0.0 the same as 0.0.
            names, cells = schema.columns[j].categories, codes[:, j] + 0.0
            if names is None:
                columns.append(Bins.of(cells, FINE))
            else:
                columns.append(np.bincount(cells[cells >= 0].astype(int), minlength=len(names)))
            content ^= _fingerprints(names, cells)
            scrambled(content)
        sample = RowSample.of(codes, scrambled(content), first_row)
        return cls(schema, tuple(columns), sample, len(codes))

    def merged(self, other: "Summary") -> "Summary":
        """The summary of both sets of rows, which must have the same columns in the same order."""
        if self.schema.names != other.schema.names:
            raise InputError(
                f"One block has the columns {quoted(self.schema.names)} and another "
                f"{quoted(other.schema.names)}. Give the same columns in every block."
            )
        pairs = zip(self.schema.columns, other.schema.columns, strict=True)
        schema = replace(self.schema, columns=tuple(_joined(*pair) for pair in pairs))
        ours, theirs = self._recoded(schema), other._recoded(schema)
        columns = tuple(
            a.merged(b) if isinstance(a, Bins) and isinstance(b, Bins) else np.add(a, b)  # type: ignore[arg-type]
            for a, b in zip(ours.columns, theirs.columns, strict=True)
        )
        sample = ours.sample.merged(theirs.sample)
        return Summary(schema, columns, sample, self.n_rows + other.n_rows)

    @property
    def types(self) -> dict[str, str]:
        """``number`` or ``category`` for each column that has had a value."""
        return {
            name: "number" if isinstance(column, Bins) else "category"
            for name, column in zip(self.schema.names, self.columns, strict=True)
            if len(column)
        }

    def _recoded(self, schema: Schema) -> "Summary":
        """The same rows under a schema with more categories."""
        columns, codes = list(self.columns), self.sample.codes.copy()
        for j, (old, new) in enumerate(zip(self.schema.columns, schema.columns, strict=True)):
            if new.categories is None or old == new:
                continue
            counts, own = np.zeros(len(new.categories), dtype=int), columns[j]
            if not isinstance(own, Bins):
                places = pd.Index(new.categories).get_indexer(old.categories)
                counts[places] = own
                codes[:, j] = np.append(places, np.nan)[_positions(codes[:, j])]
            elif len(own):
                raise InputError(
                    f"Column '{new.name}' holds numbers in one block and words in another. "
                    "Give it one type throughout."
                )
            columns[j] = counts
        return Summary(schema, tuple(columns), replace(self.sample, codes=codes), self.n_rows)


def _joined(ours: Column, theirs: Column) -> Column:
    names = {*(ours.categories or ()), *(theirs.categories or ())}
    limits.check_categories(ours.name, len(names))
    return Column(ours.name, tuple(sorted(names)) or None, is_date=ours.is_date or theirs.is_date)


def _positions(cells: np.ndarray) -> np.ndarray:
    return np.nan_to_num(cells, nan=-1).astype(int)


def _fingerprints(names: tuple[str, ...] | None, cells: np.ndarray) -> np.ndarray:
    """A number for each cell that is the same in any block, unlike a category's code."""
    missing = np.float64(np.nan).view(np.uint64)
    if names is None:
        return np.where(np.isnan(cells), missing, cells.view(np.uint64))
    spelled = np.array([name.encode(errors="replace") for name in names], dtype=object)
    return np.append(pd.util.hash_array(spelled), missing)[_positions(cells)]
