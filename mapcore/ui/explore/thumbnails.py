"""Pictures of the typical, the strange and the selected rows of a table of objects."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from mapcore.membership.inspection import query
from mapcore.ui.data.uploads import Request
from mapcore.ui.explore.analysis import Analysis, Marks

LEAST_SHOWN, MOST_SHOWN = 5, 10
_KEY = "explore-thumbnails"


def attach(request: Request, thumbnails: Sequence[np.ndarray]) -> None:
    """Keep a picture for each row of the requested table, and have Explore open on them."""
    st.session_state[_KEY] = request.files_digest, thumbnails
    st.session_state.pop("explore-tab", None)
    st.session_state["explore-tab-remembered"] = "What is typical?"


def show_extremes(analysis: Analysis, marks: Marks) -> None:
    if not (thumbnails := _attached(analysis)):
        return
    roles, left = marks.roles, np.ones(len(thumbnails), bool)
    strangeness = analysis.strangeness(marks.cutoffs.noise_score)
    strangest = query.highest(strangeness, left, _count(roles.noise))
    left[strangest] = False
    typical = query.highest(analysis.scores.typicality, left, _count(roles.seed))
    galleries = {"The most typical objects": typical, "The strangest objects": strangest}
    for column, (title, rows) in zip(st.columns(2), galleries.items(), strict=True):
        with column:
            _gallery(title, thumbnails, rows)


def show_selected(analysis: Analysis, marks: Marks) -> None:
    if (thumbnails := _attached(analysis)) and marks.selected.any():
        strangeness = analysis.strangeness(marks.cutoffs.noise_score)
        rows = query.highest(strangeness, marks.selected, MOST_SHOWN)
        _gallery(f"{len(rows)} of {marks.selected.sum():,} selected", thumbnails, rows)


def _count(role: np.ndarray) -> int:
    return min(max(int(role.sum()), LEAST_SHOWN), MOST_SHOWN, (len(role) + 1) // 2)


def _attached(analysis: Analysis) -> Sequence[np.ndarray]:
    digest, thumbnails = st.session_state.get(_KEY, (None, ()))
    # A reading that skips rows would pair them with the wrong pictures.
    fits = digest == analysis.request.files_digest and len(thumbnails) == len(analysis.codes)
    return thumbnails if fits else ()


def _gallery(title: str, thumbnails: Sequence[np.ndarray], rows: np.ndarray) -> None:
    with st.container(gap="xsmall"):
        st.markdown(f"**{title}**")
        with st.container(horizontal=True, gap="xsmall"):
            for row in rows:
                caption = f"row {row + 1}"
                st.image(thumbnails[row], caption, 66, output_format="PNG", alt=caption)
