"""The MembershipMap as a scikit-learn transformer."""

from collections.abc import Callable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from mapcore import progress
from mapcore.errors import InputError, check_choice, check_count, check_flag, check_number, quoted
from mapcore.membership import scores as row_scores
from mapcore.membership.concepts import KINDS, CategoryConcepts, Concepts, NumericConcepts
from mapcore.membership.extraction import METHODS, numeric_concepts
from mapcore.membership.outliers import reasons as wording
from mapcore.membership.outliers.model import OutlierModel
from mapcore.membership.roles import Roles, find_cutoffs
from mapcore.membership.summary import streaming
from mapcore.membership.summary.bins import Bins
from mapcore.membership.summary.mergeable import ColumnSummary, Summary
from mapcore.schema import Column, as_table, is_partitioned

BLOCK_ROWS = 16_384
BLOCK_CELLS = 4_000_000
MOST_CONCEPTS = 100

ConceptCounts = int | str | Mapping[str | int, int | str]
RowScore = Callable[[np.ndarray], np.ndarray]


class MembershipMap(TransformerMixin, BaseEstimator):
    """Describe each row by how much it belongs to each column's sub-concepts.

    Each numeric column is clustered alone by fuzzy c-means, and each category is a sub-concept
    (Frigui, "MembershipMap: Data Transformation Based on Membership Aggregation"). Constant
    columns and missing cells are neutral in every score, and units do not matter.

    Parameters
    ----------
    kind : {"soft", "crisp", "possibilistic"}
        The map that `transform` gives: eq. 3, 1 or 4. The scores do not depend on it.
    n_concepts : int, "auto" or dict
        Sub-concepts per numeric column; ``"auto"`` counts each column's clear groups. A dict maps
        column names or positions to either, and other columns get 3. A column with fewer
        distinct values gets one for each.
    m : float
        Fuzziness, above 1. Near 1 the soft labels become crisp.
    robust : bool
        Keep typos and sentinels out of the centres and widths. False is plain fuzzy c-means.
    method : {"fcm", "histogram"}
        Find the centres by fuzzy c-means, or by thresholding the column's histogram.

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
        self,
        kind: str = "soft",
        n_concepts: ConceptCounts = 3,
        m: float = 2.0,
        robust: bool = True,
        method: str = "fcm",
    ) -> None:
        self.kind = kind
        self.n_concepts = n_concepts
        self.m = m
        self.robust = robust
        self.method = method

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find each column's sub-concepts. A Dask DataFrame is summarised part by part."""
        self._check_parameters()
        with progress.stage(0, 0.6):
            summary = streaming.summary_of_partitions(X) if is_partitioned(X) else None
            summary = summary or Summary.of(X)
        with progress.stage(0.6, 1):
            return self.fit_summary(summary)

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Add a block of rows to those fitted so far, in memory that does not grow with them.

        New categories are learned. A word in a column of numbers counts as missing, with a warning.

        >>> model = MembershipMap(n_concepts=2).partial_fit([[1.0], [1.0]]).partial_fit([[4.0]])
        >>> model.centers_[0].tolist()
        [1.0, 4.0]
        """
        if not hasattr(self, "concepts_"):
            return self.fit(X)
        if not hasattr(self, "_summary"):
            raise InputError("A saved map keeps too little of its rows to take more. Fit it anew.")
        return self.fit_summary(streaming.extended(self._summary, X))

    def fit_summary(self, summary: Summary) -> Self:
        """Fit on a table's `Summary`, which may have been merged from blocks."""
        self._check_parameters()
        counts = _counts_per_column(self.n_concepts, summary.schema.names)
        columns = list(zip(summary.schema.columns, summary.columns, counts, strict=True))
        concepts = [self._extract(*column) for column in progress.track(columns)]
        reference = np.asfortranarray(summary.sample.rows())
        self.schema_ = summary.schema.given_to(self)
        self.concepts_: list[Concepts] = concepts
        self._summary: Summary = replace(summary, schema=self.schema_)
        with progress.stage(1, 1):
            self.outliers_ = OutlierModel.fit(self.concepts_, reference)
            self.reference_scores_ = self._scores_of(reference)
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
        return self._score(X, row_scores.typicality)

    def purity(self, X: Any) -> np.ndarray:
        """Eq. 6: low if the row falls between sub-concepts in some column."""
        return self._score(X, row_scores.purity)

    def norm(self, X: Any) -> np.ndarray:
        """The row's length in the PossibilisticMap: near 0 if it belongs nowhere."""
        return self._score(X, row_scores.norm)

    def outlier_score(self, X: Any) -> np.ndarray:
        """Higher is stranger: rare values, and unusual combinations of them. Near 0 is ordinary."""
        return _by_block(self._codes(X), self.outliers_.score)[0]

    def scores(self, X: Any) -> row_scores.Scores:
        """Every score in one pass."""
        return self._scores_of(self._codes(X))

    def reasons(self, X: Any) -> list[str]:
        """For each row, a sentence on what makes it strange.

        >>> table = pd.DataFrame({"length": [5.0, 5.2, 5.9, 6.1, 7.0, 7.2, 7.1, 50.0]})
        >>> MembershipMap().fit(table).reasons(table)[-1]
        'length 50 is far above its highest group (about 7.1)'
        """
        return self._reasons(self._codes(X))

    def explain(self, X: Any, row: int = 0) -> pd.DataFrame:
        """The numbers behind the outlier score of the row at position ``row``, a line per column.

        ``share`` is the column's share of the blame, largest first. It is the sum of ``alone``,
        for the value itself, and ``combined``, for how it sits with the row's other values.
        """
        check_is_fitted(self)
        table = as_table(X)
        check_count("row", row, 0, table.shape[0] - 1)
        line = table.iloc[[row]] if isinstance(table, pd.DataFrame) else table[[row]]
        codes = self._codes(line)
        blame = self.outliers_.blame(codes)
        total = max(float((blame.alone + blame.combined).sum()), 1e-300)
        cells = list(zip(self.concepts_, codes[0].tolist(), strict=True))
        lines = {
            "value": self.schema_.cells(line),
            "concept": [wording.concept_of(*cell) for cell in cells],
            "typicality": [row_scores.typicality([c], np.array([[x]]))[0] for c, x in cells],
            "alone": blame.alone[:, 0] / total,
            "combined": blame.combined[:, 0] / total,
            "share": (blame.alone + blame.combined)[:, 0] / total,
        }
        frame = pd.DataFrame(lines, index=pd.Index(self.schema_.names, name="column"))
        return frame.sort_values("share", ascending=False, kind="stable")

    def findings(
        self, X: Any, roles: Roles | None = None, scores: row_scores.Scores | None = None
    ) -> pd.DataFrame:
        """Each row's ``typicality``, ``purity``, ``outlier_score``, ``role`` and ``reason``.

        Noise and boundary rows get a reason. ``roles`` defaults to those of `roles`; pass
        ``scores`` if you have them already. A Dask DataFrame gives a lazy one.
        """
        if is_partitioned(X):
            return streaming.findings_of_partitions(self.without_summary(), X)
        codes = self._codes(X)
        scores = scores or self._scores_of(codes)
        roles = roles or find_cutoffs(self.reference_scores_).apply(scores)
        reason = np.full(len(codes), "", dtype=object)
        between = roles.boundary & ~roles.noise
        reason[roles.noise] = self._reasons(codes[roles.noise])
        reason[between] = wording.boundary_reasons(
            self.schema_.names, self.concepts_, codes[between]
        )
        columns = {
            name: getattr(scores, name) for name in ("typicality", "purity", "outlier_score")
        }
        index = X.index if isinstance(X, pd.DataFrame) else None
        return pd.DataFrame(columns | {"role": roles.names, "reason": reason}, index=index)

    def roles(
        self,
        X: Any,
        seed: float = 0.05,
        noise: float = 0.05,
        boundary: float = 0.05,
        *,
        by: str = "share",
        noise_score: str = "outlier_score",
    ) -> Roles:
        """Seed, noise and boundary rows, by ``"share"`` or ``"threshold"``; see `find_cutoffs`.

        Shares are those of the training rows, so a row's role does not depend on its company.
        """
        scores = self.scores(X)
        return find_cutoffs(
            self.reference_scores_, seed, noise, boundary, by=by, noise_score=noise_score
        ).apply(scores)

    def without_summary(self) -> Self:
        """A light copy, to save or to send to a worker. It scores alike, but takes no more rows."""
        light = copy(self)
        light.__dict__.pop("_summary", None)
        return light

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

    def _check_parameters(self) -> None:
        check_choice("kind", self.kind, KINDS)
        check_choice("method", self.method, METHODS)
        check_number("m", self.m, 1, above=True)
        check_flag("robust", self.robust)

    def _extract(self, column: Column, known: ColumnSummary, count: int | str) -> Concepts:
        if not isinstance(known, Bins):
            return CategoryConcepts(column.categories or (), known / known.sum())
        return numeric_concepts(known, count, float(self.m), self.robust, self.method)

    def _codes(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.schema_.codes(X)

    def _scores_of(self, codes: np.ndarray) -> row_scores.Scores:
        papers = (row_scores.typicality, row_scores.purity, row_scores.norm, row_scores.known)
        each = [partial(score, self.concepts_) for score in papers]
        return row_scores.Scores(*_by_block(codes, *each, self.outliers_.score))

    def _score(
        self, X: Any, score: Callable[[list[Concepts], np.ndarray], np.ndarray]
    ) -> np.ndarray:
        return _by_block(self._codes(X), partial(score, self.concepts_))[0]

    def _reasons(self, codes: np.ndarray) -> list[str]:
        sentences = []
        for _, block in _blocks(codes):
            blame, scores = self.outliers_.blame(block), self.outliers_.score(block)
            names = self.schema_.names
            sentences += wording.strangeness_reasons(names, self.concepts_, block, blame, scores)
        return sentences


def _counts_per_column(n_concepts: ConceptCounts, names: list[str]) -> list[int | str]:
    given = n_concepts if isinstance(n_concepts, Mapping) else {}
    if unknown := [key for key in given if key not in names and key not in range(len(names))]:
        raise InputError(f"n_concepts names {quoted(unknown)}. Choose from {quoted(names)}.")
    usual = 3 if isinstance(n_concepts, Mapping) else n_concepts
    counts = [given.get(name, given.get(j, usual)) for j, name in enumerate(names)]
    for count in counts:
        if not (isinstance(count, str) and count == "auto"):
            check_count("n_concepts", count, 2, MOST_CONCEPTS)
    return counts


def _by_block(codes: np.ndarray, *wanted: RowScore) -> np.ndarray:
    result = np.empty((len(wanted), len(codes)))
    for rows, block in _blocks(codes):
        for values, score in zip(result, wanted, strict=True):
            values[rows] = score(block)
    return result


def _blocks(codes: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """Blocks that stay in the processor's cache, with each column contiguous."""
    step = min(BLOCK_ROWS, max(BLOCK_CELLS // codes.shape[1], 1))
    for start in progress.track(range(0, len(codes), step)):
        rows = slice(start, start + step)
        yield rows, np.asfortranarray(codes[rows])
