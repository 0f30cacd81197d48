"""Blend: ATOM's features joined with the SoftMap. The method is ours, not either paper's."""

from typing import Any

import numpy as np
from scipy import sparse

from mapcore import progress
from mapcore.errors import check_count, counted
from mapcore.multilabel.atom.features import ATOMFeatures
from mapcore.multilabel.base import MultiLabelClassifier
from mapcore.multilabel.blend.mixing import Mixer
from mapcore.multilabel.blend.parts import AtomPart, KernelParts, fit_atom_part, fit_kernel_parts
from mapcore.multilabel.numerics.distances import row_blocks
from mapcore.multilabel.preparation import row_identities
from mapcore.schema import Matrix

MOST_COPIES = 5
LEAST_DISTINCT = 30


class BlendClassifier(MultiLabelClassifier):
    """Mix ridge on ATOM's features with kernel ridge on the columns and on the SoftMap.

    Penalties, the mixture and the calibration are all chosen by leave-one-out outputs.

    Parameters
    ----------
    beta, max_centers : as in `ATOMFeatures`.
    max_landmarks : with more rows than this, the kernels compare each row with a random
        sample of this size. Every row still takes part in the fit.
    threshold : a probability, or ``"global"`` or ``"label"`` to tune it for F1.
    random_state : the seed of k-means' starts and of the landmarks.

    Examples
    --------
    >>> X = [[0], [1], [2], [3], [10], [11], [12], [13]]
    >>> Y = [[1, 0]] * 4 + [[0, 1]] * 4
    >>> BlendClassifier().fit(X, Y).predict([[1.5], [12]]).tolist()
    [[1, 0], [0, 1]]
    """

    def __init__(
        self,
        beta: float = 0.2,
        *,
        max_centers: int = 2500,
        max_landmarks: int = 3500,
        threshold: float | str = 0.5,
        random_state: int = 0,
    ) -> None:
        self.beta = beta
        self.max_centers = max_centers
        self.max_landmarks = max_landmarks
        self.threshold = threshold
        self.random_state = random_state

    def _fit(self, table: Any, present: np.ndarray) -> np.ndarray:
        check_count("max_landmarks", self.max_landmarks)
        atom = ATOMFeatures(self.beta, max_centers=self.max_centers, random_state=self.random_state)
        with progress.stage(0, 0.2):
            scaled = atom.fit_rows(self.schema_, table, present, self.targets_.names)
        self.scaling_ = atom.scaling_
        self.notes_ += atom.notes_
        self.parts_: tuple[AtomPart, KernelParts, Mixer] | None = None
        present = present[:, self.varies_]
        if not present.size:
            return np.empty(present.shape)
        rows, targets, merged_into = merge_copies(scaled, np.where(present, 1.0, -1.0))
        if copies := len(present) - len(targets):
            self.notes_.append(
                f"{counted(copies, 'repeated row')} merged with the originals, labels averaged."
            )
        with progress.stage(0.2, 0.4, "Learning from ATOM's features"):
            atom_part, by_atom = fit_atom_part(atom, rows, targets)
        with progress.stage(0.4, 0.9, "Learning from the columns and the SoftMap"):
            kernels, by_kernels = fit_kernel_parts(rows, targets, self._landmarks(len(targets)))
        held_out = np.dstack([by_atom, by_kernels])[merged_into]
        with progress.stage(0.9, 1, "Mixing and calibrating"):
            mixer = Mixer.learn(held_out, present)
        self.parts_ = (atom_part, kernels, mixer)
        return mixer.probabilities(held_out)

    def _probabilities(self, table: Any) -> np.ndarray:
        rows = self.scaling_.apply(self.schema_.matrix(table))
        if self.parts_ is None:
            return np.empty((rows.shape[0], 0))
        atom_part, kernels, mixer = self.parts_
        with progress.stage(0, 0.3):
            blocks = row_blocks(rows.shape[0], len(atom_part.centers))
            by_atom = np.vstack([atom_part.outputs(rows[at]) for at in blocks])
        with progress.stage(0.3, 1):
            return mixer.probabilities(np.dstack([by_atom, kernels.outputs(rows)]))

    def _landmarks(self, n_rows: int) -> np.ndarray:
        if n_rows > self.max_landmarks:
            self.notes_.append(
                f"The kernels were capped at {counted(self.max_landmarks, 'landmark')}, "
                f"drawn at random from {n_rows:,} rows."
            )
        order = np.random.default_rng(self.random_state).permutation(n_rows)
        return np.sort(order[: self.max_landmarks])


def merge_copies(rows: Matrix, targets: np.ndarray) -> tuple[Matrix, np.ndarray, np.ndarray]:
    """The rows less their copies, their mean targets, and where each original row went.

    A copy would answer for a row that is left out, and the fit would learn to memorise. But a
    row that recurs often, or in a table of few distinct rows, will recur in new data too: there
    the memory is worth having, so such rows stay as they are.
    """
    identity, positions = row_identities(rows), np.arange(len(targets))
    _, first, sizes = np.unique(identity, return_index=True, return_counts=True)
    is_copy = (sizes[identity] <= MOST_COPIES) & (len(sizes) >= LEAST_DISTINCT)
    kept, merged_into = np.unique(
        np.where(is_copy, first[identity], positions), return_inverse=True
    )
    shares = sparse.csr_array((1 / np.bincount(merged_into)[merged_into], (merged_into, positions)))
    return rows[kept], shares @ targets, merged_into
