"""Fuzzy c-means as an animation: the centres' paths beside the falling objective."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from mapcore.membership import fcm
from mapcore.plots.animation import Step, animate
from mapcore.plots.style import GREY, faded, figure, series_color

_POINTS, _CENTERS, _OBJECTIVE = 0, 2, 4


def steps_of_c_means(
    points: np.ndarray, history: Sequence[fcm.Clustering], m: float, height: int
) -> go.Figure:
    """Each point has the colour of its nearest centre, and is paler the more it is shared."""
    paths = np.stack([state.centers for state in history], axis=1)
    colors = [series_color(index) for index in range(len(paths))]
    joined = np.pad(paths, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan).reshape(-1, 2)
    objectives = [state.objective for state in history]
    by_center = {"colorscale": colors, "cmin": 0, "cmax": len(colors) - 1}
    diamond = {"symbol": "diamond", "size": 18, "line": {"color": "white", "width": 2}}
    curve = {"xaxis": "x2", "yaxis": "y2", "hovertemplate": "%{y:,.1f}<extra></extra>"}
    fonts = {"tickfont_size": 14, "title_font_size": 14, "title_standoff": 2}
    plane = {"showgrid": False, "constrain": "domain", **fonts}
    low, high = points.min(axis=0) - 0.4, points.max(axis=0) + 0.4
    drawn = figure(
        go.Scatter(
            x=points[:, 0],
            y=points[:, 1],
            mode="markers",
            marker={"size": 6, "line_width": 0, **by_center},
            hoverinfo="none",
        ),
        go.Scatter(x=joined[:, 0], y=joined[:, 1], mode="lines", line_color=GREY, hoverinfo="skip"),
        go.Scatter(mode="markers", marker={"color": colors, **diamond}, hoverinfo="skip"),
        go.Scatter(y=objectives, mode="lines", line_color=faded(GREY, 0.5), **curve),
        go.Scatter(mode="lines+markers", line={"color": GREY, "width": 3}, marker_size=8, **curve),
        height=height,
        showlegend=False,
        xaxis={"domain": (0, 0.44), "range": (low[0], high[0]), **plane},
        yaxis={"scaleanchor": "x", "range": (low[1], high[1]), **plane},
        xaxis2={"domain": (0.55, 1), "anchor": "y2", "title_text": "Step", **fonts},
        yaxis2={"anchor": "x2", "title_text": "Objective", **fonts},
    )
    margin = 0.05 * len(history)
    drawn.update_layout(
        xaxis2_range=(-margin, len(history) - 1 + margin),
        xaxis2_dtick=max(len(history) // 5, 1),
        yaxis2_range=(0, 1.08 * objectives[0]),
    )
    return animate(drawn, [_step(points, state, m, objectives) for state in history])


def _step(points: np.ndarray, state: fcm.Clustering, m: float, objectives: list[float]) -> Step:
    labels = fcm.soft_labels(fcm.squared_distances(points, state.centers), m)
    shade = {"color": labels.argmax(axis=0).tolist(), "opacity": labels.max(0).round(2).tolist()}
    x, y = state.centers.T.tolist()
    return Step(
        f"Step {state.n_iter} of {len(objectives) - 1}: objective {state.objective:,.1f}",
        {
            _POINTS: {"marker": shade},
            _CENTERS: {"x": x, "y": y},
            _OBJECTIVE: {"y": objectives[: state.n_iter + 1]},
        },
    )
