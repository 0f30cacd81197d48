import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from mapcore import compare_tables, read_table
from mapcore.cli import main


def run(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def months(tmp_path):
    rng, n = np.random.default_rng(0), 2000
    for k, name in enumerate(["may.csv", "june.csv"]):
        table = {
            "id": np.arange(n) + k * n,
            "day": [f"2024-0{5 + k}-{1 + row // 100:02}" for row in range(n)],
            "fare": rng.lognormal(2, 0.5, n).round(2),
            "tip": rng.lognormal(0, 0.5, n).round(2) * 100**k,
            "payment": rng.choice(["cash", "card"][: 2 - k], n),
        }
        pd.DataFrame(table).to_csv(tmp_path / name, index=False)
    return tmp_path / "may.csv", tmp_path / "june.csv"


def test_blocks_give_what_whole_tables_do(months, tmp_path):
    result = run("compare", *months, "--block-mb", 0.01, "-o", tmp_path / "changes.csv")
    assert result.stdout.startswith("2 of 5 columns changed notably: 'tip' and 'payment'.")
    expected = compare_tables(*map(read_table, months))
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "changes.csv"), expected)


@pytest.mark.parametrize("block_mb", [0.01, 16])
def test_a_saved_map_and_a_lost_column(months, tmp_path, block_mb):
    may, june = months
    run("score", may, "--save-model", tmp_path / "may.mapcore")
    pd.read_csv(june).drop(columns="tip").to_csv(june, index=False)
    lines = run("compare", tmp_path / "may.mapcore", june, "--block-mb", block_mb).stdout
    assert "2 of 5 columns" in lines
    assert "tip: the column is gone.\n  payment: every row is now 'cash'" in lines


def test_the_second_file_is_read_like_the_first(tmp_path):
    (tmp_path / "a.csv").write_text("kg;n\n" + "0.5;1\n1.734;2\n1.065;3\n" * 30)
    (tmp_path / "b.csv").write_text("kg;n\n" + "1.734;2\n1.065;3\n" * 30)
    assert "1734" not in run("compare", tmp_path / "a.csv", tmp_path / "b.csv").stdout


def test_an_input_is_not_overwritten(months):
    assert run("compare", *months, "-o", months[1]).exit_code == 2


def test_tables_that_share_no_column_are_refused_without_talk_of_a_model(tmp_path):
    (tmp_path / "a.csv").write_text("fare,tip\n1.5,1\n2.5,2\n4.5,2\n")
    (tmp_path / "b.csv").write_text("price,extra\n1.5,1\n2.5,2\n4.5,2\n")
    result = run("compare", tmp_path / "a.csv", tmp_path / "b.csv")
    assert result.exit_code == 2
    assert "no column to compare. The first has 'fare' and 'tip'" in result.stderr
