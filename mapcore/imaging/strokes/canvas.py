"""A picture made ready for strokes: superpixels (patches), and the weights between neighbours.

The constants were chosen by a coordinate search on BSDS500's training images.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.ndimage import gaussian_gradient_magnitude
from skimage.measure import label
from skimage.segmentation import watershed

from mapcore import progress
from mapcore.imaging.features import lab_planes, texture_planes
from mapcore.imaging.graph import border_sides, sum_borders, tile_seeds
from mapcore.imaging.scaling import as_rgb, shrink

TILE = 12
_EDGE_WEIGHTS = np.array([1, 2, 2, 100, 100, 100], np.float32)[:, None, None]
_FEATURE_WEIGHTS = np.array([1, 0.75, 0.75, 1.5, 1.5, 1.5])
_FINE_EDGES, _COARSE_EDGES = 0.5, 4.0
_SHARPNESS = 4.0
_LEAST_WEIGHT = 1e-5
_OTHER_COLOR = 40.0  # Lab distance from a basin's seed
_LEAST_PIECE = 12  # pixels


@dataclass(frozen=True, eq=False)
class PatchGraph:
    """``patches`` numbers each pixel's patch, ``features`` is patches × 6 means."""

    patches: np.ndarray
    features: np.ndarray
    laplacian: sparse.csc_array

    @property
    def looks(self) -> np.ndarray:
        """The released name of ``features``."""
        return self.features

    @classmethod
    def of(cls, patches: np.ndarray, features: np.ndarray, edges: np.ndarray) -> "PatchGraph":
        flat = patches.ravel()
        area = np.bincount(flat)
        means = np.array([np.bincount(flat, f.ravel()) / area for f in features]).T
        means *= _FEATURE_WEIGHTS
        sides = border_sides(patches)
        along = np.column_stack([np.ones(sides.shape[1]), edges.ravel()[sides].max(axis=0)])
        (first, second), sums = sum_borders(flat[sides], along, len(area))
        length, strength = sums[:, 0], sums[:, 1] / sums[:, 0]
        difference = np.linalg.norm(means[first] - means[second], axis=1) + strength
        # At least 1, since most borders in a drawing have no difference at all.
        usual = max(float(np.median(difference)), 1) if len(difference) else 1
        weight = length / TILE * (np.exp(-_SHARPNESS * difference / usual) + _LEAST_WEIGHT)
        adjacency = sparse.coo_array((weight, (first, second)), (len(area), len(area)))
        adjacency = adjacency + adjacency.T
        laplacian = sparse.diags_array(adjacency.sum(axis=1)) - adjacency
        return cls(patches, means, sparse.csc_array(laplacian))


@dataclass(frozen=True, eq=False)
class StrokeCanvas:
    """What every stroke on one picture shares. All but ``full`` are at the working size."""

    full: np.ndarray
    pixels: np.ndarray
    features: np.ndarray
    edges: np.ndarray
    graph: PatchGraph

    @property
    def shape(self) -> tuple[int, int]:
        return self.pixels.shape[0], self.pixels.shape[1]

    def graph_for(self, strokes: np.ndarray) -> PatchGraph:
        """The graph, with each patch that was painted in several classes split among them."""
        patches, painted = self.graph.patches, strokes > 0
        pairs = np.unique(patches[painted] * (strokes.max() + 1) + strokes[painted])
        mixed = np.bincount(pairs // (strokes.max() + 1), minlength=len(self.graph.features)) > 1
        # A speck of another colour would teach its class the features of the patch around it.
        own = self.features[:3, painted].T * _FEATURE_WEIGHTS[:3]
        specks = painted.copy()
        around = self.graph.features[patches[painted], :3]
        specks[painted] = np.linalg.norm(own - around, axis=1) > _OTHER_COLOR
        if not mixed.any() and not specks.any():
            return self.graph
        inside = mixed[patches]
        piece = np.where(specks, strokes, watershed(self.edges, strokes * inside, mask=inside))
        ids = np.unique(patches * (strokes.max() + 1) + piece, return_inverse=True)[1]
        return PatchGraph.of(ids.reshape(self.shape), self.features, self.edges)


def prepare_strokes(image: Any) -> StrokeCanvas:
    """Do once the work that does not depend on the strokes.

    >>> prepare_strokes(np.zeros((24, 36))).graph.features.shape
    (6, 6)
    """
    full = as_rgb(image)
    pixels = shrink(full)
    lab = lab_planes(pixels)
    features = np.concatenate([lab, texture_planes(lab[0] / 100)]) * _EDGE_WEIGHTS
    fine = _gradient(features[:3], 1)
    coarse = _gradient(features[:, ::2, ::2], 2).repeat(2, axis=0).repeat(2, axis=1)
    edges = _FINE_EDGES * fine + _COARSE_EDGES * coarse[: len(fine), : fine.shape[1]]
    patches = _patches(lab, fine)
    return StrokeCanvas(full, pixels, features, edges, PatchGraph.of(patches, features, edges))


@progress.stage(0.6, 1)
def _patches(lab: np.ndarray, slope: np.ndarray) -> np.ndarray:
    """Watershed basins. A thin object catches no seed, so it is cut out of those it crosses."""
    seeds = tile_seeds(-slope, TILE, slope.shape)
    basins = watershed(slope, seeds)
    seed_colors = np.zeros((3, seeds.max() + 1), lab.dtype)
    seed_colors[:, seeds[seeds > 0]] = lab[:, seeds > 0]
    other_color = np.square(lab - seed_colors[:, basins]).sum(axis=0) > _OTHER_COLOR**2
    pieces = label(basins * other_color)
    large = np.bincount(pieces.ravel()) >= _LEAST_PIECE
    large[0] = False
    return np.where(large[pieces], seeds.max() + large.cumsum()[pieces], basins) - 1


def _gradient(planes: np.ndarray, sigma: float) -> np.ndarray:
    return np.linalg.norm(gaussian_gradient_magnitude(planes, sigma, axes=(1, 2)), axis=0)
