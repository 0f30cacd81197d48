"""Whether an image is like those painted, by the paper's typicality of its pixels."""

import numpy as np

from mapcore.membership import MembershipMap

UNLIKE_BELOW = 0.3


def image_typicality(painted: np.ndarray, sample: np.ndarray) -> float:
    """The sample's mean typicality (eq. 5) as a share of the painted images' own, at most 1."""
    model = MembershipMap().fit(painted.T)
    return float(min(model.typicality(sample.T).mean() / model.typicality(painted.T).mean(), 1))
