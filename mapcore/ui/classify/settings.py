"""The settings panel."""

import pandas as pd
import streamlit as st

from mapcore.io import Table
from mapcore.ui import jobs
from mapcore.ui.classify.analysis import Settings
from mapcore.ui.text import show_notes

LEARNERS = {"ridge": "Ridge (fast)", "svm": "Linear SVM (the paper's)"}


def choose_labels(table: Table, source_key: str) -> list[str]:
    """The label columns. Each file keeps its own choice."""
    return st.multiselect(
        "Labels to predict",
        list(table.frame.columns),
        default=list(table.label_columns) or table.suggested_labels,
        key=f"classify-labels-{source_key}",
        persist_state="session",
        help="Several yes/no columns, or one column of tags or classes. "
        "The other columns are what the classifier learns from.",
    )


def apply_labels(table: Table, columns: list[str]) -> tuple[Table, pd.DataFrame]:
    """The table with those labels set apart, and the labels. With none, the page ends here."""
    if tuple(columns) != table.label_columns:
        table = table.with_labels(columns)
        show_notes(table.label_notes, "the labels")
    if table.labels is None:
        jobs.forget("classify")
        st.info(
            "Choose the columns to learn under **Labels to predict**: several yes/no columns, "
            "or one column of tags or classes.",
            icon=":material/sell:",
        )
        st.stop()
    return table, table.labels


def choose_settings() -> Settings:
    learner = st.selectbox(
        "Learner",
        list(LEARNERS),
        format_func=LEARNERS.__getitem__,
        key="classify-learner",
        persist_state="session",
        help="One is trained for each label, on the ATOM features.",
    )
    beta = st.slider(
        "Centres per row (β)",
        0.01,
        1.0,
        0.2,
        key="classify-beta",
        persist_state="session",
        help="At 0.2, a label with 100 rows gets 20 centres. More give detail and take longer.",
    )
    percent = st.slider(
        "Centres kept by fusion",
        5,
        100,
        85,
        step=5,
        format="%d%%",
        key="classify-keep",
        persist_state="session",
        help="Centres that lie closest to a denser centre are fused into it first.",
    )
    with st.expander("Advanced"):
        n_folds = st.slider(
            "Folds",
            2,
            10,
            5,
            key="classify-folds",
            persist_state="session",
            help="The rows are split into this many parts. Each is predicted from the others.",
        )
        seed = st.number_input(
            "Seed of the folds", 0, 2**31 - 1, key="classify-seed", persist_state="session"
        )
    return Settings(learner, beta, percent / 100, n_folds, seed)
