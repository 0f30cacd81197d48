"""LIFT (Zhang and Wu, 2015): each label has features of its own."""

import numpy as np

from mapcore import progress
from mapcore.errors import check_count, check_number
from mapcore.multilabel.atom.centers import center_counts, cluster_rows
from mapcore.multilabel.numerics.distances import distances
from mapcore.multilabel.peers.base import PeerClassifier
from mapcore.multilabel.peers.svm import COST, fit_svm, held_out_margins
from mapcore.multilabel.preparation import row_identities
from mapcore.schema import Matrix


class LIFTClassifier(PeerClassifier):
    """Per label, a linear SVM on the distances to centres of its positive and negative rows.

    Each side gets ⌈``ratio`` · min(positives, negatives)⌉ centres, and at most ``max_centers``.

    >>> X, Y = [[0], [1], [2], [10], [11], [12]], [[1, 0]] * 3 + [[0, 1]] * 3
    >>> LIFTClassifier().fit(X, Y).predict([[1.5], [12]]).tolist()
    [[1, 0], [0, 1]]
    """

    def __init__(
        self,
        ratio: float = 0.1,
        *,
        C: float = COST,
        max_centers: int = 250,
        threshold: float | str = 0.5,
        random_state: int = 0,
    ) -> None:
        self.ratio = ratio
        self.C = C
        self.max_centers = max_centers
        self.threshold = threshold
        self.random_state = random_state

    def _check_parameters(self) -> None:
        check_number("ratio", self.ratio, 0, 1, above=True)
        check_number("C", self.C, 0, above=True)
        check_count("max_centers", self.max_centers)
        check_count("random_state", self.random_state, least=0)

    def _learn(self, rows: Matrix, present: np.ndarray) -> np.ndarray:
        random, identity = np.random.default_rng(self.random_state), row_identities(rows)
        counts = self._center_counts(present)
        self.centers_: list[np.ndarray] = []
        self.svms_: list[tuple[np.ndarray, float]] = []
        held_out = np.empty(present.shape)
        for j, label in enumerate(present.T):
            sides = []
            for half, side in enumerate((label, ~label)):
                start = (j + half / 4) / len(counts)
                with progress.stage(start, start + 0.25 / len(counts)):
                    sides.append(cluster_rows(rows, side, identity, counts[j], random))
            self.centers_.append(np.vstack(sides))
            features = distances(rows, self.centers_[j])
            self.svms_.append(fit_svm(features, label, self.C))
            held_out[:, j] = held_out_margins(features, label, self.C, self.random_state)
        return held_out

    def _center_counts(self, present: np.ndarray) -> np.ndarray:
        counts = center_counts(np.minimum(present.sum(axis=0), (~present).sum(axis=0)), self.ratio)
        if counts.max() > self.max_centers:
            self.notes_.append(
                f"Centres were capped at {self.max_centers:,} for each side of a label, "
                f"in place of up to {counts.max():,}."
            )
        return np.minimum(counts, self.max_centers)

    def _outputs(self, rows: Matrix) -> np.ndarray:
        labels = zip(self.centers_, self.svms_, strict=True)
        return np.column_stack([distances(rows, centers) @ w + b for centers, (w, b) in labels])
