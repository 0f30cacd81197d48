"""ATOM's fourth step (section 3.4): each row as a weighted sum of the centres."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from mapcore.schema import Matrix

REGULARIZATION = 1e-3
"""The penalty on the weights' norm, as a share of the mean squared singular value."""


@dataclass(frozen=True)
class Embedding:
    """Eq. 7 for every row at once, as one affine map of low rank.

    With the centred centres C − c̄ = U S Vᵀ, the weights of least norm are
    w = 1/T + U S (S² + ε)⁻¹ Vᵀ (x − c̄). They sum to one as the columns of U sum to zero.

    >>> Embedding.learn(np.array([[0.0], [4.0]])).weights(np.array([[1.0]])).round(2).tolist()
    [[0.75, 0.25]]
    """

    origin: np.ndarray
    projection: np.ndarray
    basis: np.ndarray

    @classmethod
    def learn(cls, centers: np.ndarray) -> "Embedding":
        origin = centers.mean(axis=0)
        left, values, right = linalg.svd(centers - origin, full_matrices=False)
        rank = int((values > 1e-9 * max(values[0], 1)).sum())
        left, values, right = left[:, :rank], values[:rank], right[:rank]
        penalty = REGULARIZATION * np.square(values).sum() / max(rank, 1)
        return cls(origin, right.T * (values / (values**2 + penalty)), left)

    def coordinates(self, rows: Matrix) -> np.ndarray:
        """Rows × rank: the weights in the orthonormal ``basis``, with no distance changed."""
        return rows @ self.projection - self.origin @ self.projection

    def weights(self, rows: Matrix) -> np.ndarray:
        """Eq. 6: rows × centres."""
        return self.coordinates(rows) @ self.basis.T + 1 / len(self.basis)
