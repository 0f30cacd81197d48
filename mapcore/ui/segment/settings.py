"""The Segment page's controls."""

from dataclasses import dataclass

import streamlit as st

from mapcore.imaging.analysis import ROLE_SHARE
from mapcore.imaging.segmentation import PAPER_SEGMENTS

METHOD_TITLES = {"all": "All pixels", "seeds": "Seeds only", "cleaned": "Cleaned and seeded"}
VIEW_TITLES = {"mean": "Mean colours", "labels": "Label colours", "borders": "Borders"}
_ROLE_HELP = {
    "seed": "The most typical pixels: the only ones that Seeds only clusters.",
    "noise": "The least typical pixels, which Cleaned and seeded leaves out.",
    "boundary": "The least pure pixels, which Cleaned and seeded leaves out.",
}


@dataclass(frozen=True)
class Settings:
    """``n_segments`` and ``shares`` (seed, noise, boundary) refit; the others only redraw."""

    n_segments: int
    shares: tuple[float, ...]
    method: str
    view: str


def choose_settings() -> Settings:
    n_segments = st.slider(
        "Segments",
        2,
        16,
        PAPER_SEGMENTS,
        key="segment-count",
        help="Groups of similar colour and texture (clusters). One can cover several patches.",
        persist_state="session",
    )
    method = st.radio(
        "Strategy",
        list(METHOD_TITLES),
        index=list(METHOD_TITLES).index("cleaned"),
        format_func=METHOD_TITLES.__getitem__,
        key="segment-method",
        help="Which of the three is shown beside the photograph and downloaded.",
        persist_state="session",
    )
    view = st.radio(
        "Show segments as",
        list(VIEW_TITLES),
        format_func=VIEW_TITLES.__getitem__,
        key="segment-view",
        persist_state="session",
    )
    with st.expander("Advanced"):
        shares = tuple(_share(role) for role in _ROLE_HELP)
    return Settings(n_segments, shares, method, view)


def _share(role: str) -> float:
    percent = st.slider(
        f"{role.capitalize()} pixels",
        1 if role == "seed" else 0,
        30,
        round(100 * ROLE_SHARE),
        format="%d%%",
        key=f"segment-{role}",
        help=_ROLE_HELP[role],
        persist_state="session",
    )
    return percent / 100
