"""A picture made ready for strokes: small patches, and how strongly neighbours hold together.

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
_LOOK_WEIGHTS = np.array([1, 0.75, 0.75, 1.5, 1.5, 1.5])
_FINE_EDGES, _COARSE_EDGES = 0.5, 4.0
_SHARPNESS = 4.0
_LEAST_BOND = 1e-5
_FOREIGN = 40.0  # Lab distance from a basin's seed
_LEAST_PIECE = 12  # pixels


@dataclass(frozen=True, eq=False)
class PatchGraph:
    """``patches`` numbers each pixel's patch, ``looks`` is patches × 6 mean features."""

    patches: np.ndarray
    looks: np.ndarray
    laplacian: sparse.csc_array

    @classmethod
    def of(cls, patches: np.ndarray, features: np.ndarray, edges: np.ndarray) -> "PatchGraph":
        flat = patches.ravel()
        area = np.bincount(flat)
        looks = np.array([np.bincount(flat, f.ravel()) / area for f in features]).T * _LOOK_WEIGHTS
        sides = border_sides(patches)
        along = np.column_stack([np.ones(sides.shape[1]), edges.ravel()[sides].max(axis=0)])
        (first, second), sums = sum_borders(flat[sides], along, len(area))
        length, strength = sums[:, 0], sums[:, 1] / sums[:, 0]
        difference = np.linalg.norm(looks[first] - looks[second], axis=1) + strength
        # At least 1, since most borders in a drawing have no difference at all.
        usual = max(float(np.median(difference)), 1) if len(difference) else 1
        bond = length / TILE * (np.exp(-_SHARPNESS * difference / usual) + _LEAST_BOND)
        bonds = sparse.coo_array((bond, (first, second)), (len(area), len(area)))
        bonds = bonds + bonds.T
        return cls(patches, looks, sparse.csc_array(sparse.diags_array(bonds.sum(axis=1)) - bonds))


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
        mixed = np.bincount(pairs // (strokes.max() + 1), minlength=len(self.graph.looks)) > 1
        # A speck of another colour would teach its class the looks of the patch around it.
        own = self.features[:3, painted].T * _LOOK_WEIGHTS[:3]
        specks = painted.copy()
        specks[painted] = (
            np.linalg.norm(own - self.graph.looks[patches[painted], :3], axis=1) > _FOREIGN
        )
        if not mixed.any() and not specks.any():
            return self.graph
        inside = mixed[patches]
        piece = np.where(specks, strokes, watershed(self.edges, strokes * inside, mask=inside))
        ids = np.unique(patches * (strokes.max() + 1) + piece, return_inverse=True)[1]
        return PatchGraph.of(ids.reshape(self.shape), self.features, self.edges)


def prepare_strokes(image: Any) -> StrokeCanvas:
    """Do once the work that does not depend on the strokes.

    >>> prepare_strokes(np.zeros((24, 36))).graph.looks.shape
    (6, 6)
    """
    full = as_rgb(image)
    pixels = shrink(full)
    lab = lab_planes(pixels)
    features = np.concatenate([lab, texture_planes(lab[0] / 100)]) * _EDGE_WEIGHTS
    progress.report(0.4)
    fine = _gradient(features[:3], 1)
    coarse = _gradient(features[:, ::2, ::2], 2).repeat(2, axis=0).repeat(2, axis=1)
    edges = _FINE_EDGES * fine + _COARSE_EDGES * coarse[: len(fine), : fine.shape[1]]
    progress.report(0.6)
    patches = _patches(lab, fine)
    return StrokeCanvas(full, pixels, features, edges, PatchGraph.of(patches, features, edges))


def _patches(lab: np.ndarray, slope: np.ndarray) -> np.ndarray:
    """Watershed basins. A thin object catches no seed, so it is cut out of those it crosses."""
    seeds = tile_seeds(-slope, TILE, slope.shape)
    basins = watershed(slope, seeds)
    seed_colors = np.zeros((3, seeds.max() + 1), lab.dtype)
    seed_colors[:, seeds[seeds > 0]] = lab[:, seeds > 0]
    foreign = np.square(lab - seed_colors[:, basins]).sum(axis=0) > _FOREIGN**2
    pieces = label(basins * foreign)
    large = np.bincount(pieces.ravel()) >= _LEAST_PIECE
    large[0] = False
    return np.where(large[pieces], seeds.max() + large.cumsum()[pieces], basins) - 1


def _gradient(planes: np.ndarray, sigma: float) -> np.ndarray:
    return np.linalg.norm(gaussian_gradient_magnitude(planes, sigma, axes=(1, 2)), axis=0)
