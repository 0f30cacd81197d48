import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from mapcore import MembershipMap, load, read_table, save
from mapcore.cli import main
from mapcore.multilabel.methods import make_model

TABLES = Path(__file__).parents[1] / "data" / "tables"
BINARY = TABLES / "labels-binary.csv"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_every_method_copes_with_labels_never_and_always_present(tmp_path):
    table, output = TABLES / "labels-never-seen.csv", tmp_path / "out.csv"
    result = run("evaluate", table, "--method", "all", "--folds", 2, "-o", output)
    assert result.exit_code == 0, result.output
    assert "'toxic': never present" in result.stderr
    assert "over 2 of 2 splits" in result.stdout
    summary = pd.read_csv(output, index_col="method")
    assert len(summary) == 8
    assert summary.loc["Blend", "macro_auc"] > summary.loc["Guessing", "macro_auc"] == 0.5


def test_a_separate_test_file_and_latex(tmp_path):
    output = tmp_path / "out.tex"
    flags = ["--labels", "shade,edible,tall", "--test", TABLES / "labels-words.csv", "-o", output]
    assert (
        "One split cannot tell"
        in run("evaluate", BINARY, "--method", "guess", "--method", "atom", *flags).stdout
    )
    assert output.read_text().startswith(r"\begin{tabular}{lcc}")


@pytest.mark.parametrize("method", ["blend", "atom"])
def test_train_then_predict_matches_the_library(tmp_path, method):
    model, new = tmp_path / "plants.mapcore", tmp_path / "new.csv"
    table = read_table(BINARY, ["shade", "edible", "tall"])
    table.features.iloc[:, ::-1].to_csv(new, index=False)
    assert run("train", BINARY, "--method", method, "-o", model).exit_code == 0
    predictions = pd.read_csv(io.StringIO(run("predict", model, new).stdout))
    fitted = make_model(method).fit(table.features, table.labels)
    chances = predictions.filter(like="probability_")
    np.testing.assert_allclose(chances, fitted.predict_proba(table.features))
    assert list(predictions)[:4] == ["mass", "width", "length", "predicted_shade"]


def test_train_takes_atoms_parameters(tmp_path):
    model = tmp_path / "plants.mapcore"
    flags = [f"--atom={text}" for text in ("beta=.5", "fusion=False", "distance=Cosine")]
    assert run("train", BINARY, "--method", "atom", *flags, "-o", model).exit_code == 0
    features = load(model).features_
    assert (features.beta, features.fusion, features.distance) == (0.5, False, "cosine")


def test_a_column_of_classes_gives_each_row_one_class_and_other_units_a_note(tmp_path):
    table, model = tmp_path / "noise.csv", tmp_path / "noise.mapcore"
    x = np.random.default_rng(0).random(60)
    pd.DataFrame({"x": x, "kind": list("abcd") * 15}).to_csv(table, index=False)
    run("train", table, "--labels", "kind", "-o", model)
    result = run("predict", model, table)
    predictions = pd.read_csv(io.StringIO(result.stdout))
    assert (predictions.filter(like="predicted_").sum(axis=1) == 1).all()
    assert "Far outside" not in result.stderr
    pd.DataFrame({"x": x * 1000}).to_csv(table, index=False)
    assert "Far outside" in run("predict", model, table).stderr


def test_refusals_name_the_remedy(tmp_path):
    save(MembershipMap().fit(np.eye(3)), tmp_path / "map.mapcore")
    train = ["train", BINARY, "-o", tmp_path / "new.mapcore"]
    for arguments, remedy in [
        (["evaluate", TABLES / "one-column.csv"], "--labels"),
        (["evaluate", BINARY, "--threshold", "high"], "global or label"),
        (["evaluate", BINARY, "--folds", 99], "fewer folds"),
        (["train", BINARY, "-o", BINARY], "also an input"),
        (["train", BINARY, "-o", tmp_path / "new.csv"], ".mapcore"),
        ([*train, "--atom", "beta=0.3"], "--method atom"),
        ([*train, "--atom", "gamma=1"], "'beta'"),
        ([*train, "--method", "atom", "--atom", "beta=lots"], "beta"),
        ([*train, "--method", "atom", "--atom", "fusion=maybe"], "fusion"),
        (["predict", tmp_path / "map.mapcore", BINARY], "mapcore train"),
    ]:
        result = run(*arguments)
        assert result.exit_code == 2
        assert remedy in result.stderr.splitlines()[-1]


def test_atoms_parameters_reach_the_comparison():
    flags = ["--method", "atom", "--folds", 2, "--atom", "beta=7"]
    assert "beta=7 is out of range" in run("evaluate", BINARY, *flags).stderr
