import numpy as np
from scipy.cluster.hierarchy import linkage

from mapcore.imaging.graph import RegionGraph, merge_order


def test_merging_adds_regions_and_shared_borders():
    triangle = np.array([[0, 0, 1], [1, 2, 2]])
    graph = RegionGraph(np.array([[1.0], [2], [4]]), triangle, np.array([[10.0], [20], [40]]))
    merged = graph.merged(np.array([0, 0, 1]))
    assert merged.regions.tolist() == [[3], [4]]
    assert merged.pairs.tolist() == [[0], [1]]
    assert merged.borders.tolist() == [[60]]


def test_mean_border_costs_give_scipys_average_linkage():
    pairs = np.array(np.triu_indices(30, 1))
    distances = np.random.default_rng(0).random(pairs.shape[1])
    borders = np.column_stack([np.ones_like(distances), distances])
    graph = RegionGraph(np.ones((30, 1)), pairs, borders)
    _, heights = merge_order(graph, lambda now: now.borders[:, 1] / now.borders[:, 0])
    np.testing.assert_allclose(heights, linkage(distances, "average")[:, 2])
