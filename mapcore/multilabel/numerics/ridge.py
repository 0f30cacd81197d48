"""Ridge regression for all labels and all penalties from one decomposition."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mapcore import progress
from mapcore.multilabel.numerics import lapack
from mapcore.multilabel.numerics.batches import Rows, row_batches

PENALTIES = np.logspace(-5, 0, 21)
"""Tried as shares of the features' total sum of squares."""
SINGLE_ABOVE = 500
SINGLE_PENALTY = 5e-6
REFINEMENTS = 3
PRODUCT_WIDTH = 512


@dataclass(frozen=True)
class RidgeFit:
    """Coefficients (features × labels), intercepts, leave-one-out outputs and the chosen λ."""

    coef: np.ndarray
    intercept: np.ndarray
    held_out: np.ndarray
    penalty: float


def fit_ridge(centered: Rows, targets: np.ndarray, penalties: np.ndarray | None = None) -> RidgeFit:
    """Fit features of mean zero, with the λ whose leave-one-out error over all labels is least.

    Row i's leave-one-out residual is its ordinary residual divided by 1 − its leverage. With
    more rows than features the rows are read in batches, so the cost is linear in their number.
    """
    n_rows, n_features = centered.shape
    primal = n_features <= n_rows
    centered = centered if primal else centered[:]
    intercept = targets.mean(axis=0)
    deviations = targets - intercept
    gram, goal = _normal_equations(centered, deviations, primal)
    if penalties is None:
        penalties = PENALTIES * (np.trace(gram) or 1.0)
    values, vectors = _decompose(gram, penalties.min())

    def components(at: slice) -> np.ndarray:
        if primal:
            return centered[at].astype(vectors.dtype, copy=False) @ vectors
        return vectors[at] * np.sqrt(values)

    loadings = (vectors.T @ goal) * (1 if primal else np.sqrt(values)[:, None])
    best, leverage = _choose_penalty(components, values, loadings, deviations, penalties)
    solution = _solve(gram, goal, values, vectors, penalties[best])
    coef = solution if primal else centered[:].T @ solution
    held_out = targets - (deviations - _fitted(centered, coef)) / (1 - leverage[:, None])
    return RidgeFit(coef, intercept, held_out, float(penalties[best]))


@progress.stage(0, 0.25)
def _normal_equations(
    centered: Rows, deviations: np.ndarray, primal: bool
) -> tuple[np.ndarray, np.ndarray]:
    """G and b of (G + λI) x = b: XᵀX and XᵀY, or in the dual XXᵀ and Y."""
    if not primal:
        whole = centered[:]
        return whole @ whole.T, deviations
    width = centered.shape[1]
    gram, goal = np.zeros((width, width)), np.zeros((width, deviations.shape[1]))
    for at in row_batches(*centered.shape):
        batch = centered[at]
        gram += batch.T @ batch
        goal += batch.T @ deviations[at]
    return gram, goal


def _decompose(gram: np.ndarray, least_penalty: float) -> tuple[np.ndarray, np.ndarray]:
    """Single precision halves the time, and is safe while every λ dwarfs its rounding."""
    trace = np.trace(gram)
    single = len(gram) > SINGLE_ABOVE and 1e-15 < trace < min(least_penalty / SINGLE_PENALTY, 1e15)
    matrix = gram.astype(np.float32 if single else float)
    values, vectors = lapack.eigh(matrix)
    return np.maximum(values, 0), vectors


@progress.stage(0.45, 0.95)
def _choose_penalty(
    components: Callable[[slice], np.ndarray],
    values: np.ndarray,
    loadings: np.ndarray,
    deviations: np.ndarray,
    penalties: np.ndarray,
) -> tuple[int, np.ndarray]:
    """The position of the best λ, and every row's leverage under it."""
    n_rows, n_labels = deviations.shape
    shrinkage = (1 / (values[:, None] + penalties)).astype(values.dtype)
    loadings = loadings.astype(values.dtype)
    leverage, errors = np.empty((n_rows, len(penalties))), np.zeros(len(penalties))
    # Few labels make thin products, which are far quicker side by side.
    together = max(PRODUCT_WIDTH // max(n_labels, 1), 1)
    for at in row_batches(n_rows, max(len(values), n_labels, PRODUCT_WIDTH)):
        batch = components(at)
        leverage[at] = np.square(batch) @ shrinkage + 1 / n_rows
        for first in range(0, len(penalties), together):
            tried = slice(first, first + together)
            fitted = np.tensordot(batch, shrinkage[:, tried, None] * loadings[:, None], axes=1)
            squares = np.square(deviations[at, None] - fitted).sum(axis=2)
            errors[tried] += (squares / np.square(1 - leverage[at, tried])).sum(axis=0)
    best = int(errors.argmin())
    return best, leverage[:, best]


def _solve(
    gram: np.ndarray, goal: np.ndarray, values: np.ndarray, vectors: np.ndarray, penalty: float
) -> np.ndarray:
    """Solve (G + λI) x = b. Solving again for what is left restores double precision."""
    vectors, solution, left = vectors.astype(float, copy=False), np.zeros(goal.shape), goal
    for _ in range(REFINEMENTS if values.dtype == np.float32 else 1):
        solution += vectors @ (vectors.T @ left / (values[:, None] + penalty))
        left = goal - gram @ solution - penalty * solution
    return solution


@progress.stage(0.95, 1)
def _fitted(centered: Rows, coef: np.ndarray) -> np.ndarray:
    return np.vstack([centered[at] @ coef for at in row_batches(*centered.shape)])
