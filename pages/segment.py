"""Segment: divide a photograph into regions, automatically or by painting on it."""

from mapcore.ui import widgets
from mapcore.ui.data import sources
from mapcore.ui.segment import automatic, batch, compare, evidence, painting

loaded = sources.choose_photo(
    "Segment", "Divide a photograph into regions, automatically or by painting on it.", "coffee"
)
widgets.tabs(
    "segment-tab",
    {
        "Automatic": lambda: automatic.show(loaded),
        "Paint": lambda: painting.show(loaded),
        "What the map sees": lambda: evidence.show(loaded),
        "Compare": lambda: compare.show(loaded),
        "Several images": lambda: batch.show(loaded),
    },
)
