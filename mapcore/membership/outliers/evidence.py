"""What the training rows in the model's panels say of a row's values, alone and in pairs.

A reason claims no more than these counts bear out.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from mapcore.membership.concepts import NumericConcepts
from mapcore.membership.outliers.model import OutlierModel

WAYS = tuple(product((True, False), repeat=2))
"""Whether each value of a pair is taken with those above it, or with those below."""
NO_CLASH = -1

_LEAST_TAIL = 0.25  # two narrower tails would share too few rows even by chance
_LEAST_EXPECTED = 4  # rows, where none is found
_MOST_OF_EXPECTED = 0.25
_MOST_JOINT_SHARE = 0.02
_MOST_COVERED = 0.85  # the two tails of values that agree in rank cover all rows between them
_BLOCK_ROWS = 1024


@dataclass(frozen=True)
class Evidence:
    """For some cells of each row, the shares of rows that are ``at_least`` and ``at_most`` as high.

    ``clashes`` pairs the first cell with each of the others. Two values clash if rows like both are
    rare, and far rarer than in unrelated columns. It holds a position in `WAYS`, or `NO_CLASH`.
    """

    at_least: np.ndarray
    at_most: np.ndarray
    clashes: np.ndarray

    @classmethod
    def of(cls, model: OutlierModel, codes: np.ndarray, columns: np.ndarray) -> "Evidence":
        """``columns`` is rows × cells, and picks each row's cells."""
        space, panels = model.space, model.plain
        shares = np.ones((2, *columns.shape))
        clashes = np.full((len(codes), columns.shape[1] - 1), NO_CLASH)
        if not (len(space.owner) and len(codes)):
            return cls(shares[0], shares[1], clashes)
        members = np.ascontiguousarray(panels.members.reshape(-1, len(space.owner)).T)
        axes = np.take_along_axis(space.own_axes(codes), columns, axis=1)
        values = space.points(codes)[axes, np.arange(len(codes))[:, None]].astype(members.dtype)
        numeric = np.array([isinstance(c, NumericConcepts) for c in space.concepts])[columns]
        low, high = np.quantile(members, [_LEAST_TAIL, 1 - _LEAST_TAIL], axis=1, method="nearest")
        for start in range(0, len(codes), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            axis, value, number = axes[rows], values[rows], numeric[rows]
            others = members[axis]
            shares[:, rows] = [_count(side) / members.shape[1] for side in _sides(others, value)]
            # On a category's axis, its own rows lie one above all the others.
            floor = np.where(number, np.minimum(value, high[axis]), value - 0.5)
            above, below = _sides(others, floor, np.maximum(value, low[axis]))
            below = np.where(number[..., None], below, above)
            clashes[rows] = _clashes(above, below, number, members.shape[1], panels.repeats)
        return cls(shares[0], shares[1], clashes)


def _sides(
    others: np.ndarray, floor: np.ndarray, ceiling: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """A bit for each member: whether it is at or above the floor, and at or below the ceiling."""
    ceiling = floor if ceiling is None else ceiling
    above, below = others >= floor[..., None], others <= ceiling[..., None]
    return np.packbits(above, axis=-1), np.packbits(below, axis=-1)


def _count(bits: np.ndarray) -> np.ndarray:
    return np.bitwise_count(bits).sum(axis=-1, dtype=int)


def _clashes(
    above: np.ndarray, below: np.ndarray, numeric: np.ndarray, n_members: int, repeats: int
) -> np.ndarray:
    found = np.full(numeric[:, 1:].shape, NO_CLASH)
    sides = {True: (above, _count(above)), False: (below, _count(below))}
    ranked = numeric[:, :1] | numeric[:, 1:]
    for way, (first_high, other_high) in enumerate(WAYS):
        (ours, n_ours), (theirs, n_theirs) = sides[first_high], sides[other_high]
        joint = _count(ours[:, :1] & theirs[:, 1:])
        expected = n_ours[:, :1] * n_theirs[:, 1:] / n_members
        rare = joint <= np.minimum(
            _MOST_OF_EXPECTED * expected, max(_MOST_JOINT_SHARE * n_members, repeats)
        )
        apart = ~ranked | (n_ours[:, :1] + n_theirs[:, 1:] <= _MOST_COVERED * n_members)
        # The root of a count varies by about a half, whatever its mean.
        beyond_chance = np.sqrt(expected) - np.sqrt(joint) >= np.sqrt(_LEAST_EXPECTED * repeats)
        found[rare & apart & beyond_chance] = way
    return found
