"""The page's tabs, the chosen segmentation, the three strategies side by side, and the download."""

import numpy as np
import streamlit as st

from mapcore.errors import counted
from mapcore.imaging import ImageAnalysis, Segmentation
from mapcore.io.image_export import label_png
from mapcore.plots import images
from mapcore.ui import widgets
from mapcore.ui.segment.pictures import show_picture
from mapcore.ui.segment.scores import show_roles, show_scores
from mapcore.ui.segment.settings import METHOD_TITLES, Settings
from mapcore.ui.segment.work import Comparison

_METHOD_ABOUT = {
    "all": "Plain fuzzy c-means.",
    "seeds": "Quick, but can miss a region with no seed.",
    "cleaned": "No noise or boundary pixels; starts from the seeds.",
}


def show_tabs(comparison: Comparison, settings: Settings) -> None:
    widgets.tabs(
        "segment-tab",
        {
            "Segments": lambda: show_segments(comparison, settings),
            "Typicality and purity": lambda: show_scores(comparison.analysis),
            "Seed, noise and boundary": lambda: show_roles(comparison),
        },
    )


def show_segments(comparison: Comparison, settings: Settings) -> None:
    analysis = comparison.analysis
    drawn = {m: _draw(analysis, result, settings.view) for m, result in comparison.results.items()}
    found = comparison.results[settings.method].n_segments
    original, segmented = st.columns(2)
    with original:
        st.markdown("**Photograph**")
        show_picture(analysis.pixels)
    with segmented:
        st.markdown(f"**{counted(found, 'segment')}** · {METHOD_TITLES[settings.method]}")
        show_picture(drawn[settings.method])
    if found < settings.n_segments:
        st.info(
            f"You asked for {settings.n_segments} segments, but the pixels that were clustered "
            f"are too alike to make more than {found}."
        )
    _show_working_size(analysis)
    _show_strategies(comparison, drawn)


def offer_label_map(result: Segmentation, name: str) -> None:
    def make() -> bytes:
        # Not .labels, which would keep a full-size array alive with the result.
        labels = result.labels_at(result.full_shape)
        return label_png(labels, images.segment_colors(result.n_segments))

    widgets.download("Label map (PNG)", make, name, f"labels-{result.method}.png")
    st.caption(f"{_size(result.full_shape)} pixels. Each pixel's value is its segment's number.")


def _show_working_size(analysis: ImageAnalysis) -> None:
    if analysis.shape != analysis.full_shape:
        st.caption(
            f"Analysed and shown at a working size of {_size(analysis.shape)} pixels. "
            f"The label map comes back at the full {_size(analysis.full_shape)}."
        )


def _show_strategies(comparison: Comparison, drawn: dict[str, np.ndarray]) -> None:
    st.subheader("The paper's three strategies", anchor=False)
    for column, (method, result) in zip(st.columns(3), comparison.results.items(), strict=True):
        with column:
            st.markdown(f"**{METHOD_TITLES[method]}** · {_duration(result.seconds)}")
            show_picture(drawn[method])
            st.caption(
                f"{counted(result.n_clustered, 'pixel')}, {counted(result.n_iter, 'update')}. "
                + _METHOD_ABOUT[method]
            )
    st.caption(
        "The times are for clustering alone. Measuring the pixels and scoring them, which the "
        f"strategies share, took {_duration(comparison.analysis.seconds)}."
    )


def _draw(analysis: ImageAnalysis, result: Segmentation, view: str) -> np.ndarray:
    labels = result.labels_at(analysis.shape)
    if view == "labels":
        return images.segment_colors()[labels]
    if view == "borders":
        return images.border_picture(analysis.pixels, labels)
    return images.mean_color_picture(analysis.pixels, labels)


def _size(shape: tuple[int, int]) -> str:
    return f"{shape[1]:,} × {shape[0]:,}"


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:,.0f}\N{NO-BREAK SPACE}ms" if seconds >= 0.001 else "under 1 ms"
