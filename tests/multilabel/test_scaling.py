import numpy as np
import pytest
from scipy import sparse

from mapcore import ATOMClassifier
from mapcore.multilabel.scaling import Scaling, dense


def test_one_typo_does_not_flatten_its_column():
    X = np.random.default_rng(0).normal(size=(300, 2))
    Y = X > 0
    X[0, 0] = 99999
    model = ATOMClassifier().fit(X[:200], Y[:200])
    assert (model.predict(X[200:]) == Y[200:]).mean(axis=0).min() > 0.9
    assert "Far-out values in 'x0' were clipped to the others." in model.notes_


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_clipping_by_hand(form):
    column = form(np.append(np.arange(11.0), 500)[:, None])
    assert dense(Scaling.learn(column).apply(column))[-3:, 0].tolist() == [0.9, 1, 1]
