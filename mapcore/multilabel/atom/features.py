"""ATOM's features: steps one to four of the paper as a scikit-learn transformer."""

import math
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from mapcore import progress
from mapcore.errors import InputError, check_choice, check_count, check_flag, check_number, counted
from mapcore.multilabel.atom.centers import cluster_groups, label_groups
from mapcore.multilabel.atom.embedding import Embedding
from mapcore.multilabel.atom.fusion import fuse
from mapcore.multilabel.numerics.distances import DISTANCES, distances
from mapcore.multilabel.preparation import prepare_rows
from mapcore.multilabel.targets import read_targets
from mapcore.schema import Matrix, Schema, as_table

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
    distance : "euclidean" (the paper's), "manhattan", "cosine" or "chebyshev", for density,
        fusion and eq. 5. k-means and the embedding are least squares whatever it is.
    fusion, distances, embedding : False switches that step off; either of the last two leaves
        T features.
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
        distance: str = "euclidean",
        fusion: bool = True,
        distances: bool = True,
        embedding: bool = True,
        random_state: int = 0,
    ) -> None:
        self.beta = beta
        self.keep = keep
        self.max_centers = max_centers
        self.density_cutoff = density_cutoff
        self.fusion_cutoff = fusion_cutoff
        self.distance = distance
        self.fusion = fusion
        self.distances = distances
        self.embedding = embedding
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> "ATOMFeatures":
        table = as_table(X)
        targets, present = read_targets(y, table.shape[0])
        self.fit_rows(Schema.learn_for(self, table), table, present, targets.names)
        return self

    def fit_rows(
        self, schema: Schema, table: Any, present: np.ndarray, names: tuple[str, ...]
    ) -> Matrix:
        """`fit` for a classifier that has read the columns and labels; gives the scaled rows."""
        self._check_parameters()
        self.schema_, self.n_features_in_ = schema, len(schema.columns)
        self.group_names_ = (*names, NO_LABEL)
        self.scaling_, rows, self.notes_ = prepare_rows(schema, table)
        groups = label_groups(present)
        with progress.stage(0, 0.5, "Clustering each label"):
            beta = self._capped_beta(int(groups.sum()))
            self.candidates_ = cluster_groups(rows, groups, beta, self.random_state)
        with progress.stage(0.5, 0.9, "Fusing centres"):
            points = self.candidates_.points
            cutoffs = self.density_cutoff, self.fusion_cutoff
            fused = fuse(rows, points, self._capped_count(len(points)), *cutoffs, self.distance)
        self.fusion_ = fused if self.fusion else fused.undone()
        self.centers_ = points[self.fusion_.kept]
        self.embedding_ = Embedding.learn(self.centers_)
        return rows

    def transform(self, X: Any) -> np.ndarray:
        """Eq. 8: the distances, then the embedding weights."""
        return self.describe(self.scale(X))

    def describe(self, rows: Matrix, compact: bool = False) -> np.ndarray:
        """Eq. 8 for scaled rows. ``compact`` gives the embedding's few coordinates in place of
        its weights, on which a linear learner gives the same answers."""
        parts = [distances(rows, self.centers_, self.distance)] if self.distances else []
        if self.embedding:
            parts.append(
                (self.embedding_.coordinates if compact else self.embedding_.weights)(rows)
            )
        return np.hstack(parts)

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
        parts = ["distance"] * bool(self.distances) + ["weight"] * bool(self.embedding)
        return np.array([f"{p}_{name}" for p in parts for name in names], object)

    def _check_parameters(self) -> None:
        check_number("beta", self.beta, 0, 1, above=True)
        check_number("keep", self.keep, 0, 1, above=True)
        check_count("max_centers", self.max_centers)
        check_count("random_state", self.random_state, least=0)
        for name in ("density_cutoff", "fusion_cutoff"):
            if (cutoff := getattr(self, name)) is not None:
                check_number(name, cutoff, 0)
        check_choice("distance", self.distance, DISTANCES)
        for name in ("fusion", "distances", "embedding"):
            check_flag(name, getattr(self, name))
        if not (self.distances or self.embedding):
            raise InputError("Without distances and embedding there are no features. Keep one on.")

    def _capped_beta(self, n_members: int) -> float:
        most = (CANDIDATES_PER_CENTER if self.fusion else 1) * self.max_centers / n_members
        if most < self.beta:
            self.notes_.append(
                f"β was lowered from {self.beta:g} to {most:.3g} to bound the number of centres."
            )
        return min(self.beta, most)

    def _capped_count(self, n_candidates: int) -> int:
        count = math.ceil(round(self.keep * n_candidates, 9)) or 1
        if count > self.max_centers and self.fusion and self.fusion_cutoff is None:
            self.notes_.append(
                f"Fusion was capped at {counted(self.max_centers, 'centre')} in place of {count:,}."
            )
        return min(count, self.max_centers)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        tags.target_tags.required = True
        return tags
