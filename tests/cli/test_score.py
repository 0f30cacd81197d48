import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from mapcore import MembershipMap, load, progress, read_table
from mapcore.cli import main
from mapcore.cli.progress import progress_bar

TABLES = Path(__file__).parents[1] / "data" / "tables"


def score(*arguments, **options):
    return CliRunner().invoke(main, ["score", *map(str, arguments)], **options)


def scored(*arguments, **options):
    result = score(*arguments, **options)
    assert result.exit_code == 0, result.output
    return pd.read_csv(io.StringIO(result.stdout))


def test_results_go_to_standard_output_and_notes_to_standard_error():
    result = score(TABLES / "plants-semicolon.csv")
    assert result.stdout.startswith("id,site,length,width,mass,typicality,purity,")
    assert "decimal mark is a comma" in result.stderr
    features = pd.read_csv(TABLES / "plants.csv").drop(columns="id")
    expected = MembershipMap().fit(features).typicality(features)
    np.testing.assert_allclose(pd.read_csv(io.StringIO(result.stdout))["typicality"], expected)


@pytest.mark.parametrize("name", ["plants-missing.csv", "one-column.csv", "four-rows.csv"])
def test_awkward_tables_get_finite_scores(name):
    assert np.isfinite(scored(TABLES / name)[["typicality", "purity"]]).all(axis=None)


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
def test_each_output_format_keeps_identifiers_and_accents(tmp_path, ending):
    text = "code,town,x\n007,Köln,-1.5\n008,Köln,2.5\n009,Málaga,4.5\n"
    output = tmp_path / f"out.{ending}"
    assert score("-", "-o", output, input=text.encode()).exit_code == 0
    assert read_table(output).frame.iloc[0, :3].tolist() == ["007", "Köln", -1.5]


def test_flags_overrule_detection():
    text = b"a\tb\n1,234\t1\n2,500\t1\n9,000\t7\n"
    table = scored("-", "--separator", "tab", "--decimal", ",", "--type", "b=category", input=text)
    assert table["a"].tolist() == [1.234, 2.5, 9]
    typo = TABLES / "plants-typo.csv"
    assert scored(typo)["typicality"].idxmin() == 0
    assert scored(typo, "--ignore", "length")["typicality"].idxmin() != 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["plants-ragged.csv"], "line 9"),
        (["header-only.csv"], "no rows"),
        (["absent.csv"], "does not exist"),
        (["plants.csv", "-o", "plants.csv"], "also an input"),
        (["plants.csv", "--type", "site"], "names no type"),
        (["plants.csv", "--model", "plants.xlsx"], "not a model"),
        (["plants.csv", "--save-model", "plants.csv"], "also the table"),
        (["plants.csv", "--model", "m", "--concepts", "2"], "Leave one out"),
        (["plants.csv", "--concepts", "few"], "whole number"),
        (["plants.csv", "--noise", "5"], "--noise=5.0 is out of range"),
        (["one-column.csv", "--model", "../models/version-1.mapcore"], "lacks 'site'"),
    ],
)
def test_a_refusal_is_one_line_and_status_2(monkeypatch, arguments, cause):
    monkeypatch.chdir(TABLES)
    result = score(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    [line] = result.stderr.splitlines()
    assert cause in line


def test_the_typo_is_found_and_explained():
    table = scored(TABLES / "plants-typo.csv").set_index("id")
    assert list(table)[-5:] == ["typicality", "purity", "outlier_score", "role", "reason"]
    assert table["typicality"].idxmin() == table["outlier_score"].idxmax() == "P001"
    assert "length" in table.loc["P001", "reason"]


def test_shares_and_concepts(tmp_path):
    table = scored(
        TABLES / "plants.csv", "--noise", 0.25, "--concepts", 2, "--save-model", tmp_path / "m"
    )
    assert (table["role"] == "noise").sum() == 6
    assert [len(centers) for centers in load(tmp_path / "m").centers_] == [0, 2, 2, 2]


def test_a_saved_map_reads_a_short_reordered_file_with_the_fitted_types(tmp_path):
    old = pd.DataFrame(
        {
            "zone": ["1.0", "02", "c", "d", "e"] * 4,
            "ok": ["Yes", "no", "yes", "No"] * 5,
            "day": [f"2024-03-{day:02}" for day in range(1, 21)],
            "x": np.arange(20) ** 1.5,
        }
    )
    text = old.to_csv(index=False).encode()
    first = scored("-", "--use", "day", "--save-model", tmp_path / "m", input=text)
    for n_rows in (1, 5):
        new = old.iloc[:n_rows, ::-1].assign(extra=1.5).to_csv(index=False).encode()
        result = score("-", "--model", tmp_path / "m", input=new)
        assert "does not know them: 'extra'" in result.stderr
        assert "has not seen" not in result.stderr
        again = pd.read_csv(io.StringIO(result.stdout))
        np.testing.assert_allclose(again["outlier_score"], first["outlier_score"][:n_rows])
        assert again["role"].tolist() == first["role"][:n_rows].tolist()
    unseen = score("-", "--model", tmp_path / "m", input=text.replace(b"\nc,", b"\nq,"))
    assert "has not seen in 4 rows: 'q'" in unseen.stderr


@pytest.mark.parametrize("terminal", [True, False])
def test_the_bar_shows_only_on_a_terminal(monkeypatch, terminal):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr("sys.stderr", stream)
    with progress_bar("Scoring"):
        progress.report(0.5)
        progress.report(0.2)
    shown = stream.getvalue()
    assert ("Scoring |############            |  50%" in shown) if terminal else not shown
    assert "20%" not in shown
