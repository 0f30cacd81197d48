"""Apply chosen repairs to a table's values and to its cells as written, and log each change."""

import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from mapcore.errors import InputError, check_choice, counted, quoted
from mapcore.io import Table, export
from mapcore.io.export.as_written import as_text
from mapcore.io.tables.table import check_known
from mapcore.io.tables.written import Layout
from mapcore.quality.dress import dressed, number_in
from mapcore.quality.effects import Totals, effect_of, gutted, measured

ACTIONS = ("set", "blank", "drop", "keep")
REPAIR_COLUMNS = ["row", "column", "repair", "suggestion", "reason"]
LOG_COLUMNS = ["row", "column", "change", "before", "after", "reason"]


@dataclass(frozen=True, eq=False)
class Repaired:
    """Rows after their repairs, as values (``frame``) and as ``written``, under their positions.

    ``log`` has a line for each change, with cells as written and ``row`` counted from 0.
    """

    frame: pd.DataFrame = field(repr=False)
    written: pd.DataFrame = field(repr=False)
    layout: Layout = field(repr=False)
    log: pd.DataFrame = field(repr=False)
    original: pd.DataFrame = field(repr=False)
    types: dict[str, str] = field(repr=False)

    @cached_property
    def totals(self) -> tuple[Totals, Totals]:
        """What the rows held, and what of that is left once rows are dropped and cells blanked."""
        kept = self.original.loc[self.frame.index].where(self.frame.notna())
        return Totals.of(self.original, self.types), Totals.of(kept, self.types)

    @property
    def warnings(self) -> list[str]:
        """A sentence for each category or total that the repairs gut."""
        return gutted(*self.totals) if self.log["change"].isin(["drop", "blank"]).any() else []

    @cached_property
    def effect(self) -> pd.DataFrame:
        """For each column of numbers that changes, its total, mean and range before and after."""
        return effect_of(*([side] for side in self.measures))

    @cached_property
    def measures(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The columns of numbers, `measured` before and after."""
        names = [name for name, kind in self.types.items() if kind == "number"]
        return measured(self.original, names), measured(self.frame, names)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the table as it was written, but for the repairs."""
        export.write_table(self.written, path, self.layout)


def summary(log: pd.DataFrame, n_rows: int) -> str:
    """What a log did to a table of this many rows, in two sentences."""
    counts = log["change"].value_counts()
    words = {"set": ("corrected", "cell"), "blank": ("blanked", "cell"), "drop": ("dropped", "row")}
    done = [
        f"{verb} {counted(counts[c], noun)}" for c, (verb, noun) in words.items() if c in counts
    ]
    kept = f"{n_rows - counts.get('drop', 0):,} of {counted(n_rows, 'row')}"
    return f"{', '.join(done).capitalize() or 'Changed nothing'}. The repaired table keeps {kept}."


def numbered(lines: pd.DataFrame, decimal: str = ".") -> pd.DataFrame:
    """Findings or a log for a file: ``row_number`` counts from 1, and cells are text."""
    texts = {
        name: lines[name].map(partial(as_text, decimal=decimal), na_action="ignore").astype("str")
        for name in ("value", "suggestion", "before", "after")
        if name in lines
    }
    return lines.assign(row=lines["row"] + 1, **texts).rename(columns={"row": "row_number"})


def lines_layout(decimal: str) -> Layout | None:
    """How to write `numbered` lines, so that they open like the table that they are about."""
    return Layout(separator=";", decimal=decimal) if decimal == "," else None


def accepted(lines: pd.DataFrame) -> pd.DataFrame:
    """The repairs that stand in findings, a log or a user's lines: the last for a cell or row."""
    if "repair" not in lines:
        lines = lines.rename(columns={"change": "repair", "after": "suggestion"})
    counted_from = int("row" not in lines and "row_number" in lines)
    lines = lines.rename(columns={"row_number": "row"} if counted_from else {})
    if lacking := [name for name in ("row", "repair") if name not in lines]:
        raise InputError(
            f"The repairs lack {quoted(lacking)}. Give lines of the findings or a log."
        )
    lines = lines.reindex(columns=REPAIR_COLUMNS).dropna(subset="repair").reset_index(drop=True)
    for action in lines["repair"].unique():
        check_choice("repair", action, ACTIONS)
    rows = pd.to_numeric(lines["row"].astype(object), errors="coerce")
    if len(odd := lines["row"][~(rows.between(counted_from, 2**53) & (rows % 1 == 0))]):
        raise InputError(f"There is no row {odd.iloc[0]}. Count the rows from {counted_from}.")
    lines = lines.assign(
        row=rows.astype(int) - counted_from,
        column=lines["column"].astype("str").where(lines["repair"] != "drop"),
        suggestion=lines["suggestion"].astype(object),
        reason=lines["reason"].astype("str").fillna("By hand"),
    )
    lines = lines.drop_duplicates(["row", "column"], keep="last")
    return lines[lines["repair"] != "keep"]


def check_fit(repairs: pd.DataFrame, name: str, columns: list[str], n_rows: int) -> None:
    """Refuse repairs of rows or columns that the table lacks."""
    named = repairs.loc[repairs["repair"] != "drop", "column"]
    if named.isna().any():
        raise InputError("A repair that sets or blanks a cell names no column. Give its column.")
    check_known(name, named.unique(), columns)
    if (repairs["row"] >= n_rows).any():
        raise InputError(
            f"{name} has {counted(n_rows, 'row')}, and a repair lies beyond them. "
            "Give repairs that were made for this table."
        )


def repair(table: Table, repairs: pd.DataFrame) -> Repaired:
    """The table after `accepted` repairs."""
    check_fit(repairs, table.name, list(table.frame), len(table.frame))
    types = {column.name: column.type for column in table.columns}
    return repair_rows(table.frame, table.written, table.layout, types, repairs)


def repair_rows(
    frame: pd.DataFrame,
    written: pd.DataFrame,
    layout: Layout,
    types: dict[str, str],
    repairs: pd.DataFrame,
) -> Repaired:
    """Like `repair`, for a block of rows that is indexed by position."""
    drops = repairs[repairs["repair"] == "drop"]
    logs = [drops.assign(change="drop", before=None, after=None)]
    values, cells = frame.copy(deep=False), written.copy(deep=False)
    for key, lines in repairs[~repairs["row"].isin(drops["row"])].groupby("column", sort=False):
        name, rows = str(key), lines["row"].to_numpy()
        given = lines["suggestion"].astype(object).where(lines["repair"] == "set")
        new = [None if pd.isna(value) or value == "" else value for value in given]
        new, texts = dressed(new, rows, frame[name], written[name], types[name], layout)
        values[name], cells[name] = _with(frame[name], rows, new), _with(written[name], rows, texts)
        if values[name].dtype == "Int64" and frame[name].dtype != "Int64":
            values[name] = values[name].astype(
                float
            )  # As the reader gives whole numbers with gaps.
        before, after = (side[name].loc[rows].to_numpy(object) for side in (written, cells))
        change = ["blank" if value is None else "set" for value in new]
        sides = {"before": before, "after": after}
        held = {side: pd.Series(own, lines.index, object) for side, own in sides.items()}
        logs.append(lines.assign(change=change, **held))
    log = pd.concat(logs).sort_values("row", kind="stable")[LOG_COLUMNS].reset_index(drop=True)
    gone, layout = drops["row"].to_numpy(), widened(layout, with_fractions(repairs, types, layout))
    return Repaired(values.drop(index=gone), cells.drop(index=gone), layout, log, frame, types)


def with_fractions(repairs: pd.DataFrame, types: dict[str, str], layout: Layout) -> list[str]:
    """The columns of numbers that get a value that is not whole."""
    lines = repairs[(repairs["repair"] == "set") & (repairs["suggestion"] != "")]
    return [
        str(name)
        for name, values in lines.dropna(subset="suggestion").groupby("column")["suggestion"]
        if types[str(name)] == "number"
        and any(number_in(value, layout) % 1 > 0 for value in values)
    ]


def widened(layout: Layout, names: list[str]) -> Layout:
    """The layout in which these columns may hold fractions."""
    wider = {name: "float64" for name in names if layout.numbers.get(name) == "int64"}
    return replace(layout, numbers={**layout.numbers, **wider})


def _with(cells: pd.Series, rows: np.ndarray, new: list[Any]) -> pd.Series:
    """A copy with new cells, in the first of these types that changes neither them nor the rest."""
    incoming = pd.Series(new, rows, dtype=object)
    wider = ["Int64", "float64"] if cells.dtype.kind in "iu" else []
    if isinstance(cells.dtype, pd.CategoricalDtype):
        cells = cells.cat.add_categories(
            incoming[~incoming.isin(cells.cat.categories)].dropna().unique()
        )
    for dtype in (cells.dtype, *wider):
        with suppress(TypeError, ValueError, OverflowError, pa.ArrowException):
            cast, changed = incoming.astype(dtype), cells.astype(dtype)
            same = (cast.dropna().astype(object) == incoming.dropna()).all()
            exact = dtype != "float64" or not wider or not (cells.abs() > 2**53).any()
            if cast.isna().equals(incoming.isna()) and (same or cells.dtype.kind == "f") and exact:
                changed.loc[rows] = cast
                return changed
    changed = cells.astype(object)
    changed.loc[rows] = incoming
    return changed
