"""Matrices too large to hold, whose rows are computed each time they are asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from mapcore.multilabel.numerics.distances import row_blocks

HELD_CELLS = 30_000_000
"""Up to this size a matrix is computed once and kept."""


@dataclass(frozen=True)
class LazyRows:
    """Slices like an array of ``shape``.

    >>> LazyRows((3, 1), lambda at: np.arange(3)[at, None])[1:].tolist()
    [[1], [2]]
    """

    shape: tuple[int, int]
    compute: Callable[[slice], np.ndarray]

    def __getitem__(self, at: slice) -> np.ndarray:
        return self.compute(at)


Rows: TypeAlias = np.ndarray | LazyRows


def held_if_small(rows: LazyRows) -> Rows:
    return rows[:] if rows.shape[0] * rows.shape[1] <= HELD_CELLS else rows


def mapped(rows: Rows, change: Callable[[np.ndarray], np.ndarray]) -> Rows:
    """Apply a change that treats each row alone and keeps the shape."""
    if isinstance(rows, np.ndarray):
        return change(rows)
    return LazyRows(rows.shape, lambda at: change(rows[at]))


def column_moments(rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and variance, in one pass."""
    n_rows, origin = rows.shape[0], rows[:1][0]  # measuring from a row avoids cancellation
    total, squares = np.zeros((2, rows.shape[1]))
    for at in row_blocks(*rows.shape):
        block = rows[at] - origin
        total += block.sum(axis=0)
        squares += np.einsum("ij,ij->j", block, block)
    return origin + total / n_rows, np.maximum(squares / n_rows - (total / n_rows) ** 2, 0)
