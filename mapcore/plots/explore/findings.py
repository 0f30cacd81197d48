"""The findings of one item, among the table's other rows."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mapcore.plots import style

VERDICT_COLORS = {"error": style.VERMILION, "unusual": style.AMBER}
HEIGHT = 395
MOST_BARS = 12


def marked_scatter(
    x: pd.Series, y: pd.Series, rows: np.ndarray, found: pd.DataFrame, ticked: np.ndarray
) -> go.Figure:
    """``rows`` in grey, the findings in ``y`` with their suggestions, and a ring on ``ticked``."""

    def points(name: str, at: np.ndarray, up: Any = None, **marker: Any) -> go.Scatter:
        return go.Scatter(
            x=_drawn(x.iloc[at]),
            y=_drawn(y.iloc[at]) if up is None else up,
            customdata=(at + 1).tolist(),
            name=name,
            mode="markers",
            marker=marker,
            hovertemplate="row %{customdata}<br>%{x}, %{y}<extra></extra>",
        )

    size = 6 if len(rows) <= 1_000 else 4
    traces = [points("other rows", rows, color=style.GREY, size=size, opacity=0.4)]
    if y.dtype.kind != "M":
        values = pd.to_numeric(found["suggestion"], errors="coerce").dropna()
        if len(values):
            at = found["row"][values.index].to_numpy()
            look = {"color": style.GREEN, "size": 9, "symbol": "diamond"}
            traces.append(points("suggested", at, values.to_numpy(), **look))
    for verdict, lines in found.groupby("verdict"):
        look = {"color": VERDICT_COLORS[str(verdict)], "size": 9, "symbol": "x"}
        at = lines["row"].to_numpy()
        unread = y.iloc[at].isna().to_numpy()
        if not unread.all():
            traces.append(points(str(verdict), at[~unread], **look))
        if unread.any():
            # A cell that did not parse has no height, so it sits at the foot of the chart.
            foot = points(f"{verdict}, no value", at[unread], [0.02] * unread.sum(), **look)
            traces.append(foot.update(yaxis="y2", hovertemplate="row %{customdata}<extra></extra>"))
    if len(ticked):
        look = {"color": style.BLUE, "size": 18, "symbol": "circle-open", "line_width": 2}
        traces.append(points("ticked", ticked, **look))
    titles = {"xaxis_title": style.plain(x.name, 60), "yaxis_title": style.plain(y.name, 50)}
    foot_axis = {"overlaying": "y", "range": [0, 1], "visible": False, "fixedrange": True}
    return style.figure(*traces, height=HEIGHT, modebar_orientation="v", yaxis2=foot_axis, **titles)


def value_counts(cells: pd.Series, found: pd.DataFrame) -> go.Figure:
    """How many rows have the marked values, the suggested ones, and the commonest."""
    texts = cells.astype("str")
    counts = texts.value_counts()
    marked = list(texts.iloc[found["row"]].dropna().unique())
    suggested = list(found["suggestion"].dropna().astype(str).unique()[: MOST_BARS // 2])
    values = list(
        dict.fromkeys([*marked[: MOST_BARS // 2], *suggested, *counts.index[:MOST_BARS]])
    )[:MOST_BARS]
    drawn = counts.reindex(values, fill_value=0).sort_values(kind="stable")
    verdict = next(iter(found["verdict"]), "error")
    colors = dict.fromkeys(suggested, style.GREEN) | dict.fromkeys(marked, VERDICT_COLORS[verdict])
    # A bar of one row among thousands is too short to show its colour, so its count shows it too.
    each = [colors.get(value, style.GREY) for value in drawn.index]
    bars = go.Bar(
        x=drawn.to_numpy(),
        orientation="h",
        marker_color=each,
        texttemplate="<b>%{x:,}</b>",
        textposition="outside",
        textfont_color=each,
        cliponaxis=False,
        hovertext=[style.plain(value, 120) for value in drawn.index],
        hoverinfo="text",
    )
    ticks = [style.plain(value, 28) for value in drawn.index]
    return style.figure(
        bars,
        height=min(HEIGHT + 40, 110 + 36 * len(drawn)),
        margin={"t": 8, "r": 44},
        xaxis_title=f"rows with each value of {style.plain(cells.name, 30)}",
        yaxis={"tickvals": list(range(len(drawn))), "ticktext": ticks},
    )


def _drawn(cells: pd.Series) -> Any:
    if cells.dtype.kind in "iufM":
        return np.asarray(cells)
    return [None if pd.isna(cell) else style.plain(cell, 30) for cell in cells]
