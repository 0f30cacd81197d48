"""The MembershipMap as a scikit-learn transformer."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from mapcore import progress
from mapcore.errors import check_choice, check_count, check_flag, check_number
from mapcore.membership import scores as row_scores
from mapcore.membership.bins import Bins
from mapcore.membership.concepts import KINDS, Concepts, NumericConcepts
from mapcore.membership.extraction import category_concepts, numeric_concepts
from mapcore.membership.roles import Roles, find_cutoffs
from mapcore.schema import Column, Schema

BLOCK_ROWS = 16_384
MOST_CONCEPTS = 100
REFERENCE_ROWS = 16_384

RowScore = Callable[[Sequence[Concepts], np.ndarray], np.ndarray]


class MembershipMap(TransformerMixin, BaseEstimator):
    """Describe each row by how much it belongs to each column's sub-concepts.

    Each numeric column is clustered alone by fuzzy c-means, and each category is a sub-concept
    (Frigui, "MembershipMap: Data Transformation Based on Membership Aggregation"). Constant
    columns and missing cells are neutral in every score, and units do not matter.

    Parameters
    ----------
    kind : {"soft", "crisp", "possibilistic"}
        The map that `transform` gives: eq. 3, 1 or 4. The scores do not depend on it.
    n_concepts : int
        Sub-concepts per numeric column. A column with fewer distinct values gets one for each.
    m : float
        Fuzziness, above 1. Near 1 the soft labels become crisp.
    robust : bool
        Keep typos and sentinels out of the centres and widths. False is plain fuzzy c-means.

    Attributes
    ----------
    centers_, widths_ : list of arrays
        Column j's sorted centres and their η, in its own units; empty for a category.
    concepts_ : list
        Column j's sub-concepts, with their names.

    Examples
    --------
    >>> heights = [[1.0], [1.1], [1.2], [1.5], [1.8], [1.9], [2.0]]
    >>> model = MembershipMap(n_concepts=2).fit(heights)
    >>> model.get_feature_names_out().tolist()
    ['x0=low', 'x0=high']
    >>> model.transform([[1.5]]).round(2).tolist()
    [[0.5, 0.5]]
    """

    def __init__(
        self, kind: str = "soft", n_concepts: int = 3, m: float = 2.0, robust: bool = True
    ) -> None:
        self.kind = kind
        self.n_concepts = n_concepts
        self.m = m
        self.robust = robust

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find each column's sub-concepts. ``y`` is ignored."""
        check_choice("kind", self.kind, KINDS)
        check_count("n_concepts", self.n_concepts, 2, MOST_CONCEPTS)
        check_number("m", self.m, 1, above=True)
        check_flag("robust", self.robust)
        self.schema_ = Schema.learn_for(self, X)
        codes = self.schema_.codes(X)
        self.concepts_ = []
        for j, column in enumerate(self.schema_.columns):
            with progress.stage(j / codes.shape[1], (j + 1) / codes.shape[1]):
                self.concepts_.append(self._extract(column, codes[:, j]))
        self.reference_scores_ = self._scores_of(_reference_rows(codes))
        return self

    @property
    def centers_(self) -> list[np.ndarray]:
        return [
            c.centers if isinstance(c, NumericConcepts) else np.empty(0) for c in self.concepts_
        ]

    @property
    def widths_(self) -> list[np.ndarray]:
        return [c.widths if isinstance(c, NumericConcepts) else np.empty(0) for c in self.concepts_]

    def transform(self, X: Any) -> np.ndarray:
        """The map of this model's ``kind``: rows × sub-concepts."""
        return self.memberships(X, self.kind)

    def memberships(self, X: Any, kind: str) -> np.ndarray:
        """Any of the three maps, with no refit.

        A missing cell gets its column's mean labels, or none in the crisp map.
        """
        check_choice("kind", kind, KINDS)
        codes = self._codes(X)
        ends = np.cumsum([len(column.names) for column in self.concepts_])
        result = np.empty((ends[-1], len(codes)))
        for rows, block in _blocks(codes):
            for column, cells, end in zip(self.concepts_, block.T, ends, strict=True):
                labels = column.labels(cells, kind)
                labels[:, np.isnan(cells)] = 0 if kind == "crisp" else column.usual[kind][:, None]
                result[end - len(labels) : end, rows] = labels
        return result.T

    def typicality(self, X: Any) -> np.ndarray:
        """Eq. 5: near 1 if the row sits at the heart of a sub-concept in every column."""
        return self._score(self._codes(X), row_scores.typicality)[0]

    def purity(self, X: Any) -> np.ndarray:
        """Eq. 6: low if the row falls between sub-concepts in some column."""
        return self._score(self._codes(X), row_scores.purity)[0]

    def norm(self, X: Any) -> np.ndarray:
        """The row's length in the PossibilisticMap: near 0 if it belongs nowhere."""
        return self._score(self._codes(X), row_scores.norm)[0]

    def scores(self, X: Any) -> row_scores.Scores:
        """Typicality, purity and the norm in one pass."""
        return self._scores_of(self._codes(X))

    def roles(
        self,
        X: Any,
        seed: float = 0.05,
        noise: float = 0.05,
        boundary: float = 0.05,
        *,
        by: str = "share",
        noise_score: str = "typicality",
    ) -> Roles:
        """Seed, noise and boundary rows, by ``"share"`` or ``"threshold"``; see `find_cutoffs`.

        Shares are those of the training rows, so a row's role does not depend on its company.
        """
        scores = self.scores(X)
        return find_cutoffs(
            self.reference_scores_, seed, noise, boundary, by=by, noise_score=noise_score
        ).apply(scores)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """``column=sub-concept`` for each column of the map."""
        check_is_fitted(self)
        pairs = zip(self.schema_.names_for(input_features), self.concepts_, strict=True)
        names = [f"{name}={concept}" for name, column in pairs for concept in column.names]
        return np.array(names, dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags

    def _extract(self, column: Column, cells: np.ndarray) -> Concepts:
        if column.categories is not None:
            return category_concepts(column.categories, cells)
        return numeric_concepts(Bins.of(cells), self.n_concepts, float(self.m), self.robust)

    def _codes(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.schema_.codes(X)

    def _scores_of(self, codes: np.ndarray) -> row_scores.Scores:
        each = (row_scores.typicality, row_scores.purity, row_scores.norm, row_scores.known)
        return row_scores.Scores(*self._score(codes, *each))

    def _score(self, codes: np.ndarray, *wanted: RowScore) -> np.ndarray:
        result = np.empty((len(wanted), len(codes)))
        for rows, block in _blocks(codes):
            result[:, rows] = [score(self.concepts_, block) for score in wanted]
        return result


def _reference_rows(codes: np.ndarray) -> np.ndarray:
    """All rows, or a random sample that stands in for a large table."""
    if len(codes) <= REFERENCE_ROWS:
        return codes
    return codes[
        np.sort(np.random.default_rng(0).choice(len(codes), REFERENCE_ROWS, replace=False))
    ]


def _blocks(codes: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """Blocks that stay in the processor's cache, with each column contiguous."""
    for start in progress.track(range(0, len(codes), BLOCK_ROWS)):
        rows = slice(start, start + BLOCK_ROWS)
        yield rows, np.asfortranarray(codes[rows])
