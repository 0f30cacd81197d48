"""What fitted maps and segmentations show in a notebook. They import it only when asked to."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from io import BytesIO
from typing import Any

import numpy as np
import plotly.graph_objects as go
from PIL import Image

from mapcore.errors import check_choice, check_count, counted
from mapcore.membership import MembershipMap, find_cutoffs
from mapcore.membership.concepts import Concepts, NumericConcepts
from mapcore.plots import images, scatter, style
from mapcore.plots.explore.concepts import column_figure

MOST_COLUMNS, MOST_CONCEPTS = 40, 6
MOST_NUMBERED = 60


def roles_figure(model: MembershipMap, X: Any) -> go.Figure:
    """Typicality against purity, with a title that tells of any sampling."""
    scores = model.scores(X)
    roles = find_cutoffs(model.reference_scores_).apply(scores)
    figure, note = scatter.typicality_and_purity(scores, roles)
    return figure.update_layout(title={"text": note, "font_size": 13}, margin_t=80 if note else 36)


def concepts_figure(model: MembershipMap, X: Any, column: str | int) -> go.Figure:
    """One column's sub-concepts, with its name under the axis."""
    names = model.schema_.names
    if isinstance(column, str):
        check_choice("column", column, names)
        column = names.index(column)
    check_count("column", column, 0, len(names) - 1)
    figure = column_figure(model.concepts_[column], model.schema_.codes(X)[:, column], model.kind)
    note = figure.layout.xaxis.title.text
    title = style.plain(names[column], 60) + (f" ({note})" if note else "")
    return figure.update_layout(xaxis_title=title, height=340)


def concepts_table(names: Sequence[str], concepts: Sequence[Concepts]) -> str:
    """HTML with a line for each column: its sub-concepts' centres and shares of the rows."""
    lines = [
        (name, _described(column))
        for name, column in zip(names[:MOST_COLUMNS], concepts, strict=False)
    ]
    if len(names) > MOST_COLUMNS:
        lines.append(("…", counted(len(names) - MOST_COLUMNS, "more column")))
    left = ' style="text-align: left"'
    body = "".join(
        f"<tr><th{left}>{escape(a)}</th><td{left}>{escape(b)}</td></tr>" for a, b in lines
    )
    head = f"<tr><th{left}>Column</th><th{left}>Sub-concepts (share of rows)</th></tr>"
    # The classes keep Jupyter from reading text between dollar signs as a formula.
    return f'<table class="tex2jax_ignore mathjax_ignore"><thead>{head}</thead>{body}</table>'


def segments_png(pixels: np.ndarray, labels: np.ndarray) -> bytes:
    """Tinted segments, numbered where the picture has room for it."""
    picture = images.overlay_picture(pixels, labels, images.segment_colors())
    roomy = labels.max() < MOST_NUMBERED and min(labels.shape) >= 100
    return _png(images.numbered_picture(picture, labels) if roomy else picture)


def classes_png(pixels: np.ndarray, labels: np.ndarray, painted: np.ndarray | None) -> bytes:
    """Tinted classes, numbered from 0, in full colour where the mask ``painted`` is set."""
    picture = images.overlay_picture(pixels, labels, images.segment_colors())
    if painted is not None:
        picture[painted] = images.segment_colors()[labels[painted]]
    return _png(picture)


def picture_figure(png: bytes, names: Sequence[str] = ()) -> go.Figure:
    """A picture to zoom into, with a legend that names the first segment colours."""
    colors = images.hex_colors(images.segment_colors()).values()
    keys = [
        go.Scatter(
            x=[None],
            mode="markers",
            name=name,
            marker={"color": color, "size": 12, "symbol": "square"},
        )
        for name, color in zip(style.short_names(names, 24), colors, strict=False)
    ]
    source = f"data:image/png;base64,{b64encode(png).decode()}"
    picture = go.Image(source=source, zsmooth="fast", hoverinfo="skip")
    figure = style.figure(picture, *keys, height=520, showlegend=True, legend_itemclick=False)
    return figure.update_xaxes(visible=False).update_yaxes(visible=False)


def _described(column: Concepts) -> str:
    shares, names = column.usual["crisp"], list(column.names)
    if isinstance(column, NumericConcepts):
        for k, center in enumerate(column.centers):
            about = column.written_center(k) if column.is_date else f"{center:.5g}"
            names[k] = f"{names[k]} ≈ {about}" if names[k][0].isalpha() else column.title(k)
    shown = np.sort(np.argsort(-shares, kind="stable")[:MOST_CONCEPTS])
    parts = [f"{names[k][:40]} ({shares[k]:.0%})" for k in shown]
    if len(names) > len(shown):
        parts.append(f"and {len(names) - len(shown):,} rarer")
    return " · ".join(parts) or "no values"


def _png(pixels: np.ndarray) -> bytes:
    file = BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()
