import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from mapcore.multilabel.numerics import ridge
from mapcore.multilabel.numerics.calibration import fit_sigmoids
from mapcore.multilabel.numerics.ridge import fit_ridge


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


@pytest.mark.parametrize("n_features", [5, 50])
def test_ridge_matches_scikit_learn_and_real_leave_one_out(n_features):
    features = normal(30, n_features)
    features -= features.mean(axis=0)
    targets, penalties = features[:, :2] + normal(30, 2, seed=1), np.logspace(-2, 3, 11)
    ours, theirs = (
        fit_ridge(features, targets, penalties),
        RidgeCV(penalties).fit(features, targets),
    )
    assert ours.penalty == theirs.alpha_
    assert ours.coef == pytest.approx(theirs.coef_.T)
    held_out = cross_val_predict(Ridge(ours.penalty), features, targets, cv=LeaveOneOut())
    assert ours.held_out == pytest.approx(held_out)


def test_sigmoids_recover_known_curves_and_never_reverse_a_ranking():
    outputs = normal(20_000, 3)
    present = np.random.default_rng(1).random(outputs.shape) < expit(outputs * [1, 3, -1] - 1)
    slope, bias = fit_sigmoids(outputs, present)
    assert slope[:2] == pytest.approx([1, 3], abs=0.1)
    assert bias[:2] == pytest.approx([-1, -1], abs=0.1)
    assert slope[2] > 0


@pytest.mark.parametrize("shape", [(90, 40), (40, 90)])
def test_single_precision_ridge_matches_double(shape, monkeypatch):
    features = normal(*shape) * np.logspace(0, -2, shape[1])
    features -= features.mean(axis=0)
    targets = features[:, :3] + 0.1 * normal(shape[0], 3, seed=1)
    double = fit_ridge(features, targets)
    monkeypatch.setattr(ridge, "SINGLE_ABOVE", 0)
    single = fit_ridge(features, targets)
    assert single.penalty == double.penalty
    assert single.coef == pytest.approx(double.coef, abs=1e-8)
    assert single.held_out == pytest.approx(double.held_out, abs=1e-3)
