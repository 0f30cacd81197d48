"""The Explore page's results."""

from functools import partial

import numpy as np
import streamlit as st

from mapcore.errors import counted
from mapcore.membership import KINDS, ROLES, Cutoffs, Roles
from mapcore.plots import concepts, scatter
from mapcore.ui import widgets
from mapcore.ui.explore.analysis import Analysis
from mapcore.ui.text import literal

MOST_POINTS = 8_000
MOST_MAP_ROWS = 400
COLUMNS_PER_PAGE = 12
MOST_MAP_LINES = 90
MOST_TABLE_CELLS = 200_000

_KINDS = {
    "crisp": ("One group (CrispMap)", "Each value belongs wholly to its nearest group."),
    "soft": ("Shared (SoftMap)", "Each value is shared among the groups, and its shares sum to 1."),
    "possibilistic": (
        "Typical of (PossibilisticMap)",
        "How typical each value is of each group. A far-away value is typical of none.",
    ),
}


def role_counts(roles: Roles, cutoffs: Cutoffs) -> None:
    counts = dict(zip(ROLES, np.bincount(roles.codes, minlength=len(ROLES)), strict=True))
    rules = {
        "seed": f"typicality from {cutoffs.seed:.2f}",
        "boundary": f"purity below {cutoffs.boundary:.2f}",
        "noise": f"{cutoffs.noise_score} below {cutoffs.noise:.2f}",
        "ordinary": "all the others",
    }
    cards = st.columns(4, border=True)
    for card, (role, title) in zip(cards, scatter.ROLE_TITLES.items(), strict=True):
        with card, st.container(gap=None):
            st.metric(title.capitalize(), f"{counts[role]:,}")
            st.caption(rules[role] if counts[role] else "none stands out")


def scatter_view(analysis: Analysis, roles: Roles) -> None:
    picture = st.container()
    columns = analysis.model.schema_.columns
    numeric_first = sorted(range(len(columns)), key=lambda j: columns[j].categories is not None)
    axes = []
    with st.container(horizontal=True):
        for place, label in enumerate(["Across", "Up"]):
            name = st.selectbox(
                label,
                analysis.columns,
                numeric_first[min(place, len(columns) - 1)],
                key=f"explore-{label}-{analysis.key}",
                persist_state="session",
            )
            j = analysis.columns.index(name)
            axes.append(scatter.Axis.of_column(columns[j], analysis.codes[:, j], seed=place))
        color = widgets.choice("Colour by", ["role", "typicality", "purity"], "explore-color")
    x, y = axes
    if x.title == y.title:
        y = scatter.Axis("typicality", analysis.scores.typicality)
    placed = np.flatnonzero(~np.isnan(x.positions + y.positions))
    rows = _at_most(placed, MOST_POINTS)
    with picture:
        if color == "role":
            figure = scatter.role_scatter(x, y, rows, roles.codes)
        else:
            figure = scatter.score_scatter(x, y, rows, getattr(analysis.scores, color), color)
        widgets.chart(figure, "explore-scatter")
        if len(rows) < len(placed):
            st.caption(f"A random {len(rows):,} of the rows are drawn. All are scored.")
        if unplaced := len(analysis.codes) - len(placed):
            st.caption(f"Not drawn: {counted(unplaced, 'row')} with no value on one of the axes.")


def column_view(analysis: Analysis) -> None:
    kind = _ask_kind("explore-curves")
    shown = _page_of(analysis, "columns")
    with st.container(horizontal=True, key="cards"):
        for j in shown:
            with st.container(border=True, gap=None):
                st.markdown(f"**{literal(analysis.columns[j])}**")
                column = analysis.model.concepts_[j]
                figure = concepts.column_figure(column, analysis.codes[:, j], kind)
                widgets.chart(figure, f"explore-column-{j}")


def map_view(analysis: Analysis) -> None:
    kind = _ask_kind("explore-map")
    shown = _page_of(analysis, "map")
    rows = _at_most(np.arange(len(analysis.codes)), MOST_MAP_ROWS)
    model = analysis.model
    owner = np.repeat(np.arange(len(model.concepts_)), [len(c.names) for c in model.concepts_])
    wanted = np.flatnonzero(np.isin(owner, shown))
    lines = wanted[:MOST_MAP_LINES]
    memberships = model.memberships(analysis.table.frame.iloc[rows], kind)[:, lines]
    names = model.get_feature_names_out()[lines].tolist()
    widgets.chart(concepts.map_figure(memberships, names, rows + 1), "explore-heatmap")
    if len(rows) < len(analysis.codes):
        st.caption(f"A random {len(rows):,} of the rows are drawn. The download has them all.")
    if len(lines) < len(wanted):
        st.caption(f"The first {len(lines)} groups are drawn. The download has them all.")


def table_view(analysis: Analysis, roles: Roles) -> None:
    scored = analysis.scored_table(roles)
    n_own = analysis.table.frame.shape[1]
    most_rows = max(MOST_TABLE_CELLS // scored.shape[1], 20)
    rows = np.argsort(analysis.scores.typicality, kind="stable")[:most_rows]
    results_first = [*scored.columns[n_own:][::-1], *scored.columns[:n_own]]
    two_digits = st.column_config.NumberColumn(format="%.2f")
    widgets.table(
        scored.iloc[rows][results_first].set_axis(rows + 1).rename_axis("row"),
        column_config=dict.fromkeys(scored.columns[n_own:-1], two_digits),
    )
    which = "All rows" if len(rows) == len(scored) else f"The {len(rows):,} least typical rows"
    st.caption(
        f"{which}, the least typical first. Typicality is near 1 at the heart of a group in "
        "every column. Purity is low between two groups. The norm is small far from all groups."
    )


def downloads(analysis: Analysis, roles: Roles) -> None:
    name = analysis.table.name
    with st.container(horizontal=True):
        widgets.table_format(len(analysis.codes))
        widgets.download_table("Scored table", lambda: analysis.scored_table(roles), name, "scores")
        for kind in KINDS:
            make = partial(analysis.map_table, kind)
            widgets.download_table(f"{kind.capitalize()} map", make, name, f"{kind}-map")


def _ask_kind(key: str) -> str:
    titles = {kind: title for kind, (title, _) in _KINDS.items()}
    kind = widgets.choice("Kind of membership", titles, key, default="soft")
    st.caption(_KINDS[kind][1])
    return kind


def _page_of(analysis: Analysis, what: str) -> range:
    """The columns on the chosen page of a wide table."""
    n_columns, first = len(analysis.columns), 0
    if n_columns > COLUMNS_PER_PAGE:
        first = st.selectbox(
            "Columns",
            range(0, n_columns, COLUMNS_PER_PAGE),
            format_func=lambda j: (
                f"{j + 1} to {min(j + COLUMNS_PER_PAGE, n_columns)}, from {analysis.columns[j]}"
            ),
            key=f"explore-page-{what}-{analysis.key}",
            persist_state="session",
            width=340,
        )
    return range(first, min(first + COLUMNS_PER_PAGE, n_columns))


def _at_most(rows: np.ndarray, most: int) -> np.ndarray:
    if len(rows) <= most:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
