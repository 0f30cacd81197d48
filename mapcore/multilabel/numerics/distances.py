"""Distances from rows to centres, a block of rows at a time."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import row_norms

from mapcore import progress
from mapcore.multilabel.numerics.scaling import dense
from mapcore.schema import Matrix

BLOCK_CELLS = 4_000_000
DISTANCES = ("euclidean", "manhattan", "cosine", "chebyshev")


def row_blocks(n_rows: int, width: int) -> Iterator[slice]:
    """Slices of rows small enough to hold ``width`` numbers for each, with progress."""
    step = max(BLOCK_CELLS // max(width, 1), 1)
    return (slice(start, start + step) for start in progress.track(range(0, n_rows, step)))


def distances(rows: Matrix, centers: np.ndarray, kind: str = "euclidean") -> np.ndarray:
    """Eq. 5: rows × centres of one of the `DISTANCES`. The paper's is Euclidean.

    >>> distances(np.array([[0.0, 0.0]]), np.array([[3.0, 4.0], [0.0, 1.0]])).tolist()
    [[5.0, 1.0]]
    """
    if kind == "euclidean":
        return _euclidean(rows, centers)
    if kind == "cosine":
        return _cosine(rows, centers)
    metric = "cityblock" if kind == "manhattan" else kind
    step = max(BLOCK_CELLS // rows.shape[1], 1)  # sparse rows are made dense a block at a time
    starts = range(0, rows.shape[0], step)
    return np.vstack([cdist(dense(rows[i : i + step]), centers, metric) for i in starts])


def _cosine(rows: Matrix, centers: np.ndarray) -> np.ndarray:
    """A row of zeros has no direction, and is at 1 from everything."""
    apart = 1 - normalize(rows) @ normalize(centers).T
    apart[apart < 1e-13] = 0
    return apart


def _euclidean(rows: Matrix, centers: np.ndarray) -> np.ndarray:
    lengths = row_norms(rows, squared=True)[:, None]
    squared = rows @ (-2 * centers.T)
    squared += lengths
    squared += row_norms(centers, squared=True)
    # A row on a centre leaves only rounding, which the square root would magnify.
    squared[squared < 1e-13 * lengths] = 0
    return np.sqrt(squared, out=squared)


def nearest(rows: Matrix, centers: np.ndarray) -> np.ndarray:
    """The index of each row's nearest centre."""
    half_lengths = row_norms(centers, squared=True) / 2
    blocks = row_blocks(rows.shape[0], len(centers))
    return np.concatenate([(half_lengths - rows[at] @ centers.T).argmin(axis=1) for at in blocks])
