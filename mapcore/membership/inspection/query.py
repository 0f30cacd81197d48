"""Pick rows: by sub-concept, inside an outline, or by score; and say what sets them apart."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mapcore.membership.concepts import Concepts


def groups_of(concepts: Sequence[Concepts], codes: np.ndarray) -> np.ndarray:
    """The CrispMap (eq. 1) in brief: rows × columns of sub-concepts' positions, −1 for none."""
    groups = np.empty(codes.shape, np.int32, order="F")
    for j, (column, cells) in enumerate(zip(concepts, codes.T, strict=True)):
        groups[:, j] = column.nearest(cells)
    return groups


def matching(groups: np.ndarray, terms: Iterable[tuple[int, int]]) -> np.ndarray:
    """Mask the rows that fit (column, sub-concept) terms: any of a column's, in every column.

    >>> matching(np.array([[0, 1], [2, 1], [2, 0]]), [(0, 0), (0, 2), (1, 1)]).tolist()
    [True, True, False]
    """
    fits: dict[int, np.ndarray] = {}
    for column, concept in terms:
        fits[column] = fits.get(column, False) | (groups[:, column] == concept)
    return np.logical_and.reduce([np.ones(len(groups), bool), *fits.values()])


def in_polygon(x: np.ndarray, y: np.ndarray, xs: ArrayLike, ys: ArrayLike) -> np.ndarray:
    """Mask the points inside the polygon with corners ``xs``, ``ys``, by the even-odd rule.

    >>> in_polygon(np.array([1.0, 3.0]), np.array([1.0, 3.0]), [0, 4, 0], [0, 0, 4]).tolist()
    [True, False]
    """
    xs, ys = np.asarray(xs, float), np.asarray(ys, float)
    near = np.flatnonzero(in_box(x, y, xs, ys))
    # In order of height, each of a lasso's hundreds of edges meets only a short run of points.
    near = near[np.argsort(y[near])]
    across, up, odd = x[near], y[near], np.zeros(len(near), bool)
    for x0, y0, x1, y1 in zip(xs, ys, np.roll(xs, 1), np.roll(ys, 1), strict=True):
        if y0 != y1:
            run = slice(*up.searchsorted(sorted((y0, y1))))
            odd[run] ^= across[run] < x0 + (up[run] - y0) / (y1 - y0) * (x1 - x0)
    inside = np.zeros(len(x), bool)
    inside[near[odd]] = True
    return inside


def in_box(x: np.ndarray, y: np.ndarray, xs: ArrayLike, ys: ArrayLike) -> np.ndarray:
    """Mask the points within the range of ``xs`` and that of ``ys``."""
    return (x >= np.min(xs)) & (x <= np.max(xs)) & (y >= np.min(ys)) & (y <= np.max(ys))


def highest(values: np.ndarray, among: np.ndarray, most: int) -> np.ndarray:
    """The ``most`` rows of the mask ``among`` with the highest values, highest first.

    >>> highest(np.array([9, 1, 5, 7]), np.array([False, True, True, True]), 2).tolist()
    [3, 2]
    """
    rows = np.flatnonzero(among)
    if len(rows) > most:
        rows = rows[values[rows] >= np.partition(values[rows], -most)[-most]]
    return rows[np.argsort(-values[rows], kind="stable")[:most]]


def at_most(rows: np.ndarray, most: int) -> np.ndarray:
    """All of ``rows``, or a random ``most`` of them that is the same every time."""
    if len(rows) <= most:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


@dataclass(frozen=True)
class Difference:
    """A sub-concept's share of the selected rows and of the rest. None stands for no value."""

    column: int
    concept: str | None
    selected: float
    rest: float


def contrast(
    concepts: Sequence[Concepts], groups: np.ndarray, selected: np.ndarray
) -> list[Difference]:
    """Each column's sub-concept that the selection has most in excess, the widest gap first.

    ``groups`` comes from `groups_of`. Columns that do not differ are left out.
    """
    rows = np.flatnonzero(selected)
    n_rest = len(groups) - len(rows)
    if not (len(rows) and n_rest):
        return []
    found = []
    for j, column in enumerate(concepts):
        names, cells = (None, *column.names), groups[:, j] + 1
        inside = np.bincount(cells[rows], minlength=len(names))
        ours, theirs = inside / len(rows), (np.bincount(cells, None, len(names)) - inside) / n_rest
        k = int(np.argmax(ours - theirs))
        if ours[k] > theirs[k]:
            found.append(Difference(j, names[k], float(ours[k]), float(theirs[k])))
    return sorted(found, key=lambda difference: difference.rest - difference.selected)
