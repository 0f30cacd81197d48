"""The jobs that the tabs share. Each returns None while its progress or its error is drawn."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from mapcore.imaging import ImageAnalysis, RegionTree, analyze_image, build_tree
from mapcore.ui import jobs
from mapcore.ui.data.picture import Picture
from mapcore.ui.data.uploads import Loaded

T = TypeVar("T")


def run(
    loaded: Loaded[Picture], slot: str, settings: Hashable, work: Callable[[], T], label: str
) -> T | None:
    """A job on the photograph. Nothing is done again until it or ``settings`` changes."""
    return jobs.run(f"segment-{slot}", (loaded.key, settings), work, label, shared=loaded.is_sample)


def tree(loaded: Loaded[Picture]) -> RegionTree | None:
    return run(loaded, "tree", (), lambda: build_tree(loaded.data.pixels), "Segmenting")


def analysis(loaded: Loaded[Picture]) -> ImageAnalysis | None:
    return run(loaded, "analysis", (), lambda: analyze_image(loaded.data.pixels), "Analysing")
