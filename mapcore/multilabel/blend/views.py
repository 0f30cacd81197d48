"""The two ways in which Blend's kernels see a scaled row: as it is, and as its SoftMap."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from mapcore.membership.concepts import NumericConcepts
from mapcore.membership.extraction import numeric_concepts
from mapcore.membership.summary.bins import Bins
from mapcore.multilabel.numerics.batches import in_stages
from mapcore.multilabel.numerics.scaling import dense
from mapcore.schema import Matrix


@dataclass(frozen=True)
class SoftMap:
    """Soft labels for the ``clustered`` columns. A 0/1 column is its own pair of labels.

    Distances ignore offsets, so the labels of zero are subtracted and sparse rows stay sparse.
    ``weights`` are one, or for sparse rows each column's inverse document frequency.
    """

    clustered: np.ndarray
    concepts: tuple[NumericConcepts, ...]
    weights: np.ndarray

    @classmethod
    def learn(cls, rows: Matrix) -> "SoftMap":
        used = (rows != 0).sum(axis=0)
        rarity = 1 + np.log((1 + rows.shape[0]) / (1 + used))
        clustered = np.flatnonzero(used > (rows == 1).sum(axis=0))
        columns = _columns(rows, clustered)
        concepts = in_stages(
            lambda j: numeric_concepts(Bins.of(dense(columns[j : j + 1])[0])), range(len(clustered))
        )
        weights = rarity if sparse.issparse(rows) else np.ones(len(used))
        return cls(clustered, tuple(concepts), weights)

    def apply(self, rows: Matrix) -> Matrix:
        binary = np.setdiff1d(np.arange(rows.shape[1]), self.clustered)
        # Going from 0 to 1 changes both labels of the pair by one.
        parts = [rows[:, binary] * (np.sqrt(2) * self.weights[binary])]
        columns = _columns(rows, self.clustered)
        for j, concepts in enumerate(self.concepts):
            labels = concepts.labels(np.append(0, dense(columns[j : j + 1])), "soft").T
            part = (labels[1:] - labels[0]) * self.weights[self.clustered[j]]
            parts.append(sparse.csr_array(part) if sparse.issparse(rows) else part)
        return sparse.hstack(parts, format="csr") if sparse.issparse(rows) else np.hstack(parts)


def unit_if_sparse(rows: Matrix) -> Matrix:
    """Sparse rows are like documents, whose lengths say little about their labels."""
    return sparse.csr_array(normalize(rows)) if sparse.issparse(rows) else rows


@dataclass(frozen=True)
class PackedRows:
    """Dense or sparse rows as plain arrays, which a saved file can hold."""

    values: np.ndarray
    columns: np.ndarray | None
    starts: np.ndarray | None
    width: int

    @classmethod
    def of(cls, rows: Matrix) -> "PackedRows":
        if isinstance(rows, np.ndarray):
            return cls(rows, None, None, rows.shape[1])
        return cls(rows.data, rows.indices, rows.indptr, rows.shape[1])

    def unpack(self) -> Matrix:
        if self.starts is None:
            return self.values
        shape = (len(self.starts) - 1, self.width)
        rows = sparse.csr_array((self.values, self.columns, self.starts), shape=shape)
        rows.check_format()  # SciPy would read out of bounds on a damaged file's indices
        return rows


def _columns(rows: Matrix, chosen: np.ndarray) -> Matrix:
    """The chosen columns, laid out so that taking one is quick."""
    return rows.T[chosen] if isinstance(rows, np.ndarray) else sparse.csr_array(rows.T)[chosen]
