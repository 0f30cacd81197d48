"""Distance to the nearest of a few stored rows, averaged over small random panels.

This behaves like the distance to the k nearest neighbours in a sample, but needs only minima,
which are many times quicker than a selection. Small panels also see through a clump of outliers.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

N_PANELS = 20
PANEL_ROWS = 16
_SINGLE_PRECISION_FROM = 10_000  # training rows; twice the speed, for an error near 1e-6
_BLOCK_ROWS = 512  # all the distances of a block stay in the processor's cache


@dataclass(frozen=True)
class Panels:
    """``members`` is panels × rows × axes. A training row sits in at most ``repeats`` panels."""

    members: np.ndarray
    repeats: int

    @classmethod
    def draw(cls, points: np.ndarray, seed: int) -> "Panels":
        """From axes × rows, using every row equally often."""
        n_rows = points.shape[1]
        size = int(np.clip(n_rows // 6, 1, PANEL_ROWS))
        repeats = -(-N_PANELS * size // n_rows)
        points = points.astype(np.float32 if n_rows >= _SINGLE_PRECISION_FROM else float)
        rng = np.random.default_rng(seed)
        order = np.concatenate([rng.permutation(n_rows) for _ in range(repeats)])
        return cls(
            points.T[order[: N_PANELS * size].reshape(N_PANELS, size)], min(repeats, N_PANELS - 1)
        )

    def distance(self, points: np.ndarray) -> np.ndarray:
        """The mean over panels, less the closest ones, in which a row may have met itself."""
        points = points.astype(self.members.dtype, copy=False)
        nearest = np.empty((N_PANELS, points.shape[1]), points.dtype)
        for rows, partial in self._partial_distances(points):
            partial.min(axis=1, out=nearest[:, rows])
        lengths = np.einsum("ij,ij->j", points, points)
        nearest += lengths
        # A row on a member leaves only rounding, which the square root would magnify.
        nearest[nearest < 64 * np.finfo(points.dtype).eps * lengths] = 0
        np.sqrt(nearest, out=nearest)
        if self.repeats == 1:
            return (nearest.sum(axis=0, dtype=float) - nearest.min(axis=0)) / (N_PANELS - 1)
        return np.sort(nearest, axis=0)[self.repeats :].mean(axis=0)

    def nearest(self, points: np.ndarray) -> np.ndarray:
        """Panels × rows: the position of each row's nearest member."""
        blocks = [partial.argmin(axis=1) for _, partial in self._partial_distances(points)]
        return np.concatenate(blocks, axis=1)

    def _partial_distances(self, points: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        """Squared distances less the row's own squared length, as panels × members × rows."""
        lengths = np.square(self.members).sum(axis=2, keepdims=True)
        members = np.concatenate([-2 * self.members, lengths], axis=2)
        extended = np.vstack([points, np.ones(points.shape[1])], dtype=members.dtype)
        for start in range(0, points.shape[1], _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            # One product per panel is too small for BLAS to thread, which crawls on a busy machine.
            yield rows, members @ extended[:, rows]
