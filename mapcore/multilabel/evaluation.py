"""Cross-validation whose results come fold by fold."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import KFold

from mapcore import progress
from mapcore.errors import InputError, check_count, counted
from mapcore.multilabel.metrics import Scores, multilabel_scores
from mapcore.multilabel.targets import label_matrix, read_targets
from mapcore.schema import as_table

Split = tuple[np.ndarray, np.ndarray]
"""The positions of the training rows and of the test rows."""


@dataclass(frozen=True)
class Fold:
    """What a model fitted on the other rows made of the ``test`` rows."""

    test: np.ndarray
    probabilities: np.ndarray
    predicted: np.ndarray
    scores: Scores
    fit_seconds: float
    notes: tuple[str, ...]


def k_fold_splits(n_rows: int, n_folds: int = 10, seed: int = 0) -> list[Split]:
    """Shuffle the rows and test each once."""
    check_count("n_folds", n_folds, least=2)
    if n_folds > n_rows:
        raise InputError(
            f"{counted(n_rows, 'row')} cannot fill {n_folds} folds. Add rows or use fewer folds."
        )
    return list(KFold(n_folds, shuffle=True, random_state=seed).split(np.arange(n_rows)))


def cross_validate(model: Any, X: Any, Y: Any, splits: Sequence[Split]) -> Iterator[Fold]:
    """Fit a fresh copy of ``model`` on each split and yield its result as soon as it is ready.

    A column of classes is scored as one label per class.

    >>> from mapcore.multilabel.atom import ATOMClassifier
    >>> X, Y = [[0], [9]] * 10, [[1, 0], [0, 1]] * 10
    >>> folds = cross_validate(ATOMClassifier(), X, Y, k_fold_splits(20, n_folds=2))
    >>> [fold.scores["hamming_loss"] for fold in folds]
    [0.0, 0.0]
    """
    table = as_table(X)
    targets, present = read_targets(Y, table.shape[0])
    if targets.classes is not None and len(targets.classes) == 2:
        labels = pd.DataFrame(np.hstack([~present, present]), columns=targets.classes.astype(str))
    else:
        labels = pd.DataFrame(present, columns=list(targets.names))
    rows = table.iloc if isinstance(table, pd.DataFrame) else table
    for done, (train, test) in enumerate(splits):
        text = f"Fold {done + 1} of {len(splits)}"
        start, share = done / len(splits), 1 / len(splits)
        with progress.stage(start, start + 0.95 * share, text):
            began = time.perf_counter()
            fitted = clone(model).fit(rows[train], labels.iloc[train].astype(int))
            seconds = time.perf_counter() - began
        # Stages end before the yield, so that the caller's own reports are not inside them.
        with progress.stage(start + 0.95 * share, start + share, text):
            chance = fitted.predict_proba(rows[test])
            predicted = label_matrix(fitted.predict(rows[test]), "The predictions")
        scores = multilabel_scores(labels.iloc[test], chance, predicted)
        yield Fold(test, chance, predicted, scores, seconds, tuple(getattr(fitted, "notes_", ())))


def summarize(folds: Sequence[Fold]) -> pd.DataFrame:
    """Each metric's ``mean`` and sample ``std`` over the folds in which it is defined."""
    return pd.DataFrame([dict(fold.scores) for fold in folds]).agg(["mean", "std"]).T


def held_out_predictions(folds: Sequence[Fold], names: Sequence[str]) -> pd.DataFrame:
    """Each tested row's fold, probabilities and 0/1 predictions, indexed by its position."""
    parts = [
        pd.concat(
            [
                pd.Series(number, index=fold.test, name="fold"),
                pd.DataFrame(fold.predicted.astype(int), fold.test, names).add_prefix("predicted_"),
                pd.DataFrame(fold.probabilities, fold.test, names).add_prefix("probability_"),
            ],
            axis=1,
        )
        for number, fold in enumerate(folds, start=1)
    ]
    return pd.concat(parts).sort_index(kind="stable")
