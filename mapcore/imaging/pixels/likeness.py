"""Whether an image is like those painted, by the paper's typicality of its pixels."""

import numpy as np

from mapcore.imaging.pixels.features import NAMES
from mapcore.membership import MembershipMap

UNLIKE_BELOW = 0.4
SMOOTH = 1e-4
"""Texture that is fainter than this, as a share of the contrast, counts as none."""


def image_typicality(painted: np.ndarray, sample: np.ndarray) -> float:
    """From 0 to 1. It is taken both ways, since a dull image lies within a varied one's range."""
    known, new = _columns(painted), _columns(sample)
    return (_relative_typicality(new, known) + _relative_typicality(known, new)) / 2


def _relative_typicality(rows: np.ndarray, reference: np.ndarray) -> float:
    """The rows' mean typicality (eq. 5) in the reference's map, as a share of its own."""
    model = MembershipMap().fit(reference)
    return float(min(model.typicality(rows).mean() / model.typicality(reference).mean(), 1))


def _columns(features: np.ndarray) -> np.ndarray:
    """Each channel's level, and how strong and how fine its texture is, with a row per pixel.

    Ratios tell kinds of picture apart, and change little with the number of objects.
    """
    by_channel = features.reshape(-1, len(NAMES), features.shape[1]).astype(float)
    named = dict(zip(NAMES, by_channel.swapaxes(0, 1), strict=True))
    grain, mottle, slope = (
        np.log(np.abs(named[name]) + SMOOTH) for name in ("grain 10", "mottle 10", "slope 10")
    )
    return np.vstack([named["level 3"], slope, grain - slope, mottle - slope]).T
