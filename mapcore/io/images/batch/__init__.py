"""Segment many image files, a plane at a time, for both the app and the command line.

A `recipe` says how, with one of the `labelers`. `running` follows it and gives `outcomes`, under
the file `names` that it claims, and `destinations` puts the results into a folder or a zip.
"""

from mapcore.io.images.batch.destinations import segment_to_folder, to_zip
from mapcore.io.images.batch.labelers import (
    Labeler,
    automatic_labeler,
    load_taught,
    object_labeler,
    taught_labeler,
)
from mapcore.io.images.batch.outcomes import Outcome, all_objects, mismatches, summary
from mapcore.io.images.batch.recipe import Counting, Reading, Recipe
from mapcore.io.images.batch.running import Batch

__all__ = [
    "Batch",
    "Counting",
    "Labeler",
    "Outcome",
    "Reading",
    "Recipe",
    "all_objects",
    "automatic_labeler",
    "load_taught",
    "mismatches",
    "object_labeler",
    "segment_to_folder",
    "summary",
    "taught_labeler",
    "to_zip",
]
