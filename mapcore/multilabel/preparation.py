"""From a raw training table to scaled rows, with notes on what was found on the way."""

from typing import Any

import numpy as np
import pandas as pd

from mapcore.errors import quoted
from mapcore.multilabel.numerics.scaling import Scaling
from mapcore.schema import Matrix, Schema


def prepare_rows(schema: Schema, table: Any) -> tuple[Scaling, Matrix, list[str]]:
    """The scaling learned on ``table``, its scaled rows, and the notes."""
    matrix = schema.matrix(table)
    scaling = Scaling.learn(matrix)
    rows, notes = scaling.apply(matrix), []
    if scaling.n_missing:
        notes.append("Missing cells were filled with their column's training mean.")
    if len(scaling.clipped_columns):
        clipped = np.array(schema.matrix_names)[scaling.clipped_columns]
        notes.append(f"Far-out values in {quoted(clipped)} were clipped to the others.")
    if row_identities(rows).max() + 1 < rows.shape[0]:
        notes.append(
            "Some training rows have the same features. All were kept; if they are copies made "
            "by mistake, scores and probabilities will be too confident."
        )
    return scaling, rows, notes


def row_identities(rows: Matrix) -> np.ndarray:
    """A number for each row, shared by equal rows.

    >>> row_identities(np.array([[1.0], [2.0], [1.0]])).tolist()
    [0, 1, 0]
    """
    if isinstance(rows, np.ndarray):
        keys = [row.tobytes() for row in rows + 0.0]  # adding zero turns −0 into 0
    else:
        spans = map(slice, rows.indptr[:-1], rows.indptr[1:])
        keys = [rows.indices[at].tobytes() + rows.data[at].tobytes() for at in spans]
    return pd.factorize(np.array(keys, dtype=object))[0]
