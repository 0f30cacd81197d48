import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.datasets import make_multilabel_classification
from sklearn.metrics import f1_score
from sklearn.model_selection import KFold

from mapcore import InputError, compare_classifiers
from mapcore.io.export import results
from mapcore.multilabel.comparison import Comparison, compare
from mapcore.multilabel.evaluation import Fold, evaluate_split, predict_table, prepared
from mapcore.multilabel.methods import INPUTS, METHODS, make_model
from mapcore.multilabel.metrics import METRICS, MetricScores, f1_scores
from mapcore.multilabel.splits import k_fold_splits, make_splits, with_test_rows

X, Y = make_multilabel_classification(80, 6, n_classes=3, length=200, random_state=0)


def made_up(**values):
    """A comparison in which every metric of a method has the given value in each fold."""

    def fold(value):
        scores = MetricScores(dict.fromkeys(METRICS, value), 0, 0)
        return Fold(None, None, None, scores, 1.0, (), {"micro_f1": value, "macro_f1": value})

    folds = {name: tuple(map(fold, each)) for name, each in values.items()}
    return Comparison(k_fold_splits(40, 4), folds)


def test_the_lead_by_hand():
    a, b = np.array([0.8, 0.7, 0.9, 0.8]), np.array([0.7, 0.7, 0.7, 0.7])
    comparison = made_up(a=a, b=b)
    plain_t = stats.ttest_rel(a, b).statistic
    corrected = plain_t * np.sqrt((1 / 4) / (1 / 4 + 10 / 30))
    lead = comparison.lead()
    assert (lead.winner, lead.margin) == ("a", pytest.approx(0.1))
    assert lead.p_value == pytest.approx(2 * stats.t.sf(corrected, 3))
    assert "within the noise" in lead.sentence
    assert comparison.lead("hamming_loss").winner == "b"
    assert comparison.ranks().loc["a", ["macro_auc", "coverage"]].tolist() == [1, 2]


def test_unfinished_splits_are_left_out_of_the_means():
    comparison = made_up(a=[0.5, 0.9], b=[0.6])
    assert comparison.means()["macro_auc"].tolist() == [0.5, 0.6]
    assert "One split cannot tell" in comparison.lead().sentence


def test_latex_marks_the_best_and_escapes_names():
    text = results.to_latex(made_up(**{"a_1": [0.8, 0.6], "b": [0.5, 0.5]})).decode()
    assert r" & a\_1 & b \\" in text
    assert r"Macro AUC $\uparrow$ & \textbf{0.700 $\pm$ 0.141} & 0.500 $\pm$ 0.000 \\" in text
    assert text.isascii()


def test_f1_against_scikit_learn():
    guess = np.roll(Y, 1, axis=0)
    expected = {f"{kind}_f1": f1_score(Y, guess, average=kind) for kind in ("micro", "macro")}
    assert f1_scores(Y, guess) == pytest.approx(expected)


def test_stratified_folds_share_out_a_rare_label():
    rare = np.column_stack([Y, np.arange(80) < 5])
    splits = make_splits(rare, "stratified", 5)
    assert [rare[test, 3].sum() for _, test in splits] == [1] * 5
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(80))


def test_a_test_files_labels_are_matched_by_name():
    one = pd.DataFrame({"x": [1.0]})
    train, test = pd.DataFrame({"a": [1], "b": [0]}), pd.DataFrame({"c": [1], "b": [1]})
    _, labels, [split], notes = with_test_rows(one, train, one, test)
    assert labels.to_dict("list") == {"a": [1, 0], "b": [0, 1]}
    assert split[1].tolist() == [1]
    assert "'c'" in notes[0]


@pytest.mark.parametrize(
    ("method", "on"), [(m, "raw") for m in METHODS] + [("mlknn", on) for on in list(INPUTS)[1:]]
)
def test_nothing_is_learned_from_the_test_rows(method, on):
    train, test = np.arange(60), np.arange(60, 80)
    other_X, other_Y = X.copy(), Y.copy()
    other_X[61:], other_Y[60:] = 1000, 1 - Y[60:]
    model = make_model(method, on, threshold="label")
    folds = [
        evaluate_split(model, *prepared(*d), (train, test)) for d in ((X, Y), (other_X, other_Y))
    ]
    np.testing.assert_allclose(folds[0].probabilities[0], folds[1].probabilities[0])
    assert folds[0].predicted[0].tolist() == folds[1].predicted[0].tolist()


def test_a_method_that_refuses_does_not_stop_the_others():
    models = {"bad": make_model("atom", beta=7), "guess": make_model("guess")}
    *_, result = compare(models, X, Y, k_fold_splits(80, 2))
    assert (list(result.folds), result.n_shared) == (["guess"], 2)
    assert result.notes()[0].startswith("bad could not run. beta=7")
    with pytest.raises(InputError, match="beta=7"):
        list(compare({"bad": models["bad"]}, X, Y, k_fold_splits(80, 2)))


def test_predictions_for_a_column_of_classes():
    model = make_model("atom").fit([[0], [1], [8], [9]] * 3, ["no", "no", "yes", "yes"] * 3)
    assert predict_table(model, [[9]]).iloc[0, :2].to_dict() == {
        "predicted_no": 0,
        "predicted_yes": 1,
    }


def test_a_notebook_shows_an_escaped_table_with_the_verdict_and_a_plot():
    models = {"<b>ours": make_model("atom"), "guess": make_model("guess")}
    first, *_, result = compare_classifiers(models, X, Y, KFold(3).split(X))
    html, mean = result._repr_html_(), result.means().at["guess", "coverage"]
    assert "&lt;b&gt;ours leads guess" in html
    assert "<b>ours" not in html
    assert f"{mean:.3f} ± " in html
    assert mean in result.plot("coverage").data[-1].x
    assert "No fit" in first._repr_html_()
    with pytest.raises(InputError, match="metric"):
        result.plot("accuracy")
    *_, single = compare_classifiers(models, X, Y[:, :1], k_fold_splits(len(X), 2))
    assert "Macro AUC" in single.plot().layout.xaxis.title.text


def test_a_splitter_gives_its_splits_and_a_wrong_metric_is_named():
    *_, result = compare_classifiers({"guess": make_model("guess")}, X, Y, KFold(2))
    assert np.concatenate([test for _, test in result.splits]).tolist() == list(range(len(X)))
    assert repr(result) == "Comparison(['guess'], 2 of 2 splits)"
    with pytest.raises(InputError, match="metric='auc'"):
        result.lead("auc")
