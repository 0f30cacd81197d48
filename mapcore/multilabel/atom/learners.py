"""One binary learner per label (eqs. 9 and 10), on features of mean zero."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn.svm import SVC

from mapcore import progress
from mapcore.errors import InputError
from mapcore.multilabel.numerics.calibration import fit_sigmoids
from mapcore.multilabel.numerics.lazy_rows import Rows
from mapcore.multilabel.numerics.ridge import fit_ridge

MAX_SVM_ROWS = 12_000
SVM_FOLDS = 3


@dataclass(frozen=True)
class LinearModel:
    """Calibrated log-odds for every label: features @ coef + intercept."""

    coef: np.ndarray
    intercept: np.ndarray

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        return expit(features @ self.coef + self.intercept)


def ridge_model(centered: Rows, present: np.ndarray) -> tuple[LinearModel, np.ndarray]:
    """Ridge on ±1 targets, and the leave-one-out probabilities that its sigmoids were fitted to."""
    ridge = fit_ridge(centered, np.where(present, 1.0, -1.0))
    return _calibrated(ridge.coef, ridge.intercept, ridge.held_out, present)


def svm_model(features: Rows, present: np.ndarray) -> tuple[LinearModel, np.ndarray]:
    """The paper's linear SVMs from one Gram matrix, and their cross-validated probabilities.

    C = 1 / λ, with the λ that ridge finds by leave-one-out at the price of one decomposition.
    """
    centered = features[:]
    with progress.stage(0, 0.2):
        cost = 1 / fit_ridge(centered, np.where(present, 1.0, -1.0)).penalty
    gram = centered @ centered.T
    held_out = np.empty(present.shape)
    fold = np.random.default_rng(0).permutation(len(gram)) % SVM_FOLDS
    for part in range(SVM_FOLDS):
        train, test = fold != part, fold == part
        with progress.stage(0.2 + 0.5 * part / SVM_FOLDS, 0.2 + 0.5 * (part + 1) / SVM_FOLDS):
            dual, bias = _fit_svms(gram[np.ix_(train, train)], present[train], cost)
        held_out[test] = gram[np.ix_(test, train)] @ dual + bias
    with progress.stage(0.7, 1):
        dual, bias = _fit_svms(gram, present, cost)
    coef = centered.T @ dual
    return _calibrated(coef, bias, held_out, present)


def check_svm_size(n_rows: int) -> None:
    if n_rows > MAX_SVM_ROWS:
        raise InputError(
            f"The svm learner compares every pair of rows, so it takes at most {MAX_SVM_ROWS:,} "
            f"and there are {n_rows:,}. Use the ridge learner."
        )


def _fit_svms(gram: np.ndarray, present: np.ndarray, cost: float) -> tuple[np.ndarray, np.ndarray]:
    """Dual coefficients (rows × labels) and biases; a label with one class gets a bias alone."""
    dual, bias = np.zeros(present.shape), np.where(present[0], 1.0, -1.0)
    for label in progress.track(np.flatnonzero(present.any(axis=0) & ~present.all(axis=0))):
        svm = SVC(C=cost, kernel="precomputed").fit(gram, present[:, label])
        dual[svm.support_, label], bias[label] = svm.dual_coef_[0], svm.intercept_[0]
    return dual, bias


def _calibrated(
    coef: np.ndarray, intercept: np.ndarray, held_out: np.ndarray, present: np.ndarray
) -> tuple[LinearModel, np.ndarray]:
    slope, level = fit_sigmoids(held_out, present)
    return LinearModel(coef * slope, intercept * slope + level), expit(held_out * slope + level)
