"""ATOM's last step (section 3.5): one binary learner per label, on features of mean zero."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn.svm import SVC

from mapcore import progress
from mapcore.errors import InputError
from mapcore.multilabel.numerics.batches import Rows
from mapcore.multilabel.numerics.calibration import INNER_FOLDS, fit_sigmoids, held_out_outputs
from mapcore.multilabel.numerics.ridge import fit_ridge

MAX_SVM_ROWS = 12_000


@dataclass(frozen=True)
class LinearModel:
    """Calibrated log-odds for every label: features @ coef + intercept."""

    coef: np.ndarray
    intercept: np.ndarray

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        return expit(features @ self.coef + self.intercept)


def svm_model(features: Rows, present: np.ndarray) -> tuple[LinearModel, np.ndarray]:
    """Eq. 9: linear SVMs from one Gram matrix, and their cross-validated probabilities.

    C = 1 / λ, with the λ that ridge finds by leave-one-out at the price of one decomposition.
    """
    centered = features[:]
    with progress.stage(0, 0.2):
        cost = 1 / fit_ridge(centered, np.where(present, 1.0, -1.0)).penalty
    gram = centered @ centered.T
    held_out = _held_out_margins(gram, present, cost)
    with progress.stage(0.7, 1):
        dual, bias = _fit_svms(gram, present, cost)
    return calibrated(centered.T @ dual, bias, held_out, present)


@progress.stage(0.2, 0.7)
def _held_out_margins(gram: np.ndarray, present: np.ndarray, cost: float) -> np.ndarray:
    def margins(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        dual, bias = _fit_svms(gram[np.ix_(train, train)], present[train], cost)
        return gram[np.ix_(test, train)] @ dual + bias

    return held_out_outputs(margins, np.random.default_rng(0).permutation(len(gram)) % INNER_FOLDS)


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


def calibrated(
    coef: np.ndarray, intercept: np.ndarray, held_out: np.ndarray, present: np.ndarray
) -> tuple[LinearModel, np.ndarray]:
    """Fold each label's sigmoid into its weights; also the held-out rows' probabilities."""
    slope, bias = fit_sigmoids(held_out, present)
    return LinearModel(coef * slope, intercept * slope + bias), expit(held_out * slope + bias)
