"""What changed between two tables, column by column, on the first one's map."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

import pandas as pd
from sklearn.utils.validation import check_is_fitted

from mapcore import progress
from mapcore.errors import InputError, counted, quoted
from mapcore.io import Table, read_table
from mapcore.membership import MembershipMap, MembershipOutlierDetector
from mapcore.membership.concepts import CategoryConcepts, Concepts, NumericConcepts, written_date
from mapcore.quality.changes import categories, numbers
from mapcore.quality.changes.baseline import Baseline
from mapcore.quality.changes.evidence import Difference, has_moved, level_for, percent, went
from mapcore.quality.changes.tallies import Tally
from mapcore.schema import as_table

_RUNNING = re.compile(
    r"(?!.*(\b|_)per(\b|_))(.*[ _.-])?(year|quarter|month|week|day|date|period|timestamp|id|index)",
    re.IGNORECASE,
)
"""The names of columns that are expected to move on from one file to the next."""


@dataclass(frozen=True)
class Change:
    """A line of `compare_tables`, and the shares before and after that picture it."""

    column: str
    change: float
    notable: bool
    sentence: str
    shares: dict[str, tuple[float, float]]


def compare_tables(
    before: Table | pd.DataFrame | MembershipMap, after: Table | pd.DataFrame
) -> pd.DataFrame:
    """Say what changed between two tables, column by column.

    The second table is counted on the first one's map. Besides each sub-concept's share of the
    rows, this finds missing cells, new and lost categories, a new level, spread, range or unit,
    and added or lost columns. New identifiers and a later period are not notable.

    Parameters
    ----------
    before : Table, DataFrame or MembershipMap
        The earlier table, or a map that was fitted on it, which may be a loaded one.
    after : Table or DataFrame
        The later table. Columns are matched by name.

    Returns
    -------
    DataFrame of shape (n_columns, 4)
        Most changed first: the ``column``; its ``change`` from 0 to 1, which is about the share of
        its cells that would have to move; whether that is ``notable``, both beyond chance and
        large enough to matter; and a ``sentence``.

    Raises
    ------
    InputError
        If a table has no rows, or cannot be read.

    Notes
    -----
    The tests are Fisher's exact, Pearson's, Kolmogorov and Smirnov's, and Kuiper's, with
    Bonferroni's correction over all columns. They take the rows to be independent.

    Examples
    --------
    >>> import pandas as pd
    >>> may = pd.DataFrame({"fare": [7.5, 9.0, 12.5, 30.0] * 25, "paid": ["card", "cash"] * 50})
    >>> compare_tables(may, may.assign(paid="cash"))["sentence"].tolist()
    ["paid: every row is now 'cash', up from 50%.", 'fare: no notable change.']
    """
    if isinstance(before, MembershipOutlierDetector):
        check_is_fitted(before)
        before = before.map_
    with progress.stage(0, 0.6):
        if isinstance(before, MembershipMap):
            check_is_fitted(before)
            baseline = Baseline.of_map(before)
        else:
            baseline = Baseline.of_table(_table(before))
    with progress.stage(0.6, 1):
        table = _table(after)
        # A map that was fitted on cells that the reader never saw must get them as they are.
        as_given = baseline.from_map and not baseline.schema.reading and table is not after
        frame = as_table(after) if as_given and isinstance(after, pd.DataFrame) else table.frame
        tallies = baseline.tally(pd.DataFrame(frame))
    return as_frame(changes(baseline, tallies, set_aside(table)))


def set_aside(table: Table) -> list[str]:
    return [column.name for column in table.columns if column.role == "aside"]


def changes(
    baseline: Baseline, tallies: dict[str, Tally], aside: Collection[str] = ()
) -> list[Change]:
    """Most changed first. ``aside`` names the second table's identifiers, dates and free text."""
    names = list(dict.fromkeys([*baseline.mapped, *baseline.aside, *tallies]))
    level, reading, found = level_for(len(names)), baseline.reading, []
    ignored = {name for name, role in (reading.roles or {}).items() if role == "aside"}
    # A map holds only its own columns, and at best the names of the others.
    unmapped = {*(reading.types or {}), *(reading.decimals or {}), *(reading.roles or {}), *aside}
    for name in names:
        earlier = baseline.mapped.get(name) or baseline.aside.get(name)
        if name in ignored or (earlier is None and baseline.from_map and name in unmapped):
            difference = Difference(remark="not compared, as it is not on the map")
        elif earlier is None:
            where = "on the first table's map" if baseline.from_map else "in the first table"
            difference = Difference(1.0, [f"a new column, which is not {where}"])
        elif name not in tallies:
            difference = Difference(1.0, ["the column is gone"])
        else:
            difference = _difference(name, earlier, tallies[name], level, baseline.exact)
        clauses = difference.notable or [difference.remark]
        sentence = f"{name}: {'; '.join(clauses)}."
        size = min(float(difference.size), 1.0)
        found.append(Change(name, size, bool(difference.notable), sentence, difference.shares))
    return sorted(found, key=lambda change: (-change.change, not change.notable))


def as_frame(found: list[Change]) -> pd.DataFrame:
    return pd.DataFrame(map(vars, found)).drop(columns="shares")


def verdict(found: list[Change]) -> str:
    """The whole comparison in a sentence."""
    columns = counted(len(found), "column")
    if notable := [change.column for change in found if change.notable]:
        return f"{len(notable):,} of {columns} changed notably: {quoted(notable, 4)}."
    return f"No notable change in {columns}."


def _table(table: object) -> Table:
    if isinstance(table, MembershipMap):
        raise InputError("A map can stand only for the first table. Give the map first.")
    return table if isinstance(table, Table) else read_table(table)


def _difference(
    name: str, earlier: Concepts | Tally, tally: Tally, level: float, exact: bool
) -> Difference:
    """The change in the column's values, and in its share of missing cells."""
    values = _values(name, earlier, tally, level)
    old, now = earlier.n_missing / earlier.n_rows, tally.n_missing / tally.n_rows
    gap = abs(now - old) if exact else max(now - old, 0)
    clauses, size = list(values.notable), max(values.size * (1 - max(old, now)), gap)
    if gap and has_moved(earlier.n_missing, earlier.n_rows, tally.n_missing, tally.n_rows, level):
        clause = f"missing cells {went(old, now)} of the rows"
        if old and not exact:
            clause = clause.replace("from", "from at most")
        clauses.insert(0 if gap >= size else len(clauses), clause)
    shares = values.shares or {"(filled)": (1.0, 1.0)}
    if not exact and old:
        old = now = 0.0  # unknown, so the picture is of the filled cells
    shares = {label: (a * (1 - old), b * (1 - now)) for label, (a, b) in shares.items()}
    if old or now:
        shares["(missing)"] = (old, now)
    remark = "; ".join(filter(None, ["no notable change", values.remark]))
    return Difference(size, clauses, remark, shares)


def _values(name: str, earlier: Concepts | Tally, tally: Tally, level: float) -> Difference:
    if tally.n_missing == tally.n_rows:
        return Difference()
    if isinstance(earlier, Tally):
        return _periods(earlier.period, tally.period)
    if not earlier.names:
        return Difference()
    if isinstance(earlier, CategoryConcepts):
        if _RUNNING.fullmatch(name) and not set(earlier.names) & set(tally.categories):
            return Difference(remark=f"it moved on to {quoted(sorted(tally.categories), 3)}")
        return categories.compare(earlier, tally, level)
    # A map that was saved without quantiles does not say which columns are dates either.
    if earlier.is_date or (tally.period and not len(earlier.quantiles)):
        ends = (earlier.quantiles[0], earlier.quantiles[-1]) if len(earlier.quantiles) else ()
        return _periods(ends, tally.period)
    return _numbers(name, earlier, tally, level)


def _numbers(name: str, earlier: NumericConcepts, tally: Tally, level: float) -> Difference:
    found, n_filled = Difference(), tally.n_rows - tally.n_missing
    if len(tally.bins) and _RUNNING.fullmatch(name) and _moved_on(earlier, tally):
        ends = (earlier.written(end) for end in (tally.bins.low.min(), tally.bins.high.max()))
        found = Difference(remark=f"it moved on to {' to '.join(dict.fromkeys(ends))}")
    elif len(tally.bins):
        found = numbers.compare(earlier, tally, level)
    if not has_moved(0, max(earlier.n_rows - earlier.n_missing, 1), tally.n_words, n_filled, level):
        return found
    words = tally.n_words / n_filled
    shares = {label: (a, b * (1 - words)) for label, (a, b) in found.shares.items()}
    return replace(
        found,
        size=max(found.size, words),
        notable=[f"{percent(words)} of the values are no longer numbers", *found.notable],
        shares=(shares or {"(numbers)": (1.0, 0.0)}) | {"(not numbers)": (0.0, words)},
    )


def _moved_on(earlier: NumericConcepts, tally: Tally) -> bool:
    """Whether the values follow the old ones, or start again as January does."""
    old = earlier.quantiles if len(earlier.quantiles) else earlier.centers
    least, most = tally.bins.low.min(), tally.bins.high.max()
    return bool((least >= old[-1] and most > old[-1]) or 1 == least <= most < old[0])


def _periods(before: tuple[float, ...], after: tuple[float, ...]) -> Difference:
    old, now = (
        " to ".join(dict.fromkeys(written_date(day // 1) for day in ends))
        for ends in (before, after)
    )
    if not now or old == now:
        return Difference(remark=now and f"both cover {now}")
    return Difference(remark=f"it covers {now}" + (f", where the first had {old}" if old else ""))
