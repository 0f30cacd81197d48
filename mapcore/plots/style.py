"""The one palette and the one template.

The hues are Okabe and Ito's, which stay distinct under colour blindness, and are mid-toned so that
they read on light and dark pages. Figures leave text and background colours to the page's theme.
"""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

BLUE = "#0F7DC2"
VERMILION = "#D55E00"
AMBER = "#E6A700"
GREEN = "#009E73"
PINK = "#CC79A7"
SKY = "#56B4E9"
INDIGO = "#7B68C9"
OLIVE = "#999933"
GREY = "#8C939D"

ROLE_COLORS = {"ordinary": GREY, "seed": BLUE, "boundary": AMBER, "noise": VERMILION}
ROLE_SYMBOLS = {"ordinary": "circle", "seed": "circle", "boundary": "diamond", "noise": "x"}

SERIES = (GREEN, INDIGO, PINK, SKY, OLIVE, "#A6761D", "#44AA99", "#AA4499")
"""For sub-concepts, classes, methods and segments. The roles' colours are kept out of it."""

SCORE_SCALE = "Viridis"
"""For every amount from low to high: memberships, typicality, purity."""

_TEMPLATE = go.layout.Template(
    layout={
        "colorway": SERIES,
        "hoverlabel": {"namelength": -1},
        "xaxis": {"automargin": True, "zeroline": False},
        "yaxis": {"automargin": True, "zeroline": False},
    }
)


def figure(*traces: Any, height: int = 380, **layout: Any) -> go.Figure:
    """A figure in the house style; ``layout`` is as for ``update_layout``."""
    house = {
        "template": _TEMPLATE,
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 36, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
    }
    return go.Figure(list(traces), house).update_layout(**layout)


def series_color(index: int) -> str:
    return SERIES[index % len(SERIES)]


def steady_colors(shown: Iterable[str], ranked: Sequence[str]) -> dict[str, str]:
    """Distinct colours for at most ``len(SERIES)`` names.

    The first of ``ranked`` have theirs in every chart, and any others take those left over.

    >>> steady_colors(["other", "b"], ["a", "b"]) == {"b": SERIES[1], "other": SERIES[0]}
    True
    """
    own = dict(zip(ranked, SERIES, strict=False))
    wanted = {name: own.get(name) for name in shown}
    spare = (color for color in SERIES if color not in wanted.values())
    return {name: color or next(spare) for name, color in wanted.items()}


def faded(color: str, opacity: float) -> str:
    red, green, blue = hex_to_rgb(color)
    return f"rgba({red},{green},{blue},{opacity})"


def plain(text: object, most: int | None = None) -> str:
    """Users' text, cut to ``most`` characters, as Plotly will show it literally.

    >>> plain("<b>%{x}</b> $a$")
    '&lt;b&gt;&#37;{x}&lt;/b&gt; &#36;a&#36;'
    """
    text = str(text)
    if most and len(text) > most:
        text = text[: most - 1] + "…"
    return html.escape(text, quote=False).replace("%", "&#37;").replace("$", "&#36;")
