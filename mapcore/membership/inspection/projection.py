"""A flat picture of the data or of a map: its first two principal components."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.utils.extmath import randomized_svd

from mapcore import progress
from mapcore.errors import check_choice
from mapcore.membership.concepts import KINDS
from mapcore.membership.estimator import MembershipMap
from mapcore.membership.inspection.clustering import standardized
from mapcore.membership.inspection.query import at_most
from mapcore.membership.scores import BLOCK_CELLS

MOST_FITTED_ROWS = 10_000


@dataclass(frozen=True)
class Projection:
    """``points`` is 2 × rows, and ``explained`` each direction's share of the variance."""

    points: np.ndarray
    explained: np.ndarray


def project(model: MembershipMap, X: pd.DataFrame, of: str = "data") -> Projection:
    """Project the ``"data"`` (standardised) or one of the three maps.

    A large table's directions come from a random sample; every row gets a place.

    >>> line = pd.DataFrame({"a": [1.0, 2, 3, 4], "b": [10.0, 20, 30, 40]})
    >>> project(MembershipMap().fit(line), line).explained.round(2).tolist()
    [1.0, 0.0]
    """
    check_choice("of", of, ("data", *KINDS))

    def coordinates(rows: np.ndarray | slice) -> np.ndarray:
        if of == "data":
            return standardized(model, X.iloc[rows])
        with progress.stage(0, 0):
            return model.memberships(X.iloc[rows], of)

    width = coordinates(slice(1)).shape[1]
    step = max(BLOCK_CELLS // max(width, 1), 100)
    fitted = coordinates(at_most(np.arange(len(X)), min(step, MOST_FITTED_ROWS)))
    mean = fitted.mean(axis=0)
    points, explained = np.zeros((2, len(X))), np.zeros(2)
    if total := np.square(fitted - mean).sum():
        _, lengths, directions = randomized_svd(fitted - mean, 2, random_state=0)
        explained[: len(lengths)] = lengths**2 / total
        for start in progress.track(range(0, len(X), step)):
            rows = slice(start, start + step)
            points[: len(lengths), rows] = directions @ (coordinates(rows) - mean).T
    # A direction with no variance holds only rounding errors, which a plot would magnify.
    points[explained < 1e-20] = 0
    return Projection(points, explained)
