"""Whether a class was painted along lines, such as vessels or cracks, and how wide they are."""

import numpy as np

from mapcore.imaging.pixels.features import CURVED_AT, NAMES

LEAST_ON_CREST = 0.6
"""The share of a class's painted pixels."""
ELONGATION = 3
"""A crest curves so many times as much across as along, which the top of a blob does not."""
STEEPEST = 1.3
"""Its slope is at most this times σ times its curvature."""
MOST_TILT = 0.2
"""Times σ² times the curvature. Just inside an edge it is over 0.25, since the sides differ."""
MOST_RISE = 1.2
"""Curvature that rises more to the broadest scale is a blob's, or the ground's between blobs."""
FLANKS = 0.6
"""The slope's emphasis on the broadest lines, whose flanks hardly curve."""


def line_emphasis(features: np.ndarray, targets: np.ndarray) -> dict[str, float]:
    """The emphasis of features that suit the lines' width. Empty if no class lies on lines."""
    candidates = []
    for target in np.unique(targets):
        painted = features[:, targets == target]
        for channel in painted.reshape(-1, len(NAMES), painted.shape[1]):
            named = dict(zip(NAMES, channel, strict=True))
            valley, ridge = (
                np.array([named[f"{kind} {sigma}"] for sigma in CURVED_AT])
                for kind in ("valley", "ridge")
            )
            slopes = named["slope 1.5"], named["tilt 5"]
            dark, bright = (valley, ridge), (-ridge, -valley)
            candidates += [_crest(*curves, *slopes) for curves in (dark, bright)]
    share, strengths = max(candidates, key=lambda candidate: candidate[0])
    if share < LEAST_ON_CREST:
        return {}
    emphases = (strengths.clip(0) / strengths.max()).tolist()
    return {"slope 1.5": FLANKS * emphases[-1] ** 2} | {
        f"{kind} {sigma}": emphasis
        for kind in ("valley", "ridge")
        for sigma, emphasis in zip(CURVED_AT, emphases, strict=True)
    }


def _crest(
    across: np.ndarray, along: np.ndarray, slope: np.ndarray, tilt: np.ndarray
) -> tuple[float, np.ndarray]:
    """From scales × pixels, the share of them on a line's crest, and each scale's strength.

    Times σ ** 1.5, a line curves most at the scale of its width (Lindeberg, 1998).
    """
    strengths = (across + along).mean(axis=1) * np.power(CURVED_AT, 1.5)
    own = strengths[:-1].argmax()
    if strengths[own] <= 0 or strengths[-1] > MOST_RISE * strengths[own]:
        return 0, strengths
    if np.median(tilt) > MOST_TILT * CURVED_AT[own] ** 2 * np.median(across[own]):
        return 0, strengths
    elongated = across[own] > ELONGATION * np.abs(along[own])
    level = slope < STEEPEST * CURVED_AT[own] * across[own]
    return float(np.mean(elongated & level)), strengths
