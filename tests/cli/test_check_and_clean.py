import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from mapcore.cli import main
from mapcore.datasets.samples import TABLE_SAMPLES
from mapcore.quality import streaming

DIABETES = TABLE_SAMPLES["diabetes"].path


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    if result.exception and not isinstance(result.exception, SystemExit):
        raise result.exception
    return result


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_exit_status_tells_errors_from_none_and_from_bad_input():
    dirty = run("check", DIABETES, "-o", "found.csv")
    assert dirty.exit_code == 1
    assert "Also row" in dirty.stdout
    zeros = pd.read_csv("found.csv").query("column == 'glucose' and verdict == 'error'")
    assert set(zeros["row_number"] - 1) == set(pd.read_csv(DIABETES).query("glucose == 0").index)
    assert run("check", TABLE_SAMPLES["penguins"].path).exit_code == 0
    assert run("check", "absent.csv").exit_code == 2
    assert run("check", DIABETES, "--by", "absent").exit_code == 2


def test_findings_and_a_log_replay_to_the_same_table():
    run("check", DIABETES, "-o", "found.xlsx")
    assert (
        "glucose: mean 120.895 -> 121.687"
        in run("clean", DIABETES, "-o", "a.csv", "--log", "log.csv").stderr
    )
    for lines in ("found.xlsx", "log.csv"):
        assert run("clean", DIABETES, "--apply", lines).stdout == run("clean", DIABETES).stdout
    other = run("clean", DIABETES, "--kind", "sign")
    assert "No error is of the kind 'sign'" in other.stderr
    assert other.stdout.splitlines()[1:] == DIABETES.read_text().splitlines()[1:]


def test_an_edited_file_is_read_with_the_tables_decimal_mark(tmp_path):
    (tmp_path / "t.csv").write_text("a;b\n1,5;x\n2,5;y\n3,5;z\n")
    lines = "row_number;column;suggestion;repair\n1;a;1,234;set\n2;a;9;\n3;;;drop\n2;b;q;set\n"
    (tmp_path / "r.csv").write_text(lines)
    assert (
        run("clean", "t.csv", "--apply", "r.csv", "--log", "log.csv").stdout
        == "a;b\n1,234;x\n2,5;q\n"
    )
    assert run("clean", "t.csv", "--apply", "log.csv").stdout == "a;b\n1,234;x\n2,5;q\n"


@pytest.mark.parametrize(
    "flags", [("-o", "t.csv"), ("-o", "a.csv", "--log", "a.csv"), ("--log", "no/log.csv")]
)
def test_destinations_are_checked_first(tmp_path, flags):
    (tmp_path / "t.csv").write_text("a\n1\n")
    result = run("clean", "t.csv", *flags)
    assert (result.exit_code, result.stdout, len(list(tmp_path.iterdir()))) == (2, "", 1)


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_a_folder_is_learned_from_a_sample_and_repaired_in_every_block(
    tmp_path, monkeypatch, ending
):
    monkeypatch.setattr(streaming, "SAMPLE_ROWS", 600)
    rng = np.random.default_rng(0)
    right = pd.DataFrame(
        {"id": [f"r{n}" for n in range(1500)], "mass": rng.integers(400, 600, 1500)}
    )
    wrong = pd.concat([right, right.iloc[[7]]], ignore_index=True)
    wrong.loc[[3, 1400], "mass"] *= -1
    (tmp_path / "parts").mkdir()
    for start in (0, 800):
        getattr(wrong[start : start + 800], f"to_{ending}")(f"parts/{start}.{ending}", index=False)
    assert "600 random rows of the 1,501" in run("clean", "parts", "-o", "out.parquet").stderr
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet"), right)
    (tmp_path / "r.csv").write_text("row_number,column,repair,suggestion\n1401,mass,set,0.5\n")
    run("clean", "parts", "--apply", "r.csv", "-o", "out.parquet")
    assert pd.read_parquet("out.parquet")["mass"][1400] == 0.5


def test_score_warns_when_its_cleaning_guts_a_category():
    rng = np.random.default_rng(0)
    sizes = np.r_[rng.normal(10, 1, 390), rng.normal(40, 5, 10)].round(2)
    pd.DataFrame({"size": sizes, "cut": ["good"] * 390 + ["fair"] * 10}).to_csv(
        "t.csv", index=False
    )
    assert "rows where cut is 'fair'" in run("score", "t.csv", "--only", "cleaned").stderr
