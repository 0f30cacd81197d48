"""A picture made ready for strokes: small patches, and how strongly neighbours hold together.

The constants were chosen by a coordinate search on BSDS500's training images.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.ndimage import gaussian_gradient_magnitude
from skimage.segmentation import watershed

from mapcore import progress
from mapcore.imaging.features import lab_planes, texture_planes
from mapcore.imaging.scaling import as_rgb, shrink

TILE = 12
_EDGE_WEIGHTS = np.array([1, 2, 2, 100, 100, 100], np.float32)[:, None, None]
_LOOK_WEIGHTS = np.array([1, 0.75, 0.75, 1.5, 1.5, 1.5])
_FINE_EDGES, _COARSE_EDGES = 0.5, 4.0
_SHARPNESS = 4.0
_LEAST_BOND = 1e-5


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
        first, second, length, strength = _borders(patches, edges)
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
        if not mixed.any():
            return self.graph
        inside = mixed[patches]
        piece = watershed(self.edges, strokes * inside, mask=inside)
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
    patches = watershed(fine, _calmest_per_tile(fine)).astype(np.int64) - 1
    return StrokeCanvas(full, pixels, features, edges, PatchGraph.of(patches, features, edges))


def _gradient(planes: np.ndarray, sigma: float) -> np.ndarray:
    return np.linalg.norm(gaussian_gradient_magnitude(planes, sigma, axes=(1, 2)), axis=0)


def _calmest_per_tile(edges: np.ndarray) -> np.ndarray:
    height, width = edges.shape
    padded = np.pad(edges, [(0, -height % TILE), (0, -width % TILE)], constant_values=np.inf)
    tiles = padded.reshape(-1, TILE, padded.shape[1] // TILE, TILE).swapaxes(1, 2)
    down, across = np.divmod(tiles.reshape(*tiles.shape[:2], -1).argmin(axis=2), TILE)
    rows, columns = np.indices(down.shape) * TILE
    markers = np.zeros(edges.shape, np.int32)
    markers[rows + down, columns + across] = np.arange(1, down.size + 1).reshape(down.shape)
    return markers


def _borders(patches: np.ndarray, edges: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each pair of touching patches: both numbers, the border's length and its mean edge."""
    count, keys, strengths = patches.max() + 1, [], []
    for here, there in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])):
        differ = patches[here] != patches[there]
        ends = np.sort([patches[here][differ], patches[there][differ]], axis=0)
        keys.append(ends[0] * count + ends[1])
        strengths.append(np.maximum(edges[here][differ], edges[there][differ]))
    pairs, pair, length = np.unique(np.concatenate(keys), return_inverse=True, return_counts=True)
    return *np.divmod(pairs, count), length, np.bincount(pair, np.concatenate(strengths)) / length
