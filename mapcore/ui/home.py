"""The Home page's pictures, each computed by the library from a sample."""

from collections.abc import Callable

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from mapcore import ATOMClassifier, MembershipMap, segment
from mapcore.datasets.samples import load_photo, load_table
from mapcore.plots import images, scatter, style
from mapcore.ui import widgets
from mapcore.ui.cache import shared
from mapcore.ui.navigation import page

PICTURE_HEIGHT = 300
FILMS_SHOWN = 5


def task(name: str, question: str, answer: str, draw: Callable[[], object]) -> None:
    """A card that leads to a page."""
    with st.container(border=True, height="stretch", gap="xsmall"):
        st.subheader(question, anchor=False)
        with st.container(key=f"picture-{name}"):
            draw()
        st.markdown(answer, width="stretch")
        st.space("stretch")
        if st.button(name.capitalize(), type="primary", icon=":material/arrow_forward:"):
            st.switch_page(page(name))


def draw_roles() -> None:
    widgets.chart(_roles_figure(), "home-roles")


def draw_segments() -> None:
    st.image(_segments_picture(), width="stretch", alt="A cup of coffee, divided into segments")


def draw_genres() -> None:
    widgets.chart(_genres_figure(), "home-genres")


@shared
def _roles_figure() -> go.Figure:
    points = load_table("clusters").features
    roles = MembershipMap(n_concepts=2).fit(points).roles(points, 0.15, 0.06, 0.05)
    x, y = (scatter.Axis("", cells.to_numpy()) for _, cells in points.items())
    figure = scatter.role_scatter(x, y, np.arange(len(points)), roles.codes)
    for trace in figure.data:
        trace.update(name=trace.name.split(" (")[0], showlegend=trace.name != "ordinary")
    return figure.update_layout(height=PICTURE_HEIGHT, xaxis_visible=False, yaxis_visible=False)


@shared
def _segments_picture() -> np.ndarray:
    pixels = load_photo("coffee").pixels
    return images.overlay_picture(
        pixels, segment(pixels, "regions").labels, images.segment_colors()
    )


@shared
def _genres_figure() -> go.Figure:
    films = load_table("films")
    assert films.labels is not None
    model = ATOMClassifier().fit(films.features[FILMS_SHOWN:], films.labels[FILMS_SHOWN:])
    heatmap = go.Heatmap(
        z=model.predict_proba(films.features[:FILMS_SHOWN]),
        x=list(films.labels),
        y=[f"film {number + 1}" for number in range(FILMS_SHOWN)],
        zmin=0,
        zmax=1,
        colorscale=style.SCORE_SCALE,
        showscale=False,
        texttemplate="%{z:.0%}",
        textfont_size=11,
        hoverinfo="skip",
        xgap=2,
        ygap=2,
    )
    return style.figure(
        heatmap,
        height=PICTURE_HEIGHT,
        xaxis_side="top",
        yaxis={"autorange": "reversed", "visible": False},
    )
