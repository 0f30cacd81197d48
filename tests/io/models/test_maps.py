import io
import json
import pickle
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.preprocessing import StandardScaler

from mapcore import InputError, MembershipMap, MembershipOutlierDetector, limits, load, save
from mapcore.io.models import to_bytes
from mapcore.io.models.decode import Decoder
from mapcore.io.models.encode import Encoder
from mapcore.io.models.migrations import MIGRATIONS
from tests.io.models.files import DATA, PLANTS, npy, rewritten, state


@pytest.fixture(scope="module")
def saved():
    return to_bytes(MembershipMap().fit(PLANTS))


@pytest.mark.parametrize(
    "X",
    [
        PLANTS.assign(same=1.0, empty=np.nan, one="a", gaps=PLANTS["mass"].where(PLANTS.index > 3)),
        np.random.default_rng(0).normal(size=(500, 40)),
        sparse.random_array((40, 4), density=0.5, rng=0),
        [[1.0], [1.0]],
    ],
)
def test_a_loaded_map_gives_identical_results(X):
    model = MembershipMap("possibilistic", n_concepts={0: 2}, m=np.float64(1.7)).fit(X)
    loaded = load(io.BytesIO(to_bytes(model)))
    assert loaded.get_params() == model.get_params()
    assert_array_equal(loaded.transform(X), model.transform(X))
    pd.testing.assert_frame_equal(loaded.findings(X), model.findings(X), check_exact=True)
    assert to_bytes(loaded) == to_bytes(model)


def test_results_are_identical_in_a_new_process(tmp_path):
    detector = MembershipOutlierDetector().fit(PLANTS)
    save(detector, tmp_path / "d.mapcore")
    code = (
        "import sys, mapcore, pandas as pd;"
        "print(mapcore.load(sys.argv[1]).decision_function(pd.read_csv(sys.argv[2])).tolist())"
    )
    files = [tmp_path / "d.mapcore", DATA / "tables" / "plants-typo.csv"]
    printed = subprocess.check_output([sys.executable, "-c", code, *files])
    assert json.loads(printed) == detector.decision_function(PLANTS).tolist()


@pytest.mark.parametrize("version", MIGRATIONS)
def test_a_frozen_file_gives_what_it_gave(version):
    detector = load(DATA / "models" / f"version-{version}.mapcore")
    found = detector.map_.findings(PLANTS).assign(predicted=detector.predict(PLANTS))
    expected = pd.read_csv(DATA / "models" / f"version-{version}.csv")
    pd.testing.assert_frame_equal(found[expected.columns], expected, check_dtype=False, rtol=1e-8)


def test_values_that_json_lacks_come_back():
    plain = {1: (2, "a"), "1": [-np.inf, None], (0, 1): {"tuple": True}}
    arrays = [np.array([["é", "b"]]), np.array([["a", None], [1, 2.5]], dtype=object)]
    matrices = [sparse.csr_array(np.eye(3)), sparse.csc_matrix(np.tri(2, 3))]
    encoder = Encoder()
    text = json.dumps(encoder.encode([plain, *arrays, *matrices]), allow_nan=False)
    back = Decoder(encoder.arrays.__getitem__, 1).decode(json.loads(text))
    assert back[0] == plain
    for given, got in zip(arrays, back[1:3], strict=True):
        assert_array_equal(got, given, strict=True)
    for given, got in zip(matrices, back[3:], strict=True):
        assert type(got) is type(given)
        assert_array_equal(got.toarray(), given.toarray())


@pytest.mark.parametrize(
    ("model", "cause"), [(MembershipMap(), "not fitted"), (StandardScaler(), "cannot be saved")]
)
def test_a_refused_save_leaves_the_old_file(tmp_path, model, cause):
    (tmp_path / "m").write_text("old")
    with pytest.raises(InputError, match=cause):
        save(model, tmp_path / "m")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda m, _: m.update(version=999), "newer mapcore"),
        (lambda m, _: m.update(format="other"), "not a model"),
        (lambda m, _: m.update(model=[1]), "holds no model"),
        (lambda m, _: m.update(model={"object": ["Unheard", {}]}), "does not know"),
        (lambda m, _: state(m).update(unheard=1), "parameter 'unheard'.*Upgrade"),
        (lambda m, _: state(m)["schema_"]["object"][1].update(new=1), "field 'new'.*Upgrade"),
        (lambda m, _: state(m)["schema_"]["object"][1].pop("named"), "damaged"),
        (lambda m, _: state(m).update(transform=1), "hides a method"),
        (
            lambda m, _: state(m)["schema_"]["object"][1].update(reading={"dict": [["x", 1]]}),
            "damaged",
        ),
        (lambda m, _: state(m).update(kind="hard"), "damaged"),
        (lambda m, _: state(m).pop("outliers_"), "damaged"),
        (lambda m, _: state(m)["concepts_"].pop(), "differ in number"),
        (lambda m, _: state(m)["schema_"]["object"][1].update(named="yes"), "wrong type"),
        (lambda _, a: a.update({"arrays/0.npy": npy(np.array([None]))}), "not numbers or text"),
        (lambda _, a: a.update({"arrays/0.npy": npy(np.zeros(999))[:200]}), "wrong size"),
    ],
)
def test_an_altered_file_is_refused(saved, change, cause):
    with pytest.raises(InputError, match=cause):
        load(rewritten(saved, change))


def test_every_array_has_its_shape_checked(saved):
    names = zipfile.ZipFile(io.BytesIO(saved)).namelist()[1:]
    assert len(names) > 20
    for name in names:
        with pytest.raises(InputError, match="altered"):
            load(rewritten(saved, lambda _, a, name=name: a.update({name: npy(np.ones(1))})))


def test_foreign_damaged_and_oversized_files_are_refused(saved, monkeypatch):
    for foreign in (pickle.dumps({}), DATA / "tables" / "plants.xlsx"):
        with pytest.raises(InputError, match="not a model saved by mapcore"):
            load(foreign)
    for damaged in (saved[: len(saved) // 2], saved[:100] + bytes(8) + saved[108:]):
        with pytest.raises(InputError, match="damaged"):
            load(damaged)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", len(saved) + 1)
    with pytest.raises(InputError, match="MB of data and the limit"):
        load(saved)
