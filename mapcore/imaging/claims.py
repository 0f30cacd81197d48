"""The claims of Frigui's section 4.2, measured on a picture that has no ground truth."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from mapcore.imaging.analysis import ImageAnalysis
from mapcore.imaging.metrics import segmentation_scores
from mapcore.imaging.segmentation import control_seeds, segment
from mapcore.membership import Roles
from mapcore.membership.fcm import soft_labels
from mapcore.seeds import RandomState, as_seed


@dataclass(frozen=True, eq=False)
class Evidence:
    """How one choice of pixels fared. ``clustered`` and ``labels`` are pictures.

    ``seconds`` is for the clustering alone. ``objective`` is the fuzzy c-means objective of the
    segments' centres over every pixel, per pixel. ``excess`` is the share by which that exceeds
    the objective of ``all``, and ``agreement`` is the Rand index with the labels of ``all``.
    """

    clustered: np.ndarray
    labels: np.ndarray
    seconds: float
    objective: float
    excess: float
    agreement: float


def weigh_claims(
    analysis: ImageAnalysis, n_segments: int, roles: Roles, seed: RandomState = 0
) -> dict[str, Evidence]:
    """Cluster ``all`` pixels, the typical ``seeds``, as many ``random`` ones, and the ``cleaned``.

    >>> from mapcore.imaging import analyze_image
    >>> analysis = analyze_image(np.tile([0.0] * 30 + [1.0] * 30, (20, 1)))
    >>> float(weigh_claims(analysis, 2, analysis.roles())["random"].clustered.mean())
    0.05
    """
    seed = as_seed(seed, "seed", most=np.inf)
    masks = {
        "all": np.ones_like(roles.seed),
        "seeds": roles.seed,
        "random": control_seeds(analysis, "random", roles.seed, seed),
        "cleaned": ~(roles.noise | roles.boundary),
    }
    run = partial(segment, analysis, n_segments=n_segments, roles=roles)
    results: dict[str, Any] = {
        method: run(method, seed=seed if method == "random" else 0) for method in masks
    }
    labels = {method: result.labels_at(analysis.shape) for method, result in results.items()}
    objectives = {method: _objective(result.costs) for method, result in results.items()}
    return {
        method: Evidence(
            # The strategies fall back on every pixel when they are given too few.
            (mask if mask.sum() >= n_segments else masks["all"]).reshape(analysis.shape),
            labels[method],
            results[method].seconds,
            objectives[method],
            objectives[method] / objectives["all"] - 1 if objectives["all"] else 0.0,
            segmentation_scores(labels[method], labels["all"]).pri,
        )
        for method, mask in masks.items()
    }


def _objective(costs: np.ndarray) -> float:
    """Σ u² d² per pixel, from segments × height × width squared distances."""
    squared = costs.reshape(len(costs), -1).astype(float)
    return float((soft_labels(squared, m=2) ** 2 * squared).sum(axis=0).mean())
