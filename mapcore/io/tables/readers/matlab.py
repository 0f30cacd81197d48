"""Read the MATLAB files in which multi-label benchmarks circulate."""

import re
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mapcore import limits
from mapcore.errors import InputError, counted, quoted
from mapcore.io.source import Source
from mapcore.io.tables.options import Detected, ReadOptions
from mapcore.io.tables.raw import RawColumn, RawTable, no_rows
from mapcore.io.tables.readers.guards import check_unpacked, decoding
from mapcore.io.tables.readers.mat_variables import Variable, list_matrices, load_matrix

_FEATURES = ("data", "features", "feature", "fea", "x")
_LABELS = ("target", "targets", "labels", "label", "gnd", "y")


def read_matlab(file: Source, options: ReadOptions) -> RawTable:
    """Read a matrix of features and one of labels, or a training and a test pair of them."""
    if file.data.startswith(b"MATLAB 7.3"):
        raise InputError(
            f"{file.name} is a MATLAB v7.3 file, which cannot be read. "
            "Save it again with save(name, '-v7')."
        )
    with decoding(file.name, "a MATLAB file"):
        variables = list_matrices(file)
        pairs = _choose(file.name, variables)
        used = [variable for pair in pairs for variable in pair]
        check_unpacked(file.name, sum(variable.size for variable in used))
        turns = _orient(file.name, pairs)
        matrices = [
            _stacked([load_matrix(file, pair[k]) for pair in pairs], turned)
            for k, turned in enumerate(turns)
        ]
    notes = [f"Read {quoted(variable.name for variable in used)}."]
    if left := [variable.name for variable in variables if variable not in used]:
        notes.append(f"Left out {quoted(left)}.")
    if any(variable.shape[0] == variable.shape[1] > 1 for variable in used):
        notes.append("A matrix is square, so check that its rows and columns are not swapped.")
    columns = _feature_columns(matrices[0], notes)
    names = [f"feature {j}" for j in range(1, len(columns) + 1)]
    labels: list[str] = []
    if len(matrices) > 1:
        targets = _label_columns(file.name, matrices[1], notes)
        labels = [f"label {j}" for j in range(1, len(targets) + 1)]
        columns += targets
    split: tuple[str, ...] = ()
    if len(pairs) > 1:
        sizes = [pair[0].shape[turns[0]] for pair in pairs]
        columns.append(pd.Series(np.repeat(["train", "test"], sizes), dtype="str"))
        notes.append(f"The {counted(sizes[1], 'test row')} come last; 'split' marks them.")
        split = ("split",)
    names += [*labels, *split]
    return RawTable(names, columns, Detected("matlab"), tuple(notes), tuple(labels), (), split)


def _choose(name: str, variables: list[Variable]) -> list[list[Variable]]:
    """The features and any labels: once, or for the training rows and then the test rows."""
    by_name = {re.sub(r"[\W_]", "", variable.name.lower()): variable for variable in variables}

    def pair(*parts: str) -> list[Variable]:
        found = []
        for words in (_FEATURES, _LABELS):
            keys = (key for word in words for part in parts for key in (part + word, word + part))
            if (variable := next(filter(None, map(by_name.get, keys)), None)) is None:
                break
            found.append(variable)
        return found

    whole, train, test = pair(""), pair("train", "tr"), pair("test", "te", "ts")
    if len(whole) == 2:
        return [whole]
    if train and len(train) == len(test):
        return [[*train], [*test]]
    if chosen := max(whole, train, test, key=len) or (variables if len(variables) == 1 else []):
        return [chosen]
    held = quoted(variable.name for variable in variables) or "no matrix of numbers"
    raise InputError(
        f"{name} holds {held}. Save the features as 'data' and the labels as 'target'."
    )


def _orient(name: str, pairs: list[list[Variable]]) -> tuple[int, ...]:
    """For the features and the labels, the axis that runs over the rows. Also checks the size."""
    ways = [(0, 1), (0, 0), (1, 1), (1, 0)] if len(pairs[0]) == 2 else [(0,), (1,)]
    for axes in ways:
        rows = [{v.shape[axis] for v, axis in zip(pair, axes, strict=True)} for pair in pairs]
        widths = [{pair[k].shape[1 - axis] for pair in pairs} for k, axis in enumerate(axes)]
        if all(len(sizes) == 1 for sizes in (*rows, *widths)):
            n_rows = sum(map(max, rows))
            limits.check_table_size(name, n_rows, sum(map(max, widths)))
            if not n_rows or not max(widths[0]):
                raise no_rows(name)
            return axes
    shapes = (f"'{v.name}' is {v.shape[0]:,} × {v.shape[1]:,}" for pair in pairs for v in pair)
    raise InputError(
        f"The matrices in {name} do not fit together: {', '.join(shapes)}. "
        "Save features and labels for the same rows."
    )


def _stacked(matrices: list[Any], turned: int) -> Any:
    matrices = [matrix.T if turned else matrix for matrix in matrices]
    if any(map(sparse.issparse, matrices)):
        return sparse.vstack([sparse.csc_array(matrix) for matrix in matrices], format="csc")
    return np.vstack(matrices) if len(matrices) > 1 else matrices[0]


def _dense_column(matrix: Any, j: int) -> np.ndarray:
    kind = float if matrix.dtype.kind == "f" else np.int64
    if not sparse.issparse(matrix):
        return matrix[:, j].astype(kind)
    column, cells = np.zeros(matrix.shape[0], kind), slice(*matrix.indptr[j : j + 2])
    column[matrix.indices[cells]] = matrix.data[cells]
    return column


def _feature_columns(matrix: Any, notes: list[str]) -> list[RawColumn]:
    columns, infinite = [], 0
    for j in range(matrix.shape[1]):
        column = _dense_column(matrix, j)  # Only one column at a time is dense.
        if (beyond := np.isinf(column)).any():
            column[beyond] = np.nan
            infinite += int(beyond.sum())
        cells = pd.arrays.SparseArray(column, fill_value=0) if sparse.issparse(matrix) else column
        columns.append(pd.Series(cells, copy=False))
    if infinite:
        notes.append(f"{counted(infinite, 'infinite cell')} became missing.")
    return columns


def _label_columns(name: str, matrix: Any, notes: list[str]) -> list[RawColumn]:
    """0/1 columns in which positive means present; a lone column may hold classes instead."""
    if matrix.shape[1] == 1:
        return [pd.Series(_dense_column(matrix, 0))]
    values = np.unique(matrix.data if sparse.issparse(matrix) else matrix)
    if not np.isfinite(values).all():
        raise InputError(f"Some labels in {name} are NaN or infinite. Give each as 0/1 or ±1.")
    if not (set(values) <= {0, 1} or set(values) <= {-1, 1}):
        notes.append("The labels are not just 0/1 or ±1: any positive value was taken as present.")
    return [
        pd.Series((_dense_column(matrix, j) > 0).astype(np.int64)) for j in range(matrix.shape[1])
    ]
