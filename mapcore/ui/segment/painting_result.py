"""From a drawing to its segmentation and overlays. Nothing here calls Streamlit."""

from dataclasses import dataclass

import numpy as np

from mapcore.imaging.strokes import StrokeCanvas, StrokeModel, StrokeSegmentation, segment_strokes
from mapcore.io.strokes import Drawing
from mapcore.io.strokes.raster import rasterize
from mapcore.plots.images import score_picture
from mapcore.ui.brush import Layer
from mapcore.ui.brush.pictures import indexed_url

_LEVELS = 24  # of uncertainty: few levels keep its picture small
_LEVEL_COLORS = {
    level: f"#{color.tobytes().hex()}"
    for level, color in enumerate(score_picture(np.linspace(0, 1, _LEVELS)))
}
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


def layers(result: StrokeSegmentation, colors: dict[int, str]) -> list[Layer]:
    """The tinted classes, and the uncertainty."""
    labels = result.working_labels
    outlined = labels.copy()
    if min(labels.shape) >= _OUTLINED_SIDE:
        outlined[:-1][labels[:-1] != labels[1:]] = _OUTLINE
        outlined[:, :-1][labels[:, :-1] != labels[:, 1:]] = _OUTLINE
    return [
        Layer(
            "Classes",
            indexed_url(outlined, {**colors, _OUTLINE: "white"}),
            "Wherever the tint is wrong, paint a stroke of the right class.",
        ),
        Layer(
            "Uncertainty",
            indexed_url(np.rint(result.uncertainty * (_LEVELS - 1)), _LEVEL_COLORS),
            "Another stroke helps most where it is yellow. Dark purple is settled.",
        ),
    ]
