"""The one way from a table of any kind to numbers."""

from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.api import types
from scipy import sparse
from sklearn.utils import check_array

from mapcore.errors import InputError, quoted

UNSEEN = -1
"""The code of a category that was not in the training rows."""

Matrix: TypeAlias = np.ndarray | sparse.csr_array


@dataclass(frozen=True)
class Column:
    """A column's name and, unless it is numeric, its categories."""

    name: str
    categories: tuple[str, ...] | None = None

    @property
    def matrix_names(self) -> list[str]:
        """Its columns in `Schema.matrix`: two categories need only one indicator."""
        if self.categories is None:
            return [self.name]
        shown = self.categories[1:] if len(self.categories) == 2 else self.categories
        return [f"{self.name}={category}" for category in shown]


@dataclass(frozen=True)
class Schema:
    """The columns that a model was fitted on, and how to read them from later tables.

    Tables are DataFrames, arrays, nested lists or sparse matrices. Named columns are matched by
    name and others by position. Dates count as days since 1970.

    >>> table = pd.DataFrame({"size": [1.5, None], "site": ["b", "a"]})
    >>> Schema.learn(table).codes(table).tolist()
    [[1.5, 1.0], [nan, 0.0]]
    """

    columns: tuple[Column, ...]
    named: bool
    owner: str = "the model"

    @classmethod
    def learn(cls, X: Any, owner: str = "the model") -> "Schema":
        table = as_table(X)
        if not isinstance(table, pd.DataFrame):
            return cls(tuple(Column(f"x{j}") for j in range(table.shape[1])), False, owner)
        named = _has_names(table)
        columns = tuple(
            Column(str(name) if named else f"x{j}", _categories(cells))
            for j, (name, cells) in enumerate(table.items())
        )
        return cls(columns, named, owner)

    @classmethod
    def learn_for(cls, estimator: Any, X: Any) -> "Schema":
        return cls.learn(X).given_to(estimator)

    def given_to(self, estimator: Any) -> "Schema":
        """Set the input attributes that scikit-learn expects, and name the estimator as owner."""
        estimator.n_features_in_ = len(self.columns)
        if self.named:
            estimator.feature_names_in_ = np.array(self.names, dtype=object)
        else:
            vars(estimator).pop("feature_names_in_", None)
        return replace(self, owner=type(estimator).__name__)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def matrix_names(self) -> list[str]:
        return [name for column in self.columns for name in column.matrix_names]

    def names_for(self, input_features: Any) -> list[str]:
        """The column names, or those that a `Pipeline` passes to ``get_feature_names_out``."""
        if input_features is None:
            return self.names
        names = [str(name) for name in input_features]
        if len(names) != len(self.columns):
            raise InputError(f"input_features should have length equal to {len(self.columns)}.")
        if self.named and names != self.names:
            raise InputError("input_features is not equal to feature_names_in_. Leave it out.")
        return names

    def codes(self, X: Any) -> np.ndarray:
        """Rows × columns of floats: a number, a category's index or `UNSEEN`; NaN if missing."""
        table = self.aligned(X)
        if isinstance(table, pd.DataFrame):
            codes = np.empty(table.shape, order="F")
            for j, (column, (_, cells)) in enumerate(zip(self.columns, table.items(), strict=True)):
                codes[:, j] = _read(column, cells)
        else:
            codes = table.toarray() if isinstance(table, sparse.csr_array) else table
        return self._finite(codes)

    def cells(self, X: Any) -> list[Any]:
        """The first row's cells as the user gave them, in the fitted order."""
        table = self.aligned(X)
        if isinstance(table, pd.DataFrame):
            return [cells.iloc[0] for _, cells in table.items()]
        return self.codes(X)[0].tolist()

    def matrix(self, X: Any) -> Matrix:
        """Rows × `matrix_names`, categories as 0/1 indicators; NaN if missing. Sparse stays so."""
        table = self.aligned(X)
        if isinstance(table, sparse.csr_array):
            return self._finite(table)
        numeric = all(column.categories is None for column in self.columns)
        if isinstance(table, pd.DataFrame) and numeric and _all_sparse_numbers(table):
            return self._finite(sparse.csr_array(table.sparse.to_coo(), dtype=float))
        if isinstance(table, pd.DataFrame) and _mostly_sparse(table):
            pairs = zip(self.columns, table.items(), strict=True)
            blocks = (_indicators(column, _read(column, cells)) for column, (_, cells) in pairs)
            return sparse.csr_array(sparse.hstack([sparse.csc_array(block) for block in blocks]))
        codes = self.codes(table)
        if numeric:
            return codes
        return np.hstack([_indicators(c, codes[:, j]) for j, c in enumerate(self.columns)])

    def aligned(self, X: Any) -> pd.DataFrame | Matrix:
        """The table's columns in the fitted order."""
        table = as_table(X)
        if self.named and isinstance(table, pd.DataFrame) and _has_names(table):
            if missing := [name for name in self.names if name not in table.columns]:
                raise InputError(
                    f"The table lacks {quoted(missing)}, which {self.owner} was fitted on. "
                    f"Add or rename those columns; it has {quoted(table.columns)}."
                )
            return table[self.names]
        if table.shape[1] != len(self.columns):
            raise InputError(
                f"X has {table.shape[1]} features, but {self.owner} is expecting "
                f"{len(self.columns)} features as input. Give the columns that it was fitted on."
            )
        if any(column.categories is not None for column in self.columns):
            return pd.DataFrame(table.toarray() if isinstance(table, sparse.csr_array) else table)
        return table

    def _finite(self, numbers: Any) -> Any:
        if np.isinf(numbers.data if sparse.issparse(numbers) else numbers).any():
            rows, columns = (abs(numbers) == np.inf).nonzero()
            raise _infinite(self.columns[columns[0]], rows[0])
        return numbers


def as_table(X: Any) -> pd.DataFrame | Matrix:
    """Any table as a DataFrame, a float array or a CSR array, so that rows can be sliced."""
    if is_partitioned(X):
        X = X.compute()
    elif hasattr(X, "to_pandas"):
        X = X.to_pandas()
    if isinstance(X, pd.DataFrame):
        return _checked_frame(X)
    if isinstance(X, list | tuple):
        # Without this, one word would turn a list's numbers into text too.
        X = np.array(X, dtype=object)
    try:
        array = check_array(X, dtype=None, accept_sparse="csr", ensure_all_finite=False)
    except ValueError as error:
        raise InputError(f"X must be a table of rows and columns. {error}") from error
    if sparse.issparse(array):
        return sparse.csr_array(array, dtype=float)
    if array.dtype.kind in "biuf":
        return np.asarray(array, dtype=float)
    return pd.DataFrame(array)


def is_partitioned(X: Any) -> bool:
    """Whether it is a Dask DataFrame, which is told without importing Dask."""
    return not isinstance(X, pd.DataFrame) and hasattr(X, "map_partitions")


def as_numbers(cells: pd.Series) -> pd.Series:
    """The cells as numbers or times; missing where they are neither."""
    if _is_temporal(cells) or types.is_numeric_dtype(cells):
        return cells
    return pd.to_numeric(cells.astype(object), errors="coerce")


def as_categories(cells: pd.Series) -> pd.Series:
    """The cells as categories, even if they all look like numbers."""
    return cells.map(_category_name, na_action="ignore") if _is_numeric(cells) else cells


def _checked_frame(frame: pd.DataFrame) -> pd.DataFrame:
    if 0 in frame.shape:
        lacking = "rows" if frame.shape[0] == 0 else "columns to work on"
        raise InputError(f"The table has no {lacking}. Give at least one row and one column.")
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()].unique()
        raise InputError(f"More than one column is named {quoted(repeated)}. Rename them.")
    return frame


def _has_names(frame: pd.DataFrame) -> bool:
    return all(isinstance(name, str) for name in frame.columns)


def _all_sparse_numbers(frame: pd.DataFrame) -> bool:
    return all(
        isinstance(dtype, pd.SparseDtype) and dtype.subtype.kind in "iuf" and dtype.fill_value == 0
        for dtype in set(frame.dtypes)
    )


def _mostly_sparse(frame: pd.DataFrame) -> bool:
    return 2 * sum(isinstance(dtype, pd.SparseDtype) for dtype in frame.dtypes) > frame.shape[1]


def _is_numeric(cells: pd.Series) -> bool:
    if cells.dtype == object:
        numeric = ("integer", "floating", "mixed-integer-float", "decimal", "empty")
        return types.infer_dtype(cells.dropna()) in numeric or _is_temporal(cells)
    return _is_temporal(cells) or (types.is_numeric_dtype(cells) and not types.is_bool_dtype(cells))


def _is_temporal(cells: pd.Series) -> bool:
    if cells.dtype == object:
        return types.infer_dtype(cells.dropna()) in ("date", "datetime")
    return cells.dtype.kind in "mM"


def _category_name(value: object) -> str:
    """1, 1.0 and "1" are one category, since a missing cell turns pandas' 1 into 1.0."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _categories(cells: pd.Series) -> tuple[str, ...] | None:
    if _is_numeric(cells):
        return None
    values = cells.dropna()
    distinct = (values.map(_category_name) if values.dtype == object else values).unique()
    return tuple(sorted({_category_name(value) for value in distinct})) or None


def _read(column: Column, cells: pd.Series) -> np.ndarray:
    if column.categories is None:
        return _read_numbers(column, cells)
    if cells.dtype == object:
        cells = cells.map(_category_name, na_action="ignore")
    positions, distinct = pd.factorize(cells)
    known = pd.Index(column.categories).get_indexer([_category_name(v) for v in distinct])
    return np.append(known, np.nan)[positions]


def _read_numbers(column: Column, cells: pd.Series) -> np.ndarray:
    if _is_temporal(cells):
        if cells.dtype.kind != "m":
            cells = pd.to_datetime(cells, utc=True) - pd.Timestamp(0, tz="UTC")
        cells = cells / pd.Timedelta(days=1)
    elif types.is_complex_dtype(cells):
        raise InputError(f"Column '{column.name}' holds complex numbers. Split it into two.")
    elif not types.is_numeric_dtype(cells):
        parsed = as_numbers(cells)
        if (words := np.flatnonzero(parsed.isna() & cells.notna())).size:
            raise InputError(
                f"Column '{column.name}' should hold numbers, but row {words[0] + 1} holds "
                f"'{cells.iloc[words[0]]}'. Correct that cell or leave it empty."
            )
        cells = parsed
    numbers = cells.to_numpy(dtype=float, na_value=np.nan)
    if (infinite := np.isinf(numbers)).any():
        raise _infinite(column, int(infinite.argmax()))
    return numbers


def _infinite(column: Column, row: int) -> InputError:
    return InputError(
        f"Column '{column.name}' is infinite in row {row + 1}. "
        "Put a number there or leave the cell empty."
    )


def _indicators(column: Column, codes: np.ndarray) -> np.ndarray:
    if column.categories is None:
        return codes[:, None]
    if len(column.categories) == 2:
        return np.where(codes == UNSEEN, np.nan, codes)[:, None]
    indicators = (codes[:, None] == np.arange(len(column.categories))).astype(float)
    indicators[np.isnan(codes)] = np.nan
    return indicators
