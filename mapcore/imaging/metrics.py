"""How well a segmentation agrees with people's (Arbeláez, Maire, Fowlkes and Malik, 2011)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mapcore.errors import InputError


@dataclass(frozen=True)
class SegmentationScores:
    """Means over the true maps. ``pri`` and ``covering`` are best at 1, ``vi`` (bits) at 0."""

    pri: float
    vi: float
    covering: float


def segmentation_scores(
    labels: np.ndarray, truths: np.ndarray | Sequence[np.ndarray]
) -> SegmentationScores:
    """Score a label map against one true map or several. Every value, 0 too, is a region.

    PRI is the share of pixel pairs that both maps join or both part. VI is the sum of the two
    conditional entropies. Covering is the mean over the true regions, weighted by area, of the
    best intersection over union with any segment.

    Parameters
    ----------
    labels : ndarray of shape (height, width)
        The label map to score.
    truths : ndarray of shape (height, width), or a list of them
        The true maps. The scores are averaged over them.

    Returns
    -------
    SegmentationScores
        With ``pri`` and ``covering``, which are best at 1, and ``vi``, which is best at 0.

    References
    ----------
    .. [1] P. Arbeláez, M. Maire, C. Fowlkes and J. Malik, "Contour detection and hierarchical
       image segmentation", IEEE TPAMI 33(5), 2011.

    Examples
    --------
    >>> scores = segmentation_scores(np.array([[0, 0, 1, 1]]), np.array([[5, 5, 5, 5]]))
    >>> round(scores.pri, 3), scores.vi, scores.covering
    (0.333, 1.0, 0.5)
    """
    labels = np.asarray(labels)
    if labels.ndim != 2 or not labels.size:
        raise InputError(f"The labels have shape {labels.shape}. Give a map of height × width.")
    if not len(truths):
        raise InputError("There is no true map to score against. Give at least one.")
    maps = [np.asarray(truths)] if np.ndim(truths[0]) < 2 else list(map(np.asarray, truths))
    for truth in maps:
        if truth.shape != labels.shape:
            raise InputError(
                f"The true map has shape {truth.shape} and the labels {labels.shape}. "
                "Give one label for each pixel of the same picture."
            )
    scores = [overlap_scores(*_overlaps(labels.ravel(), truth.ravel())) for truth in maps]
    return SegmentationScores(*np.mean(scores, axis=0).tolist())


def overlap_scores(
    segment: np.ndarray, region: np.ndarray, shared: np.ndarray
) -> tuple[float, float, float]:
    """PRI, VI and covering from the pixels ``shared`` by each segment and true region that meet."""
    total = shared.sum()
    segment_areas, region_areas = np.bincount(segment, shared), np.bincount(region, shared)
    ours, theirs = segment_areas[segment], region_areas[region]
    disputed = (shared * (ours + theirs - 2 * shared)).sum()  # ordered pairs that only one joins
    vi = (shared * np.log2(ours * theirs / shared**2)).sum() / total
    best = np.zeros(len(region_areas))
    np.maximum.at(best, region, shared / (ours + theirs - shared))
    return 1 - disputed / max(total * (total - 1), 1), vi, (best * region_areas).sum() / total


def _overlaps(labels: np.ndarray, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The contingency table's filled cells, counted by runs so that large maps sort little."""
    starts = np.flatnonzero(
        np.append(True, (labels[1:] != labels[:-1]) | (truth[1:] != truth[:-1]))
    )
    segment, region = (np.unique(side[starts], return_inverse=True)[1] for side in (labels, truth))
    count = region.max() + 1
    cells, cell = np.unique(segment * count + region, return_inverse=True)
    return cells // count, cells % count, np.bincount(cell, np.diff(starts, append=len(labels)))
