import numpy as np
import pandas as pd
import pytest

from mapcore.multilabel.applying import prediction_warnings, training_target
from mapcore.multilabel.methods import INPUTS, make_model

X = pd.DataFrame(np.random.default_rng(0).random((40, 2)) + 5, columns=["height", "width"])
Y = pd.get_dummies(pd.Series(list("abcd") * 10), dtype=int)


@pytest.mark.parametrize(
    ("method", "on"), [("blend", "raw"), ("atom", "raw"), ("mlknn", "raw"), ("mlknn", "atom")]
)
def test_other_units_and_empty_columns_are_doubted(method, on):
    model = make_model(method, on).fit(X, Y)
    assert prediction_warnings(model, X + 0.5) == []
    (warning,) = prediction_warnings(
        model, X.assign(width=X.width.where(X.index > 2, X.width / 100))
    )
    assert "'width', in 3 of 40 rows" in warning
    (warning,) = prediction_warnings(model, X.assign(height=np.nan))
    assert "'height', which no new row fills in" in warning


def test_sparse_rows_are_doubted_too():
    words = pd.DataFrame(np.eye(40)).add_prefix("w").astype(pd.SparseDtype(float, 0))
    model = make_model("mlknn").fit(words, Y)
    assert prediction_warnings(model, words) == []
    assert "'w0' and 'w1', in 2 of 2 rows" in prediction_warnings(model, words.head(2) * 50)[0]


@pytest.mark.parametrize("on", INPUTS)
def test_classes_train_on_every_input(on):
    model = make_model("mlknn", on).fit(X, training_target(Y, 1, 0.5))
    assert set(model.predict(X)) <= set("abcd")
    assert prediction_warnings(model, X) == []


def test_anything_but_plain_classes_stays_a_matrix():
    unlabelled = Y.mul(Y.index > 0, axis=0)
    for labels, n_columns, threshold in [(Y, 4, 0.5), (Y, 1, "label"), (unlabelled, 1, 0.5)]:
        assert training_target(labels, n_columns, threshold) is labels
