"""Apply chosen repairs to a table's values and to its cells as written, and log each change."""

import os
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from mapcore.errors import InputError, check_choice, quoted
from mapcore.io import Table, export
from mapcore.io.tables.columns.values import parse_numbers
from mapcore.io.tables.table import check_known
from mapcore.io.tables.written import Layout, number_text
from mapcore.quality.effects import Totals, gutted

ACTIONS = ("set", "blank", "drop", "keep")
REPAIR_COLUMNS = ["row", "column", "repair", "suggestion", "reason"]
LOG_COLUMNS = ["row", "column", "change", "before", "after", "reason"]
_DECORATED = re.compile(r"([^\d.,+-]*)([-+]?[\d.,]*\d)(\D*)")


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
        changed = set(self.log["column"]) if len(self.frame) == len(self.original) else self.types
        names = [name for name, kind in self.types.items() if kind == "number" and name in changed]
        lines = [
            (name, word, getattr(self.original[name], how)(), getattr(self.frame[name], how)())
            for name in names
            for word, how in {
                "total": "sum",
                "mean": "mean",
                "lowest": "min",
                "highest": "max",
            }.items()
        ]
        effect = pd.DataFrame(lines, columns=["column", "measure", "before", "after"])
        return effect[effect["before"] != effect["after"]].reset_index(drop=True)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the table as it was written, but for the repairs."""
        export.write_table(self.written, path, self.layout)


def accepted(lines: pd.DataFrame) -> pd.DataFrame:
    """The repairs that stand among findings or a user's lines: the last for each cell or row."""
    if lacking := [name for name in ("row", "repair") if name not in lines]:
        raise InputError(
            f"The repairs lack {quoted(lacking)}. Give lines of the result's problems."
        )
    lines = lines.reindex(columns=REPAIR_COLUMNS).dropna(subset="repair").astype({"column": object})
    for action in lines["repair"].unique():
        check_choice("repair", action, ACTIONS)
    lines = lines.assign(column=lines["column"].where(lines["repair"] != "drop"))
    lines = lines.assign(
        column=lines["column"].astype("str"), reason=lines["reason"].fillna("By hand")
    )
    lines = lines.drop_duplicates(["row", "column"], keep="last")
    return lines[lines["repair"] != "keep"]


def repair(table: Table, repairs: pd.DataFrame) -> Repaired:
    """The table after `accepted` repairs."""
    check_known(table.name, repairs.loc[repairs["repair"] != "drop", "column"], list(table.frame))
    if len(strangers := repairs.loc[~repairs["row"].isin(table.frame.index), "row"]):
        last = len(table.frame) - 1
        raise InputError(f"There is no row {strangers.iloc[0]}. Give positions from 0 to {last:,}.")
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
    for name, lines in repairs[~repairs["row"].isin(drops["row"])].groupby("column", sort=False):
        rows, new = lines["row"].to_numpy(), lines["suggestion"].where(lines["repair"] == "set")
        new = [None if pd.isna(value) or value == "" else value for value in new]
        texts = new
        if types[name] == "number":
            new = [value if value is None else typed_number(name, value, layout) for value in new]
            texts = _number_cells(new, rows, frame[name], written[name], layout)
            if layout.numbers.get(name) == "int64" and any(value and value % 1 for value in new):
                layout = replace(layout, numbers={**layout.numbers, name: "float64"})
        values[name], cells[name] = _with(frame[name], rows, new), _with(written[name], rows, texts)
        before, after = (
            side[name].loc[rows].astype(object).to_numpy() for side in (written, cells)
        )
        change = ["blank" if value is None else "set" for value in new]
        logs.append(lines.assign(change=change, before=before, after=after))
    log = pd.concat(logs).sort_values("row", kind="stable")[LOG_COLUMNS].reset_index(drop=True)
    gone = drops["row"].to_numpy()
    return Repaired(values.drop(index=gone), cells.drop(index=gone), layout, log, frame, types)


def typed_number(column: str, value: Any, layout: Layout) -> float:
    """A number, or the one that a user typed, with the table's decimal mark or else the other."""
    if not isinstance(value, str):
        return float(value)
    for mark in dict.fromkeys([layout.decimal, ".", ","]):
        number = parse_numbers(pa.chunked_array([[value]]), mark)[0][0]
        if np.isfinite(number):
            return float(number)
    raise InputError(
        f"'{column}' holds numbers, and '{value}' is none. Type a number, or blank it."
    )


def _number_cells(
    new: list[Any], rows: np.ndarray, values: pd.Series, cells: pd.Series, layout: Layout
) -> list[Any]:
    """New numbers in the dress of the cells that they replace, such as a percent sign."""
    usual = values.first_valid_index()
    dressed: list[Any] = []
    for row, value in zip(rows, new, strict=True):
        like = row if usual is None or pd.notna(values.at[row]) else usual
        if value is None or not isinstance(cell := cells.at[like], str):
            dressed.append(int(value) if value is not None and value.is_integer() else value)
            continue
        parts = _DECORATED.fullmatch(cell)
        # A sign that changes the value, as in 174K or <0.6, must not be carried over.
        plain = parts and not re.search(r"[<>≤≥(−-]|^\s*(?:[kKMB]|bn)\b", parts[1] + parts[3])
        before, after = (parts[1], parts[3]) if parts and plain else ("", "")
        dressed.append(before + number_text(value, layout.decimal) + after)
    return dressed


def _with(cells: pd.Series, rows: np.ndarray, new: list[Any]) -> pd.Series:
    """A copy with new cells, in the narrowest of these types that holds them all."""
    numeric = cells.dtype.kind in "iuf"
    for dtype in (cells.dtype, *(["float64"] if numeric else [])):
        try:
            incoming = pd.Series(new, rows, dtype=object).astype(dtype)
            if not numeric or incoming.astype(float).equals(pd.Series(new, rows, dtype=float)):
                changed = cells.astype(dtype)
                changed.loc[rows] = incoming
                return changed
        except (TypeError, ValueError, pa.ArrowException):
            continue
    changed = cells.astype(object)
    changed.loc[rows] = pd.Series(new, rows, dtype=object)
    return changed
