"""A table of objects, handed to the Explore page with a picture of each."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import streamlit as st

from mapcore.ui.data import sources
from mapcore.ui.explore.thumbnails import attach
from mapcore.ui.navigation import page
from mapcore.ui.text import literal

_NO_MEASUREMENT = re.compile(r"object|image|file|plane|[xy](_.+)?")


def offer_explore(name: str, make: Callable[[], tuple[pd.DataFrame, Sequence[np.ndarray]]]) -> None:
    """Draw the button, which asks first if it would replace an uploaded table.

    ``name`` has no ending. ``make`` gives the table, and thumbnails by the rows' positions.
    """
    label, icon = "Open in Explore", ":material/scatter_plot:"
    about = "See which objects are typical and which are strange."
    if (held := sources.uploaded_table_name()) is None:
        is_wanted = st.button(label, help=about, icon=icon, type="primary")
    else:
        with st.popover(label, icon=icon, type="primary"):
            st.markdown(
                f"The objects will replace {literal(held)}, with any repairs and marks on it.  \n"
                "To keep those, download them from Explore first."
            )
            is_wanted = st.button("Replace it")
    if is_wanted:
        _open(name, *make())


def _open(name: str, table: pd.DataFrame, thumbnails: Sequence[np.ndarray]) -> None:
    """Where an object lies and what it is called say nothing of its kind, so they are set aside."""
    aside = [column for column in table if _NO_MEASUREMENT.fullmatch(column)]
    attach(sources.offer_table(name, table, aside=aside), thumbnails)
    st.switch_page(page("explore"))
