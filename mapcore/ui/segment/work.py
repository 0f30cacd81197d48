"""The Segment page's background job."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from mapcore import progress
from mapcore.imaging import ImageAnalysis, Segmentation, analyze_image, segment
from mapcore.membership import Roles
from mapcore.ui import jobs
from mapcore.ui.segment.settings import METHOD_TITLES, Settings


@dataclass(frozen=True)
class Comparison:
    """One picture, its pixels' roles and its segmentation by each strategy."""

    analysis: ImageAnalysis
    roles: Roles
    results: dict[str, Segmentation]


def compare(
    pixels: np.ndarray, key: Hashable, settings: Settings, *, shared: bool
) -> Comparison | None:
    """The comparison, or None while its progress is drawn. ``key`` identifies the picture."""
    analysis = jobs.run(
        "segment-analysis", key, lambda: analyze_image(pixels), "Analysing", shared=shared
    )
    if analysis is None:
        return None
    return jobs.run(
        "segment-strategies",
        (key, settings.n_segments, settings.shares),
        lambda: _run_strategies(analysis, settings),
        "Segmenting",
        shared=shared,
    )


def _run_strategies(analysis: ImageAnalysis, settings: Settings) -> Comparison:
    roles, results, count = analysis.roles(*settings.shares), {}, len(METHOD_TITLES)
    for done, (method, title) in enumerate(METHOD_TITLES.items()):
        with progress.stage(done / count, (done + 1) / count, title):
            results[method] = segment(analysis, method, settings.n_segments, roles=roles)
    return Comparison(analysis, roles, results)
