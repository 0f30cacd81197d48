"""The three ways of clustering rows or pixels in Frigui's section 4.2 and Figure 3."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mapcore import progress
from mapcore.membership.fcm import fuzzy_c_means, spread_start, squared_distances
from mapcore.membership.roles import Roles

_TOLERANCE = 1e-3  # of the clusters' radius: further steps move only a few points' labels
_START_POINTS = 5_000


@dataclass(frozen=True, eq=False)
class Prototypes:
    """Cluster centres, with the number of points and of updates in their last clustering."""

    centers: np.ndarray
    n_clustered: int
    n_iter: int


def cluster_all(points: np.ndarray, roles: Roles, n_clusters: int, m: float = 2.0) -> Prototypes:
    """Figure 3(b): cluster every point, whatever its role."""
    return _cluster(points, _start(points, n_clusters), m)


def cluster_seeds(points: np.ndarray, roles: Roles, n_clusters: int, m: float = 2.0) -> Prototypes:
    """Figure 3(c): cluster only the seeds, or every point if there are fewer than clusters."""
    seeds = _chosen(points, roles.seed, n_clusters)
    return _cluster(seeds, _start(seeds, n_clusters), m)


def cluster_cleaned(
    points: np.ndarray, roles: Roles, n_clusters: int, m: float = 2.0
) -> Prototypes:
    """Figure 3(d): leave out noise and boundary points, and start from the seeds' centres."""
    with progress.stage(0, 0.1):
        start = cluster_seeds(points, roles, n_clusters, m).centers
    kept = _chosen(points, ~(roles.noise | roles.boundary), n_clusters)
    return _cluster(kept, _completed(start, kept, n_clusters), m)


STRATEGIES: dict[str, Callable[..., Prototypes]] = {
    "all": cluster_all,
    "seeds": cluster_seeds,
    "cleaned": cluster_cleaned,
}


@progress.stage(0.1, 1)
def _cluster(points: np.ndarray, start: np.ndarray, m: float) -> Prototypes:
    result = fuzzy_c_means(np.asfortranarray(points), start, m, tolerance=_TOLERANCE)
    return Prototypes(result.centers, len(points), result.n_iter)


def _chosen(points: np.ndarray, mask: np.ndarray, least: int) -> np.ndarray:
    return points[mask] if np.count_nonzero(mask) >= least else points


def _start(points: np.ndarray, n_clusters: int) -> np.ndarray:
    """k-means++ on a sample, so that choosing a start does not inflate the time of `all`."""
    size = min(len(points), _START_POINTS)
    sample = points[np.random.default_rng(0).choice(len(points), size, replace=False)]
    return _completed(spread_start(sample, n_clusters), points, n_clusters)


def _completed(start: np.ndarray, points: np.ndarray, n_clusters: int) -> np.ndarray:
    """Add the farthest points to a start that is short, as when all seeds are alike."""
    while len(start) < n_clusters:
        farthest = points[squared_distances(points, start).min(axis=0).argmax()]
        if np.isclose(start, farthest, atol=1e-2).all(axis=1).any():
            break
        start = np.vstack([start, farthest])
    return start
