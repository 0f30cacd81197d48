"""What the canvas lays over the image: the classes, and where another stroke would help."""

import numpy as np

from mapcore.plots.images import hex_colors, score_picture
from mapcore.ui.brush import Layer
from mapcore.ui.segment.painting.teaching import SHADES, Labelling

_SHADE_COLORS = hex_colors(score_picture(np.linspace(0, 1, SHADES)))
_OUTLINE = 0  # no class has this label
_OUTLINED_SIDE = 100  # on a smaller picture, lines would hide the regions


def layers(labelling: Labelling, colors: dict[int, str], look_alikes: bool) -> list[Layer]:
    """Look-alikes get no outlines, which would hide small things."""
    full_size = labelling.full_size() if labelling.full_size.is_done else None
    tints = Layer(
        "Classes",
        "Wherever the tint is wrong, paint a stroke of the right class.",
        labelling.stamp,
        labelling.preview if look_alikes else _outlined(labelling.preview),
        {**colors, _OUTLINE: "white"},
        full_size,
    )
    title, hint = "Uncertainty", "Another stroke helps most where it is yellow."
    if look_alikes:
        title, hint = (
            "Where to paint next",
            "Paint where it is yellow: between classes (low purity).",
        )
    hint += " Dark purple is settled."
    return [tints, Layer(title, hint, labelling.stamp, labelling.uncertainty, _SHADE_COLORS)]


def _outlined(labels: np.ndarray) -> np.ndarray:
    outlined = labels.copy()
    if min(labels.shape) >= _OUTLINED_SIDE:
        outlined[:-1][labels[:-1] != labels[1:]] = _OUTLINE
        outlined[:, :-1][labels[:, :-1] != labels[:, 1:]] = _OUTLINE
    return outlined
