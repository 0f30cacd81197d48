import numpy as np
import pytest
from sklearn.metrics import rand_score

from mapcore import InputError, segment
from mapcore.datasets.samples import load_photo
from mapcore.imaging import analyze_image
from mapcore.imaging.claims import weigh_claims
from mapcore.imaging.scaling import shrink
from mapcore.membership.strategies import cluster_seeds


@pytest.fixture(scope="module")
def analysis():
    return analyze_image(shrink(load_photo("coffee").pixels, 4000))


def test_numbers_match_independent_ones(analysis):
    roles = analysis.roles()
    found = weigh_claims(analysis, 3, roles)
    every, seeds = found["all"], found["seeds"]
    centers = cluster_seeds(analysis.points, roles, 3).centers
    squared = np.square(analysis.points[:, None] - centers).sum(axis=2)
    # With m = 2, a pixel's share of the objective reduces to 1 / Σ (1 / d²).
    objective = np.mean(1 / (1 / squared).sum(axis=1))
    assert seeds.objective == pytest.approx(objective, rel=1e-4)
    assert seeds.excess == pytest.approx(objective / every.objective - 1, abs=1e-4)
    assert seeds.agreement == pytest.approx(rand_score(every.labels.ravel(), seeds.labels.ravel()))


def test_the_seed_moves_only_the_random_pixels(analysis):
    first, again, other = (weigh_claims(analysis, 3, analysis.roles(), seed) for seed in (1, 1, 2))
    assert first["random"].objective == again["random"].objective != other["random"].objective
    assert (first["random"].clustered != other["random"].clustered).any()
    assert first["random"].clustered.sum() == first["seeds"].clustered.sum()
    assert first["seeds"].objective == other["seeds"].objective


def test_too_few_seeds_are_shown_as_all_pixels(analysis):
    assert weigh_claims(analysis, 3, analysis.roles(seed=0))["seeds"].clustered.all()


def test_a_bad_seed_is_refused(analysis):
    with pytest.raises(InputError, match="seed=-1"):
        segment(analysis, "random", seed=-1)
