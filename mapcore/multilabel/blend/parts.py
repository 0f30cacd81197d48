"""Blend's regressions: ridge on ATOM's features, and kernel ridge on each view of the rows."""

from dataclasses import dataclass

import numpy as np

from mapcore import progress
from mapcore.multilabel.atom import EMBEDDING_SPREAD
from mapcore.multilabel.atom.features import ATOMFeatures
from mapcore.multilabel.blend.views import PackedRows, SoftMap, unit_if_sparse
from mapcore.multilabel.numerics.distances import distances, row_blocks
from mapcore.multilabel.numerics.kernels import KernelModel, fit_kernel_ridge
from mapcore.multilabel.numerics.ridge import fit_ridge
from mapcore.schema import Matrix

SHARPNESS = 2.0


@dataclass(frozen=True)
class AtomPart:
    """Ridge on ATOM's features. The embedding is affine, so it folds into ``by_column``."""

    centers: np.ndarray
    by_distance: np.ndarray
    by_column: np.ndarray
    intercept: np.ndarray

    def outputs(self, rows: Matrix) -> np.ndarray:
        near = distances(rows, self.centers) @ self.by_distance
        return near + rows @ self.by_column + self.intercept


def fit_atom_part(
    atom: ATOMFeatures, rows: Matrix, targets: np.ndarray
) -> tuple[AtomPart, np.ndarray]:
    """The part and its leave-one-out outputs, rows × labels."""
    count, projection = len(atom.centers_), atom.embedding_.projection
    features = np.hstack([distances(rows, atom.centers_), rows @ projection])
    mean = features.mean(axis=0)
    features -= mean
    factors = np.zeros((len(mean), 1))
    for block, wanted in ((np.s_[:count], 1), (np.s_[count:], EMBEDDING_SPREAD)):
        spread = np.sqrt(
            np.einsum("ij,ij->", features[:, block], features[:, block]) / len(targets)
        )
        factors[block] = wanted / spread if spread > 1e-9 else 0
    features *= factors.T
    ridge = fit_ridge(features, targets)
    coef = ridge.coef * factors
    intercept = ridge.intercept - mean @ coef
    part = AtomPart(atom.centers_, coef[:count], projection @ coef[count:], intercept)
    return part, ridge.held_out


@dataclass(frozen=True)
class KernelParts:
    """A kernel ridge for each view. They share their landmarks, which are kept once."""

    soft_map: SoftMap
    landmarks: PackedRows
    models: tuple[KernelModel, ...]

    def outputs(self, rows: Matrix) -> np.ndarray:
        """Rows × labels × views."""
        landmarks = _views(self.landmarks.unpack(), self.soft_map)
        outputs = np.empty((rows.shape[0], len(self.models[0].intercept), len(self.models)))
        for at in row_blocks(rows.shape[0], landmarks[0].shape[0]):
            for k, view in enumerate(_views(rows[at], self.soft_map)):
                outputs[at, :, k] = self.models[k].outputs(view, landmarks[k])
        return outputs


def fit_kernel_parts(
    rows: Matrix, targets: np.ndarray, landmarks: np.ndarray
) -> tuple[KernelParts, np.ndarray]:
    """The parts and their leave-one-out outputs, rows × labels × views."""
    with progress.stage(0, 0.1):
        soft_map = SoftMap.learn(rows)
    views, fits = _views(rows, soft_map), []
    bounds = np.linspace(0.1, 1, len(views) + 1).tolist()
    for k, view in enumerate(views):
        with progress.stage(bounds[k], bounds[k + 1]):
            fits.append(fit_kernel_ridge(view, targets, landmarks, SHARPNESS))
    models, held_out = zip(*fits, strict=True)
    return KernelParts(soft_map, PackedRows.of(rows[landmarks]), models), np.dstack(held_out)


def _views(rows: Matrix, soft_map: SoftMap) -> list[Matrix]:
    return [unit_if_sparse(rows), unit_if_sparse(soft_map.apply(rows))]
