"""The Paint tab: strokes on the image, and the classes that follow from them.

`state` keeps each image's strokes, `teaching` turns them into a model and labels, and `current`
ties the two together for the open image. `editor` draws the tab, with its `overlays` and the
`stroke_files`.
"""

from mapcore.ui.segment.painting.current import class_colors, classes, ready, taught
from mapcore.ui.segment.painting.editor import show

__all__ = ["class_colors", "classes", "ready", "show", "taught"]
