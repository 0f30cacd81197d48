"""Distance to the nearest of a few stored rows, averaged over small random panels.

This behaves like the distance to the k nearest neighbours in a sample, but needs only minima,
which are many times quicker than a selection. Small panels also see through a clump of outliers.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

N_PANELS = 20
PANEL_ROWS = 16
_BLOCK_ROWS = 384  # all the distances of a block stay in the processor's cache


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
        rng = np.random.default_rng(seed)
        order = np.concatenate([rng.permutation(n_rows) for _ in range(repeats)])
        return cls(
            points.T[order[: N_PANELS * size].reshape(N_PANELS, size)], min(repeats, N_PANELS - 1)
        )

    def distance(self, points: np.ndarray) -> np.ndarray:
        """The mean over panels, less the closest ones, in which a row may have met itself."""
        nearest = np.empty((N_PANELS, points.shape[1]))
        for rows, partial in self._partial_distances(points):
            partial.min(axis=1, out=nearest[:, rows])
        lengths = np.einsum("ij,ij->j", points, points)
        nearest += lengths
        nearest[nearest < 1e-12 * lengths] = 0  # rounding, which the square root would magnify
        np.sqrt(nearest, out=nearest)
        if self.repeats == 1:
            return (nearest.sum(axis=0) - nearest.min(axis=0)) / (N_PANELS - 1)
        return np.sort(nearest, axis=0)[self.repeats :].mean(axis=0)

    def nearest(self, points: np.ndarray) -> np.ndarray:
        """Panels × rows: the position of each row's nearest member."""
        blocks = [partial.argmin(axis=1) for _, partial in self._partial_distances(points)]
        return np.concatenate(blocks, axis=1)

    def _partial_distances(self, points: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        """Squared distances less the row's own squared length, as panels × members × rows."""
        flat = np.concatenate(self.members)
        members = np.column_stack([-2 * flat, np.einsum("ij,ij->i", flat, flat)])
        extended = np.vstack([points, np.ones(points.shape[1])])
        for start in range(0, points.shape[1], _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            yield rows, (members @ extended[:, rows]).reshape(*self.members.shape[:2], -1)
