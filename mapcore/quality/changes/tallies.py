"""A table's cells, counted on another table's map. The tallies of blocks add up."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from mapcore.cell_types import as_categories, as_numbers
from mapcore.io.tables.labels import ABSENT, PRESENT
from mapcore.membership.concepts import CategoryConcepts, Concepts, NumericConcepts
from mapcore.membership.summary.bins import FINE, Bins

_ISO_DATE = r"\d{4}-\d\d-\d\d"


def _no_counts() -> np.ndarray:
    return np.zeros(0, dtype=int)


@dataclass(frozen=True)
class Tally:
    """One column's counts.

    A numeric column has ``bins``, its cells in each sub-concept (``groups``), those up to each of
    the map's quantiles, those below the least, and those that are no numbers. A column of dates has
    a ``period`` in days since 1970.
    """

    n_rows: int
    n_missing: int
    categories: Counter[str] = field(default_factory=Counter)
    bins: Bins = field(default_factory=lambda: Bins.of(np.empty(0)))
    groups: np.ndarray = field(default_factory=_no_counts)
    n_up_to: np.ndarray = field(default_factory=_no_counts)
    n_below: int = 0
    n_words: int = 0
    period: tuple[float, ...] = ()

    @classmethod
    def of(cls, cells: pd.Series, column: Concepts | None) -> "Tally":
        """Without sub-concepts, only the missing cells and the period are counted."""
        filled = cells.dropna()
        tally = cls(len(cells), len(cells) - len(filled))
        if isinstance(column, CategoryConcepts):
            return replace(tally, categories=_categories(filled, column))
        tally = replace(tally, period=_period(filled))
        if column is None or column.is_date:
            return tally
        numbers = _numbers(filled)
        numbers = np.sort(numbers[np.isfinite(numbers)])
        return replace(
            tally,
            bins=Bins.of(numbers, FINE),
            groups=_groups(numbers, column),
            n_up_to=numbers.searchsorted(column.quantiles, side="right"),
            n_below=int(numbers.searchsorted(column.quantiles[:1]).sum()),
            n_words=len(filled) - len(numbers),
        )

    def __add__(self, other: "Tally") -> "Tally":
        ends = self.period + other.period
        return Tally(
            self.n_rows + other.n_rows,
            self.n_missing + other.n_missing,
            self.categories + other.categories,
            self.bins.merged(other.bins),
            self.groups + other.groups,
            self.n_up_to + other.n_up_to,
            self.n_below + other.n_below,
            self.n_words + other.n_words,
            (min(ends), max(ends)) if ends else (),
        )


def added(early: dict[str, Tally], late: dict[str, Tally]) -> dict[str, Tally]:
    return {name: tally + late[name] for name, tally in early.items()}


def _groups(numbers: np.ndarray, column: NumericConcepts) -> np.ndarray:
    return np.bincount(column.nearest(numbers), minlength=max(len(column.names), 1))


def _numbers(filled: pd.Series) -> np.ndarray:
    if filled.dtype.kind == "m":
        return (filled / pd.Timedelta(days=1)).to_numpy(dtype=float)
    numbers = as_numbers(filled)
    if numbers.dtype.kind not in "biuf":
        return np.full(len(filled), np.nan)
    return numbers.to_numpy(dtype=float, na_value=np.nan)


def _categories(filled: pd.Series, column: CategoryConcepts) -> Counter[str]:
    """Counts under the map's spellings, where the reader took 01 as a number or folded Yes."""
    counts = filled.value_counts(sort=False)
    counts = counts[counts > 0]
    names = list(map(str, as_categories(counts.index.to_series())))
    known = pd.Series(column.names, dtype=object)
    spelled: dict[str, str] = {}
    if filled.dtype.kind in "iuf":
        spelled = dict(zip(map(str, as_categories(as_numbers(known))), known, strict=True))
    elif set(known.str.lower()) <= PRESENT | ABSENT:
        folded = dict(zip(known.str.lower(), known, strict=True))
        spelled = {name: folded.get(name.lower(), name) for name in names}
    found, own = Counter[str](), set(column.names)
    for name, count in zip(names, counts.tolist(), strict=True):
        found[name if name in own else spelled.get(name, name)] += count
    return found


def _period(filled: pd.Series) -> tuple[float, ...]:
    """The first and last date, if all cells are dates that can be read in only one way."""
    if filled.empty or not (
        filled.dtype.kind == "M" or filled[:1].astype(str).str.match(_ISO_DATE).all()
    ):
        return ()
    dates = pd.to_datetime(filled, format="ISO8601", errors="coerce", utc=True)
    if dates.isna().any():
        return ()
    return dates.min().timestamp() / 86_400, dates.max().timestamp() / 86_400
