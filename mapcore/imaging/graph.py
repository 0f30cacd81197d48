"""The region adjacency graph, and its agglomeration by reciprocal nearest neighbours."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mapcore import progress

ROUND_SHARE = 0.3  # of the regions, those with the cheapest borders, may merge in one round
_MANY = 100  # with more regions than this, nearly any order is right, so the share grows


@dataclass(frozen=True, eq=False)
class RegionGraph:
    """Sums over each region's pixels and along each border, so that merging only adds.

    Column 0 of ``regions`` is the area and column 0 of ``borders`` the length. Border k lies
    between regions ``pairs[0, k]`` and ``pairs[1, k]``.
    """

    regions: np.ndarray
    pairs: np.ndarray
    borders: np.ndarray

    def merged(self, target: np.ndarray) -> "RegionGraph":
        """The graph after each region has become part of region ``target[region]``."""
        count = int(target.max()) + 1
        ends = target[self.pairs]
        apart = ends[0] != ends[1]
        pairs, borders = sum_borders(ends[:, apart], self.borders[apart], count)
        return RegionGraph(sum_rows(target, self.regions, count), pairs, borders)


def tile_seeds(scores: np.ndarray, tile: int, shape: tuple[int, ...], step: int = 1) -> np.ndarray:
    """A map of ``shape`` that numbers each tile's best pixel from 1. Scores lie ``step`` apart."""
    padded = np.pad(scores, [(0, -side % tile) for side in scores.shape], constant_values=-np.inf)
    tiles = padded.reshape(len(padded) // tile, tile, -1, tile).swapaxes(1, 2)
    best = tiles.reshape(*tiles.shape[:2], -1).argmax(axis=2)
    y, x = np.indices(best.shape) * tile + np.divmod(best, tile)
    seeds = np.zeros(shape, np.int32)
    seeds[step * y, step * x] = np.arange(1, best.size + 1).reshape(best.shape)
    return seeds


def border_sides(patches: np.ndarray) -> np.ndarray:
    """The flat positions, 2 × n, of neighbouring pixels that lie in different patches."""
    index = np.arange(patches.size).reshape(patches.shape)
    upper = index[:-1][patches[:-1] != patches[1:]]
    left = index[:, :-1][patches[:, :-1] != patches[:, 1:]]
    return np.hstack([[upper, upper + patches.shape[1]], [left, left + 1]])


def sum_rows(groups: np.ndarray, rows: np.ndarray, count: int) -> np.ndarray:
    """Add up the rows of each of ``count`` groups."""
    size = len(groups)
    members = np.ones(size, rows.dtype), groups, np.arange(size + 1)
    return sparse.csc_array(members, shape=(count, size)) @ rows


def sum_borders(ends: np.ndarray, rows: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The distinct pairs among 2 × n ``ends``, and the sum of each pair's rows."""
    keys = ends.min(axis=0).astype(np.int64) * count + ends.max(axis=0)
    keys, groups = np.unique(keys, return_inverse=True)
    return np.stack(np.divmod(keys, count)), sum_rows(groups, rows, len(keys))


def merge_order(
    graph: RegionGraph, cost: Callable[[RegionGraph], np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """Merge until one region is left: the pairs of patches joined, and their rising heights.

    A round merges the cheaper pairs that are each other's cheapest neighbour, which is close to
    merging one pair at a time and far quicker. A merge is never lower than those beneath it.
    """
    total = len(graph.regions)
    patch, floor = np.arange(total), np.zeros(total)
    joins, heights = [np.empty((2, 0), int)], [np.empty(0)]
    while graph.pairs.size:
        progress.report(1 - len(patch) / total)
        costs = cost(graph)
        chosen = _mutually_cheapest(graph, costs)
        kept, absorbed = graph.pairs[:, chosen]
        floor[kept] = np.maximum(costs[chosen], np.maximum(floor[kept], floor[absorbed]))
        joins.append(patch[graph.pairs[:, chosen]])
        heights.append(floor[kept])
        survives = np.ones(len(patch), bool)
        survives[absorbed] = False
        target = np.cumsum(survives) - 1
        target[absorbed] = target[kept]
        graph, patch, floor = graph.merged(target), patch[survives], floor[survives]
    order = np.argsort(np.concatenate(heights), kind="stable")
    return np.hstack(joins)[:, order], np.concatenate(heights)[order]


def _mutually_cheapest(graph: RegionGraph, costs: np.ndarray) -> np.ndarray:
    # Ties go to the smaller pair, so that a plain area shrinks by a share in each round.
    order = np.lexsort((graph.regions[graph.pairs, 0].sum(axis=0), costs))
    ends, rank = graph.pairs[:, order], np.arange(len(order))
    best = np.full(len(graph.regions), len(order))
    for side in ends:
        np.minimum.at(best, side, rank)
    limit = np.sort(best)[int(ROUND_SHARE * len(best)) + max(len(best) - _MANY, 0) // 2]
    return order[(best[ends] == rank).all(axis=0) & (rank <= limit)]
