import numpy as np
import pytest

from mapcore.imaging import METHODS, analyze_image, build_tree
from mapcore.imaging.comparison import compare_methods, score_trials


def test_every_method_is_scored_against_the_truth():
    picture = np.tile(np.arange(80) >= 40, (40, 1))
    trials = compare_methods(analyze_image(picture), build_tree(picture), n_segments=2)
    assert tuple(trial.result.method for trial in trials.values()) == METHODS
    assert len({trials[name].result.n_clustered for name in ("seeds", "random")}) == 1
    scores = score_trials(trials, np.zeros((40, 80), int))
    assert scores.loc["regions"].tolist() == pytest.approx([1599 / 3199, 1, 0.5])
