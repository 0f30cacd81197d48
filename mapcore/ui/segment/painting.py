"""The Paint mode: strokes on the photograph, and the segmentation that follows them."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import streamlit as st

from mapcore.imaging.strokes import (
    StrokeCanvas,
    StrokeModel,
    StrokeSegmentation,
    prepare_strokes,
    segment_strokes,
)
from mapcore.io import models
from mapcore.io.images import Photo
from mapcore.io.source import Source
from mapcore.io.strokes import MAX_BYTES, Drawing, read_strokes, strokes_json
from mapcore.io.strokes.raster import rasterize
from mapcore.plots.images import hex_colors, score_picture
from mapcore.ui import brush, jobs, widgets
from mapcore.ui.brush.pictures import indexed_url
from mapcore.ui.data.uploads import Loaded, uploader
from mapcore.ui.segment import exports
from mapcore.ui.segment.painting_examples import EXAMPLES, example_drawing
from mapcore.ui.text import explain, guarded, show_error

FIRST_CLASSES = ("Subject", "Background")
_BY_LOOKS = "paint-by-looks"
_SHADES = 24  # of uncertainty: few shades keep its picture small
_SHADE_COLORS = hex_colors(score_picture(np.linspace(0, 1, _SHADES)))
_OUTLINE = 0  # no class has this label
_OUTLINED_SIDE = 100  # on a smaller picture, lines would hide the regions


@dataclass(frozen=True, eq=False)
class Painted:
    """A drawing, the classes that it leaves visible, and with two or more, the segmentation."""

    drawing: Drawing
    names: dict[int, str]
    result: StrokeSegmentation | None

    @property
    def next_step(self) -> str:
        """What to do while there is no result."""
        if not self.names:
            return "Paint a stroke on your subject. Then choose another class and paint the rest."
        (name,) = self.names.values()
        verb = "choose" if len(self.drawing.classes) > 1 else "add"
        return f"Only “{name}” is painted. Now {verb} another class and paint something else."

    @property
    def model(self) -> StrokeModel | None:
        return self.result.model.with_names(self.names) if self.result else None


def follow(canvas: StrokeCanvas, drawing: Drawing, by_looks: bool = False) -> Painted:
    """Segment at the working size."""
    strokes = rasterize(drawing, canvas.shape)
    counts = np.bincount(strokes.ravel(), minlength=max(drawing.names) + 1)
    names = {label: name for label, name in drawing.names.items() if counts[label]}
    result = segment_strokes(canvas, strokes, by_looks=by_looks) if len(names) > 1 else None
    return Painted(drawing, names, result)


def full_labels(result: StrokeSegmentation, drawing: Drawing) -> np.ndarray:
    """The full-size label map. The working size blurs strokes, so they are painted on again."""
    strokes = rasterize(drawing)
    return np.where(strokes > 0, strokes, result.labels)


def layers(result: StrokeSegmentation, colors: dict[int, str]) -> list[brush.Layer]:
    """The tinted classes, and the uncertainty."""
    labels = result.working_labels
    outlined = labels.copy()
    if min(labels.shape) >= _OUTLINED_SIDE:
        outlined[:-1][labels[:-1] != labels[1:]] = _OUTLINE
        outlined[:, :-1][labels[:, :-1] != labels[:, 1:]] = _OUTLINE
    return [
        brush.Layer(
            "Classes",
            indexed_url(outlined, {**colors, _OUTLINE: "white"}),
            "Wherever the tint is wrong, paint a stroke of the right class.",
        ),
        brush.Layer(
            "Uncertainty",
            indexed_url(np.rint(result.uncertainty * (_SHADES - 1)), _SHADE_COLORS),
            "Another stroke helps most where it is yellow. Dark purple is settled.",
        ),
    ]


@dataclass
class _PaintState:
    """One image's strokes, what they last taught, and how the last file of strokes fared."""

    board: brush.Board
    model: StrokeModel | None = None
    error: str | None = None
    note: str | None = None


def show(loaded: Loaded[Photo]) -> None:
    """Draw the canvas, its tools and the downloads."""
    work = partial(prepare_strokes, loaded.data.pixels)
    canvas = jobs.run("paint", loaded.key, work, "Preparing the image", shared=loaded.is_sample)
    if canvas is not None:
        _editor(loaded, canvas)


def taught(loaded: Loaded[Photo]) -> StrokeModel | None:
    """What the strokes on this image taught, once two classes are painted."""
    return _state(loaded).model


def class_colors(loaded: Loaded[Photo]) -> dict[int, str]:
    return _state(loaded).board.drawing.colors


def _state(loaded: Loaded[Photo]) -> _PaintState:
    height, width = loaded.data.pixels.shape[:2]
    fresh = _PaintState(brush.Board(brush.new_drawing(width, height, FIRST_CLASSES)))
    return st.session_state.setdefault(f"painting-{loaded.file_key}", fresh)


@st.fragment
def _editor(loaded: Loaded[Photo], canvas: StrokeCanvas) -> None:
    with guarded():
        state, photo = _state(loaded), loaded.data
        painted = _follow(loaded.key, canvas, state.board)
        drawing, result = painted.drawing, painted.result
        state.model = model = painted.model
        brush.canvas(
            state.board,
            f"brush-{loaded.key}",
            pixels=photo.pixels,
            layers=layers(result, drawing.colors) if result else (),
            hint="" if result else painted.next_step,
        )
        _stroke_files(loaded, state)
        if result and model:
            get_labels = partial(full_labels, result, drawing)
            exports.show(
                photo, get_labels, painted.names, drawing.colors, key=f"painted-{loaded.key}"
            )


def _follow(key: str, canvas: StrokeCanvas, board: brush.Board) -> Painted:
    """Segment only if the drawing has changed. One result is kept, as it may be full-size."""
    last_key, last = st.session_state.get("last-painted", (None, None))
    by_looks = bool(st.session_state.get(_BY_LOOKS))
    if last_key != (key, by_looks) or last.drawing != board.drawing:
        last = follow(canvas, board.drawing, by_looks)
        st.session_state["last-painted"] = ((key, by_looks), last)
    return last


def _stroke_files(loaded: Loaded[Photo], state: _PaintState) -> None:
    photo, board = loaded.data, state.board
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle(
            "Find look-alikes",
            help="Label everything that looks like a stroke, joined to it or not: one painted coin "
            "finds all the coins. Other images are always labelled this way.",
            **widgets.kept(_BY_LOOKS),
        )
        if loaded.is_sample and photo.name in EXAMPLES:
            st.button(
                "Example strokes",
                icon=":material/gesture:",
                type="secondary" if board.drawing.strokes else "primary",
                on_click=lambda: board.replace(example_drawing(photo)),
            )
        with st.popover("Load strokes", icon=":material/upload:"):
            uploader(
                "A file made by Save strokes. Undo brings back the present strokes.",
                f"strokes-{loaded.key}",
                lambda files: _load(state, files[0]),
                max_upload_size=MAX_BYTES // 2**20,
            )
            if state.error:
                show_error(state.error)
            elif state.note:
                st.success(state.note)
        if board.drawing.strokes:
            widgets.download(
                "Save strokes", lambda: strokes_json(board.drawing), photo.name, "strokes.json"
            )
        if model := state.model:
            widgets.download(
                "What the strokes taught",
                partial(models.to_bytes, model),
                photo.name,
                "strokes.mapcore",
            )


def _load(state: _PaintState, file: Source) -> None:
    present = state.board.drawing
    try:
        saved = read_strokes(file)
        state.board.replace(saved.resized(present.width, present.height))
    except Exception as error:
        state.error = explain(error)
        return
    state.error, state.note = None, "The strokes were loaded."
    if (saved.width, saved.height) != (present.width, present.height):
        state.note += f" They were scaled from {saved.width:,} × {saved.height:,} pixels."
