"""Tell typos and sentinels, which must not shape a sub-concept, from real minority clusters."""

import numpy as np

from mapcore.membership.summary.bins import Bins

FEW = 0.025
"""The share at each end that does not count toward a column's ordinary range."""
LEAST_GROUP_ROWS = 5
LEAST_GROUP_SHARE = 0.005
NEVER_STRAY_SHARE = 1 / 3
MOST_DISCRETE_VALUES = 10
DISCRETE_SHARE = 0.1
"""Among a few fixed values, such as loan terms, a real one is as unvaried as a sentinel."""


def far_out(bins: Bins) -> np.ndarray:
    """Mark the bins that lie a whole ordinary range beyond it and form no real group."""
    stray = np.zeros(len(bins), dtype=bool)
    if len(bins) < 3:
        return stray
    low, high = _ordinary_range(bins)
    span = high - low
    # The range of a handful of distinct values understates the column's spread.
    reach = span * (1 + 8 / bins.n_distinct.sum())
    gap = np.maximum(low - bins.mean, bins.mean - high)
    discrete = bins.n_distinct.sum() <= MOST_DISCRETE_VALUES
    candidates = np.flatnonzero(gap > reach)
    breaks = np.flatnonzero(np.diff(bins.mean[candidates]) > span) + 1
    for group in np.split(candidates, breaks) if len(candidates) else ():
        near = gap[group].min() <= 3 * reach
        stray[group] = not _is_real(bins[group], bins.count.sum(), span, near, discrete)
    return stray


def _ordinary_range(bins: Bins) -> tuple[float, float]:
    """The narrower of the central ranges by rows and by distinct values.

    By rows, scattered typos weigh little. By distinct values, so does a repeated sentinel.
    """
    if len(bins) == 3:
        first = int(np.diff(bins.mean).argmin())
        return bins.mean[first], bins.mean[first + 1]
    # Capped, so that a mostly-zero column is not judged by its zeros alone.
    rows = np.minimum(bins.count, bins.count.sum() - bins.count)
    ranges = [_central_range(bins, weights) for weights in (rows, bins.n_distinct)]
    return min(ranges, key=lambda ends: ends[1] - ends[0] or np.inf)


def _central_range(bins: Bins, weights: np.ndarray) -> tuple[float, float]:
    total = weights.sum()
    few = min(max(3, FEW * total), total // 4)
    below = np.cumsum(weights)
    ends = [np.argmax(below > few), np.argmax(below >= total - few)]
    # Read between the bins, so that the range does not depend on where their edges fell.
    between = np.interp([few, total - few], below - weights / 2, bins.mean)
    low, high = between.clip(bins.low[ends], bins.high[ends])
    return low, high


def _is_real(group: Bins, n_rows: float, span: float, near: bool, discrete: bool) -> bool:
    """A real group has enough rows, and varies as measurements do; a sentinel does not."""
    rows = group.count.sum()
    varied = group.n_distinct.sum() >= 3
    compact = group.high[-1] - group.low[0] <= 3 * span
    if rows < LEAST_GROUP_ROWS:
        return bool(rows > n_rows / 3)
    return bool(
        rows > (DISCRETE_SHARE if discrete else NEVER_STRAY_SHARE) * n_rows
        or (rows >= FEW * n_rows and near and not varied)
        or (rows >= 2 * FEW * n_rows and varied)
        or (rows >= LEAST_GROUP_SHARE * n_rows and varied and compact)
    )
