"""Seed, noise and boundary rows (sections 3.1 to 3.3), by share or by threshold."""

from dataclasses import dataclass

import numpy as np

from mapcore.errors import check_choice, check_number
from mapcore.membership.scores import Scores

ROLES = ("ordinary", "seed", "boundary", "noise")
LEAST_KNOWN_FOR_SEED = 0.75
"""Missing cells cannot lower typicality, so a mostly empty row would pass for a model one."""


@dataclass(frozen=True)
class Roles:
    """A mask for each role. They can overlap; `names` prefers noise, then boundary, then seed."""

    seed: np.ndarray
    noise: np.ndarray
    boundary: np.ndarray

    @property
    def codes(self) -> np.ndarray:
        """Each row's position in `ROLES`."""
        return np.select([self.noise, self.boundary, self.seed], [3, 2, 1], 0).astype(np.int8)

    @property
    def names(self) -> np.ndarray:
        return np.array(ROLES, dtype=object)[self.codes]


def select_roles(
    scores: Scores,
    seed: float = 0.05,
    noise: float = 0.05,
    boundary: float = 0.05,
    *,
    by: str = "share",
    noise_score: str = "typicality",
) -> Roles:
    """Pick the most typical rows, the least typical ones and the least pure ones.

    With ``by="share"`` the three numbers are shares of the rows, as in section 4.2; ties go to
    the earlier row. With ``by="threshold"`` they are scores, as in Figure 1: typicality at least
    ``seed``, ``noise_score`` (``typicality`` or ``norm``) below ``noise``, purity below
    ``boundary``.
    """
    check_choice("by", by, ("share", "threshold"))
    check_choice("noise_score", noise_score, ("typicality", "norm"))
    for name, value in (("seed", seed), ("noise", noise), ("boundary", boundary)):
        check_number(name, value, 0, 1 if by == "share" else np.inf)
    seedlike = np.where(scores.known >= LEAST_KNOWN_FOR_SEED, 0, -2) + scores.typicality
    ordinariness = getattr(scores, noise_score)
    if by == "threshold":
        return Roles(seedlike >= seed, ordinariness < noise, scores.purity < boundary)
    # A score at the table's best singles nothing out, whatever share is asked for.
    return Roles(
        seed=_lowest(-seedlike, seed),
        noise=_lowest(ordinariness, noise) & (ordinariness < ordinariness.max()),
        boundary=_lowest(scores.purity, boundary) & (scores.purity < scores.purity.max()),
    )


def _lowest(values: np.ndarray, share: float) -> np.ndarray:
    count = max(round(share * len(values)), share > 0)
    if not count:
        return np.zeros(len(values), dtype=bool)
    cut = np.partition(values, count - 1)[count - 1]
    chosen = values < cut
    chosen[np.flatnonzero(values == cut)[: count - chosen.sum()]] = True
    return chosen
