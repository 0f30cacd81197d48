"""A canvas to paint classes on, over a photograph or blank."""

from mapcore.ui.brush.board import Board, Layer, canvas, new_drawing

__all__ = ["Board", "Layer", "canvas", "new_drawing"]
