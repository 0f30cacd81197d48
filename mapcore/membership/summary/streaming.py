"""Tables that reach a map in parts: through `partial_fit`, or as a Dask DataFrame."""

import warnings
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from mapcore.cell_types import as_categories, as_numbers
from mapcore.errors import counted, quoted
from mapcore.membership.summary.mergeable import Summary

_MERGED_AT_ONCE = 8
_ROWS_APART = 2**40  # A partition's first row is not known, so each gets a range of its own.


def extended(summary: Summary, X: Any) -> Summary:
    """The summary with a further block, whose columns take the types that they had so far."""
    if isinstance(X, pd.DataFrame | np.ndarray) and X.ndim == 2 and not len(X):
        return summary  # A filter may leave nothing of a block.
    table, types = summary.schema.aligned(X), summary.types
    if isinstance(table, pd.DataFrame):
        columns = zip(summary.schema.names, table.items(), strict=True)
        table = pd.concat([_typed(n, cells, types.get(n)) for n, (_, cells) in columns], axis=1)
        table.columns = summary.schema.names
    return summary.merged(Summary.of(table, summary.n_rows))


def summary_of_partitions(frame: Any) -> Summary | None:
    """Summarise a Dask DataFrame where its partitions are, and merge the results as a tree."""
    from dask import delayed

    parts = [delayed(_summary)(part, n * _ROWS_APART) for n, part in enumerate(frame.to_delayed())]
    while len(parts) > 1:
        starts = range(0, len(parts), _MERGED_AT_ONCE)
        parts = [delayed(_merged)(parts[start : start + _MERGED_AT_ONCE]) for start in starts]
    return parts[0].compute()


def findings_of_partitions(model: Any, frame: Any) -> Any:
    """A fitted map's findings for a Dask DataFrame, computed when they are asked for."""
    model.schema_.aligned(frame._meta_nonempty)  # names a missing column now, and not on a worker
    made_up = [[(column.categories or [0.0])[0] for column in model.schema_.columns]]
    none = model.findings(pd.DataFrame(made_up)).iloc[:0]
    return frame.map_partitions(_findings, model, none, meta=none.set_axis(frame._meta.index))


def _findings(partition: pd.DataFrame, model: Any, none: pd.DataFrame) -> pd.DataFrame:
    return model.findings(partition) if len(partition) else none.set_axis(partition.index)


def _summary(partition: pd.DataFrame, first_row: int) -> Summary | None:
    return Summary.of(partition, first_row) if len(partition) else None


def _merged(summaries: list[Summary | None]) -> Summary | None:
    filled = [summary for summary in summaries if summary]
    return reduce(Summary.merged, filled) if filled else None


def _typed(name: str, cells: pd.Series, kind: str | None) -> pd.Series:
    if kind != "number":
        return as_categories(cells) if kind else cells
    numbers = as_numbers(cells)
    if len(words := cells[numbers.isna().to_numpy() & cells.notna().to_numpy()]):
        warnings.warn(
            f"'{name}' holds numbers, so {counted(len(words), 'other cell')} counted as missing: "
            f"{quoted(words.unique())}.",
            stacklevel=2,
        )
    return numbers
