from copy import copy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import mapcore
from mapcore.io.models import to_bytes
from tests.imaging.pixels.scenes import weave, well, well_strokes

MODELS = Path(__file__).parents[2] / "data" / "models"


@pytest.fixture(scope="module")
def model():
    return mapcore.PixelClassifier().fit(well()[0], well_strokes()).with_names({2: "cell"})


def test_a_saved_classifier_gives_the_same_results(model):
    loaded, image = mapcore.load(to_bytes(model)), weave()[0]
    assert loaded.names_ == {1: "Class 1", 2: "cell"}
    assert np.array_equal(loaded.predict_proba(image), model.predict_proba(image))
    assert loaded.typicality(image) == model.typicality(image)


def test_the_frozen_file_gives_its_results():
    found = mapcore.load(MODELS / "pixels-2.mapcore").predict_proba(weave(seed=1)[0])[::16, ::16, 1]
    assert np.allclose(found, np.loadtxt(MODELS / "pixels-2.csv", delimiter=","), atol=1e-3)


@pytest.mark.parametrize("field", ["classes_", "names_", "n_channels_", "sample_", "learner_"])
def test_parts_that_do_not_fit_are_refused(model, field):
    altered = copy(model)
    wrong = {
        "classes_": np.array([0, 2]),
        "names_": {1: "a", 3: "b"},
        "n_channels_": 2,
        "sample_": model.sample_[1:],
        "learner_": replace(model.learner_, low=model.learner_.low[:1]),
    }
    setattr(altered, field, wrong[field])
    with pytest.raises(mapcore.InputError, match="damaged or was altered: it"):
        mapcore.load(to_bytes(altered))
