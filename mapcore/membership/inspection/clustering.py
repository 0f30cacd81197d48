"""Cluster a table's rows on its columns or on a map, in each of the paper's three ways."""

from collections.abc import Iterator
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score, silhouette_score

from mapcore import limits, progress
from mapcore.errors import InputError, check_choice, check_count
from mapcore.membership.concepts import KINDS
from mapcore.membership.estimator import MembershipMap
from mapcore.membership.fcm import nearest_center
from mapcore.membership.roles import Roles
from mapcore.membership.strategies import STRATEGIES

BASES = ("raw", *KINDS)
SILHOUETTE_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class RowClusters:
    """``labels`` number the clusters from 0, largest first. ``seconds`` is the clustering's time.

    ``silhouette`` is always measured on the standardised columns, so that bases can be compared.
    """

    basis: str
    strategy: str
    labels: np.ndarray
    n_clustered: int
    seconds: float
    silhouette: float


def cluster_rows(
    model: MembershipMap, X: Any, roles: Roles, n_clusters: int, bases: tuple[str, ...] = BASES
) -> Iterator[RowClusters]:
    """Fuzzy c-means by each strategy on each basis: ``raw`` (standardised columns) or a map."""
    if len(roles.seed) < 2:
        raise InputError("One row cannot be split into clusters. Give a table with more rows.")
    check_count("n_clusters", n_clusters, 2, len(roles.seed))
    raw = standardized(model, X)
    for done, basis in enumerate(bases):
        check_choice("basis", basis, BASES)
        if basis != "raw":
            limits.check_table_size("The map", len(raw), len(model.get_feature_names_out()))
        points = raw if basis == "raw" else model.memberships(X, basis)
        for step, (name, strategy) in enumerate(STRATEGIES.items(), done * len(STRATEGIES)):
            n_steps = len(bases) * len(STRATEGIES)
            started = perf_counter()
            with progress.stage(step / n_steps, (step + 1) / n_steps):
                found = strategy(points, roles, n_clusters, fuzziness(points.shape[1]))
            seconds = perf_counter() - started
            labels = _largest_first(nearest_center(points, found.centers))
            yield RowClusters(
                basis, name, labels, found.n_clustered, seconds, _silhouette(raw, labels)
            )


def fuzziness(n_axes: int) -> float:
    """The paper's m = 2 for a few axes. With many, that would draw all centres to the mean."""
    return 1 + min(1, max(3 / n_axes, 0.05))


def standardized(model: MembershipMap, X: Any) -> np.ndarray:
    """Rows × axes: numbers in standard deviations, categories as indicators, gaps at the mean."""
    points = np.nan_to_num(model.outliers_.space.points(model.schema_.codes(X))).T
    return points if points.size else np.zeros((len(points), 1))


def agreement(labels: np.ndarray, others: Any) -> float:
    """The adjusted Rand index over the rows that have both: 1 for the same groups, 0 by chance."""
    codes = pd.factorize(np.asarray(others))[0]
    return float(adjusted_rand_score(codes[codes >= 0], labels[codes >= 0]))


def _largest_first(labels: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


def _silhouette(points: np.ndarray, labels: np.ndarray) -> float:
    rows = np.random.default_rng(0).permutation(len(points))[:SILHOUETTE_ROWS]
    if not 1 < len(np.unique(labels[rows])) < len(rows):
        return np.nan
    return float(silhouette_score(points[rows], labels[rows]))
