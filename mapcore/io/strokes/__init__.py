"""Brush strokes as data: saved, drawn into pixels, or carried in an address."""

from mapcore.io.strokes.drawing import (
    ERASER,
    MAX_BYTES,
    MAX_CLASSES,
    MAX_NAME_LENGTH,
    MAX_POINTS,
    MAX_STROKES,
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
    "MAX_POINTS",
    "MAX_STROKES",
    "Drawing",
    "PaintClass",
    "Stroke",
    "from_fields",
    "read_strokes",
    "strokes_json",
    "to_fields",
]
