"""Lists of rows: with the map's findings, or as text."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from mapcore.io import export
from mapcore.plots import style
from mapcore.plots.scatter import ROLE_TITLES
from mapcore.quality.problems import shown
from mapcore.ui import widgets

ROW_HEIGHT, _HEADER_HEIGHT = 28, 35
_COLUMNS = ["role", "rows", "reason", "cleaning", "outlier_score", "typicality", "purity"]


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
        "reason": st.column_config.TextColumn(width=480),
    }
    numbered = listing.set_axis(rows + 1).rename_axis("row")
    return widgets.table(numbered, column_config=formats, **options)


def height_of(n_lines: int, most: int) -> int:
    """The height of a list that shows at most ``most`` lines, and a sliver of the next."""
    return _HEADER_HEIGHT + ROW_HEIGHT * min(n_lines, most) + 10 * (n_lines > most)


def tick_clicked(key: str) -> list[int]:
    """The ticked lines of a list. A click on a cell ticks its line in place of the others."""
    picked = st.session_state[key]["selection"]
    if not (clicked := [line for line, _ in picked["cells"]]):
        return list(picked["rows"])
    st.session_state[key] = {"selection": {"rows": clicked, "cells": []}}
    return clicked


def cell_text(cell: Any) -> str:
    """A value as a person would write it.

    >>> cell_text(0.1 + 0.2), cell_text(None), cell_text(pd.Timestamp("2024-03-01"))
    ('0.3', '', '2024-03-01')
    """
    if pd.api.types.is_scalar(cell) and pd.isna(cell):
        return ""
    if isinstance(cell, pd.Timestamp):
        return str(cell).removesuffix(" 00:00:00")
    return shown(cell, 15) if isinstance(cell, float) else str(cell)


def as_text(cells: pd.DataFrame) -> pd.DataFrame:
    texts = {name: [cell_text(cell) for cell in column] for name, column in cells.items()}
    return pd.DataFrame(texts, cells.index)
