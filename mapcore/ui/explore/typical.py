"""The tab of the roles: the linked charts, the strangest rows, and what is selected."""

from dataclasses import fields
from typing import TypeVar

import numpy as np
import pandas as pd
import streamlit as st

from mapcore.errors import counted
from mapcore.membership import Roles, Scores
from mapcore.membership.concepts import is_informative
from mapcore.membership.inspection import query
from mapcore.ui import widgets
from mapcore.ui.explore import charts, details, listing, thumbnails, views
from mapcore.ui.explore.analysis import Analysis, Marks
from mapcore.ui.explore.checking.edits import Step, edits_of
from mapcore.ui.explore.selection import Selection, selection_of

MOST_LISTED, MOST_GROUPED = 500, 2_000
MOST_LISTED_CELLS = 40_000
PerRow = TypeVar("PerRow", Roles, Scores)


def show(analysis: Analysis, marks: Marks) -> None:
    selection = selection_of(analysis)
    views.role_counts(marks.roles, marks.cutoffs)
    thumbnails.show_extremes(analysis, marks)
    charts.show(analysis, marks, selection)
    under_charts = st.container()
    _table(analysis, marks, selection)
    # The details open next to the view that the visitor is looking at.
    with under_charts if selection.source in ("scatter", "scores") else st.container():
        thumbnails.show_selected(analysis, marks)
        details.show(analysis, marks, selection)
    _filter(analysis, selection)


def _table(analysis: Analysis, marks: Marks, selection: Selection) -> None:
    narrowed = selection.listed.any()
    among = selection.listed if narrowed else ~selection.listed
    most = int(np.clip(MOST_LISTED_CELLS // analysis.table.frame.shape[1], 20, MOST_LISTED))
    with st.container(horizontal=True, vertical_alignment="center"):
        title = "Selected rows, the strangest first" if narrowed else "The strangest rows"
        st.markdown(f"**{title}** &nbsp; :gray[:small[Click one to see why.]]", width="stretch")
        grouped = not narrowed and st.toggle(
            "One line for each reason", True, **widgets.kept("explore-grouped")
        )
        _drop_strange(analysis, marks)
    strangeness = analysis.strangeness(marks.cutoffs.noise_score)
    n_strange = min(int(marks.roles.noise.sum()), MOST_GROUPED) if grouped else 0
    rows = query.highest(strangeness, among, most + n_strange)
    found = _findings(analysis, marks, rows)
    alone = ~(marks.roles.noise[rows] & grouped)
    line_of = pd.factorize(np.where(alone, np.arange(len(rows)).astype(str), found["reason"]))[0]
    _, firsts, sizes = (part[:most] for part in np.unique(line_of, True, return_counts=True))
    key = f"explore-rows-{analysis.key}-{selection.n_lists}-{hash(rows[firsts].tobytes())}"
    found = found.iloc[firsts]
    listing.show(
        found.assign(rows=sizes) if sizes.max() > 1 else found,
        analysis.table.frame,
        rows[firsts],
        key=key,
        height=213,
        on_select=lambda: selection.tick(rows[np.isin(line_of, listing.tick_clicked(key))]),
        selection_mode=["multi-row", "single-cell"],
    )
    if sizes.sum() < among.sum():
        st.caption(f"The first {sizes.sum():,} of {among.sum():,} rows are listed.")


def _drop_strange(analysis: Analysis, marks: Marks) -> None:
    edits = edits_of(analysis.key)
    kept = edits.rows("keep", len(marks.dropped))
    rows = np.flatnonzero(marks.roles.noise & ~marks.dropped & ~kept)
    st.button(
        "Drop the strange rows…",
        "explore-drop-strange",
        "A strange row is often right. You will see the effect first.",
        edits.propose,
        (Step.on_rows("drop", rows, "Among the strangest rows of the map"),),
        disabled=not len(rows),
    )


def _findings(analysis: Analysis, marks: Marks, rows: np.ndarray) -> pd.DataFrame:
    """Only the listed rows get a reason, which keeps a rerun quick on any table."""
    found = analysis.model.findings(
        analysis.X.iloc[rows], _part(marks.roles, rows), _part(analysis.scores, rows)
    )
    return found.assign(cleaning=np.where(marks.dropped[rows], "dropped", "kept"))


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
