"""Rows as points, coloured by role or by a score."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from mapcore.membership import ROLES, Roles, Scores
from mapcore.membership.concepts import Concepts, NumericConcepts
from mapcore.plots import style
from mapcore.plots.explore.concepts import date_ticks, drawn_range
from mapcore.schema import Column

MOST_SVG_POINTS = 4_000
MOST_TICKS = 30
ROLE_TITLES = {
    "seed": "typical (seed)",
    "boundary": "in between (boundary)",
    "noise": "strange (noise)",
    "ordinary": "ordinary",
}


@dataclass(frozen=True)
class Axis:
    """A position for every row; NaN where it has none. ``categories`` name the whole numbers."""

    title: str
    positions: np.ndarray
    categories: tuple[str, ...] | None = None
    is_date: bool = False

    @classmethod
    def of_column(cls, column: Column, concepts: Concepts, cells: np.ndarray, seed: int) -> "Axis":
        if column.categories is not None:
            # Spread out, or all the rows of a category would hide behind one point.
            cells = cells + np.random.default_rng(seed).uniform(-0.3, 0.3, len(cells))
        elif isinstance(concepts, NumericConcepts) and concepts.n_far_out:
            # One typo would squash all the other rows into a dot.
            low, high = drawn_range(concepts, cells[~np.isnan(cells)])
            pinned = cells.clip(low - 0.08 * (high - low), high + 0.08 * (high - low))
            if not np.array_equal(pinned, cells, equal_nan=True):
                return cls(
                    f"{column.name} (far-out values at the edge)", pinned, None, column.is_date
                )
        return cls(column.name, cells, column.categories, column.is_date)

    @property
    def layout(self) -> dict[str, Any]:
        layout: dict[str, Any] = {"title": style.plain(self.title, 60)}
        if self.categories is not None and len(self.categories) <= MOST_TICKS:
            layout["tickvals"] = list(range(len(self.categories)))
            layout["ticktext"] = style.short_names(self.categories, 18)
        if self.is_date:
            layout |= date_ticks(np.nanmin(self.positions), np.nanmax(self.positions))
        return layout


def role_scatter(x: Axis, y: Axis, rows: np.ndarray, role_codes: np.ndarray) -> go.Figure:
    """Draw ``rows`` with a colour and a symbol for each role."""
    traces = []
    for code, role in enumerate(ROLES):
        look = {"color": style.ROLE_COLORS[role], "symbol": style.ROLE_SYMBOLS[role]}
        size = _point_size(len(rows)) + 2 * (role != "ordinary")
        marker = {**look, "size": size, "opacity": 0.45 if role == "ordinary" else 0.95}
        trace = _points(x, y, rows[role_codes[rows] == code], len(rows), marker)
        traces.append(trace.update(name=ROLE_TITLES[role]))
    return _figure(x, y, traces)


def typicality_and_purity(scores: Scores, roles: Roles) -> tuple[go.Figure, str]:
    """The paper's two scores by role, and a sentence if only some of the rows are drawn."""
    n_rows = len(scores.purity)
    rows = np.sort(np.random.default_rng(0).permutation(n_rows)[:MOST_SVG_POINTS])
    x, y = Axis("typicality", scores.typicality), Axis("purity", scores.purity)
    note = f"A random {len(rows):,} rows are drawn." if len(rows) < n_rows else ""
    return role_scatter(x, y, rows, roles.codes), note


def score_scatter(x: Axis, y: Axis, rows: np.ndarray, score: np.ndarray, name: str) -> go.Figure:
    """Draw ``rows`` coloured by ``score``."""
    marker = {
        "color": score[rows],
        "colorscale": style.SCORE_SCALE,
        "colorbar": {"thickness": 12, "title": name, "title_side": "right"},
        "size": _point_size(len(rows)) + 1,
        "line": {"width": 0.5, "color": style.GREY},
    }
    trace = _points(x, y, rows, len(rows), marker)
    trace.hovertemplate = f"row %{{customdata}}<br>{name} %{{marker.color:.2f}}<extra></extra>"
    return _figure(x, y, [trace])


def link(figure: go.Figure, selected: np.ndarray, tool: str) -> None:
    """Make dragging use ``tool``, and fade the points that the mask ``selected`` leaves out."""
    figure.update_layout(
        dragmode=tool,
        modebar_orientation="v",
        height=360,
        legend_itemclick=False,
        legend_itemdoubleclick=False,
    )
    for trace in figure.data:
        trace.selected = {"marker": {"opacity": 1, "size": trace.marker.size + 3}}
        trace.unselected = {"marker": {"opacity": 0.15}}
        if selected.any():
            rows = np.array(trace.customdata, int) - 1
            trace.selectedpoints = np.flatnonzero(selected[rows]).tolist()


def _point_size(n_drawn: int) -> int:
    return 6 if n_drawn <= 1_000 else 4


def _points(x: Axis, y: Axis, rows: np.ndarray, n_drawn: int, marker: dict[str, Any]) -> Any:
    kind = go.Scatter if n_drawn <= MOST_SVG_POINTS else go.Scattergl
    return kind(
        x=x.positions[rows],
        y=y.positions[rows],
        customdata=(rows + 1).tolist(),  # a selection reports plain lists best
        mode="markers",
        marker=marker,
        hovertemplate="row %{customdata}",
    )


def _figure(x: Axis, y: Axis, traces: list[Any]) -> go.Figure:
    return style.figure(*traces, height=460, xaxis=x.layout, yaxis=y.layout)
