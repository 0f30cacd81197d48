"""The Python that the lessons and Explore handed out, kept as .txt so that no tool rewrites it."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

DATA = Path(__file__).parents[1] / "data"


def scripts(kind):
    found = sorted(DATA.glob(f"released/*/scripts/{kind}-*.txt"))
    assert found
    return pytest.mark.parametrize("script", found, ids=lambda p: f"{p.parts[-3]}-{p.stem}")


@scripts("lesson")
def test_a_lesson_still_prints_its_numbers(script, capsys):
    exec(script.read_text("utf-8"), {})
    assert any(map(str.isdigit, capsys.readouterr().out))


@scripts("explore")
def test_explore_still_writes_its_tables(script, tmp_path, monkeypatch):
    shutil.copy(DATA / "tables" / "plants-typo.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    exec(script.read_text("utf-8"), {})
    [scored], [cleaned] = tmp_path.glob("*-scores.csv"), tmp_path.glob("*-cleaned.csv")
    scored, cleaned = pd.read_csv(scored), pd.read_csv(cleaned)
    # One strange row was kept by hand, and one other dropped.
    assert 0 < len(cleaned) == (scored["role"] != "noise").sum() < len(scored)
