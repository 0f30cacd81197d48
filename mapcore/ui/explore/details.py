"""The selection in detail: a row's card, or what sets several rows apart."""

from functools import partial

import numpy as np
import streamlit as st

from mapcore.errors import counted
from mapcore.membership import ROLES
from mapcore.membership.inspection.query import contrast
from mapcore.membership.outliers.reasons import boundary_reasons
from mapcore.plots import scatter, style
from mapcore.plots.explore import concepts
from mapcore.ui import widgets
from mapcore.ui.explore.analysis import Analysis, Marks
from mapcore.ui.explore.checking.edits import Step, edits_of
from mapcore.ui.explore.selection import Selection
from mapcore.ui.text import literal

MOST_DIFFERENCES = 5
CURVES_PER_PAGE = 6


def show(analysis: Analysis, marks: Marks, selection: Selection) -> None:
    rows = np.flatnonzero(marks.selected)
    if not len(rows):
        return
    with st.container(border=True):
        _heading(analysis, rows, marks, selection)
        if len(rows) == 1:
            _card(analysis, marks, int(rows[0]))
        else:
            _differences(analysis, marks)


def _heading(analysis: Analysis, rows: np.ndarray, marks: Marks, selection: Selection) -> None:
    n_dropped = int(marks.dropped[rows].sum())
    if len(rows) == 1:
        title = f"Row {rows[0] + 1:,}: {scatter.ROLE_TITLES[ROLES[marks.roles.codes[rows[0]]]]}"
        fate = "dropped from" if n_dropped else "kept in"
    else:
        title, fate = f"{len(rows):,} rows selected", f"{n_dropped:,} dropped from"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{title}** &nbsp; :gray[{fate} the repaired table]", width="stretch")
        offer = partial(edits_of(analysis.key).offer, analysis.table)
        for action, icon in (("keep", ":material/check:"), ("drop", ":material/delete:")):
            step = Step.on_rows(action, rows)
            st.button(action.capitalize(), f"explore-{action}", None, offer, (step,), icon=icon)
        st.button("Deselect", "explore-clear", icon=":material/close:", on_click=selection.clear)


def _differences(analysis: Analysis, marks: Marks) -> None:
    found = contrast(analysis.model.concepts_, analysis.groups, marks.selected)[:MOST_DIFFERENCES]
    if not found:
        st.caption("Every row is selected." if marks.selected.all() else "They are like the rest.")
        return
    bar = st.column_config.ProgressColumn
    st.dataframe(
        {
            "What sets them apart": [
                f"{analysis.columns[d.column]} is {'missing' if d.concept is None else d.concept}"
                for d in found
            ],
            "Of the selection": [100 * d.selected for d in found],
            "Of the rest": [100 * d.rest for d in found],
        },
        column_config={
            name: bar(format="%.0f%%", min_value=0, max_value=100, color=color)
            for name, color in (("Of the selection", style.INDIGO), ("Of the rest", style.GREY))
        },
    )


def _card(analysis: Analysis, marks: Marks, row: int) -> None:
    model, scores, line = analysis.model, analysis.scores, analysis.X.iloc[[row]]
    reason = model.reasons(line, marks.roles.noise[[row]])[0]
    sentences = [f"**Strangeness:** {literal(reason)}."]
    if marks.roles.boundary[row] and not marks.roles.noise[row]:
        between = boundary_reasons(analysis.columns, model.concepts_, analysis.codes[[row]])[0]
        sentences += [f"**In between:** {literal(between)}."] if between else []
    st.markdown("  \n".join(sentences))
    st.caption(
        f"Outlier score {scores.outlier_score[row]:.2f} · typicality {scores.typicality[row]:.2f}"
        f" · purity {scores.purity[row]:.2f}"
    )
    numbers = model.explain(line)
    percent = st.column_config.NumberColumn
    widgets.table(
        numbers.assign(
            value=[str(value) for value in numbers["value"].fillna("")],
            **{name: 100 * numbers[name] for name in ("alone", "combined", "share")},
        ),
        height=min(38 + 35 * len(numbers), 248),
        column_config={
            "concept": "group",
            "typicality": st.column_config.NumberColumn(format="%.2f"),
            "alone": percent("by itself", format="%.0f%%"),
            "combined": percent("in combination", format="%.0f%%"),
            "share": st.column_config.ProgressColumn(
                "share of the blame", format="%.0f%%", min_value=0, max_value=100, color=style.GREY
            ),
        },
    )
    _curves(analysis, row, list(numbers.index))


def _curves(analysis: Analysis, row: int, names: list[str]) -> None:
    first = 0
    if len(names) > CURVES_PER_PAGE:
        first = st.selectbox(
            f"Curves of {counted(len(names), 'column')}, the most to blame first",
            range(0, len(names), CURVES_PER_PAGE),
            format_func=lambda j: f"{j + 1} to {min(j + CURVES_PER_PAGE, len(names))}",
            width=340,
        )
    with st.container(horizontal=True, key="cards-row"):
        for name in names[first : first + CURVES_PER_PAGE]:
            j = analysis.columns.index(name)
            column, cells = analysis.model.concepts_[j], analysis.codes[:, j]
            with st.container(gap=None):
                st.markdown(f"**{literal(name)}**")
                figure = concepts.column_figure(column, cells, "possibilistic", cells[row])
                widgets.chart(figure.update_layout(height=200), f"explore-card-{j}")
