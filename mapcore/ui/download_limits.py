"""Why a table cannot be downloaded, said before the click: a failed download shows no reason."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from mapcore import limits
from mapcore.io import Table
from mapcore.ui import widgets

MOST_EXCEL_COLUMNS = 16_384
MOST_EXCEL_CHARACTERS = 32_767
MOST_EXCEL_CELLS = 12_000_000
"""A workbook is written a cell at a time, and the browser would wait minutes for more."""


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


class TableButtons:
    """Download buttons for tables made from ``table``. Call `explain` after the last."""

    def __init__(self, table: Table) -> None:
        self._name = table.name
        self._ending = st.session_state.get("table-format") or "csv"
        self._longest = _longest_text(table.frame) if self._ending == "xlsx" else 0
        self._refusals: list[str] = []

    def add(
        self, label: str, what: str, shape: tuple[int, int], make: Callable[[], pd.DataFrame]
    ) -> None:
        if reason := obstacle(*shape, self._ending, self._longest):
            self._refusals.append(f"{label} would have {reason}")
        if reason or not shape[0]:
            why = "It would be too large." if reason else "It has no rows yet."
            st.button(label, icon=":material/download:", disabled=True, help=why)
        else:
            widgets.download_table(label, make, self._name, what)

    def explain(self) -> None:
        for refusal in self._refusals:
            st.caption(refusal)


def one_button(
    table: Table, label: str, what: str, shape: tuple[int, int], make: Callable[[], pd.DataFrame]
) -> None:
    """`TableButtons` for a single download."""
    buttons = TableButtons(table)
    buttons.add(label, what, shape, make)
    buttons.explain()


def _longest_text(frame: pd.DataFrame) -> int:
    texts = (cells for _, cells in frame.items() if isinstance(cells.dtype, pd.StringDtype))
    return max((int(cells.str.len().max()) for cells in texts if cells.count()), default=0)
