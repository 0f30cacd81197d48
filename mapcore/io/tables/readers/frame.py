"""A DataFrame as raw columns, so that it gets the same care as a file."""

import numpy as np
import pandas as pd
import pyarrow as pa

from mapcore.io.tables.options import Detected, ReadOptions
from mapcore.io.tables.raw import RawColumn, RawTable, Stored, no_rows
from mapcore.io.tables.readers.cells import cell_text, name_text, to_column

FRAME_NAME = "The DataFrame"


def with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with its rows numbered from 0. An index that says more comes first, as columns."""
    only_numbers_rows = frame.index.name is None and frame.index.dtype.kind in "iu"
    return frame.reset_index(drop=only_numbers_rows, allow_duplicates=True)


def read_frame(frame: pd.DataFrame, options: ReadOptions) -> RawTable:
    """Every row, also an empty one, so that positions stay those of the frame."""
    if frame.empty:
        raise no_rows(FRAME_NAME)
    frame = with_index(frame)
    names = [
        " ".join(map(str, name)).strip() if isinstance(name, tuple) else name_text(name)
        for name in frame.columns
    ]
    columns = [_column(cells, options.decimal) for _, cells in frame.items()]
    own = [c.astype(object) if c.dtype == "category" else c for _, c in frame.items()]
    typed = zip(names, frame.dtypes, strict=True)
    categories = tuple(name for name, dtype in typed if isinstance(dtype, pd.CategoricalDtype))
    return RawTable(
        names,
        columns,
        Detected("dataframe"),
        categories=categories,
        stored=lambda: Stored(list(names), own),
    )


def _column(cells: pd.Series, decimal: str | None) -> RawColumn:
    if isinstance(cells.dtype, pd.StringDtype):
        return pa.table({"": cells})[0].cast(pa.string())
    if isinstance(cells.dtype, pd.CategoricalDtype):
        words = pa.array(map(cell_text, cells.cat.categories), pa.string())
        return pa.chunked_array([words.take(pa.array(cells.cat.codes, mask=cells.isna()))])
    if cells.dtype.kind in "iufmM":
        return cells
    values = cells.astype(object).where(cells.notna(), None)
    return to_column([v.item() if isinstance(v, np.generic) else v for v in values], decimal)
