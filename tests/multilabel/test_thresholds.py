import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.svm import LinearSVC

from mapcore.multilabel.atom import ATOMClassifier
from mapcore.multilabel.peers import ForestClassifier
from mapcore.multilabel.thresholds import best_threshold, choose_thresholds

X, y = make_classification(900, 5, weights=[0.88], class_sep=0.4, flip_y=0.1, random_state=0)


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.integers(0, 1000))
def test_no_cut_has_a_higher_f1(seed):
    random = np.random.default_rng(seed)
    probability = random.integers(1, 8, 30) / 8
    present = random.random(30) < probability
    best = max(f1_score(present, probability >= cut) for cut in np.unique(probability))
    assert f1_score(present, probability > best_threshold(probability, present)) == pytest.approx(
        best
    )


def test_a_rare_label_takes_the_global_threshold():
    present = np.arange(40)[:, None] < [20, 10, 2]
    probability = np.where(present, [0.9, 0.3, 0.05], [0.1, 0.1, 0.01])
    assert choose_thresholds("global", probability, present) == pytest.approx([0.2] * 3)
    assert choose_thresholds("label", probability, present) == pytest.approx([0.5, 0.2, 0.2])


@pytest.mark.parametrize("labels", [y, y[:, None]])
def test_a_given_threshold_decides(labels):
    model = ATOMClassifier(threshold=0.2).fit(X, labels)
    assert np.array_equal(model.predict(X).ravel(), model.predict_proba(X)[:, -1] > 0.2)


@pytest.mark.parametrize(
    "model",
    [
        ATOMClassifier(),
        ATOMClassifier(learner=LogisticRegression()),
        ATOMClassifier(learner=LinearSVC()),
        ForestClassifier(30),
    ],
    ids=str,
)
def test_tuning_raises_f1_on_new_rows(model):
    plain, tuned = (
        f1_score(y[500:], model.set_params(threshold=t).fit(X[:500], y[:500]).predict(X[500:]))
        for t in (0.5, "label")
    )
    assert tuned > plain
