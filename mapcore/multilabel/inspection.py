"""A fitted `ATOMFeatures` laid out for people: its centres as tables, on a flat map."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.extmath import randomized_svd

from mapcore.multilabel.features import ATOMFeatures

MOST_ROWS_SHOWN = 1000


@dataclass(frozen=True)
class CenterMap:
    """Centres and evenly spaced rows on the centres' first two principal axes.

    ``centers`` has a line for each centre before fusion: ``group``, ``label``, ``x``, ``y``,
    ``density``, ``delta``, ``fused_into`` and ``kept``. ``rows`` is rows × 2.
    """

    centers: pd.DataFrame
    rows: np.ndarray

    @property
    def counts(self) -> pd.DataFrame:
        """Each group's ``label`` and its number of centres ``before`` and ``after`` fusion."""
        return self.centers.groupby("group").agg(
            label=("label", "first"), before=("kept", "size"), after=("kept", "sum")
        )


def map_centers(features: ATOMFeatures, X: Any) -> CenterMap:
    """Lay out the centres of ``features`` among the rows of ``X``."""
    points, fusion = features.candidates_.points, features.fusion_
    origin = points.mean(axis=0)
    # A 0/1 indicator varies far more than a scaled number, and would take an axis for itself.
    spread = points.std(axis=0)
    damping = np.minimum(1, np.median(spread[spread > 0]) / (spread + 1e-12)) if spread.any() else 1
    axes = (randomized_svd((points - origin) * damping, 2, random_state=0)[2] * damping).T
    axes = np.pad(axes, [(0, 0), (0, 2 - axes.shape[1])])
    x, y = ((points - origin) @ axes).T
    centers = pd.DataFrame(
        {
            "group": features.candidates_.group,
            "label": np.array(features.group_names_)[features.candidates_.group],
            "x": x,
            "y": y,
            "density": fusion.density,
            "delta": fusion.delta,
            "fused_into": fusion.fused_into,
            "kept": fusion.kept,
        }
    )
    rows = features.scale(X)
    shown = rows[:: math.ceil(rows.shape[0] / MOST_ROWS_SHOWN)]
    return CenterMap(centers, shown @ axes - origin @ axes)
