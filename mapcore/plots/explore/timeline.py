"""A column through time, within the band that was expected of it."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mapcore.plots import style
from mapcore.plots.explore.findings import HEIGHT, VERDICT_COLORS

MOST_POINTS = 2_000


def timeline_figure(line: pd.DataFrame, found: pd.DataFrame, column: str) -> go.Figure:
    """``line`` is as `timeline` gives it, and ``found`` has the row and verdict of each finding.

    Of several groups, that of the first finding is drawn. A long line keeps the highest and the
    lowest value of each stretch.
    """
    if "column" in found:
        found = found[found["column"] == column]
    marked = found[["row", "verdict"]].merge(line, on="row")
    title = column
    if "group" in line and len(line):
        group = marked["group"].iloc[0] if len(marked) else line["group"].mode().iloc[0]
        line, marked = line[line["group"] == group], marked[marked["group"] == group]
        title = f"{column}, {group}"
    line = line.reset_index(drop=True)
    stretches = line.groupby(np.arange(len(line)) * (MOST_POINTS // 2) // max(len(line), 1))
    band = stretches.agg({"time": "first", "low": "min", "high": "max"})
    drawn = line.loc[np.union1d(stretches["value"].idxmin(), stretches["value"].idxmax())]

    def points(name: str, rows: pd.DataFrame, **look: object) -> go.Scatter:
        hover = "row %{customdata}<br>%{x}, %{y}<extra></extra>"
        numbers = (rows["row"] + 1).tolist()
        return go.Scatter(
            x=rows["time"], y=rows["value"], customdata=numbers, name=name, hovertemplate=hover
        ).update(**look)

    edge = {"x": band["time"], "mode": "lines", "line_width": 0, "hoverinfo": "skip"}
    shade = style.faded(style.SKY, 0.35)
    mode = "lines" if line["time"].is_unique else "markers"
    grey = {"line": {"color": style.GREY, "width": 1}, "marker": {"color": style.GREY, "size": 4}}
    traces = [
        go.Scatter(y=band["low"], showlegend=False, **edge),
        go.Scatter(y=band["high"], name="usual range", fill="tonexty", fillcolor=shade, **edge),
        points("value", drawn, mode=mode, **grey),
    ]
    for verdict, rows in marked.head(MOST_POINTS).groupby("verdict"):
        look = {"color": VERDICT_COLORS[str(verdict)], "size": 8, "symbol": "x"}
        traces.append(points(str(verdict), rows, mode="markers", marker=look))
    return style.figure(
        *traces, height=HEIGHT, yaxis_title=style.plain(title, 40), legend_traceorder="normal"
    )
