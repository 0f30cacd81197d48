"""The paper's scores of a row, computed column by column without building a map."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from mapcore.membership.concepts import Concepts, is_informative


@dataclass(frozen=True)
class Scores:
    """One value per row. ``known`` is the share of the row's cells that are not missing."""

    typicality: np.ndarray
    purity: np.ndarray
    norm: np.ndarray
    known: np.ndarray
    outlier_score: np.ndarray


def typicality(concepts: Sequence[Concepts], codes: np.ndarray) -> np.ndarray:
    """Eq. 5: the least, over columns, of the best possibilistic label."""
    return _weakest_column(concepts, codes, "possibilistic")


def purity(concepts: Sequence[Concepts], codes: np.ndarray) -> np.ndarray:
    """Eq. 6: the least, over columns, of the best soft label."""
    return _weakest_column(concepts, codes, "soft")


def norm(concepts: Sequence[Concepts], codes: np.ndarray) -> np.ndarray:
    """Section 3.2: the row's distance from the origin of the PossibilisticMap."""
    total = np.zeros(len(codes))
    for column, cells in _informative(concepts, codes):
        total += np.where(np.isnan(cells), column.usual_power, column.power(cells))
    return np.sqrt(total)


def known(concepts: Sequence[Concepts], codes: np.ndarray) -> np.ndarray:
    missing = np.zeros(len(codes))
    for _, cells in _informative(concepts, codes):
        missing += np.isnan(cells)
    return 1 - missing / max(sum(map(is_informative, concepts)), 1)


def _weakest_column(concepts: Sequence[Concepts], codes: np.ndarray, kind: str) -> np.ndarray:
    weakest = np.ones(len(codes))
    for column, cells in _informative(concepts, codes):
        np.fmin(weakest, column.best_label(cells, kind), out=weakest)  # fmin skips missing cells
    return weakest


def _informative(
    concepts: Sequence[Concepts], codes: np.ndarray
) -> Iterator[tuple[Concepts, np.ndarray]]:
    return (pair for pair in zip(concepts, codes.T, strict=True) if is_informative(pair[0]))
