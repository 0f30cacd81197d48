"""``mapcore score`` on tables of several blocks."""

import io
import os
import signal
import subprocess
import sys
import time
from functools import partial

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from mapcore import MembershipMap, progress, read_table
from mapcore.cli import main, tables
from mapcore.io.blocks import scoring
from mapcore.io.export import cells

N = 20_000
SMALL = ("--block-mb", 0.1)


def score(*arguments, **options):
    return CliRunner().invoke(main, ["score", *map(str, (*arguments, *SMALL))], **options)


def scored(*arguments, **options):
    result = score(*arguments, **options)
    assert result.exit_code == 0, result.output
    return pd.read_csv(io.StringIO(result.stdout))


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "id": [f"r{n}" for n in range(N)],
            "x": np.sort(rng.normal(size=N) + 5 * rng.integers(0, 3, N)).round(5),
            "y": rng.exponential(size=N).round(5),
            "site": ["a"] * (N // 2) + ["b"] * (N // 2 - 2) + ["late"] * 2,
        }
    )


@pytest.fixture(scope="module")
def expected(table):
    features = table.drop(columns="id")
    return pd.concat([table, MembershipMap().fit(features).findings(features)], axis=1)


@pytest.fixture
def path(tmp_path, table):
    table.to_csv(tmp_path / "in.csv", index=False)
    return tmp_path / "in.csv"


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_a_sorted_file_scores_as_it_does_in_memory(path, expected, ending):
    output = path.with_name(f"out.{ending}")
    assert score(path, "-o", output).exit_code == 0
    found = read_table(output).frame
    pd.testing.assert_frame_equal(found.iloc[:, :4], expected.iloc[:, :4])
    np.testing.assert_allclose(found["typicality"], expected["typicality"], atol=0.01)
    assert (found["role"] == expected["role"]).mean() > 0.995


def test_outliers_and_cleaned_rows_divide_the_table(path, table):
    outliers, cleaned = scored(path, "--only", "outliers"), scored(path, "--only", "cleaned")
    assert list(cleaned) == list(table)
    assert sorted([*outliers["id"], *cleaned["id"]]) == sorted(table["id"])
    assert len(outliers) == pytest.approx(0.05 * N, rel=0.1)
    assert set(outliers["role"]) == {"noise"}
    assert outliers["reason"].notna().all()


@pytest.mark.parametrize("ending", ["csv", "parquet", "xlsx"])
def test_a_workbook_or_an_empty_result_keeps_its_header(path, ending):
    output = path.with_name(f"out.{ending}")
    noise = 0.01 if ending == "xlsx" else 0
    assert score(path, "--only", "outliers", "--noise", noise, "-o", output).exit_code == 0
    read_excel = partial(pd.read_excel, engine="openpyxl")
    found = {"csv": pd.read_csv, "parquet": pd.read_parquet, "xlsx": read_excel}[ending](output)
    assert list(found)[-1] == "reason"
    assert len(found) == pytest.approx(noise * N, rel=0.2)


def test_a_sample_follows_the_table_and_covers_a_rare_group(monkeypatch, path, table):
    monkeypatch.setattr(scoring, "_LEAST_POOL", 5000)
    monkeypatch.setattr(scoring, "_COVERING_ROWS", 50)
    sample = scored(path, "--sample", 300)
    assert (len(sample), sample["id"].nunique()) == (300, 300)
    assert "late" in set(sample["site"])
    assert sample["x"].mean() == pytest.approx(table["x"].mean(), abs=0.25)
    assert len(sample.merge(table)) == 300


def test_a_late_stray_word_is_noted_with_its_row(table):
    text = table.to_csv(index=False) + "last,broken,1.5,a\n"
    result = score("-", input=text.encode())
    assert f"'broken' in row {N + 1}" in result.stderr
    assert len(result.stdout.splitlines()) == N + 2


def test_a_saved_map_gives_the_same_rows(path):
    saved = path.with_name("map")
    pd.testing.assert_frame_equal(
        scored(path, "--save-model", saved), scored(path, "--model", saved)
    )


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--sample", N + 1], "from 1 to 20,000"),
        (["--sample", 5, "--only", "cleaned"], "Leave one out"),
        (["-o", "out.csv"], "would become a part"),
        (["--save-model", "map"], "would become a part"),
    ],
)
def test_refusals(monkeypatch, path, flags, cause):
    monkeypatch.chdir(path.parent)
    result = score(".", *flags)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_a_missing_output_folder_is_named_before_the_table_is_read(tmp_path):
    assert "The folder of" in score("unread.csv", "-o", tmp_path / "no/out.csv").stderr


def test_writing_a_block_does_not_move_the_bar(monkeypatch, tmp_path, table):
    def frames():
        for done in (0.1, 0.2):
            progress.report(done)
            yield table

    monkeypatch.setattr(cells, "_BATCH_CELLS", N)
    heard = set()
    with progress.listening(lambda done, _: heard.add(done)):
        tables.write_blocks(frames(), tmp_path / "out.csv")
    assert heard == {0, 0.1, 0.2}


@pytest.fixture
def earlier(path):
    """Flags that name two existing files, which must be all that is there afterwards."""
    folder = path.parent / "results"
    folder.mkdir()
    for name in ("out.parquet", "map"):
        (folder / name).write_text("earlier")
    yield ["-o", folder / "out.parquet", "--save-model", folder / "map"]
    assert [file.read_text() for file in folder.iterdir()] == ["earlier"] * 2


def test_a_bad_block_leaves_existing_files(path, earlier):
    path.write_text(path.read_text().replace("\nr15000,", "\n"))
    result = score(path, *earlier)
    assert result.exit_code == 2
    assert "line 15002" in result.stderr


def start(code, *arguments):
    script = f"{code}\nfrom mapcore.cli import main; main()"
    command = [sys.executable, "-c", script, "score", *map(str, (*arguments, *SMALL))]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True)


@pytest.mark.skipif(os.name == "nt", reason="needs resource limits")
def test_a_full_disk_leaves_existing_files(path, earlier):
    # The system refuses to write past this size, as it does when a disk fills.
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (900_000, 900_000))"
    process = start(limit, path, *earlier)
    said = process.communicate()[1]
    assert process.returncode == 2
    assert "out.parquet cannot be written" in said
    assert "Traceback" not in said


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_interruption_leaves_existing_files(path, earlier, name):
    stop = signal.Signals[name]
    stall = (
        "import os, signal, time; os.fsync = lambda file: time.sleep(60)\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "signal.signal(signal.SIGHUP, signal.SIG_DFL)"
    )
    process = start(stall, path, *earlier)
    while process.poll() is None and len(list(earlier[1].parent.glob("*.part"))) < 2:
        time.sleep(0.05)
    process.send_signal(stop)
    said = process.communicate()[1]
    assert process.returncode in (1, 128 + stop)
    assert "Traceback" not in said
