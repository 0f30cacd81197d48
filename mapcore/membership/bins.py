"""A numeric column as weighted bins, which is all that one-dimensional clustering needs."""

from dataclasses import dataclass

import numpy as np

N_BINS = 512


@dataclass(frozen=True)
class Bins:
    """Sorted bins: each one's least, mean and greatest value, and its number of rows."""

    low: np.ndarray
    mean: np.ndarray
    high: np.ndarray
    count: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray) -> "Bins":
        """Bin the values that are not NaN. Up to `N_BINS` distinct values are kept exactly."""
        ordered = np.sort(values)
        ordered = ordered[: np.searchsorted(ordered, np.nan)]
        if not len(ordered):
            return cls(ordered, ordered, ordered, ordered)
        starts = _bin_starts(ordered)
        count = np.diff(starts, append=len(ordered))
        low, high = ordered[starts], ordered[starts + count - 1]
        with np.errstate(over="ignore"):
            mean = np.clip(np.add.reduceat(ordered, starts) / count, low, high)
        return cls(low, mean, high, count.astype(float))

    def __len__(self) -> int:
        return len(self.count)

    def __getitem__(self, chosen: np.ndarray | slice) -> "Bins":
        return Bins(self.low[chosen], self.mean[chosen], self.high[chosen], self.count[chosen])

    @property
    def n_distinct(self) -> np.ndarray:
        """Distinct values per bin, taking those of a mixed bin to be all different."""
        return np.where(self.low == self.high, 1.0, self.count)

    def rescaled(self, origin: float, unit: float) -> "Bins":
        low, mean, high = ((v - origin) / unit for v in (self.low, self.mean, self.high))
        return Bins(low, mean, high, self.count)


def _bin_starts(ordered: np.ndarray) -> np.ndarray:
    changes = ordered[1:] != ordered[:-1]
    if np.count_nonzero(changes) < N_BINS:
        return np.append(0, np.flatnonzero(changes) + 1)
    n = len(ordered)
    # Quantile edges follow the bulk, equal widths follow the gaps, and bins that shrink toward
    # each end keep a stray value from sharing a bin with ordinary ones.
    tail = np.geomspace(1, max(n / 200, 1), 24).astype(int)
    ranks = np.concatenate([np.linspace(0, n - 1, N_BINS // 2).astype(int), tail, n - tail])
    steps = np.linspace(0, 1, N_BINS // 2)
    even = ordered[0] * (1 - steps) + ordered[-1] * steps
    first = np.searchsorted(ordered, ordered[ranks])
    after = np.searchsorted(ordered, ordered[ranks], side="right")
    after_ties = after[after - first > 1]  # a repeated value gets a bin of its own
    starts = np.unique(np.concatenate([first, after_ties, np.searchsorted(ordered, even)]))
    return starts[starts < n]
