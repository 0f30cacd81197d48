"""ATOM's first step (section 3.1): k-means on each label's rows and on the rows with no label."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mapcore import progress
from mapcore.multilabel.numerics.batches import in_stages
from mapcore.multilabel.numerics.distances import nearest
from mapcore.multilabel.numerics.scaling import dense, row_identities
from mapcore.schema import Matrix

MAX_ITERATIONS = 30


@dataclass(frozen=True)
class Centers:
    """Every group's centres (centres × columns) and the group that each came from.

    Groups are numbered as the labels are, and the rows with no label come last.
    """

    points: np.ndarray
    group: np.ndarray

    @property
    def number(self) -> np.ndarray:
        """Each centre's place in its group, from 1."""
        return np.arange(len(self.group)) - np.searchsorted(self.group, self.group) + 1


def label_groups(present: np.ndarray) -> np.ndarray:
    """Eq. 1: rows × (labels + 1); the last column marks the rows with no label."""
    return np.column_stack([present, ~present.any(axis=1)])


def center_counts(group_sizes: np.ndarray, beta: float) -> np.ndarray:
    """Eq. 2: ⌈β·|G|⌉, without rounding 0.07 × 100 up to 8.

    >>> center_counts(np.array([100, 3, 0]), beta=0.07).tolist()
    [7, 1, 0]
    """
    return np.ceil(beta * group_sizes * (1 - 1e-12)).astype(int)


def k_means(rows: Matrix, start: np.ndarray) -> np.ndarray:
    """Lloyd's iterations from ``start``. A centre that loses all its rows stays where it is.

    scikit-learn's version sums in thread order, and its last digits would decide fusion's ties.
    """
    centers, previous = start.copy(), np.empty(0)
    for step in range(MAX_ITERATIONS):
        with progress.stage(step / MAX_ITERATIONS, (step + 1) / MAX_ITERATIONS):
            owner = nearest(rows, centers)
        if np.array_equal(owner, previous):
            break
        _move_to_means(centers, rows, owner)
        previous = owner
    return centers


def _move_to_means(centers: np.ndarray, rows: Matrix, owner: np.ndarray) -> None:
    n_rows = len(owner)
    members = sparse.csr_array(
        (np.ones(n_rows), (owner, np.arange(n_rows))), shape=(len(centers), n_rows)
    )
    sizes = np.bincount(owner, minlength=len(centers))[:, None]
    np.divide(dense(members @ rows), sizes, out=centers, where=sizes > 0)


@progress.stage(0, 0.5, "Clustering each label")
def cluster_groups(rows: Matrix, groups: np.ndarray, beta: float, seed: int) -> Centers:
    """Cluster each non-empty group."""
    random, identity = np.random.default_rng(seed), row_identities(rows)
    counts = center_counts(groups.sum(axis=0), beta)
    used = np.flatnonzero(counts)
    found = in_stages(lambda g: cluster_rows(rows, groups[:, g], identity, counts[g], random), used)
    return Centers(np.vstack(found), np.repeat(used, [len(points) for points in found]))


def cluster_rows(
    rows: Matrix, chosen: np.ndarray, identity: np.ndarray, count: int, random: np.random.Generator
) -> np.ndarray:
    """Up to ``count`` centres of the ``chosen`` rows, from distinct ones drawn at random."""
    members = np.flatnonzero(chosen)
    distinct = members[np.unique(identity[members], return_index=True)[1]]
    start = random.choice(distinct, min(count, len(distinct)), replace=False)
    return k_means(rows[members], dense(rows[start]))
