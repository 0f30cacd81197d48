"""Segmenting from painted strokes."""

from mapcore.imaging.strokes.canvas import StrokeCanvas, prepare_strokes
from mapcore.imaging.strokes.spreading import StrokeModel, StrokeSegmentation, segment_strokes

__all__ = [
    "StrokeCanvas",
    "StrokeModel",
    "StrokeSegmentation",
    "prepare_strokes",
    "segment_strokes",
]
