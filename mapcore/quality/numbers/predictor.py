"""What the rest of a row leads one to expect of a cell, from trees that never saw that row."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.tree import ExtraTreeRegressor

_MOST_INPUTS = 8
_TREES = 7
_LEAST_GROUP = 4
_LARGE = 3_000


@dataclass(frozen=True)
class Predictor:
    """Extremely randomised trees, cross-fitted: a row's position chooses the fold that judges it.

    The inputs are the ``numbers`` that go most closely with the cell, as ranks, and categories
    coded by the cell's median in each of their ``groups``.
    """

    numbers: list[str]
    groups: dict[str, pd.Series]
    folds: list[list[ExtraTreeRegressor]]

    @classmethod
    def learn(
        cls, target: pd.Series, ranks: pd.DataFrame, groups: pd.DataFrame
    ) -> "Predictor | None":
        """None if no column goes with the target beyond chance. All share one index."""
        order = target.rank(pct=True) - 0.5
        medians = {name: _medians(order, cells) for name, cells in groups.items()}
        coded = _inputs(ranks, groups, list(ranks), medians)
        closeness = pd.Series(_closeness(coded, order.to_numpy()), [*ranks, *medians])
        # A column of many groups fits any target a little.
        free = pd.Series({name: len(found) for name, found in medians.items()}, dtype=float)
        chance = (6 + 2 * free.reindex(closeness.index, fill_value=2)) / len(target)
        chosen = closeness[closeness > chance].nlargest(_MOST_INPUTS).index
        if chosen.empty:
            return None
        numbers, kept = (
            [n for n in chosen if n in ranks],
            {n: medians[n] for n in chosen if n in medians},
        )
        X, y = _inputs(ranks, groups, numbers, kept), target.to_numpy()
        fold = _fold(target.index, n_folds := 2 if len(y) > _LARGE else 5)
        folds = [
            [
                ExtraTreeRegressor(
                    max_features=None, min_samples_leaf=2, random_state=k * _TREES + seed
                ).fit(X[fold != k], y[fold != k], check_input=False)
                for seed in range(_TREES)
            ]
            for k in range(n_folds)
        ]
        return cls(numbers, kept, folds)

    def expect(
        self,
        ranks: pd.DataFrame,
        groups: pd.DataFrame,
        seen: np.ndarray | None = None,
        tolerance: float = 0.0,
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each row, the trees' median and how widely they differ.

        To save time, the first tree alone answers for a row whose ``seen`` target it all but hits.
        """
        X = _inputs(ranks, groups, self.numbers, self.groups)
        fold, middle, spread = _fold(ranks.index, len(self.folds)), *np.zeros((2, len(X)))
        for k, trees in enumerate(self.folds):
            rows = np.flatnonzero(fold == k)
            if seen is not None and len(rows):
                middle[rows] = trees[0].predict(X[rows], check_input=False)
                rows = rows[np.abs(middle[rows] - seen[rows]) > tolerance]
            if len(own := X[rows]):
                votes = np.sort([tree.predict(own, check_input=False) for tree in trees], axis=0)
                middle[rows], spread[rows] = votes[_TREES // 2], (votes[-2] - votes[1]) / 2
        return middle, spread


def _fold(positions: pd.Index, n_folds: int) -> np.ndarray:
    # Hashed, since rows often alternate between a few groups.
    return pd.util.hash_array(positions.to_numpy()) % n_folds


def _medians(order: pd.Series, cells: pd.Series) -> pd.Series:
    by_group = order.groupby(cells, observed=True)
    return by_group.median()[by_group.size() >= _LEAST_GROUP]


def _inputs(
    ranks: pd.DataFrame, groups: pd.DataFrame, numbers: list[str], medians: dict[str, pd.Series]
) -> np.ndarray:
    coded = [_coded(groups[name], found) for name, found in medians.items()]
    return np.nan_to_num(np.column_stack([ranks[numbers].to_numpy(), *coded]).astype(np.float32))


def _coded(cells: pd.Series, medians: pd.Series) -> np.ndarray:
    known = medians.set_axis(medians.index.astype(object)).reindex(cells.cat.categories)
    return np.append(known, 0.0)[cells.cat.codes]


def _closeness(X: np.ndarray, order: np.ndarray) -> np.ndarray:
    """The squared correlation of the target's ranks with each input, or with its size."""
    target, squares = order - order.mean(), []
    for inputs in (X, np.abs(X)):
        centred = inputs - inputs.mean(axis=0)
        spread = (centred**2).sum(axis=0) * (target @ target)
        squares.append((target @ centred) ** 2 / np.maximum(spread, 1e-30))
    return np.maximum(*squares)
