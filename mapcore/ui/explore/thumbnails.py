"""Pictures of the typical, the strange and the selected rows of a table of objects."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from mapcore.membership.inspection import query
from mapcore.ui.data.uploads import Request
from mapcore.ui.explore.analysis import Analysis, Marks
from mapcore.ui.explore.selection import selection_of

MOST_SHOWN = 10
_KEY = "explore-thumbnails"


def attach(request: Request, thumbnails: Sequence[np.ndarray]) -> None:
    """Keep a picture for each row of the requested table, and have Explore open on them."""
    st.session_state[_KEY] = request.files_digest, thumbnails
    st.session_state.pop("explore-tab", None)
    st.session_state["explore-tab-remembered"] = "What is typical?"


def show(analysis: Analysis, marks: Marks) -> None:
    digest, thumbnails = st.session_state.get(_KEY, (None, ()))
    frame = analysis.table.frame
    # A reading that skips rows would pair them with the wrong pictures.
    if digest != analysis.request.files_digest or len(thumbnails) != len(frame):
        return
    strangeness = analysis.strangeness(marks.cutoffs.noise_score)
    typical = marks.roles.seed if marks.roles.seed.any() else ~marks.roles.noise
    groups = {
        "Typical objects": (analysis.scores.typicality, typical),
        "Strange objects": (strangeness, marks.roles.noise),
        "Selected objects": (strangeness, selection_of(analysis).selected),
    }
    for title, (score, among) in groups.items():
        if not among.any():
            continue
        rows = query.highest(score, among, MOST_SHOWN)
        part = f"the first {len(rows)} of {among.sum():,}" if len(rows) < among.sum() else ""
        with st.container(gap="xsmall"):
            st.markdown(f"**{title}** &nbsp; :gray[:small[{part or ' '}]]")
            with st.container(horizontal=True, gap="xsmall"):
                for row in rows:
                    caption = f"row {row + 1}"
                    st.image(thumbnails[row], caption, 80, output_format="PNG", alt=caption)
