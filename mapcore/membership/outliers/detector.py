"""The outlier score as a scikit-learn outlier detector."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OutlierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from mapcore.errors import check_number
from mapcore.membership.estimator import MembershipMap
from mapcore.membership.extraction import ConceptCounts
from mapcore.membership.roles import cutoff_below
from mapcore.schema import Schema


class MembershipOutlierDetector(OutlierMixin, BaseEstimator):
    """Flag the rows with the highest `MembershipMap.outlier_score`.

    Parameters
    ----------
    contamination : float, default=0.05
        The share of training rows to flag, in (0, 0.5]. Rows with equal scores go together.
    n_concepts : int, "auto" or dict, default=3
        Sub-concepts per numeric column, as in `MembershipMap`.
    m : float, default=2.0
        Fuzziness, above 1. Near 1 the soft labels become crisp.
    robust : bool, default=True
        Keep typos and sentinels out of the centres and widths. False is plain fuzzy c-means.

    Attributes
    ----------
    map_ : MembershipMap
        The fitted map, whose ``reasons`` and ``explain`` say why a row is flagged.
    offset_ : float
        Rows whose `score_samples` is below it are outliers.
    n_features_in_ : int
        The number of columns seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if they were all strings.

    Notes
    -----
    The score is ours: a soft maximum of how rare a row's values are, and of how far the row lies
    from its neighbours before and after ZCA whitening. docs/methods.md defines it.

    References
    ----------
    .. [1] H. Frigui, "MembershipMap: Data Transformation Based on Membership Aggregation".

    Examples
    --------
    >>> from mapcore import MembershipOutlierDetector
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
        """Fit the map and set the threshold.

        Parameters
        ----------
        X : {DataFrame, array-like, sparse matrix} of shape (n_samples, n_features)
            Numbers, categories and missing cells, unscaled.
        y : None
            Ignored.

        Returns
        -------
        MembershipOutlierDetector
            This detector, fitted.
        """
        check_number("contamination", self.contamination, 0, 0.5, above=True)
        schema = Schema.learn_for(self, X)
        self.map_ = MembershipMap(n_concepts=self.n_concepts, m=self.m, robust=self.robust).fit(X)
        self.map_.schema_ = schema  # the same columns, but its messages name this class
        self.offset_ = cutoff_below(self.score_samples(X), self.contamination)
        return self

    def score_samples(self, X: Any) -> np.ndarray:
        """Give minus the outlier score.

        Parameters
        ----------
        X : {DataFrame, array-like, sparse matrix} of shape (n_samples, n_features)
            Rows with the fitted columns.

        Returns
        -------
        ndarray of shape (n_samples,)
            Lower is stranger, as everywhere in scikit-learn.
        """
        check_is_fitted(self, "map_")
        return -self.map_.outlier_score(X)

    def decision_function(self, X: Any) -> np.ndarray:
        """Give `score_samples` less ``offset_``.

        Parameters
        ----------
        X : {DataFrame, array-like, sparse matrix} of shape (n_samples, n_features)
            Rows with the fitted columns.

        Returns
        -------
        ndarray of shape (n_samples,)
            Negative for outliers.
        """
        return self.score_samples(X) - self.offset_

    def predict(self, X: Any) -> np.ndarray:
        """Tell outliers from other rows.

        Parameters
        ----------
        X : {DataFrame, array-like, sparse matrix} of shape (n_samples, n_features)
            Rows with the fitted columns.

        Returns
        -------
        ndarray of shape (n_samples,)
            −1 for an outlier and 1 for any other row.
        """
        return np.where(self.decision_function(X) < 0, -1, 1)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags = MembershipMap().__sklearn_tags__().input_tags
        return tags
