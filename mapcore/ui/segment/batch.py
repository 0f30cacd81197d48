"""The Several images tab: the same segmentation for many files, and a zip of the results."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import streamlit as st

from mapcore.errors import counted
from mapcore.io.images import Photo, batch
from mapcore.io.images.batch import Labeler, Outcome, Recipe
from mapcore.io.source import Source
from mapcore.plots.images import color_table, overlay_picture, segment_colors
from mapcore.ui import jobs, widgets
from mapcore.ui.data.uploads import Loaded, choose_file, choose_files
from mapcore.ui.segment import exports, painting, pictures, settings
from mapcore.ui.text import literal

_SLOT, _ORDER = "segment-batch", "segment-batch-order"
_MOST_PREVIEWS = 6
_WAYS = {
    "automatic": "Automatically",
    "painted": "As my strokes taught",
    "saved": "As a saved file taught",
}


@dataclass(frozen=True, eq=False)
class _Order:
    """A press of the button. It equals only itself, so later changes of setting leave it be."""

    files: tuple[Source, ...]
    make_labeler: Callable[[], Labeler]
    label_format: str
    colors: np.ndarray

    def run(self) -> tuple[list[Outcome], bytes, list[np.ndarray]]:
        """The outcomes, the zip, and small copies of the first overlays."""
        previews: list[np.ndarray] = []

        def draw(pixels: np.ndarray, labels: np.ndarray, colors: np.ndarray) -> np.ndarray:
            overlay = overlay_picture(pixels, labels, colors)
            if len(previews) < _MOST_PREVIEWS:
                previews.append(pictures.fit(overlay, pictures.SMALL))
            return overlay

        recipe = Recipe(self.make_labeler(), draw, self.colors, self.label_format)
        return *batch.segment_to_zip(self.files, recipe), previews


def show(loaded: Loaded[Photo]) -> None:
    result_panel, settings_panel = widgets.result_and_settings()
    with settings_panel:
        make_labeler = _choose_labeler(loaded)
        st.caption("Format of the label maps")
        label_format = exports.choose_label_format()

    with result_panel:
        st.markdown("Segment many photographs alike, and get a label map and an overlay for each.")
        files = choose_files("Images", "batch", "Each upload adds to the list.")
        label = f"Segment {counted(len(files), 'image')}" if files else "Segment the images"
        ready = bool(files and make_labeler)
        if st.button(label, type="primary", disabled=not ready) and make_labeler:
            painted = st.session_state["segment-batch-way"] == "painted"
            colors = color_table(painting.class_colors(loaded)) if painted else segment_colors()
            st.session_state[_ORDER] = _Order(files, make_labeler, label_format, colors)
        order = st.session_state.get(_ORDER)
        if order and (done := jobs.run(_SLOT, order, order.run, "Segmenting")):
            _show_outcomes(*done)


def _choose_labeler(loaded: Loaded[Photo]) -> Callable[[], Labeler] | None:
    way = widgets.radio("Segment them", _WAYS, "segment-batch-way")
    if way == "automatic":
        cut = settings.choose_cut()
        return partial(batch.automatic_labeler, cut.method, cut.n_segments, cut.detail)
    if way == "saved":
        saved = choose_file(
            "What strokes taught",
            "taught",
            "Saved from the Paint tab with What the strokes taught.",
        )
        if not saved:
            return None
        return lambda: batch.taught_labeler(batch.load_stroke_model(saved.file))
    model = painting.taught(loaded)
    if model is None:
        st.info("First paint at least two classes on this photograph, in the Paint tab.")
        return None
    return partial(batch.taught_labeler, model)


def _show_outcomes(outcomes: list[Outcome], archive: bytes, previews: list[np.ndarray]) -> None:
    problems = [outcome.problem for outcome in outcomes if outcome.problem]
    n_done = len(outcomes) - len(problems)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{n_done:,} of {counted(len(outcomes), 'image')} segmented**")
        if n_done:
            widgets.download("All results (zip)", lambda: archive, "segment", "results.zip")
    if problems:
        st.warning("Skipped:\n" + "\n".join(f"- {literal(problem)}" for problem in problems))
    grid = st.container(key="cards-segment-batch")
    for outcome, preview in zip((o for o in outcomes if not o.problem), previews, strict=False):
        with grid.container(gap="xsmall"):
            pictures.show_picture(preview, "An overlay")
            st.caption(literal(outcome.overlay))
    table = batch.summary(outcomes)
    table.columns = [name.replace("_", " ").capitalize() for name in table]
    widgets.table(table, hide_index=True)
