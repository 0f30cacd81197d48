"""Brush strokes as data.

``drawing`` has the types and their saved file, ``raster`` draws them into pixels, and ``sketch``
packs them into text short enough for an address.
"""

from mapcore.io.strokes.drawing import (
    ERASER,
    MAX_BYTES,
    MAX_CLASSES,
    MAX_NAME_LENGTH,
    ONE_PIXEL,
    Drawing,
    PaintClass,
    Stroke,
    from_fields,
    read_strokes,
    strokes_json,
    to_fields,
)

__all__ = [
    "ERASER",
    "MAX_BYTES",
    "MAX_CLASSES",
    "MAX_NAME_LENGTH",
    "ONE_PIXEL",
    "Drawing",
    "PaintClass",
    "Stroke",
    "from_fields",
    "read_strokes",
    "strokes_json",
    "to_fields",
]
