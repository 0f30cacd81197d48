"""`segment`: from a picture to a label map of the same size."""

from dataclasses import dataclass
from functools import cached_property
from time import perf_counter
from typing import Any

import numpy as np

from mapcore import progress
from mapcore.errors import InputError, check_choice, check_count
from mapcore.imaging.analysis import ImageAnalysis, analyze_image
from mapcore.imaging.scaling import cheapest_labels
from mapcore.membership import Roles
from mapcore.membership.fcm import squared_distances
from mapcore.membership.strategies import STRATEGIES

METHODS = tuple(STRATEGIES)
PAPER_SEGMENTS = 5
MAX_SEGMENTS = 64
LEAST_DIFFERENCE = 2.0  # between centres, in units of lightness: about the least that eyes see


@dataclass(frozen=True, eq=False)
class Segmentation:
    """Segments numbered from 0 to ``n_segments`` − 1, darkest first.

    ``costs`` holds each working pixel's squared distance to each segment's centre.
    ``seconds`` is the time spent clustering ``n_clustered`` pixels in ``n_iter`` updates; it
    leaves out the analysis, which the methods share.
    """

    method: str
    costs: np.ndarray
    full_shape: tuple[int, int]
    seconds: float
    n_clustered: int
    n_iter: int

    @property
    def n_segments(self) -> int:
        """How many segments were found, which a plain picture makes fewer than were asked for."""
        return len(self.costs)

    @cached_property
    def labels(self) -> np.ndarray:
        """The int32 label map at the picture's own size, computed when first asked for."""
        return self.labels_at(self.full_shape)

    def labels_at(self, shape: tuple[int, int]) -> np.ndarray:
        """The label map at any height and width, such as a preview's."""
        return cheapest_labels(self.costs, shape)


def segment(
    image: Any,
    method: str = "cleaned",
    n_segments: int | None = None,
    *,
    roles: Roles | None = None,
) -> Segmentation:
    """Divide a picture into segments of similar colour and texture (Frigui, section 4.2).

    ``image`` is a grey or RGB array, or an `ImageAnalysis` to share between calls. ``method``
    clusters ``"all"`` pixels, only the ``"seeds"``, or the ``"cleaned"`` pixels starting from the
    seeds. ``n_segments`` defaults to the paper's 5, and ``roles`` to its 5% of each role.

    >>> picture = np.zeros((20, 60))
    >>> picture[:, 30:] = 1
    >>> segment(picture, n_segments=2).labels[0, [0, -1]].tolist()
    [0, 1]
    """
    check_choice("method", method, METHODS)
    n_segments = PAPER_SEGMENTS if n_segments is None else n_segments
    check_count("n_segments", n_segments, most=MAX_SEGMENTS)
    if isinstance(image, ImageAnalysis):
        return _cluster_pixels(image, method, n_segments, roles)
    with progress.stage(0, 0.5):
        analysis = analyze_image(image)
    with progress.stage(0.5, 1, "Clustering"):
        return _cluster_pixels(analysis, method, n_segments, roles)


def _cluster_pixels(
    analysis: ImageAnalysis, method: str, n_segments: int, roles: Roles | None
) -> Segmentation:
    """Run a strategy, then offer every pixel, clustered or not, to the nearest centre."""
    points, roles = analysis.points, analysis.roles() if roles is None else roles
    if len(roles.seed) != len(points):
        raise InputError("The roles belong to another picture. Take them from its own analysis.")
    started = perf_counter()
    found = STRATEGIES[method](points, roles, n_segments)
    seconds = perf_counter() - started
    costs = squared_distances(points, _distinct(found.centers))
    used = np.bincount(costs.argmin(axis=0), minlength=len(costs)) > 0
    planes = costs[used].reshape(-1, *analysis.shape)
    return Segmentation(
        method, planes, analysis.full_shape, seconds, found.n_clustered, found.n_iter
    )


def _distinct(centers: np.ndarray) -> np.ndarray:
    """The centres from darkest to lightest, without those that only repeat an earlier one."""
    centers = centers[np.argsort(centers[:, 0])]
    alike = squared_distances(centers, centers) < LEAST_DIFFERENCE**2
    return centers[~np.tril(alike, -1).any(axis=1)]
