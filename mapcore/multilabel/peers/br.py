"""Binary relevance (Boutell et al., 2004): each label on its own."""

import numpy as np

from mapcore import progress
from mapcore.errors import check_count, check_number
from mapcore.multilabel.peers.base import PeerClassifier
from mapcore.multilabel.peers.svm import COST, fit_svm, held_out_margins
from mapcore.schema import Matrix


class BRClassifier(PeerClassifier):
    """One linear SVM of cost ``C`` per label, on the scaled columns.

    >>> X, Y = [[0], [1], [2], [10], [11], [12]], [[1, 0]] * 3 + [[0, 1]] * 3
    >>> BRClassifier().fit(X, Y).predict([[1.5], [12]]).tolist()
    [[1, 0], [0, 1]]
    """

    def __init__(
        self, C: float = COST, *, threshold: float | str = 0.5, random_state: int = 0
    ) -> None:
        self.C = C
        self.threshold = threshold
        self.random_state = random_state

    def _check_parameters(self) -> None:
        check_number("C", self.C, 0, above=True)
        check_count("random_state", self.random_state, least=0)

    def _learn(self, rows: Matrix, present: np.ndarray) -> np.ndarray:
        self.coef_ = np.empty((rows.shape[1], present.shape[1]))
        self.intercept_, held_out = np.empty(present.shape[1]), np.empty(present.shape)
        for j, label in enumerate(progress.track(present.T)):
            self.coef_[:, j], self.intercept_[j] = fit_svm(rows, label, self.C)
            held_out[:, j] = held_out_margins(rows, label, self.C, self.random_state)
        return held_out

    def _outputs(self, rows: Matrix) -> np.ndarray:
        return rows @ self.coef_ + self.intercept_
