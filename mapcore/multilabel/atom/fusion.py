"""ATOM's second step (section 3.2): fuse each centre into a denser one nearby.

Density and δ are those of density peaks clustering (Rodriguez and Laio, Science 344, 2014).
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from mapcore import progress
from mapcore.multilabel.numerics.batches import row_batches
from mapcore.multilabel.numerics.distances import distances
from mapcore.schema import Matrix

DENSITY_QUANTILE = 0.02
QUANTILE_ROWS = 500


@dataclass(frozen=True)
class Fusion:
    """For each centre: its density, its distance δ to the nearest denser centre (infinite for
    the densest) and the centre that replaces it (itself if it is kept); then d_c1 and d_c2."""

    density: np.ndarray
    delta: np.ndarray
    fused_into: np.ndarray
    density_cutoff: float
    fusion_cutoff: float

    @property
    def kept(self) -> np.ndarray:
        return self.fused_into == np.arange(len(self.fused_into))

    def undone(self) -> "Fusion":
        """The same densities and δ, with every centre kept."""
        return replace(self, fused_into=np.arange(len(self.fused_into)), fusion_cutoff=0.0)


def default_density_cutoff(rows: Matrix, centers: np.ndarray, kind: str) -> float:
    """d_c1: the 2% quantile of centre-to-row distances, over evenly spaced rows."""
    step = math.ceil(rows.shape[0] / QUANTILE_ROWS)
    return float(np.quantile(distances(rows[::step], centers, kind), DENSITY_QUANTILE))


@progress.stage(0, 0.7)
def local_density(rows: Matrix, centers: np.ndarray, cutoff: float, kind: str) -> np.ndarray:
    """Eq. 3: the number of rows within d_c1 of each centre."""
    reach = cutoff * (1 + 1e-9)  # rows exactly at the cut-off count, however they round
    batches = row_batches(rows.shape[0], len(centers))
    return np.sum(
        [(distances(rows[at], centers, kind) <= reach).sum(axis=0) for at in batches], axis=0
    )


def distances_to_denser(centers: np.ndarray, order: np.ndarray, kind: str) -> np.ndarray:
    """Centres × centres in ``order``, densest first; infinite unless the column is the denser."""
    between = distances(centers[order], centers[order], kind)
    between[~np.tri(len(order), k=-1, dtype=bool)] = np.inf
    return between


def cutoff_for_count(delta: np.ndarray, count: int) -> float:
    """The least d_c2 that keeps no more than ``count`` centres.

    >>> cutoff_for_count(np.array([np.inf, 1.0, 4.0, 2.0]), count=2)
    2.0
    """
    return float(np.sort(delta)[-count - 1]) if count < len(delta) else 0.0


def replacements(to_denser: np.ndarray, cutoff: float) -> np.ndarray:
    """Eq. 4, repeated: replace a centre by the least dense of the denser ones within d_c2."""
    near = to_denser <= cutoff
    last = len(near) - 1 - near[:, ::-1].argmax(axis=1)
    target = np.where(near.any(axis=1), last, np.arange(len(near)))
    while not np.array_equal(further := target[target], target):
        target = further
    return target


@progress.stage(0.5, 0.9, "Fusing centres")
def fuse(
    rows: Matrix,
    centers: np.ndarray,
    count: int,
    density_cutoff: float | None = None,
    fusion_cutoff: float | None = None,
    kind: str = "euclidean",
) -> Fusion:
    """Fuse at ``fusion_cutoff`` if it is given, and otherwise down to ``count`` centres."""
    if density_cutoff is None:
        density_cutoff = default_density_cutoff(rows, centers, kind)
    density = local_density(rows, centers, density_cutoff, kind)
    order = np.argsort(-density, kind="stable")  # ties go by index, so there is no cycle
    rank = np.argsort(order)
    to_denser = distances_to_denser(centers, order, kind)
    delta = to_denser.min(axis=1)
    if fusion_cutoff is None:
        fusion_cutoff = cutoff_for_count(delta, count)
    fused_into = order[replacements(to_denser, fusion_cutoff)]
    return Fusion(
        density, delta[rank], fused_into[rank], float(density_cutoff), float(fusion_cutoff)
    )
