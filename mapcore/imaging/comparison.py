"""Every way of segmenting, run on one picture and scored against a ground truth."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mapcore import progress
from mapcore.imaging.analysis import ImageAnalysis
from mapcore.imaging.metrics import segmentation_scores
from mapcore.imaging.regions import RegionTree
from mapcore.imaging.segmentation import METHODS, Segmentation, segment
from mapcore.membership import Roles


@dataclass(frozen=True, eq=False)
class Trial:
    """A method's result, and its time with the analysis or the tree that it needs included."""

    result: Segmentation
    seconds: float


def compare_methods(
    analysis: ImageAnalysis,
    tree: RegionTree,
    n_segments: int | None = None,
    roles: Roles | None = None,
    detail: float | None = None,
) -> dict[str, Trial]:
    """Run each method for ``n_segments``, or else for its default count or for ``detail``."""
    trials = {}
    for done, method in enumerate(METHODS):
        with progress.stage(done / len(METHODS), (done + 1) / len(METHODS)):
            if method == "regions":
                result = tree.cut(n_segments, detail)
                trials[method] = Trial(result, result.seconds)
            else:
                result = segment(analysis, method, n_segments, roles=roles)
                trials[method] = Trial(result, analysis.seconds + result.seconds)
    return trials


def score_trials(trials: Mapping[str, Trial], truth: np.ndarray) -> pd.DataFrame:
    """``pri``, ``vi`` and ``covering`` by method, at the size of the true label map."""
    rows = {}
    for done, (method, trial) in enumerate(trials.items()):
        with progress.stage(done / len(trials), (done + 1) / len(trials)):
            scores = segmentation_scores(trial.result.labels_at(truth.shape), [truth])
            rows[method] = {"pri": scores.pri, "vi": scores.vi, "covering": scores.covering}
    return pd.DataFrame.from_dict(rows, orient="index")
