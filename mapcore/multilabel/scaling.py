"""Min-max scaling learned on the training rows, for dense and sparse tables alike."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mapcore.schema import Matrix

SPARSE_BELOW = 0.1
"""Tables with a smaller share of non-zero cells are worked on as sparse, however they came."""


@dataclass(frozen=True)
class Scaling:
    """Gives every column a range of one, and a missing cell its column's mean.

    Distances ignore offsets, so a column whose range includes zero is not shifted and a sparse
    table stays sparse. A constant column becomes zero, in later rows too.

    >>> table = np.array([[10.0, 7.0], [np.nan, 7.0], [30.0, 7.0]])
    >>> Scaling.learn(table).apply(table).tolist()
    [[0.0, 0.0], [0.5, 0.0], [1.0, 0.0]]
    """

    fill: np.ndarray
    offset: np.ndarray
    factor: np.ndarray
    is_sparse: bool
    n_missing: int

    @classmethod
    def learn(cls, matrix: Matrix) -> "Scaling":
        missing = _missing_per_column(matrix)
        zeroed = _filled(matrix, np.zeros(matrix.shape[1]))
        mean = zeroed.sum(axis=0) / np.maximum(matrix.shape[0] - missing, 1)
        filled = _filled(matrix, mean)
        low, high = dense(filled.min(axis=0)), dense(filled.max(axis=0))
        # The mean of equal numbers can differ from them by rounding.
        varies = high - low > 1e-14 * np.maximum(np.abs(low), np.abs(high))
        factor = np.divide(1, high - low, out=np.zeros_like(low), where=varies)
        offset = np.where(varies & ((low > 0) | (high < 0)), low, 0)
        share = (filled != 0).sum() / (matrix.shape[0] * matrix.shape[1])
        return cls(mean, offset, factor, bool(share < SPARSE_BELOW), int(missing.sum()))

    def apply(self, matrix: Matrix) -> Matrix:
        filled = _filled(matrix, self.fill)
        if not self.is_sparse:
            return np.ascontiguousarray((dense(filled) - self.offset) * self.factor)
        ones = sparse.csr_array(np.ones((matrix.shape[0], 1)))
        shifted = sparse.csr_array(filled) - ones @ sparse.csr_array(self.offset[None])
        scaled = sparse.csr_array(shifted @ sparse.diags_array(self.factor))
        scaled.sort_indices()
        return scaled


def dense(matrix: Matrix) -> np.ndarray:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def _missing_per_column(matrix: Matrix) -> np.ndarray:
    if isinstance(matrix, np.ndarray):
        return np.isnan(matrix).sum(axis=0)
    return np.bincount(matrix.indices[np.isnan(matrix.data)], minlength=matrix.shape[1])


def _filled(matrix: Matrix, fill: np.ndarray) -> Matrix:
    if isinstance(matrix, np.ndarray):
        return np.where(np.isnan(matrix), fill, matrix)
    filled = matrix.copy()
    filled.data = np.where(np.isnan(filled.data), fill[filled.indices], filled.data)
    return filled
