"""Fit a table's written cells to each format, changing only what that format cannot hold."""

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from mapcore.io.tables.readers.cells import cell_text
from mapcore.io.tables.written import Layout, bare_numbers, number_text

_ONE_TYPE = ("integer", "floating", "mixed-integer-float", "boolean", "time", "timedelta")


def for_text(frame: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """Cells of mixed or nested types as text."""
    return _changed(frame, [_text(c, layout) if _is_loose(c) else c for _, c in frame.items()])


def for_workbook(frame: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """Numbers written as text become numbers, cell by cell."""
    columns = []
    for name, cells in frame.items():
        if _number_kind(str(name), cells, layout) != "text":
            values = bare_numbers(cells, layout.decimal)
            cells = cells.astype(object).where(np.isnan(values), values)
        elif isinstance(cells.dtype, pd.ArrowDtype):
            cells = pd.Series(pa.array(cells).to_pylist(), cells.index, object)
        columns.append(cells)
    return _changed(frame, columns)


def for_parquet(frame: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """One type for each column: its cells' own if they agree, and otherwise text."""
    columns = []
    for name, cells in frame.items():
        if (kind := _number_kind(str(name), cells, layout)) in ("int64", "float64"):
            typed = pa.array(bare_numbers(cells, layout.decimal), from_pandas=True).cast(kind)
            cells = _arrow_series(typed, cells)
        elif cells.dtype == object:
            cells = _one_type(cells, layout)
        columns.append(cells)
    return _changed(frame, columns)


def as_text(value: object, decimal: str = ".") -> str:
    """Any cell as a text file would hold it."""
    if isinstance(value, float):
        return number_text(value, decimal)
    if isinstance(value, bytes):
        return value.hex()
    return str(value) if isinstance(value, bool) else cell_text(value)


def _number_kind(name: str, cells: pd.Series, layout: Layout) -> str:
    return layout.numbers.get(name, "text") if isinstance(cells.dtype, pd.StringDtype) else "text"


def _is_loose(cells: pd.Series) -> bool:
    if isinstance(cells.dtype, pd.ArrowDtype):
        return cells.dtype.kind not in "iufbU" or cells.dtype.pyarrow_dtype == pa.float16()
    return cells.dtype == object


def _text(cells: pd.Series, layout: Layout) -> pd.Series:
    values = pa.array(cells).to_pylist() if isinstance(cells.dtype, pd.ArrowDtype) else cells
    gaps = cells.isna()
    pairs = zip(values, gaps, strict=True)
    texts = [None if gap else as_text(value, layout.decimal) for value, gap in pairs]
    return pd.Series(texts, cells.index, "str")


def _one_type(cells: pd.Series, layout: Layout) -> pd.Series:
    kind = types.infer_dtype(cells)
    if kind in ("date", "datetime") and cells.dropna().map(type).nunique() > 1:
        # A workbook gives midnight as a date.
        return _arrow_series(pa.array(pd.to_datetime(cells)), cells)
    if kind in (*_ONE_TYPE, "date", "datetime"):
        return _arrow_series(pa.array(cells, from_pandas=True), cells)
    return _text(cells, layout)


def _arrow_series(values: pa.Array, like: pd.Series) -> pd.Series:
    return pd.Series(pd.arrays.ArrowExtensionArray(values), like.index)


def _changed(frame: pd.DataFrame, columns: list[pd.Series]) -> pd.DataFrame:
    bare = {j: cells.reset_index(drop=True) for j, cells in enumerate(columns)}
    return pd.DataFrame(bare, copy=False).set_axis(frame.columns, axis=1)
