"""What it costs to merge two neighbouring regions."""

import numpy as np

from mapcore.imaging.graph import RegionGraph


def merge_costs(graph: RegionGraph) -> np.ndarray:
    """Each border's unlikeness, weighted by the size of its regions."""
    means = graph.regions[:, 1:] / graph.regions[:, :1]
    means[:, 6:] **= 0.5
    gap = means[graph.pairs[0]] - means[graph.pairs[1]]
    parts = 0.04 * gap[:, :3] * (1, 3, 3), 5 * gap[:, 3:6], 1.2 * gap[:, 6:]
    unlike = graph.borders[:, 1] / graph.borders[:, 0]
    unlike += sum(np.linalg.norm(part, axis=1) for part in parts)
    first, second = graph.regions[graph.pairs, 0] / graph.regions[:, 0].sum()
    return np.where(unlike < 1e-3, 0, (first * second / (first + second)) ** 0.28 * unlike)
