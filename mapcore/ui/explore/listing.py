"""The one way to list rows with their findings."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from mapcore.io import export
from mapcore.plots import style
from mapcore.plots.scatter import ROLE_TITLES
from mapcore.ui import widgets

_COLUMNS = ["role", "reason", "cleaning", "outlier_score", "typicality", "purity"]


def show(findings: pd.DataFrame, frame: pd.DataFrame, rows: np.ndarray, **options: Any) -> Any:
    """The ``findings`` of these ``rows`` of ``frame``, and then the rows' own cells."""
    results = findings.filter(_COLUMNS).assign(role=[[role] for role in findings["role"]])
    results = results.rename(columns={"outlier_score": "outlier score"})
    listing = export.with_columns(results, frame.iloc[rows])
    score = st.column_config.NumberColumn(format="%.2f")
    formats = dict.fromkeys(["outlier score", "typicality", "purity"], score) | {
        "role": st.column_config.MultiselectColumn(
            options=list(style.ROLE_COLORS),
            color=[style.faded(color, 0.3) for color in style.ROLE_COLORS.values()],
            format_func=lambda role: ROLE_TITLES[role].partition(" (")[0],
            width=100,
        ),
        "reason": st.column_config.TextColumn(width=560),
    }
    numbered = listing.set_axis(rows + 1).rename_axis("row")
    return widgets.table(numbered, column_config=formats, **options)
