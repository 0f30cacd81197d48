"""The ATOM classifier: ATOM's features, then one learner per label."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, is_classifier

from mapcore import progress
from mapcore.errors import InputError
from mapcore.multilabel import learners
from mapcore.multilabel.base import MultiLabelClassifier
from mapcore.multilabel.distances import distances, row_blocks
from mapcore.multilabel.features import ATOMFeatures
from mapcore.schema import Matrix

LINEAR_LEARNERS = {"ridge": learners.ridge_model, "svm": learners.svm_model}
EMBEDDING_SPREAD = 0.05
"""The embedding's spread beside the distances', as the linear learners see them."""


class ATOMClassifier(MultiLabelClassifier):
    """Predict any number of labels per row from `ATOMFeatures`.

    ``learner`` is ``"ridge"`` (fast), ``"svm"`` (the paper's) or any scikit-learn binary
    classifier. The other parameters are those of `ATOMFeatures`, which is fitted as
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
        threshold: float | str = 0.5,
        random_state: int = 0,
    ) -> None:
        self.beta = beta
        self.learner = learner
        self.keep = keep
        self.max_centers = max_centers
        self.density_cutoff = density_cutoff
        self.fusion_cutoff = fusion_cutoff
        self.threshold = threshold
        self.random_state = random_state

    def _fit(self, table: Any, present: np.ndarray) -> np.ndarray:
        self._check_learner(len(present))
        settings = self.get_params(deep=False)
        del settings["learner"], settings["threshold"]
        with progress.stage(0, 0.35):
            labels = pd.DataFrame(present, columns=list(self.targets_.names))
            self.features_ = ATOMFeatures(**settings).fit(table, labels)
        self.notes_ += self.features_.notes_
        self.model_: learners.LinearModel | learners.PerLabelModel | None = None
        held_out = np.empty((len(present), 0))
        if self.varies_.any():
            with progress.stage(0.35, 1, "Training a learner for each label"):
                self.model_, held_out = self._learn(
                    self.features_.scale(table), present[:, self.varies_]
                )
        return held_out

    def _learn(
        self, rows: Matrix, present: np.ndarray
    ) -> tuple[learners.LinearModel | learners.PerLabelModel, np.ndarray]:
        features = self._describe(rows)
        if not isinstance(self.learner, str):
            own = learners.per_label_model(self.learner, features, present, self.random_state)
            return own, own.probabilities(features)
        weights = _block_weights(features, len(self.features_.centers_))
        features *= weights
        model, held_out = LINEAR_LEARNERS[self.learner](features, present)
        return learners.LinearModel(model.coef * weights[:, None], model.intercept), held_out

    def _probabilities(self, table: Any) -> np.ndarray:
        rows = self.features_.scaling_.apply(self.schema_.matrix(table))
        if self.model_ is None:
            return np.empty((rows.shape[0], 0))
        blocks = row_blocks(rows.shape[0], len(self.features_.centers_))
        return np.vstack([self.model_.probabilities(self._describe(rows[at])) for at in blocks])

    def _describe(self, rows: Matrix) -> np.ndarray:
        """Eq. 8. A linear learner gives the same answers on the embedding's few coordinates."""
        embedding = self.features_.embedding_
        embed = embedding.coordinates if isinstance(self.learner, str) else embedding.weights
        return np.hstack([distances(rows, self.features_.centers_), embed(rows)])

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


def _block_weights(features: np.ndarray, n_distances: int) -> np.ndarray:
    """One factor per block, since distances grow with the centres' number and weights shrink."""
    variances = np.split(features.var(axis=0), [n_distances])
    spreads = np.sqrt([block.sum() for block in variances])
    factors = np.divide([1, EMBEDDING_SPREAD], spreads, out=np.zeros(2), where=spreads > 1e-9)
    return np.repeat(factors, [len(block) for block in variances])
