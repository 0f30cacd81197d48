import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from mapcore import MembershipMap, read_table
from mapcore.cli import main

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
    ],
)
def test_a_refusal_is_one_line_and_status_2(monkeypatch, arguments, cause):
    monkeypatch.chdir(TABLES)
    result = score(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    [line] = result.stderr.splitlines()
    assert cause in line
