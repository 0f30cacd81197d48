"""Why a table cannot be downloaded, said before the click: a failed download shows no reason."""

from collections.abc import Callable
from pathlib import PurePath

import pandas as pd
import streamlit as st

from mapcore import limits
from mapcore.io import Table, export
from mapcore.io.tables.written import Layout, ending_of
from mapcore.ui import widgets

MOST_EXCEL_COLUMNS = 16_384
MOST_EXCEL_CHARACTERS = 32_767
MOST_EXCEL_CELLS = 12_000_000
"""A workbook is written a cell at a time, and the browser would wait minutes for more."""
_SLOT = "table-format"


def obstacle(n_rows: int, n_columns: int, ending: str, longest_text: int = 0) -> str:
    """What stands in the way of such a file, if anything.

    >>> obstacle(10, 20_000, "xlsx"), obstacle(10, 20_000, "csv")
    ('20,000 columns, and the limit for Excel is 16,384. Choose CSV or Parquet.', '')
    """
    cells = n_rows * n_columns
    if cells > limits.MAX_CELLS:
        return f"{cells:,} cells, and the limit is {limits.MAX_CELLS:,}. Use fewer rows or columns."
    for count, most, noun in (
        (n_rows, limits.MAX_EXCEL_ROWS, "rows"),
        (n_columns, MOST_EXCEL_COLUMNS, "columns"),
        (cells, MOST_EXCEL_CELLS, "cells"),
        (longest_text, MOST_EXCEL_CHARACTERS, "characters in a cell"),
    ):
        if ending == "xlsx" and count > most:
            return f"{count:,} {noun}, and the limit for Excel is {most:,}. Choose CSV or Parquet."
    return ""


def format_choice(table: Table, n_rows: int, slot: str = _SLOT) -> None:
    """The choice of format for tables made from ``table``, which starts at the upload's."""
    widgets.table_format(n_rows, ending_of(table.detected), slot)


def file_ending(table: Table, chosen: str | None = None) -> str:
    """The ending for the ``chosen`` format, or the table's own. A .tsv file stays one."""
    own = ending_of(table.detected)
    given = PurePath(table.name.lower().removesuffix(".gz")).suffix.removeprefix(".")
    is_own_text = (chosen or own) == "csv" and table.detected.format == "text"
    return given if is_own_text and given in export.tables.TEXT_ENDINGS else chosen or own


class TableButtons:
    """Download buttons for tables made from ``table.written``. Call `explain` after the last."""

    def __init__(self, table: Table, slot: str = _SLOT) -> None:
        self._table = table
        self.ending = widgets.chosen_format(ending_of(table.detected), slot)
        self._longest = _longest_text(table.frame) if self.ending == "xlsx" else 0
        self._refusals: list[str] = []

    def add(
        self,
        label: str,
        what: str,
        shape: tuple[int, int],
        make: Callable[[], pd.DataFrame],
        layout: Callable[[], Layout] | None = None,
    ) -> None:
        if reason := obstacle(*shape, self.ending, self._longest):
            self._refusals.append(f"{label} would have {reason}")
        if reason or not shape[0]:
            why = "It would be too large." if reason else "It has no rows yet."
            st.button(label, icon=":material/download:", disabled=True, help=why)
        else:
            table, ending = self._table, self.ending
            name = f"{what}.{file_ending(table, ending)}"
            widgets.download(
                label,
                lambda: export.to_bytes(make(), layout() if layout else table.layout, ending),
                table.name,
                name,
            )

    def explain(self) -> None:
        for refusal in self._refusals:
            st.caption(refusal)


def one_button(
    table: Table,
    label: str,
    what: str,
    shape: tuple[int, int],
    make: Callable[[], pd.DataFrame],
    slot: str = _SLOT,
) -> None:
    """`TableButtons` for a single download."""
    buttons = TableButtons(table, slot)
    buttons.add(label, what, shape, make)
    buttons.explain()


def _longest_text(frame: pd.DataFrame) -> int:
    texts = (cells for _, cells in frame.items() if isinstance(cells.dtype, pd.StringDtype))
    return max((int(cells.str.len().max()) for cells in texts if cells.count()), default=0)
