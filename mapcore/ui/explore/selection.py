"""The rows that the visitor has selected, kept or dropped, which every view shares."""

import numpy as np
import pandas as pd

from mapcore.errors import counted
from mapcore.membership import Cutoffs
from mapcore.quality.repairs import accepted
from mapcore.ui.data import choices
from mapcore.ui.data.correspondence import Correspondence
from mapcore.ui.explore.analysis import Analysis, MapSettings, Marks

MOST_ROWS_NAMED = 6


class Selection:
    """One table's selection and hand edits. They outlast a refit and a reread.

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

    def follow(self, moved: Correspondence) -> list[str]:
        """Move to the rows of a new reading, and name the edits whose rows it lacks."""
        self.select(moved.move_rows(self.selected)[0], self.source)
        self.kept, unkept = moved.move_rows(self.kept)
        self.dropped, undropped = moved.move_rows(self.dropped)
        edits = {"Keep": unkept, "Drop": undropped}
        return [_lost_note(edit, rows) for edit, rows in edits.items() if len(rows)]

    def marks(self, analysis: Analysis, cutoffs: Cutoffs) -> Marks:
        roles = cutoffs.apply(analysis.scores)
        repairs = accepted(pd.DataFrame({"row": np.flatnonzero(self.dropped), "repair": "drop"}))
        return Marks(cutoffs, roles, self.dropped, self.selected, repairs)


def selection_of(analysis: Analysis) -> Selection:
    """This visitor's selection in the analysed table."""
    return choices.of(analysis.key, "selection", lambda: Selection(len(analysis.codes)))


def _lost_note(edit: str, rows: np.ndarray) -> str:
    numbers = ", ".join(str(row + 1) for row in rows[:MOST_ROWS_NAMED])
    more = ", …" if len(rows) > MOST_ROWS_NAMED else ""
    return (
        f"{edit} on {counted(len(rows), 'row')} (numbered {numbers}{more} before): "
        "this reading has no such row."
    )
