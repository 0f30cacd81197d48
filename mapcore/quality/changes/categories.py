"""How a column of categories changed."""

import numpy as np
from scipy import stats

from mapcore.errors import counted, quoted
from mapcore.membership.concepts import CategoryConcepts
from mapcore.quality.changes.evidence import Difference, distance, has_moved, moved, percent, went
from mapcore.quality.changes.tallies import Tally

MOST_NAMED = 3
MOST_DRAWN = 7
_LEAST_MIX = 0.1
_LEAST_EXPECTED = 10


def compare(column: CategoryConcepts, tally: Tally, level: float) -> Difference:
    own = set(column.names)
    new = sorted(set(tally.categories) - own, key=lambda name: (-tally.categories[name], name))
    names, n_before = [*column.names, *new], max(column.n_rows - column.n_missing, 1)
    before = np.append(column.shares * n_before, np.zeros(len(new)))
    after = np.array([tally.categories[name] for name in names], dtype=float)
    n_after, size = after.sum(), distance(before, after)
    old, now = before / n_before, after / n_after

    found = moved(before, n_before, after, n_after, level)
    if found and now.max() == 1:
        k = int(now.argmax())
        was = f"up from {percent(old[k])}" if old[k] else "which is new"
        clauses = [f"every {'value' if tally.n_missing else 'row'} is now '{names[k]}', {was}"]
    else:
        clauses = [_moved(names[k], old[k], now[k]) for k in found[:MOST_NAMED]]
    unseen = now[len(own) :].sum()
    # Good and Turing: as many are expected to be new as were seen only once.
    once = float(np.sum((before > 0) & (before < 1.5)))
    unnamed = len(new) > sum(k >= len(own) for k in found[:MOST_NAMED])
    more = len(new) / n_after > once / n_before
    if unnamed and more and has_moved(once, n_before, len(new), n_after, level):
        held = f"{counted(len(new), 'new category', 'new categories')}, {quoted(new, MOST_NAMED)}"
        clauses.append(f"{percent(unseen)} of the values are in {held}")
        size = max(size, unseen - once / n_before)
    if not clauses and size >= _LEAST_MIX and _mix_differs(before, after, level):
        k = int(np.abs(now - old).argmax())
        clauses = [f"the mix of categories changed; for one, {_moved(names[k], old[k], now[k])}"]

    n_unseen = int(after[len(own) :].sum())
    remark = f"new in {counted(n_unseen, 'row')}: {quoted(new, MOST_NAMED)}" if new else ""
    ranked = dict.fromkeys([*found, *np.argsort(-np.maximum(old, now), kind="stable").tolist()])
    drawn, rest = list(ranked)[:MOST_DRAWN], list(ranked)[MOST_DRAWN:]
    shares = {names[k]: (old[k], now[k]) for k in drawn}
    if rest:
        shares[f"({counted(len(rest), 'other')})"] = (old[rest].sum(), now[rest].sum())
    return Difference(size, clauses, remark, shares)


def _moved(name: str, old: float, now: float) -> str:
    if not old:
        return f"'{name}' is new, with {percent(now)} of the values"
    if not now:
        return f"'{name}' is gone, from {percent(old)} of the values"
    return f"'{name}' {went(old, now)}"


def _mix_differs(before: np.ndarray, after: np.ndarray, level: float) -> bool:
    """Pearson's test, for many small moves. The rare categories count as one."""
    counts = np.array([before, after])
    least = _LEAST_EXPECTED * counts.sum() / counts.sum(axis=1).min()
    common = counts.sum(axis=0) >= least
    counts = np.column_stack([counts[:, common], counts[:, ~common].sum(axis=1)])
    counts = counts[:, counts.sum(axis=0) >= least]
    if counts.shape[1] < 2 or not counts.sum(axis=1).all():
        return False
    return bool(stats.chi2_contingency(counts).pvalue < level)
