"""The outlier score as a scikit-learn outlier detector."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OutlierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from mapcore.errors import check_number
from mapcore.membership.estimator import ConceptCounts, MembershipMap
from mapcore.membership.roles import cutoff_below
from mapcore.schema import Schema


class MembershipOutlierDetector(OutlierMixin, BaseEstimator):
    """Flag the rows with the highest `MembershipMap.outlier_score`.

    ``contamination`` is the share of training rows to flag, at most one half; rows with equal
    scores are flagged together. The other parameters
    are `MembershipMap`'s, and the fitted one is ``map_``, whose ``reasons`` explain any row.

    >>> heights = [[1.6], [1.7], [1.65], [1.8], [1.75], [1.7], [1.55], [17.0]]
    >>> MembershipOutlierDetector(contamination=0.1).fit_predict(heights).tolist()
    [1, 1, 1, 1, 1, 1, 1, -1]
    """

    def __init__(
        self,
        contamination: float = 0.05,
        n_concepts: ConceptCounts = 3,
        m: float = 2.0,
        robust: bool = True,
    ) -> None:
        self.contamination = contamination
        self.n_concepts = n_concepts
        self.m = m
        self.robust = robust

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit the map and set the threshold. ``y`` is ignored."""
        check_number("contamination", self.contamination, 0, 0.5, above=True)
        schema = Schema.learn_for(self, X)
        self.map_ = MembershipMap(n_concepts=self.n_concepts, m=self.m, robust=self.robust).fit(X)
        self.map_.schema_ = schema  # the same columns, but its messages name this class
        self.offset_ = cutoff_below(self.score_samples(X), self.contamination)
        return self

    def score_samples(self, X: Any) -> np.ndarray:
        """Minus the outlier score: lower is stranger, as everywhere in scikit-learn."""
        check_is_fitted(self, "map_")
        return -self.map_.outlier_score(X)

    def decision_function(self, X: Any) -> np.ndarray:
        """Negative for outliers."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: Any) -> np.ndarray:
        """−1 for an outlier and 1 for any other row."""
        return np.where(self.decision_function(X) < 0, -1, 1)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags = MembershipMap().__sklearn_tags__().input_tags
        return tags
