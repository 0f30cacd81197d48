"""What repairs do to a table's categories and totals."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from mapcore.errors import counted

_LEAST_CATEGORY_ROWS = 5
_CATEGORY_SHARE, _TOTAL_SHARE = 0.3, 0.1
_TIMES_THE_ROWS = 2  # A loss in step with the share of rows dropped distorts nothing.
_MOST_WARNINGS = 5


@dataclass(frozen=True)
class Totals:
    """The rows of each category, and the sum of each column's positive numbers. Blocks add up."""

    n_rows: int = 0
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    sums: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, frame: pd.DataFrame, types: Mapping[str, str]) -> "Totals":
        totals = cls(len(frame))
        for name, kind in types.items():
            if kind == "category":
                counts = frame[name].value_counts().items()
                totals.counts.update({(name, str(value)): count for value, count in counts})
            elif kind == "number":
                totals.sums[name] = frame[name].clip(lower=0).sum()
        return totals

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(
            self.n_rows + other.n_rows, self.counts + other.counts, self.sums + other.sums
        )


def gutted(before: Totals, after: Totals) -> list[str]:
    """A sentence for each of the worst losses that are out of step with the rows dropped.

    >>> cuts, types = pd.DataFrame({"cut": ["fair"] * 5 + ["good"] * 95}), {"cut": "category"}
    >>> gutted(Totals.of(cuts, types), Totals.of(cuts[4:], types))
    ["This removes 4 of the 5 rows where cut is 'fair' (80%)."]
    """
    in_step = _TIMES_THE_ROWS * (1 - after.n_rows / max(before.n_rows, 1))
    losses: list[tuple[float, str]] = []
    for (name, value), count in before.counts.items():
        lost = count - after.counts[name, value]
        if count >= _LEAST_CATEGORY_ROWS and lost / count > max(_CATEGORY_SHARE, min(in_step, 0.9)):
            rows = f"{lost:,} of the {counted(count, 'row')} where {name} is '{value}'"
            losses.append((lost, f"This removes {rows} ({lost / count:.0%})."))
    for name, total in before.sums.items():
        if total and (share := 1 - after.sums[name] / total) > max(_TOTAL_SHARE, in_step):
            losses.append(
                (share * before.n_rows, f"This removes {share:.0%} of the total of {name}.")
            )
    return [sentence for _, sentence in sorted(losses, reverse=True)[:_MOST_WARNINGS]]


def measured(frame: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """A line for each of these columns of numbers, with what `effect_of` needs."""
    numbers = {name: frame[name].astype(float) for name in names}
    lines = [(cells.sum(), cells.count(), cells.min(), cells.max()) for cells in numbers.values()]
    return pd.DataFrame(lines, list(numbers), ["total", "count", "lowest", "highest"], float)


def effect_of(before: Iterable[pd.DataFrame], after: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Each total, mean, lowest and highest value that differs, from `measured` blocks."""
    sides = {}
    for side, blocks in {"before": before, "after": after}.items():
        adding = {"total": "sum", "count": "sum", "lowest": "min", "highest": "max"}
        whole = pd.concat(blocks).groupby(level=0, sort=False).agg(adding)
        whole["mean"] = whole["total"] / whole["count"]
        sides[side] = whole[["total", "mean", "lowest", "highest"]].stack()
    effect = pd.DataFrame(sides).rename_axis(["column", "measure"]).dropna(how="all")
    return effect[effect["before"] != effect["after"]].reset_index()
