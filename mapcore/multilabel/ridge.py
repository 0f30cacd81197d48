"""Ridge regression for all labels and all penalties from one decomposition."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from mapcore import progress

PENALTIES = np.logspace(-5, 0, 21)
"""Tried as shares of the features' total sum of squares."""


@dataclass(frozen=True)
class RidgeFit:
    """Coefficients (features × labels), intercepts, leave-one-out outputs and the chosen λ."""

    coef: np.ndarray
    intercept: np.ndarray
    held_out: np.ndarray
    penalty: float


def fit_ridge(
    centered: np.ndarray, targets: np.ndarray, penalties: np.ndarray | None = None
) -> RidgeFit:
    """Fit features of mean zero, with the λ whose leave-one-out error over all labels is least.

    Row i's leave-one-out residual is its ordinary residual divided by 1 − its leverage.
    """
    n_rows, n_features = centered.shape
    if penalties is None:
        penalties = PENALTIES * (np.einsum("ij,ij->", centered, centered) or 1.0)
    primal = n_features <= n_rows
    gram = centered.T @ centered if primal else centered @ centered.T
    progress.report(0.2)
    values, vectors = linalg.eigh(gram, driver="evd", overwrite_a=True, check_finite=False)
    values = np.maximum(values, 0)
    progress.report(0.7)
    components = centered @ vectors if primal else vectors * np.sqrt(values)
    intercept = targets.mean(axis=0)
    deviations = targets - intercept
    loadings = components.T @ deviations
    shrinkage = 1 / (values[:, None] + penalties)
    leverage = np.square(components) @ shrinkage + 1 / n_rows

    def residuals(choice: int) -> np.ndarray:
        fitted = components @ (shrinkage[:, [choice]] * loadings)
        return (deviations - fitted) / (1 - leverage[:, [choice]])

    best = int(np.argmin([np.square(residuals(i)).sum() for i in range(len(penalties))]))
    if primal:
        coef = vectors @ (shrinkage[:, [best]] * loadings)
    else:
        coef = centered.T @ (vectors @ (shrinkage[:, [best]] * (vectors.T @ deviations)))
    return RidgeFit(coef, intercept, targets - residuals(best), float(penalties[best]))
