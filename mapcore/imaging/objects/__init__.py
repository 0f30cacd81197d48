"""Many small things in a picture, counted and measured at full resolution.

`finding` tells them from the background with no strokes: `signal` chooses the plane, `background`
estimates its light and `thresholding` cuts it. `splitting` parts objects that touch, `rules` turns
any mask into numbered objects, and `measuring` gives a row for each.
"""

from mapcore.imaging.objects.finding import automatic_channel, find_objects, looks_like_objects
from mapcore.imaging.objects.measuring import measure_objects
from mapcore.imaging.objects.rules import ObjectRules, label_objects
from mapcore.imaging.objects.splitting import split_objects

__all__ = [
    "ObjectRules",
    "automatic_channel",
    "find_objects",
    "label_objects",
    "looks_like_objects",
    "measure_objects",
    "split_objects",
]
