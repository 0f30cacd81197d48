"""`segment`: from a picture to a label map of the same size."""

from dataclasses import replace
from time import perf_counter
from typing import Any

import numpy as np

from mapcore import progress
from mapcore.errors import InputError, check_choice, check_count
from mapcore.imaging.analysis import ImageAnalysis, analyze_image, tile_ranks
from mapcore.imaging.regions import build_tree
from mapcore.imaging.results import ClusterSegmentation, Segmentation
from mapcore.membership import Roles
from mapcore.membership.fcm import squared_distances
from mapcore.membership.strategies import STRATEGIES

CONTROLS = ("tiles", "random")
METHODS = ("regions", *STRATEGIES, *CONTROLS)
PAPER_SEGMENTS = 5
MAX_SEGMENTS = 64
LEAST_DIFFERENCE = 2.0  # between centres, in units of lightness: about the least that eyes see


def segment(
    image: Any,
    method: str = "regions",
    n_segments: int | None = None,
    *,
    roles: Roles | None = None,
    seed: int = 0,
) -> Segmentation:
    """Divide a grey or RGB array, or an `ImageAnalysis` shared between calls, into segments.

    ``"regions"`` gives connected regions and chooses their number; to try several numbers, keep
    the result of `build_tree`. The methods of Frigui's section 4.2 cluster ``"all"`` pixels, only
    the ``"seeds"``, or the ``"cleaned"`` pixels starting from the seeds. Two controls cluster as
    many pixels as ``"seeds"``: the most typical of each of the ``"tiles"``, or ``"random"`` ones.
    For these five, ``n_segments`` defaults to the paper's 5 and ``roles`` to its 5% of each role.
    ``seed`` decides which pixels ``"random"`` draws.

    >>> picture = np.zeros((20, 60))
    >>> picture[:, 30:] = 1
    >>> segment(picture, n_segments=2).labels[0, [0, -1]].tolist()
    [0, 1]
    """
    check_choice("method", method, METHODS)
    if method == "regions":
        return build_tree(image).cut(n_segments)
    n_segments = PAPER_SEGMENTS if n_segments is None else n_segments
    check_count("n_segments", n_segments, most=MAX_SEGMENTS)
    check_count("seed", seed, least=0)
    if isinstance(image, ImageAnalysis):
        return _cluster_pixels(image, method, n_segments, roles, seed)
    with progress.stage(0, 0.5):
        analysis = analyze_image(image)
    with progress.stage(0.5, 1, "Clustering"):
        return _cluster_pixels(analysis, method, n_segments, roles, seed)


def _cluster_pixels(
    analysis: ImageAnalysis, method: str, n_segments: int, roles: Roles | None, seed: int
) -> Segmentation:
    """Run a strategy, then offer every pixel, clustered or not, to the nearest centre."""
    points, roles = analysis.points, analysis.roles() if roles is None else roles
    if len(roles.seed) != len(points):
        raise InputError("The roles belong to another picture. Take them from its own analysis.")
    if method in CONTROLS:
        roles = replace(roles, seed=control_seeds(analysis, method, roles.seed, seed))
    started = perf_counter()
    found = STRATEGIES["seeds" if method in CONTROLS else method](points, roles, n_segments)
    seconds = perf_counter() - started
    costs = squared_distances(points, _distinct(found.centers))
    used = np.bincount(costs.argmin(axis=0), minlength=len(costs)) > 0
    planes = costs[used].reshape(-1, *analysis.shape)
    return ClusterSegmentation(
        method, analysis.full_shape, len(planes), seconds, found.n_clustered, found.n_iter, planes
    )


def control_seeds(analysis: ImageAnalysis, method: str, seeds: np.ndarray, seed: int) -> np.ndarray:
    """The same share of pixels as ``seeds``, chosen at random or tile by tile."""
    if method == "random":
        return np.random.default_rng(seed).permutation(seeds)
    return tile_ranks(analysis.typicality).ravel() < seeds.mean()


def _distinct(centers: np.ndarray) -> np.ndarray:
    """The centres from darkest to lightest, without those that only repeat an earlier one."""
    centers = centers[np.argsort(centers[:, 0])]
    alike = squared_distances(centers, centers) < LEAST_DIFFERENCE**2
    return centers[~np.tril(alike, -1).any(axis=1)]
