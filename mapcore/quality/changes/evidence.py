"""Whether a difference is beyond chance and large enough to matter, and how to write it."""

from dataclasses import dataclass, field

import numpy as np
from scipy import stats

FALSE_ALARMS = 0.005
"""The most probability that two samples of one table get any notable change."""
TESTS_PER_COLUMN = 5
LEAST_SHIFT = 0.05
LEAST_DOUBLING = 0.01
"""A share matters if it moves by `LEAST_SHIFT`, or by this much as it doubles or halves."""


@dataclass(frozen=True)
class Difference:
    """A size from 0 to 1, clauses on what is notable, and the shares of a paired picture."""

    size: float = 0.0
    notable: list[str] = field(default_factory=list)
    remark: str = ""
    shares: dict[str, tuple[float, float]] = field(default_factory=dict)


def level_for(n_columns: int) -> float:
    """The level of each test, by Bonferroni's correction."""
    return FALSE_ALARMS / (TESTS_PER_COLUMN * max(n_columns, 1))


def moved(
    before: np.ndarray, n_before: float, after: np.ndarray, n_after: float, level: float
) -> list[int]:
    """The positions of the counts whose share changed notably, the largest change first.

    Each gets Fisher's exact test, and they share the level.
    """
    old, new = before / n_before, after / n_after
    gap = np.abs(new - old)
    matters = (gap >= LEAST_SHIFT) | ((gap >= LEAST_DOUBLING) & (gap >= np.minimum(old, new)))
    found = np.flatnonzero(matters)
    if not len(found):
        return []
    rose = (new > old)[found]
    larger = np.round(np.where(rose, after[found], before[found]))
    drawn = np.round(np.where(rose, n_after, n_before))
    p = stats.hypergeom.sf(
        larger - 1, round(n_before) + round(n_after), np.round(before + after)[found], drawn
    )
    found = found[2 * p * len(before) < level]
    return found[np.argsort(-gap[found].round(12), kind="stable")].tolist()


def has_moved(before: float, n_before: float, after: float, n_after: float, level: float) -> bool:
    return bool(moved(np.array([before]), n_before, np.array([after]), n_after, level))


def distance(before: np.ndarray, after: np.ndarray) -> float:
    """The total variation distance of two sets of counts, less what chance alone would give."""
    n_before, n_after = before.sum(), after.sum()
    pooled = (before + after) / (n_before + n_after)
    noise = np.sqrt(pooled * (1 - pooled) * (1 / n_before + 1 / n_after)).sum()
    return max(float(np.abs(after / n_after - before / n_before).sum() - noise) / 2, 0.0)


def percent(share: float) -> str:
    """A share, which is never rounded to none or to all.

    >>> percent(0.284), percent(0.0123), percent(0.9999)
    ('28%', '1.2%', 'over 99%')
    """
    if 0.995 <= share < 1 - 1e-12:
        return "over 99%"
    if 0 < share < 0.001:
        return "under 0.1%"
    return f"{100 * share:.2g}%" if share < 0.1 else f"{share:.0%}"


def went(old: float, new: float) -> str:
    return f"went from {percent(old)} to {percent(new)}"
