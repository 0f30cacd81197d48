"""The Findings tab: the strangest rows, the linked charts, and what is selected."""

from dataclasses import fields
from typing import TypeVar

import numpy as np
import pandas as pd
import streamlit as st

from mapcore.errors import counted
from mapcore.membership import Roles, Scores
from mapcore.membership.concepts import is_informative
from mapcore.membership.inspection import query
from mapcore.ui.explore import charts, details, listing
from mapcore.ui.explore.analysis import Analysis, Marks
from mapcore.ui.explore.selection import Selection

MOST_LISTED = 500
MOST_LISTED_CELLS = 40_000
PerRow = TypeVar("PerRow", Roles, Scores)


def show(analysis: Analysis, marks: Marks, selection: Selection) -> None:
    _table(analysis, marks, selection)
    under_table = st.container()
    charts.show(analysis, marks, selection)
    _filter(analysis, selection)
    # The details open next to the view that the visitor is looking at.
    with under_table if selection.source == "table" else st.container():
        details.show(analysis, marks, selection)


def _table(analysis: Analysis, marks: Marks, selection: Selection) -> None:
    narrowed = selection.listed.any()
    among = selection.listed if narrowed else ~selection.listed
    most = int(np.clip(MOST_LISTED_CELLS // analysis.table.frame.shape[1], 20, MOST_LISTED))
    rows = query.highest(analysis.strangeness(marks.cutoffs.noise_score), among, most)
    key = f"explore-rows-{analysis.key}-{selection.n_lists}-{hash(rows.tobytes())}"

    def on_select() -> None:
        picked = st.session_state[key]["selection"]
        selection.tick(rows[picked["rows"] or [line for line, _ in picked["cells"]]])

    title = "Selected rows, the strangest first" if narrowed else "The strangest rows"
    extent = (
        f" The first {len(rows):,} of {among.sum():,} are listed." if among.sum() > most else ""
    )
    st.markdown(
        f"**{title}** &nbsp; :gray[:small[Click a row to see why, keep or drop it.{extent}]]"
    )
    listing.show(
        _findings(analysis, marks, selection, rows),
        analysis.table.frame,
        rows,
        key=key,
        height=213,
        on_select=on_select,
        selection_mode=["multi-row", "single-cell"],
    )


def _findings(
    analysis: Analysis, marks: Marks, selection: Selection, rows: np.ndarray
) -> pd.DataFrame:
    """Only the listed rows get a reason, which keeps a rerun quick on any table."""
    found = analysis.model.findings(
        analysis.X.iloc[rows], _part(marks.roles, rows), _part(analysis.scores, rows)
    )
    fates = np.select(
        [selection.kept[rows], selection.dropped[rows], marks.dropped[rows]],
        ["kept by you", "dropped by you", "dropped"],
        "kept",
    )
    return found.assign(cleaning=fates)


def _part(whole: PerRow, rows: np.ndarray) -> PerRow:
    return type(whole)(*(getattr(whole, field.name)[rows] for field in fields(whole)))


def _filter(analysis: Analysis, selection: Selection) -> None:
    places = {
        (j, name): (j, k)
        for j, column in enumerate(analysis.model.concepts_)
        if is_informative(column)
        for k, name in enumerate(column.names)
    }
    key, names = f"explore-filter-{analysis.key}", analysis.columns

    def on_change() -> None:
        if terms := st.session_state[key]:
            selection.select(
                query.matching(analysis.groups, map(places.__getitem__, terms)), "filter"
            )
            selection.terms, selection.terms_of = terms, analysis.settings
        else:
            selection.clear()

    # After a refit the rows stay selected, but the old terms no longer describe them.
    st.session_state[key] = selection.terms if selection.terms_of == analysis.settings else []
    terms = st.multiselect(
        "Select by group (sub-concept)",
        list(places),
        format_func=lambda term: f"{names[term[0]]} is {term[1]}",
        placeholder="Choose groups, such as a column's high or low",
        key=key,
        on_change=on_change,
        help="Rows must fit every column that you name, in any of its chosen groups.",
    )
    if terms and not selection.listed.any():
        st.info(f"No row fits those {counted(len(terms), 'group')}. Remove one of them.")
