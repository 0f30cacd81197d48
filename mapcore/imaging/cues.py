"""A picture's watershed patches, with their colour, texture and edges summed in a graph."""

import numpy as np
from scipy.ndimage import gaussian_gradient_magnitude
from skimage.segmentation import watershed

from mapcore.imaging.analysis import TILE, fit_concepts, tile_ranks
from mapcore.imaging.features import lab_planes, pixel_features
from mapcore.imaging.graph import RegionGraph, sum_borders, sum_rows
from mapcore.membership.scores import typicality


def patch_graph(pixels: np.ndarray) -> tuple[np.ndarray, RegionGraph]:
    """The map of patches, numbered from 0, and their graph."""
    shape = pixels.shape[:2]
    lab, rows = lab_planes(pixels), pixel_features(pixels).reshape(-1, 6)
    concepts = fit_concepts(rows)
    soft = np.vstack([c.labels(x, "soft") for c, x in zip(concepts, rows.T, strict=True)])
    seeds = tile_ranks(typicality(concepts, rows).reshape(shape), TILE) == 0
    fine = _edges(lab * np.array([1, 2, 2])[:, None, None], 1)
    coarse = _edges(soft.reshape(-1, *shape)[:, ::2, ::2], 2).repeat(2, 0).repeat(2, 1)
    edges = (fine / 6 + 3.6 * coarse[: shape[0], : shape[1]]).ravel()
    patches = watershed(fine, seeds * seeds.cumsum().reshape(shape)).astype(np.int32) - 1
    flat, index = patches.ravel(), np.arange(patches.size).reshape(shape)
    sides = np.hstack(
        [[index[:-1].ravel(), index[1:].ravel()], [index[:, :-1].ravel(), index[:, 1:].ravel()]]
    )
    sides = sides[:, flat[sides[0]] != flat[sides[1]]]
    along = np.column_stack([np.ones(sides.shape[1]), edges[sides].max(axis=0)])
    inside = np.column_stack([np.ones(len(flat)), lab.reshape(3, -1).T, rows[:, 3:], soft.T])
    count = int(seeds.sum())
    return patches, RegionGraph(
        sum_rows(flat, inside, count), *sum_borders(flat[sides], along, count)
    )


def _edges(planes: np.ndarray, sigma: float) -> np.ndarray:
    return np.sqrt(np.square(gaussian_gradient_magnitude(planes, sigma, axes=(1, 2))).sum(axis=0))
