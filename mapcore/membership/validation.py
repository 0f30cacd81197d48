"""The paper's Figure 2: do the scores, found without classes, agree with known classes?"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mapcore.errors import InputError
from mapcore.membership import fcm
from mapcore.membership.estimator import MembershipMap

MOST_CLASSES = 50


@dataclass(frozen=True, eq=False)
class ClassCheck:
    """One value for each row in ``rows``: those with a class and a number in every column."""

    rows: np.ndarray
    class_names: list[str]
    classes: np.ndarray
    typicality: np.ndarray
    purity: np.ndarray
    distance: np.ndarray
    membership: np.ndarray

    @property
    def typicality_correlation(self) -> float:
        """With the distance to the class centroid; the paper expects it to be negative."""
        return _correlation(self.typicality, self.distance)

    @property
    def purity_correlation(self) -> float:
        """With the membership in the true class; the paper expects it to be positive."""
        return _correlation(self.purity, self.membership)


def check_against_classes(
    model: MembershipMap, X: Any, classes: Any, *, standardize: bool = False
) -> ClassCheck:
    """Set typicality against distance to the class centroid, and purity against eq. 3 on classes.

    The paper measures distance in the columns' own units; ``standardize`` suits mixed units.
    """
    numeric = [column.categories is None for column in model.schema_.columns]
    points = model.schema_.codes(X)[:, numeric]
    points = points[:, ~np.isnan(points).all(axis=0)]
    classes = np.asarray(classes, dtype=object)
    rows = np.flatnonzero(~np.isnan(points).any(axis=1) & pd.notna(classes))
    codes, names = pd.factorize(classes[rows], sort=False)
    if not points.shape[1] or not 2 <= len(names) <= MOST_CLASSES:
        raise InputError(
            f"This check needs a column of numbers, and from 2 to {MOST_CLASSES} classes among the "
            f"rows with no missing number; there are {len(names):,}. Choose another class column."
        )
    points = points[rows]
    if standardize:
        points /= np.where(np.ptp(points, axis=0) > 0, points.std(axis=0), 1)
    centroids = np.array([points[codes == k].mean(axis=0) for k in range(len(names))])
    squared, own = fcm.squared_distances(points, centroids), (codes, np.arange(len(rows)))
    return ClassCheck(
        rows,
        [str(name) for name in names],
        codes,
        model.typicality(X)[rows],
        model.purity(X)[rows],
        np.sqrt(squared[own]),
        fcm.soft_labels(squared, model.m)[own],
    )


def _correlation(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.corrcoef(a, b)[0, 1]) if np.ptp(a) and np.ptp(b) else np.nan
