"""The scores, the centres, the predictions and the downloads."""

import math

import numpy as np
import pandas as pd
import streamlit as st

from mapcore.errors import counted
from mapcore.io import Table
from mapcore.multilabel.metrics import METRICS
from mapcore.plots import multilabel as plots
from mapcore.ui import widgets
from mapcore.ui.classify.analysis import (
    Analysis,
    check_features_fit,
    features_table,
    predictions_table,
)
from mapcore.ui.text import guarded, show_notes

MOST_ROWS_LISTED = 1000


def show_scores(analysis: Analysis) -> None:
    st.markdown(
        f"**How well it predicts rows that it has not seen** · {len(analysis.folds)}-fold "
        "cross-validation, mean ± deviation",
        help="“Guessing” ignores the features and gives every row each label's frequency.",
    )
    mean, deviation = analysis.summary.loc["macro_auc"]
    if mean - deviation <= 0.5:
        st.warning("This is no better than guessing: the columns say little about these labels.")
    names = list(METRICS)
    for line in (names[:3], names[3:]):
        for card, name in zip(st.columns(3, border=True), line, strict=True):
            with card, st.container(gap=None):
                _show_score(name, analysis)
    show_notes(analysis.notes, "training and scoring")


def _show_score(name: str, analysis: Analysis) -> None:
    metric = METRICS[name]
    mean, deviation = analysis.summary.loc[name]
    if math.isnan(mean):
        st.metric(metric.title, "–")
        st.caption("Not defined: the test rows had no present and absent labels to compare.")
        return
    spread = "" if math.isnan(deviation) else f" :gray[:small[± {deviation:.3f}]]"
    st.metric(metric.title, f"{mean:.3f}{spread}")
    st.caption(
        f"{metric.meaning} {'Higher' if metric.higher_is_better else 'Lower'} is better; "
        f"guessing gives {analysis.guessing.loc[name, 'mean']:.3f}."
    )


def show_centers(table: Table, analysis: Analysis) -> None:
    widgets.chart(plots.centers_before_and_after(analysis.layout), "classify-centers")
    shown, n_rows = len(analysis.layout.rows), len(table.frame)
    dots = "the rows" if shown == n_rows else f"{shown:,} evenly spaced rows of {n_rows:,}"
    st.caption(
        "ATOM sums up each label's rows by a few centres, fuses those that nearly coincide, and "
        f"describes every row by where it lies among the rest. Small grey dots are {dots}. "
        "The map flattens all columns into two, so it understates distances."
    )


def show_counts(analysis: Analysis) -> None:
    widgets.chart(plots.centers_per_label(analysis.layout), "classify-counts")
    cut = len(analysis.layout.counts) > plots.MOST_BARS
    st.caption(
        "A label with more rows gets more centres. Every label's learner uses all that are kept."
        + (f" These are the {plots.MOST_BARS} labels with the most." if cut else "")
    )


def show_predictions(table: Table, labels: pd.DataFrame, analysis: Analysis) -> None:
    first = analysis.predictions.head(MOST_ROWS_LISTED)
    truth = labels.head(MOST_ROWS_LISTED).to_numpy(dtype=bool)
    predicted = first.filter(regex="^predicted_").to_numpy(dtype=bool)
    names = labels.columns.to_numpy()
    chances = first.filter(regex="^probability_")
    listing = pd.DataFrame(
        {
            "Row": np.arange(len(first)) + 1,
            "True labels": [", ".join(names[row]) for row in truth],
            "Predicted": [", ".join(names[row]) for row in predicted],
            "Mistakes": (truth != predicted).sum(axis=1),
        }
    )
    formats = {
        column: st.column_config.NumberColumn(f"P({name})", format="%.2f")
        for column, name in zip(chances.columns, names, strict=True)
    }
    st.dataframe(listing.join(chances), hide_index=True, column_config=formats)
    cut = len(table.frame) > len(first)
    st.caption(
        "Each row was predicted by a model that had not seen it. A label is predicted when its "
        "probability, P, is above one half."
        + (f" These are the first {counted(len(first), 'row')}; the download has all." * cut)
    )


def show_downloads(table: Table, analysis: Analysis) -> None:
    with st.container(horizontal=True):
        widgets.table_format(len(table.frame))
        widgets.download_table(
            "Predictions", lambda: predictions_table(table, analysis), table.name, "predictions"
        )
        with guarded():
            check_features_fit(table, analysis)
            widgets.download_table(
                "ATOM features",
                lambda: features_table(table, analysis),
                table.name,
                "atom-features",
            )
    st.caption(
        "The features were learned from every row's labels, so a model tested on these same rows "
        "will look better than it is."
    )
