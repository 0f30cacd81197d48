"""The rows that the visitor has selected, kept or dropped, which every view shares."""

import numpy as np
import streamlit as st

from mapcore.membership import Cutoffs
from mapcore.ui.explore.analysis import Analysis, MapSettings, Marks

MOST_TABLES_REMEMBERED = 4


class Selection:
    """One table's selection and hand edits. They outlast a refit, since the rows are the same.

    The table lists ``listed``: what a chart or the filter selected. Ticks in the table narrow
    ``selected`` and leave the list alone. ``source`` names the view that selected last, and
    ``terms`` are the filter's, under the settings ``terms_of``.
    """

    def __init__(self, n_rows: int) -> None:
        self.listed = self.selected = np.zeros(n_rows, bool)
        self.kept, self.dropped = np.zeros(n_rows, bool), np.zeros(n_rows, bool)
        self.source = ""
        self.terms: list[tuple[int, str]] = []
        self.terms_of: MapSettings | None = None
        self.n_changes = self.n_lists = 0

    def select(self, rows: np.ndarray, source: str) -> None:
        self.listed = self.selected = rows
        self.source, self.terms = source, []
        self.n_changes += 1
        self.n_lists += 1

    def tick(self, positions: np.ndarray) -> None:
        ticked = np.zeros_like(self.listed)
        ticked[positions] = True
        self.selected, self.source = ticked if len(positions) else self.listed, "table"
        self.n_changes += 1

    def clear(self) -> None:
        self.select(np.zeros_like(self.listed), "")

    def keep(self) -> None:
        self.kept, self.dropped = self.kept | self.selected, self.dropped & ~self.selected

    def drop(self) -> None:
        self.kept, self.dropped = self.kept & ~self.selected, self.dropped | self.selected

    def undo_edits(self) -> None:
        self.kept, self.dropped = np.zeros_like(self.kept), np.zeros_like(self.dropped)

    def marks(self, analysis: Analysis, cutoffs: Cutoffs) -> Marks:
        roles = cutoffs.apply(analysis.scores)
        return Marks(cutoffs, roles, roles.noise & ~self.kept | self.dropped, self.selected)


def selection_of(analysis: Analysis) -> Selection:
    """This visitor's selection in the analysed table."""
    known: dict[str, Selection] = st.session_state.setdefault("explore-selections", {})
    earlier = known.pop(analysis.key, None)
    known[analysis.key] = earlier or Selection(len(analysis.codes))
    if len(known) > MOST_TABLES_REMEMBERED:
        del known[next(iter(known))]
    return known[analysis.key]
