"""What `check` found in a table."""

import html
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from mapcore.errors import counted
from mapcore.io import Table
from mapcore.quality.problems import ERROR, items_of
from mapcore.quality.repairs import Repaired, accepted, repair


@dataclass(frozen=True, eq=False, repr=False)
class CheckResult:
    """The findings of `check`, and the way to a repaired table.

    Parameters
    ----------
    table : Table
        The table that was checked.
    problems : DataFrame
        A line for each finding, errors first and the plainest first: ``row`` (its position, from
        0), ``column`` (missing for a whole row), ``kind``, ``verdict`` ("error" or "unusual"),
        ``value``, ``suggestion``, ``reason``, ``repair`` ("set", "blank", "drop" or missing),
        ``cause``, ``strength`` and ``item``.
    by : tuple of str, default=()
        The columns whose groups the rows were judged in.
    time : str, default=None
        The column of dates that the rows were judged against.

    Attributes
    ----------
    errors : DataFrame
        The lines of ``problems`` whose verdict is "error".
    items : DataFrame
        A line for each cause, with its ``title`` and its number of ``rows``.
    verdict : str
        The result in a sentence.

    Examples
    --------
    >>> from mapcore import check, read_table
    >>> check(read_table(b"size,mass\\n1.2,30\\n1.4,36\\n1.3,31\\n")).verdict
    'Nothing looks wrong in 3 rows.'
    """

    table: Table
    problems: pd.DataFrame = field(repr=False)
    by: tuple[str, ...] = ()
    time: str | None = None

    @cached_property
    def errors(self) -> pd.DataFrame:
        return self.problems[self.problems["verdict"] == ERROR]

    @cached_property
    def items(self) -> pd.DataFrame:
        return items_of(self.problems)

    @property
    def verdict(self) -> str:
        return verdict_of(self.problems, len(self.table.frame))

    def repair(self, chosen: pd.DataFrame | None = None) -> Repaired:
        """Apply repairs to a copy of the table.

        Parameters
        ----------
        chosen : DataFrame, default=None
            Lines of ``problems`` to accept; by default, every error. Or your own lines, with
            ``row``, ``column``, ``repair`` ("set", "blank", "drop" or "keep") and, to set a cell,
            ``suggestion``. A later line overrules an earlier one.

        Returns
        -------
        Repaired
            With the repaired ``frame``, the ``log`` of changes, ``warnings`` and ``save(path)``.
        """
        return repair(self.table, accepted(self.errors if chosen is None else chosen))

    def __repr__(self) -> str:
        return f"<CheckResult: {self.verdict}>"

    def _repr_html_(self) -> str:
        items = self.items[["verdict", "title", "reason"]].to_html(index=False, max_rows=30)
        return f"<p>{html.escape(self.verdict)}</p>{items if len(self.items) else ''}"


def verdict_of(problems: pd.DataFrame, n_rows: int) -> str:
    """The `verdict` on a table with these problems."""
    wrong = problems.loc[problems["verdict"] == ERROR, "row"]
    return verdict(n_rows, len(wrong), wrong.nunique(), len(problems) - len(wrong))


def verdict(n_rows: int, n_errors: int, n_wrong_rows: int, n_unusual: int) -> str:
    """The result in a sentence, and any unusual values in a second."""
    rows = counted(n_rows, "row")
    first = f"Found {counted(n_errors, 'error')} in {n_wrong_rows:,} of {rows}."
    rest = counted(n_unusual, "value is", "values are")
    second = f" {rest} unusual but may be right." if n_unusual else ""
    return (first if n_errors else f"Nothing looks wrong in {rows}.") + second
