"""Points coloured by class or cluster."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from mapcore.plots import style

MOST_POINTS = 2_500
_SYMBOLS = ("circle", "square", "triangle-up", "star", "pentagon", "hexagram", "bowtie")


def group_scatter(
    x: np.ndarray,
    y: np.ndarray,
    groups: np.ndarray,
    names: Sequence[str],
    titles: tuple[str, str],
    rows: np.ndarray | None = None,
) -> go.Figure:
    """At most `MOST_POINTS` random points. ``rows`` are their positions in the table."""
    rows = np.arange(len(x)) if rows is None else rows
    drawn = np.random.default_rng(0).permutation(len(x))[:MOST_POINTS]
    traces = []
    for k, name in enumerate(style.short_names(names, 24)):
        mine = drawn[groups[drawn] == k]
        symbol = _SYMBOLS[k // len(style.SERIES) % len(_SYMBOLS)]
        traces.append(
            go.Scatter(
                x=x[mine],
                y=y[mine],
                customdata=rows[mine] + 1,
                name=name,
                mode="markers",
                marker={"color": style.series_color(k), "symbol": symbol, "opacity": 0.75},
                hovertemplate="row %{customdata}",
            )
        )
    across, up = map(style.plain, titles)
    return style.figure(*traces, xaxis_title=across, yaxis_title=up)
