"""How a column of numbers changed: its sub-concepts' shares, level, spread, range and unit."""

import math

import numpy as np

from mapcore.membership.concepts import NumericConcepts
from mapcore.quality.changes.evidence import Difference, distance, moved, percent, went
from mapcore.quality.changes.tallies import Tally

LEAST_GAP = 0.1
"""The least gap between two cumulative distributions that matters."""
_UNITS = np.array([*10.0 ** np.arange(1, 10), 1.609, 2.205, 2.54, 3.281, 12, 24, 60, 1024, 3600])
_FACTORS = np.concatenate([_UNITS, 1 / _UNITS])
_QUARTILES = np.array([0.25, 0.5, 0.75])


def compare(column: NumericConcepts, tally: Tally, level: float) -> Difference:
    n_before, n_after = max(column.n_rows - column.n_missing, 1), tally.groups.sum()
    old, now = column.usual["crisp"], tally.groups / n_after
    size = distance(old * n_before, tally.groups)
    groups = moved(old * n_before, n_before, tally.groups, n_after, level)
    # The group that gained says most about where the rows went.
    groups.sort(key=lambda k: now[k] < old[k])
    clauses = [f"{_group(column, k)} {went(old[k], now[k])}" for k in groups[:1]]
    shares = {_title(column, k): (old[k], now[k]) for k in range(len(old))}
    if not len(column.quantiles):
        return Difference(size, clauses, shares=shares)

    gaps = tally.n_up_to / n_after - column.n_up_to / n_before
    lower, higher = max(gaps.max(), tally.n_below / n_after), max(-gaps.min(), 0)
    scale = math.sqrt(n_before * n_after / (n_before + n_after))
    size = max(size, min(lower + higher, 1) - 1 / scale)
    shifted = _is_shifted(lower, higher, scale, level)
    outside = np.array([tally.n_below, n_after - tally.n_up_to[-1]])
    beyond = moved(np.zeros(2), n_before, outside, n_after, level)
    ends = [column.written(end) for end in column.quantiles[[0, -1]]]
    if beyond:
        shares = _with_ends(shares, outside / n_after, ends, column, tally)
        size = max(size, outside[beyond].sum() / n_after - 1 / n_before)

    least, most = tally.bins.low.min(), tally.bins.high.max()
    if least == most and (shifted or groups or beyond):
        was = ends[0] if ends[0] == ends[1] else f"from {ends[0]} to {ends[1]}"
        clauses = [f"every value is now {column.written(least)}, and used to be {was}"]
    elif shifted and (unit := _unit(column, tally, max(lower, higher), scale)):
        clauses = [unit]
    else:
        # For a flag or a code, the groups say it all. Beyond the old range, they say little.
        if shifted and (column.names[0][0].isalpha() or not groups):
            clauses = [_shape(column, tally, gaps, lower, higher), *([] if beyond else clauses)]
        sides = (("below the old minimum", least), ("above the old maximum", most))
        clauses += [
            f"{percent(outside[k] / n_after)} of the values lie {sides[k][0]} of {ends[k]}, "
            f"as far as {column.written(sides[k][1])}"
            for k in beyond
        ]
    return Difference(size, clauses, shares=shares)


def _is_shifted(lower: float, higher: float, scale: float, level: float) -> bool:
    """Kolmogorov and Smirnov's test for a move one way, and Kuiper's for one both ways."""
    one, both = max(lower, higher) * scale, (lower + higher) * scale
    kuiper = 8 * both**2 * math.exp(-2 * both**2) if both > 1 else 1.0
    return lower + higher >= LEAST_GAP and min(2 * math.exp(-2 * one**2), kuiper) < level


def _quantiles(
    column: NumericConcepts, tally: Tally, shares: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    n_up_to = np.cumsum(tally.bins.count)
    old = column.quantiles[column.n_up_to.searchsorted(shares * column.n_up_to[-1])]
    return old, tally.bins.high[n_up_to.searchsorted(shares * n_up_to[-1])]


def _shape(
    column: NumericConcepts, tally: Tally, gaps: np.ndarray, lower: float, higher: float
) -> str:
    old, now = _quantiles(column, tally, _QUARTILES)
    was, new = ([_rounded(value) for value in values] for values in (old, now))
    spreads = old[2] - old[0], now[2] - now[0]
    if min(lower, higher) > max(lower, higher) / 3 and max(spreads) > 1.2 * min(spreads):
        way = "more" if spreads[1] > spreads[0] else "less"
        return (
            f"values are {way} spread out: the middle half ran from {was[0]} to {was[2]}, "
            f"and now from {new[0]} to {new[2]}"
        )
    if was[1] != new[1] and (now[1] > old[1]) == (higher > lower):
        way = "higher" if now[1] > old[1] else "lower"
        return f"values are {way}: the median went from {was[1]} to {new[1]}"
    k, n_after = int(np.abs(gaps).argmax()), tally.groups.sum()
    if tally.n_below / n_after > abs(gaps[k]):
        return "there are more low values"
    before = column.n_up_to[k] / column.n_up_to[-1]
    return f"values up to {column.written(column.quantiles[k])} {went(before, before + gaps[k])}"


def _unit(column: NumericConcepts, tally: Tally, gap: float, scale: float) -> str | None:
    """A clause, if one usual factor between units brings the old distribution back."""
    n_up_to = np.append(0, np.cumsum(tally.bins.count)) / tally.bins.count.sum()
    with np.errstate(over="ignore"):
        cuts = _FACTORS[:, None] * (column.quantiles + 1e-3 * np.abs(column.quantiles))
    rescaled = n_up_to[tally.bins.mean.searchsorted(cuts, side="right")]
    left = np.abs(rescaled - column.n_up_to / column.n_up_to[-1]).max(axis=1)
    # A power of ten is the likelier slip, so it wins unless another factor is clearly better.
    best = int((left + 0.5 / scale * (np.log10(_FACTORS).round(9) % 1 != 0)).argmin())
    if len(column.quantiles) < 5 or left[best] > min(gap / 2, max(LEAST_GAP, 1.6 / scale)):
        return None
    old, now = (values[0] for values in _quantiles(column, tally, np.array([0.5])))
    factor = f"{_UNITS[best % len(_UNITS)]:,.10g}"
    times = f"{factor} times" if _FACTORS[best] > 1 else f"1/{factor} of"
    median = f": the median went from {_rounded(old)} to {_rounded(now)}" if old != now else ""
    return f"values are about {times} what they were, as if the unit had changed{median}"


def _with_ends(
    shares: dict[str, tuple[float, float]],
    outside: np.ndarray,
    ends: list[str],
    column: NumericConcepts,
    tally: Tally,
) -> dict[str, tuple[float, float]]:
    """The picture's shares, with the values beyond the old range apart from the groups."""
    old, now = column.usual["crisp"], tally.groups / tally.groups.sum()
    now[0] -= outside[0]
    now[-1] -= outside[1]
    below = {f"below {ends[0]}": (0.0, outside[0])} if outside[0] else {}
    above = {f"above {ends[1]}": (0.0, outside[1])} if outside[1] else {}
    return below | dict(zip(shares, zip(old, now.clip(0), strict=True), strict=True)) | above


def _title(column: NumericConcepts, k: int) -> str:
    name = column.names[k]
    return f"{name} (about {column.written_center(k)})" if name[0].isalpha() else name


def _group(column: NumericConcepts, k: int) -> str:
    if column.names[k][0].isalpha():
        return f"the {column.names[k]} group (about {column.written_center(k)})"
    return f"values at or near {column.names[k]}"


def _rounded(value: float) -> str:
    return f"{value:.0f}" if 1e3 <= abs(value) < 1e15 else f"{value:.4g}"
