"""The page's background work, and the tables made from it. Nothing here calls Streamlit."""

from dataclasses import dataclass

import pandas as pd

from mapcore import progress
from mapcore.errors import InputError, counted
from mapcore.io import Table, export
from mapcore.limits import check_table_size
from mapcore.multilabel.atom import ATOMClassifier
from mapcore.multilabel.baseline import FrequencyClassifier
from mapcore.multilabel.evaluation import (
    Fold,
    cross_validate,
    held_out_predictions,
    k_fold_splits,
    summarize,
)
from mapcore.multilabel.features import ATOMFeatures
from mapcore.multilabel.inspection import CenterMap, map_centers


@dataclass(frozen=True)
class Settings:
    learner: str
    beta: float
    keep: float
    n_folds: int
    seed: int


@dataclass(frozen=True)
class Analysis:
    """``features`` and ``layout`` come from all rows; everything else from the folds."""

    features: ATOMFeatures
    layout: CenterMap
    folds: list[Fold]
    summary: pd.DataFrame
    guessing: pd.DataFrame
    predictions: pd.DataFrame
    notes: list[str]


def analyze(X: pd.DataFrame, Y: pd.DataFrame, settings: Settings) -> Analysis:
    if X.shape[1] == 0:
        raise InputError("No column is left to learn from. Choose fewer label columns.")
    splits = k_fold_splits(len(X), min(settings.n_folds, max(len(X), 2)), settings.seed)
    with progress.stage(0, 0.1):
        features = ATOMFeatures(settings.beta, keep=settings.keep).fit(X, Y)
    with progress.stage(0.1, 0.98):
        model = ATOMClassifier(settings.beta, settings.learner, keep=settings.keep)
        folds = list(cross_validate(model, X, Y, splits))
    with progress.stage(0.98, 1):
        guesses = list(cross_validate(FrequencyClassifier(), X, Y, splits))
    return Analysis(
        features,
        map_centers(features, X),
        folds,
        summarize(folds),
        summarize(guesses),
        held_out_predictions(folds, list(Y.columns)),
        _notes(folds, settings),
    )


def predictions_table(table: Table, analysis: Analysis) -> pd.DataFrame:
    return export.with_columns(table.frame, analysis.predictions)


def features_table(table: Table, analysis: Analysis) -> pd.DataFrame:
    """The identifiers and labels, then the ATOM features."""
    features = analysis.features
    values = pd.DataFrame(
        features.transform(table.features), columns=features.get_feature_names_out()
    )
    return export.with_columns(table.frame.drop(columns=table.features.columns), values)


def check_features_fit(table: Table, analysis: Analysis) -> None:
    check_table_size(
        "The table of ATOM features", len(table.frame), 2 * len(analysis.features.centers_)
    )


def _notes(folds: list[Fold], settings: Settings) -> list[str]:
    notes = []
    if len(folds) < settings.n_folds:
        notes.append(f"There are only {len(folds)} rows, so each is a fold of its own.")
    if rows := sum(fold.scores.rows_left_out for fold in folds):
        notes.append(
            f"Left out of the four ranking scores: {counted(rows, 'row')} with no label or "
            "every label."
        )
    if labels := max(fold.scores.labels_left_out for fold in folds):
        notes.append(
            f"Left out of a fold's macro AUC: up to {counted(labels, 'label')} that all or none "
            "of its test rows had."
        )
    for note in dict.fromkeys(note for fold in folds for note in fold.notes):
        where = [str(number) for number, fold in enumerate(folds, 1) if note in fold.notes]
        notes.append(note if len(where) == len(folds) else f"Fold {', '.join(where)}: {note}")
    return notes
