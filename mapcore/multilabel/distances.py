"""Euclidean distances from rows to centres, a block of rows at a time."""

from collections.abc import Iterator

import numpy as np
from sklearn.utils.extmath import row_norms

from mapcore import progress
from mapcore.schema import Matrix

BLOCK_CELLS = 4_000_000


def row_blocks(n_rows: int, width: int) -> Iterator[slice]:
    """Slices of rows small enough to hold ``width`` numbers for each, with progress."""
    step = max(BLOCK_CELLS // max(width, 1), 1)
    return (slice(start, start + step) for start in progress.track(range(0, n_rows, step)))


def distances(rows: Matrix, centers: np.ndarray) -> np.ndarray:
    """Eq. 5: rows × centres of Euclidean distances.

    >>> distances(np.array([[0.0, 0.0]]), np.array([[3.0, 4.0], [0.0, 1.0]])).tolist()
    [[5.0, 1.0]]
    """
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
