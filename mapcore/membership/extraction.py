"""Find one column's sub-concepts (section 3 of the paper)."""

from dataclasses import replace

import numpy as np

from mapcore.membership import fcm
from mapcore.membership.bins import Bins
from mapcore.membership.concepts import KINDS, CategoryConcepts, NumericConcepts
from mapcore.membership.far_out import far_out
from mapcore.membership.thresholding import run_means

_LEVELS = {
    2: ("low", "high"),
    3: ("low", "medium", "high"),
    4: ("very low", "low", "high", "very high"),
    5: ("very low", "low", "medium", "high", "very high"),
}


def category_concepts(names: tuple[str, ...], cells: np.ndarray) -> CategoryConcepts:
    counts = np.bincount(cells[cells >= 0].astype(int), minlength=len(names))
    return CategoryConcepts(names, counts / counts.sum())


def numeric_concepts(bins: Bins, n_concepts: int, m: float, robust: bool) -> NumericConcepts:
    """Cluster a binned column; with no more distinct values than sub-concepts, each is one."""
    kept = bins[~far_out(bins)] if robust else bins
    if len(kept) <= n_concepts:
        centers, widths = kept.mean, _fallback_widths(kept.mean)
        names = _value_names(centers)
    else:
        origin, unit = kept.low[0], kept.high[-1] - kept.low[0]
        centers, widths = _cluster(kept.rescaled(origin, unit), n_concepts, m)
        centers, widths = origin + unit * centers, unit * widths
        names = _LEVELS.get(n_concepts) or tuple(f"level {k + 1}" for k in range(n_concepts))
    n_far_out = int(bins.count.sum() - kept.count.sum())
    return _with_usual_labels(NumericConcepts(names, centers, widths, m, {}, 1.0, n_far_out), bins)


def resolution(bins: Bins, centers: np.ndarray, m: float) -> np.ndarray:
    """η of eq. 4, which the paper leaves open: √(Σ uᵐ d² / Σ uᵐ), a distance."""
    squared = fcm.squared_distances(bins.mean[:, None], centers[:, None])
    pull = fcm.soft_labels(squared, m) ** m * bins.count
    squared += (bins.high - bins.low) ** 2 / 12  # the spread within each bin
    return np.sqrt((pull * squared).sum(axis=1) / pull.sum(axis=1).clip(1e-300))


def _cluster(bins: Bins, n_concepts: int, m: float) -> tuple[np.ndarray, np.ndarray]:
    # The best crisp cut is a start that needs no luck and overlooks no minority cluster.
    start = run_means(bins.mean, bins.count, n_concepts)
    found = fcm.fuzzy_c_means(
        bins.mean[:, None], start[:, None], m, bins.count, tolerance=1e-6, max_iter=1000
    )
    centers = np.sort(found.centers[:, 0])
    widths, fallback = resolution(bins, centers, m), _fallback_widths(centers)
    return centers, np.where(widths > 1e-9 * fallback, widths, fallback)


def _fallback_widths(centers: np.ndarray) -> np.ndarray:
    """A sub-concept of one value has no spread: reach a quarter of the way to its neighbour."""
    if len(centers) < 2:
        return np.ones(len(centers))
    gaps = np.diff(centers)
    gaps = np.where(gaps > 0, gaps, gaps.max() or 1.0)
    return np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps)) / 4


def _value_names(values: np.ndarray) -> tuple[str, ...]:
    short = tuple(f"{value:g}" for value in values)
    return short if len(set(short)) == len(short) else tuple(map(str, values.tolist()))


def _with_usual_labels(concepts: NumericConcepts, bins: Bins) -> NumericConcepts:
    weights = bins.count / max(bins.count.sum(), 1)
    usual = {kind: concepts.labels(bins.mean, kind) @ weights for kind in KINDS}
    return replace(concepts, usual=usual, usual_power=float(concepts.power(bins.mean) @ weights))
