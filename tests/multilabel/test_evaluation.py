import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import make_multilabel_classification
from sklearn.model_selection import cross_val_predict

from mapcore import progress
from mapcore.errors import InputError
from mapcore.multilabel.atom import ATOMClassifier
from mapcore.multilabel.evaluation import cross_validate, held_out_predictions
from mapcore.multilabel.metrics import multilabel_scores
from mapcore.multilabel.splits import k_fold_splits

X, Y = make_multilabel_classification(80, 8, n_classes=4, random_state=0)


@pytest.mark.parametrize("decimals", [1, 9])
def test_metrics_match_scikit_learn_with_and_without_ties(decimals):
    scores = np.random.default_rng(0).random(Y.shape).round(decimals)
    rows = (Y.sum(axis=1) > 0) & (Y.sum(axis=1) < 4)
    ranked = Y[rows], scores[rows]
    expected = {
        "average_precision": metrics.label_ranking_average_precision_score(*ranked),
        "macro_auc": metrics.roc_auc_score(Y, scores),
        "hamming_loss": metrics.hamming_loss(Y, scores > 0.5),
        "coverage": (metrics.coverage_error(*ranked) - 1) / 4,
        "ranking_loss": metrics.label_ranking_loss(*ranked),
    }
    ours = multilabel_scores(Y, scores, scores > 0.5)
    assert {name: ours[name] for name in expected} == pytest.approx(expected)
    assert ours.rows_left_out == (~rows).sum() > 0


def test_one_error_and_what_is_left_out():
    truth = [[1, 0, 0], [0, 1, 0], [1, 0, 0], [0, 0, 0]]
    result = multilabel_scores(truth, [[3, 2, 1], [3, 2, 1], [1, 1, 1], [3, 2, 1]], truth)
    assert result["one_error"] == pytest.approx(2 / 3)
    assert (result.rows_left_out, result.labels_left_out) == (1, 1)
    assert np.isnan(multilabel_scores([[0, 0]], [[1, 2]], [[0, 0]])["average_precision"])


@pytest.mark.parametrize("scores", [Y[:3], Y * np.nan])
def test_bad_scores_are_refused(scores):
    with pytest.raises(InputError, match="rows × labels"):
        multilabel_scores(Y, scores, Y)


def test_held_out_predictions_match_scikit_learn():
    splits = k_fold_splits(80, 4)
    table = held_out_predictions(list(cross_validate(ATOMClassifier(), X, Y, splits)), list("abcd"))
    expected = cross_val_predict(ATOMClassifier(), X, Y, cv=splits, method="predict_proba")
    assert table.filter(like="probability_").to_numpy() == pytest.approx(expected)


def test_a_cancelled_run_keeps_its_finished_folds():
    def stop_at_third(_, text):
        if text.startswith("Fold 3"):
            raise progress.Cancelled

    folds = []
    with progress.listening(stop_at_third), pytest.raises(progress.Cancelled):
        folds.extend(cross_validate(ATOMClassifier(), X, Y[:, 0], k_fold_splits(80, 4)))
    assert [fold.predicted.shape for fold in folds] == [(20, 2)] * 2


def test_too_few_rows_for_the_folds():
    with pytest.raises(InputError, match="fewer folds"):
        k_fold_splits(3, 5)
