"""A column before and after, as pairs of bars."""

from collections.abc import Mapping

import plotly.graph_objects as go

from mapcore.plots import style


def paired_bars(shares: Mapping[str, tuple[float, float]]) -> go.Figure:
    """Each sub-concept's share of the first table's rows, and of the second's."""
    sides = zip(("before", "after"), (style.faded(style.GREY, 0.7), style.INDIGO), strict=True)
    bars = [
        go.Bar(
            x=[pair[side] for pair in shares.values()],
            y=list(range(len(shares))),
            orientation="h",
            name=name,
            marker_color=color,
            hovertext=[style.plain(label) for label in shares],
            hovertemplate=f"%{{hovertext}}: %{{x:.1%}} of the rows {name}<extra></extra>",
            texttemplate="%{x:.0%}",
            textposition="outside",
            constraintext="none",
            cliponaxis=False,
        )
        for side, (name, color) in enumerate(sides)
    ]
    return style.figure(
        *bars,
        height=44 + 34 * max(len(shares), 2),
        margin_t=28,
        bargap=0.2,
        xaxis={"visible": False, "range": [0, 1.2 * max(map(max, shares.values()))]},
        yaxis={
            "tickvals": list(range(len(shares))),
            "ticktext": style.short_names(shares, 24),
            "autorange": "reversed",
            "showgrid": False,
        },
    )
