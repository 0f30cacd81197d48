"""Rows as points, so that distances between rows mean something in any table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mapcore.membership.concepts import Concepts, NumericConcepts, is_informative

MOST_CATEGORIES = 16
"""A column's rarer categories share one axis."""
_LINEAR_REACH = 2.0  # in standard deviations; beyond it, positions grow as a square root
_FARTHEST = 1e6


@dataclass(frozen=True)
class Space:
    """An axis for each numeric column and each common category. ``owner`` is each one's column."""

    concepts: tuple[Concepts, ...]
    owner: np.ndarray

    @classmethod
    def of(cls, concepts: Sequence[Concepts]) -> "Space":
        widths = [_n_axes(column) for column in concepts]
        return cls(tuple(concepts), np.repeat(np.arange(len(concepts)), widths))

    def points(self, codes: np.ndarray) -> np.ndarray:
        """Axes × rows, centred on the training mean; NaN for a missing cell."""
        points, start = np.empty((len(self.owner), len(codes))), 0
        for column, cells in zip(self.concepts, codes.T, strict=True):
            if n_axes := _n_axes(column):
                points[start : start + n_axes] = _positions(column, cells)
                start += n_axes
        return points

    def by_column(self, per_axis: np.ndarray) -> np.ndarray:
        """Add up axes × rows into columns × rows."""
        totals = np.zeros((len(self.concepts), per_axis.shape[1]))
        if len(self.owner):
            columns, starts = np.unique(self.owner, return_index=True)
            totals[columns] = np.add.reduceat(per_axis, starts, axis=0)
        return totals


def _n_axes(column: Concepts) -> int:
    if not is_informative(column):
        return 0
    return 1 if isinstance(column, NumericConcepts) else min(len(column.names), MOST_CATEGORIES)


def _positions(column: Concepts, cells: np.ndarray) -> np.ndarray:
    if isinstance(column, NumericConcepts):
        with np.errstate(over="ignore"):
            standard = ((cells - column.mean) / column.deviation).clip(-_FARTHEST, _FARTHEST)
        # One wild cell should not drown what the row's other cells say.
        return standard / np.sqrt(np.sqrt(1 + np.square(standard) / _LINEAR_REACH**2))
    rank = np.argsort(np.argsort(-column.shares, kind="stable"))
    axis_of = np.minimum(rank, MOST_CATEGORIES - 1)
    axes = np.where(cells >= 0, axis_of[np.nan_to_num(cells).astype(int)], -1)
    points = (np.arange(_n_axes(column))[:, None] == axes) - np.bincount(axis_of, column.shares)[
        :, None
    ]
    points[:, np.isnan(cells)] = np.nan
    return points
