"""A table of objects, handed to the Explore page with a picture of each."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st

from mapcore.ui.data import sources
from mapcore.ui.explore.thumbnails import attach
from mapcore.ui.navigation import page

_NO_MEASUREMENT = re.compile(r"object|image|file|plane|[xy](_.+)?")


def open_in_explore(name: str, table: pd.DataFrame, thumbnails: Sequence[np.ndarray]) -> None:
    """Switch page. ``name`` has no ending, and ``thumbnails`` go by the rows' positions.

    Where an object lies and what it is called say nothing of its kind, so they are set aside.
    """
    aside = [column for column in table if _NO_MEASUREMENT.fullmatch(column)]
    attach(sources.offer_table(name, table, aside=aside), thumbnails)
    st.switch_page(page("explore"))
