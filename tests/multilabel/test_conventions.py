"""What scikit-learn's users expect of any classifier."""

import numpy as np
import pytest
from sklearn.datasets import make_multilabel_classification
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score

from mapcore import ATOMClassifier, ATOMFeatures
from mapcore.multilabel.methods import make_model
from mapcore.multilabel.splits import SCHEMES, make_splits

X, Y = make_multilabel_classification(60, 5, n_classes=2, n_labels=1, random_state=0)
GENERATORS = [np.random.RandomState, np.random.default_rng]


@pytest.mark.parametrize("method", ["atom", "blend", "lift", "br", "ecc", "forest", "features"])
def test_random_state_takes_none_and_generators(method):
    def outputs(state):
        if method == "features":
            return ATOMFeatures(random_state=state).fit_transform(X, Y)
        return make_model(method, random_state=state).fit(X, Y).predict_proba(X)

    assert np.isfinite(outputs(None)).all()
    for generator in GENERATORS:
        assert np.array_equal(outputs(generator(1)), outputs(generator(1)))
        assert not np.array_equal(outputs(generator(1)), outputs(generator(2)))


def test_a_seed_may_exceed_32_bits():
    assert ATOMClassifier(random_state=2**60).fit(X, Y).features_.random_state == 2**60


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("generator", GENERATORS)
def test_splits_take_generators(scheme, generator):
    one, same, other = (make_splits(Y, scheme, 3, generator(n))[0][1].tolist() for n in (1, 1, 2))
    assert one == same != other


@pytest.mark.parametrize("on", ["raw", "soft"])
def test_roc_auc_scores_exactly_two_labels(on):
    model = make_model("atom", on)
    expected = [
        roc_auc_score(
            Y[test], make_model("atom", on).fit(X[train], Y[train]).predict_proba(X[test])
        )
        for train, test in KFold(2).split(X)
    ]
    assert cross_val_score(model, X, Y, scoring="roc_auc", cv=2) == pytest.approx(expected)
    search = GridSearchCV(model, {}, scoring="roc_auc", cv=2).fit(X, Y)
    assert search.best_score_ == pytest.approx(np.mean(expected))
