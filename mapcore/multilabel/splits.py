"""Seeded ways to divide rows into training and test sets."""

from typing import Any

import numpy as np
import pandas as pd
from iterstrat.ml_stratifiers import MultilabelStratifiedKFold
from sklearn.model_selection import KFold, ShuffleSplit

from mapcore.errors import InputError, check_choice, check_count, counted, quoted
from mapcore.multilabel.targets import as_indicators
from mapcore.seeds import RandomState, as_seed

Split = tuple[np.ndarray, np.ndarray]
"""The positions of the training rows and of the test rows."""

SCHEMES = ("folds", "stratified", "halves")


def make_splits(
    Y: Any, scheme: str = "folds", count: int = 10, seed: RandomState = 0
) -> list[Split]:
    """Divide rows into training and test sets, several times.

    Parameters
    ----------
    Y : array-like of shape (n_rows, n_labels)
        The 0/1 labels.
    scheme : {"folds", "stratified", "halves"}, default="folds"
        Plain folds, folds that share out each label evenly, or random halves.
    count : int, default=10
        The number of splits.
    seed : int, RandomState, Generator or None, default=0
        Seeds the shuffle.

    Returns
    -------
    list of (ndarray, ndarray)
        The positions of each split's training and test rows.

    Examples
    --------
    >>> [len(test) for _, test in make_splits([[0, 1], [1, 0]] * 3, count=3)]
    [2, 2, 2]
    """
    check_choice("scheme", scheme, SCHEMES)
    if scheme == "stratified":
        return stratified_splits(Y, count, seed)
    return (k_fold_splits if scheme == "folds" else half_splits)(len(Y), count, seed)


def k_fold_splits(n_rows: int, n_folds: int = 10, seed: RandomState = 0) -> list[Split]:
    """Shuffle the rows and test each once."""
    _check_folds(n_rows, n_folds)
    return list(KFold(n_folds, shuffle=True, random_state=as_seed(seed)).split(np.arange(n_rows)))


def stratified_splits(Y: Any, n_folds: int = 10, seed: RandomState = 0) -> list[Split]:
    """Folds that share each label's rows out evenly, the rarest label first.

    With very few rows a fold can come out empty, and is left out.
    """
    present = as_indicators(Y)
    _check_folds(len(present), n_folds)
    # The stratifier wants two columns at least; the added one spreads the rows with no label.
    present = np.column_stack([present, ~present.any(axis=1)])
    splitter = MultilabelStratifiedKFold(n_folds, shuffle=True, random_state=as_seed(seed))
    return [split for split in splitter.split(present, present) if all(map(len, split))]


def half_splits(n_rows: int, n_repeats: int = 3, seed: RandomState = 0) -> list[Split]:
    """Train on a random half and test on the other: the paper's protocol for large sets."""
    check_count("n_repeats", n_repeats)
    _check_folds(n_rows, 2)
    return list(
        ShuffleSplit(n_repeats, test_size=0.5, random_state=as_seed(seed)).split(np.arange(n_rows))
    )


def with_test_rows(
    X: pd.DataFrame, Y: pd.DataFrame, test_X: pd.DataFrame, test_Y: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame, list[Split], list[str]]:
    """One table with the test rows last, its labels, the one split between them, and notes.

    Labels are matched by name, since a column of tags yields only the tags that a file has.
    """
    if not set(Y) & set(test_Y):
        raise InputError(
            f"The test file has none of the labels {quoted(Y)}. Spell them as in the training file."
        )
    unknown = [name for name in test_Y if name not in Y]
    notes = [f"Not scored, as no training row has them: {quoted(unknown)}."] if unknown else []
    labels = pd.concat([Y, test_Y.reindex(columns=Y.columns, fill_value=0)], ignore_index=True)
    table = pd.concat([X, test_X[X.columns]], ignore_index=True)
    return table, labels, [(np.arange(len(X)), np.arange(len(X), len(table)))], notes


def _check_folds(n_rows: int, n_folds: int) -> None:
    check_count("n_folds", n_folds, least=2)
    if n_folds > n_rows:
        raise InputError(
            f"{counted(n_rows, 'row')} cannot fill {n_folds} folds. Add rows or use fewer folds."
        )
