"""How the columns of ordinary rows vary together."""

from dataclasses import dataclass

import numpy as np

RIDGE = 0.01
"""Added to every variance, so that an exact relation between columns has a finite weight."""
_MOST_SOLVED_CELLS = 2_000_000


@dataclass(frozen=True)
class Correlation:
    """``whitening`` (axes × axes, symmetric) stretches the directions in which rows vary little."""

    mean: np.ndarray
    whitening: np.ndarray

    @classmethod
    def of(cls, points: np.ndarray) -> "Correlation":
        """From axes × rows with no missing value."""
        mean = points.mean(axis=1, keepdims=True)
        variances, directions = np.linalg.eigh(
            (points - mean) @ (points - mean).T / points.shape[1]
        )
        # With few rows for each axis, the smallest variances are too small by chance.
        ridge = RIDGE + 0.5 * len(points) / points.shape[1]
        return cls(mean, (directions / np.sqrt(variances.clip(0) + ridge)) @ directions.T)

    def whiten(self, points: np.ndarray) -> np.ndarray:
        # For a few axes, waking BLAS's threads would cost more than the product.
        return np.einsum("ij,jk->ik", self.whitening, points, optimize=len(points) > 16)

    def fill(self, points: np.ndarray) -> np.ndarray:
        """Put in each gap what the row's other values suggest, so that it seems nothing odd."""
        gaps = np.isnan(points)
        n_gaps = gaps.sum(axis=0)
        if not n_gaps.any():
            return points
        precision = self.whitening @ self.whitening
        offsets = np.where(gaps, 0, points - self.mean)
        pull = precision @ offsets
        for count in np.unique(n_gaps[n_gaps > 0]):
            alike = np.flatnonzero(n_gaps == count)
            for rows in np.array_split(alike, len(alike) * count**2 // _MOST_SOLVED_CELLS + 1):
                axes = np.nonzero(gaps[:, rows].T)[1].reshape(len(rows), count)
                within = precision[axes[:, :, None], axes[:, None, :]]
                solved = np.linalg.solve(within, -pull[axes, rows[:, None], None])
                offsets[axes, rows[:, None]] = solved[:, :, 0]
        return np.where(gaps, offsets + self.mean, points)
