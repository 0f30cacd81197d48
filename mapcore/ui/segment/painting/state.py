"""Each image's strokes and mode, kept for the whole visit."""

from dataclasses import dataclass, field, replace

import streamlit as st

from mapcore.imaging.raster import Raster, as_raster
from mapcore.io.images import Photo
from mapcore.io.strokes import MAX_CLASSES, Drawing
from mapcore.ui import brush
from mapcore.ui.data.uploads import Loaded, Request

FIRST_CLASSES = ("Subject", "Background")
MOST_IMAGES = 12
"""Only so many painted images, those opened last, keep their pixels to learn from."""


@dataclass(eq=False)
class Painting:
    """One image's strokes, how they are followed, and how the last file of strokes fared."""

    board: brush.Board
    raster: Raster | None = None
    look_alikes: bool | None = None  # None until the image has been looked at
    with_others: bool = False
    error: str | None = None
    note: str | None = None


@dataclass
class _Paintings:
    """By file and plane, in the order of opening: a new scale or channel keeps the strokes."""

    by_image: dict[tuple[str, int | str], Painting] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)


def painting_of(loaded: Loaded[Photo]) -> Painting:
    """The open image's painting, which is blank at first."""
    kept = _paintings()
    raster = getattr(loaded.data, "raster", None) or as_raster(loaded.data.pixels)
    if loaded.key not in kept.digests:
        files = loaded.request.files
        kept.digests[loaded.key] = Request(files).digest if files else loaded.data.name
    image = kept.digests[loaded.key], raster.plane
    height, width = raster.pixels.shape[:2]
    blank = Painting(brush.Board(brush.new_drawing(width, height, FIRST_CLASSES)))
    painting = kept.by_image.pop(image, blank)
    painted = [other for other in kept.by_image.values() if other.board.drawing.strokes]
    for other in set(kept.by_image.values()).difference(painted[-MOST_IMAGES:]):
        other.raster = None
    painting.raster, kept.by_image[image] = raster, painting
    return painting


def others(painting: Painting) -> list[tuple[Raster, Drawing]]:
    """The other painted images that have the same channels."""
    channels = painting.raster and painting.raster.channel_names
    return [
        (other.raster, other.board.drawing)
        for other in _paintings().by_image.values()
        if other is not painting and other.raster and other.raster.channel_names == channels
    ]


def with_classes_of(drawing: Drawing, sources: list[Drawing]) -> Drawing:
    """The drawing, with a class for each name that is painted in the sources.

    Classes that are as they began, on an image with no strokes, give way.
    """
    blank = drawing == brush.new_drawing(drawing.width, drawing.height, FIRST_CLASSES)
    classes = [] if blank else list(drawing.classes)
    for source in sources:
        for kind in source.painted_classes:
            if len(classes) < MAX_CLASSES and all(kind.name != own.name for own in classes):
                classes.append(brush.fitted_in(kind, classes))
    return replace(drawing, classes=tuple(classes) or drawing.classes)


def _paintings() -> _Paintings:
    return st.session_state.setdefault("paintings", _Paintings())
