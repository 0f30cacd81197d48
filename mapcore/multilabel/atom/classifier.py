"""The ATOM classifier: ATOM's features, then one learner per label."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, is_classifier

from mapcore import progress
from mapcore.errors import InputError
from mapcore.multilabel.atom import learners
from mapcore.multilabel.atom.custom_learner import (
    PerLabelModel,
    check_feature_size,
    per_label_model,
)
from mapcore.multilabel.atom.features import ATOMFeatures
from mapcore.multilabel.base import MultiLabelClassifier
from mapcore.multilabel.numerics.distances import row_blocks
from mapcore.multilabel.numerics.lazy_rows import LazyRows, column_moments, held_if_small, mapped
from mapcore.schema import Matrix

LINEAR_LEARNERS = {"ridge": learners.ridge_model, "svm": learners.svm_model}
EMBEDDING_SPREAD = 0.05
"""The embedding's spread beside the distances', as the linear learners see them."""


class ATOMClassifier(MultiLabelClassifier):
    """Predict any number of labels per row from `ATOMFeatures`.

    ``learner`` is ``"ridge"`` (fast), ``"svm"`` (the paper's) or any scikit-learn binary
    classifier. ``threshold`` is a probability, or ``"global"`` or ``"label"`` to tune it for F1.
    The other parameters are those of `ATOMFeatures`, which is fitted as
    ``features_``. ``notes_`` tells of constant labels, filled cells and caps.

    >>> X = [[0], [1], [2], [3], [10], [11], [12], [13]]
    >>> Y = [[1, 0]] * 4 + [[0, 1]] * 4
    >>> ATOMClassifier().fit(X, Y).predict([[1.5], [12]]).tolist()
    [[1, 0], [0, 1]]
    """

    def __init__(
        self,
        beta: float = 0.2,
        learner: Any = "ridge",
        *,
        keep: float = 0.85,
        max_centers: int = 2500,
        density_cutoff: float | None = None,
        fusion_cutoff: float | None = None,
        distance: str = "euclidean",
        fusion: bool = True,
        distances: bool = True,
        embedding: bool = True,
        threshold: float | str = 0.5,
        random_state: int = 0,
    ) -> None:
        self.beta = beta
        self.learner = learner
        self.keep = keep
        self.max_centers = max_centers
        self.density_cutoff = density_cutoff
        self.fusion_cutoff = fusion_cutoff
        self.distance = distance
        self.fusion = fusion
        self.distances = distances
        self.embedding = embedding
        self.threshold = threshold
        self.random_state = random_state

    def _fit(self, table: Any, present: np.ndarray) -> np.ndarray | None:
        self._check_learner(len(present))
        settings = self.get_params(deep=False)
        del settings["learner"], settings["threshold"]
        self.features_ = ATOMFeatures(**settings)
        with progress.stage(0, 0.35):
            rows = self.features_.fit_rows(self.schema_, table, present, self.targets_.names)
        self.notes_ += self.features_.notes_
        self.model_: learners.LinearModel | PerLabelModel | None = None
        if not self.varies_.any():
            return None
        learn = self._learn_linear if isinstance(self.learner, str) else self._learn_foreign
        with progress.stage(0.35, 1, "Training a learner for each label"):
            self.model_, held_out = learn(rows, present[:, self.varies_])
        return held_out

    def _learn_linear(self, rows: Matrix, present: np.ndarray) -> tuple[Any, np.ndarray | None]:
        shape = rows.shape[0], self.features_.describe(rows[:1], compact=True).shape[1]
        features = held_if_small(
            LazyRows(shape, lambda at: self.features_.describe(rows[at], True))
        )
        with progress.stage(0, 0.05):
            mean, variance = column_moments(features)
        weights = _block_weights(variance, len(self.features_.centers_) if self.distances else 0)
        features = mapped(features, lambda block: (block - mean) * weights)
        with progress.stage(0.05, 1):
            model, held_out = LINEAR_LEARNERS[self.learner](features, present)
        coef = model.coef * weights[:, None]
        return learners.LinearModel(coef, model.intercept - mean @ coef), held_out

    def _learn_foreign(self, rows: Matrix, present: np.ndarray) -> tuple[Any, np.ndarray | None]:
        check_feature_size(rows.shape[0], len(self.features_.get_feature_names_out()))
        features, tuned = self.features_.describe(rows), isinstance(self.threshold, str)
        return per_label_model(self.learner, features, present, self.random_state, tuned)

    def _probabilities(self, table: Any) -> np.ndarray:
        rows = self.features_.scale(table)
        if self.model_ is None:
            return np.empty((rows.shape[0], 0))
        compact = isinstance(self.model_, learners.LinearModel)
        blocks = row_blocks(rows.shape[0], len(self.features_.centers_))
        described = (self.features_.describe(rows[at], compact) for at in blocks)
        return np.vstack([self.model_.probabilities(block) for block in described])

    def _check_learner(self, n_rows: int) -> None:
        learner = self.learner
        named = isinstance(learner, str) and learner in LINEAR_LEARNERS
        if not (named or (isinstance(learner, BaseEstimator) and is_classifier(learner))):
            raise InputError(
                f"learner={learner!r} is not known. "
                "Choose 'ridge' or 'svm', or give an instance of a scikit-learn classifier."
            )
        if learner == "svm":
            learners.check_svm_size(n_rows)


def _block_weights(variance: np.ndarray, n_distances: int) -> np.ndarray:
    """One factor per block, since distances grow with the centres' number and weights shrink."""
    variances = np.split(variance, [n_distances])
    spreads = np.sqrt([block.sum() for block in variances])
    factors = np.divide([1, EMBEDDING_SPREAD], spreads, out=np.zeros(2), where=spreads > 1e-9)
    return np.repeat(factors, [len(block) for block in variances])
