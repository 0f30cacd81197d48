"""ATOM's features: steps one to four of the paper as a scikit-learn transformer."""

import math
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from mapcore import progress
from mapcore.errors import check_count, check_number, counted, quoted
from mapcore.multilabel.centers import cluster_groups, label_groups
from mapcore.multilabel.distances import distances
from mapcore.multilabel.embedding import Embedding
from mapcore.multilabel.fusion import fuse
from mapcore.multilabel.scaling import Scaling
from mapcore.multilabel.targets import read_targets
from mapcore.schema import Matrix, Schema

NO_LABEL = "(no label)"
CANDIDATES_PER_CENTER = 3
"""k-means makes at most about this many times ``max_centers``, which bounds its cost."""


class ATOMFeatures(TransformerMixin, BaseEstimator):
    """Describe each row by its distances to, and its weights on, every label's cluster centres.

    ``fit`` takes raw features (numbers, categories, missing cells, sparse) and a 0/1 label
    matrix or a column of classes. ``transform`` gives rows × 2T for T fused centres.

    Parameters
    ----------
    beta : centres per row of each label (eq. 2), above 0 and at most 1.
    keep : the share of centres that fusion keeps; 1 fuses only identical centres.
    max_centers : the most centres to keep.
    density_cutoff, fusion_cutoff : the paper's d_c1 and d_c2, in scaled units. A given
        ``fusion_cutoff`` decides what is kept in place of ``keep`` and ``max_centers``.
    random_state : the seed of k-means' starts.

    Attributes
    ----------
    centers_ : the fused centres, in scaled units.
    candidates_ : the centres before fusion, with each one's index in ``group_names_``.
    fusion_ : each candidate's density, δ and replacement, and the two cut-offs.
    notes_ : sentences on filled cells and on caps that applied.

    Examples
    --------
    >>> X, Y = [[0], [1], [9], [10]], [[1, 0], [1, 0], [0, 1], [0, 1]]
    >>> ATOMFeatures().fit(X, Y).transform([[0.5]]).round(2).tolist()
    [[0.0, 0.9, 1.0, 0.0]]
    """

    def __init__(
        self,
        beta: float = 0.2,
        *,
        keep: float = 0.85,
        max_centers: int = 2500,
        density_cutoff: float | None = None,
        fusion_cutoff: float | None = None,
        random_state: int = 0,
    ) -> None:
        self.beta = beta
        self.keep = keep
        self.max_centers = max_centers
        self.density_cutoff = density_cutoff
        self.fusion_cutoff = fusion_cutoff
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> "ATOMFeatures":
        self._check_parameters()
        self.schema_ = Schema.learn_for(self, X)
        matrix = self.schema_.matrix(X)
        targets, present = read_targets(y, matrix.shape[0])
        self.group_names_ = (*targets.names, NO_LABEL)
        self.scaling_ = Scaling.learn(matrix)
        self.notes_: list[str] = []
        if self.scaling_.n_missing:
            self.notes_.append("Missing cells were filled with their column's training mean.")
        if clipped := [self.schema_.matrix_names[j] for j in self.scaling_.clipped_columns]:
            self.notes_.append(f"Far-out values in {quoted(clipped)} were clipped to the others.")
        rows, groups = self.scaling_.apply(matrix), label_groups(present)
        with progress.stage(0, 0.5, "Clustering each label"):
            beta = self._capped_beta(int(groups.sum()))
            self.candidates_ = cluster_groups(rows, groups, beta, self.random_state)
        with progress.stage(0.5, 0.9, "Fusing centres"):
            points = self.candidates_.points
            count = self._capped_count(len(points))
            self.fusion_ = fuse(rows, points, count, self.density_cutoff, self.fusion_cutoff)
        self.centers_ = points[self.fusion_.kept]
        self.embedding_ = Embedding.learn(self.centers_)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Eq. 8: the distances, then the embedding weights."""
        rows = self.scale(X)
        return np.hstack([distances(rows, self.centers_), self.embedding_.weights(rows)])

    def scale(self, X: Any) -> Matrix:
        """The rows in the units of ``centers_``."""
        check_is_fitted(self, "embedding_")
        return self.scaling_.apply(self.schema_.matrix(X))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Names such as ``distance_comedy_2``: the centre's label and its number in that label."""
        check_is_fitted(self, "embedding_")
        group = self.candidates_.group
        number = np.arange(len(group)) - np.searchsorted(group, group) + 1
        kept = np.flatnonzero(self.fusion_.kept)
        names = [f"{self.group_names_[group[i]]}_{number[i]}" for i in kept]
        return np.array([f"{p}_{name}" for p in ("distance", "weight") for name in names], object)

    def _check_parameters(self) -> None:
        check_number("beta", self.beta, 0, 1, above=True)
        check_number("keep", self.keep, 0, 1, above=True)
        check_count("max_centers", self.max_centers)
        check_count("random_state", self.random_state, least=0)
        for name in ("density_cutoff", "fusion_cutoff"):
            if (cutoff := getattr(self, name)) is not None:
                check_number(name, cutoff, 0)

    def _capped_beta(self, n_members: int) -> float:
        most = CANDIDATES_PER_CENTER * self.max_centers / n_members
        if most < self.beta:
            self.notes_.append(
                f"β was lowered from {self.beta:g} to {most:.3g} to bound the number of centres."
            )
        return min(self.beta, most)

    def _capped_count(self, n_candidates: int) -> int:
        count = math.ceil(round(self.keep * n_candidates, 9)) or 1
        if count > self.max_centers and self.fusion_cutoff is None:
            self.notes_.append(
                f"Fusion was capped at {counted(self.max_centers, 'centre')} in place of {count:,}."
            )
        return min(count, self.max_centers)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        tags.target_tags.required = True
        return tags
