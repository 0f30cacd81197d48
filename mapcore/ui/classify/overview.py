"""The Data tab: a portrait of the table and its labels."""

import streamlit as st

from mapcore.errors import counted
from mapcore.multilabel.inspection.label_statistics import Portrait, co_occurrence, portray
from mapcore.plots.classify import labels as plots
from mapcore.ui import widgets
from mapcore.ui.classify.analysis import Data


def show(data: Data) -> None:
    portrait = portray(data.X, data.Y)
    _figures(portrait)
    counts = portrait.counts
    commonest = counts.head(plots.MOST_LABELS)
    left, right = widgets.stacking("classify-portrait", [1, 1.2])
    with left:
        st.markdown("**Rows with each label**")
        widgets.chart(plots.label_frequencies(commonest, portrait.n_rows), "classify-frequencies")
    with right:
        st.markdown("**Labels that go together** (co-occurrence)")
        if len(counts) > 1:
            shares = co_occurrence(data.Y[commonest.index])
            widgets.chart(plots.co_occurrence_map(shares), "classify-together")
            st.caption("Of the rows with the label at the left, the share with the one below too.")
        else:
            st.caption("This takes two labels or more.")
    if len(counts) > len(commonest):
        st.caption(f"Above are the {len(commonest)} commonest of {len(counts):,} labels.")
        widgets.chart(plots.frequency_tail(counts), "classify-tail")
    if portrait.n_unlabeled:
        st.caption(f"No label at all: {counted(portrait.n_unlabeled, 'row')}.")


def _figures(portrait: Portrait) -> None:
    figures = [
        ("Rows", f"{portrait.n_rows:,}", None),
        (
            "Features",
            f"{portrait.n_features:,}",
            f"{portrait.n_numeric:,} numeric; any others nominal.",
        ),
        ("Labels", f"{len(portrait.counts):,}", None),
        ("Labels per row", f"{portrait.cardinality:.3f}", "The paper's label cardinality."),
        ("Density", f"{portrait.density:.3f}", "Labels per row, as a share of all labels."),
        ("Label sets", f"{portrait.n_label_sets:,}", "Distinct combinations of labels."),
        ("Sets per row", f"{portrait.distinct_share:.3f}", "At 1, no combination recurs."),
    ]
    with st.container(horizontal=True, horizontal_alignment="distribute", border=True):
        for title, value, meaning in figures:
            st.metric(title, value, help=meaning, width="content")
