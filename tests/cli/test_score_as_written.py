"""``--as-written``, and the digits that the default format keeps."""

import csv
import io
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from mapcore.cli import main

READING = Path(__file__).parents[1] / "data" / "reading"
BLOCKS = pytest.mark.parametrize("size", [16, 0.05])


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.stdout_bytes


def first_column(path):
    if path.suffix == ".parquet":
        cells = pq.read_table(path)[0].to_pylist()
    elif path.suffix == ".xlsx":
        cells = [row[0] for row in openpyxl.load_workbook(path).active.values][1:]
    else:
        cells = [row[0] for row in csv.reader(io.StringIO(path.read_text("utf-8-sig")))][1:]
    return ["" if cell is None else str(cell) for cell in cells]


@pytest.fixture(scope="module")
def lines():
    values = np.random.default_rng(0).normal(size=(6_000, 2))
    rows = [f"P{n:05};{x:.2f};{y:.3f}; Ja ".replace(".", ",") for n, (x, y) in enumerate(values)]
    rows[-5] = "Süd;<0,5;1,000;n.b."
    return [line.encode("cp1252") + b"\r\n" for line in ["id;x;x;", *rows]]


@BLOCKS
def test_every_choice_of_rows_is_as_written(tmp_path, lines, size):
    (file := tmp_path / "in.csv").write_bytes(b"".join(lines))
    score = ("score", file, "--as-written", "--block-mb", size)
    run(*score, "--only", "cleaned", "--noise", 0, "-o", tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_bytes() == file.read_bytes()
    sample = run(*score, "--sample", 9).splitlines(keepends=True)
    assert len(sample) == 10
    assert set(sample) <= set(lines)
    scored = run(*score).splitlines()
    assert [row.split(b";")[:4] for row in scored] == [row[:-2].split(b";") for row in lines]
    assert 0 < float(scored[1].split(b";")[4].replace(b",", b".")) < 1
    assert b"," in scored[1].split(b";")[4]


def test_a_folder_is_written_like_its_first_file(tmp_path, lines):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.csv").write_bytes(b"".join(lines[:50]))
    (folder / "b.csv").write_bytes(b"".join([lines[0], *lines[50:99]]))
    cleaned = ("score", folder, "--as-written", "--only", "cleaned", "--noise", 0)
    assert run(*cleaned) == b"".join(lines[:99])
    run(*cleaned, "-o", tmp_path / "out.parquet")
    kinds = pq.read_schema(tmp_path / "out.parquet").types
    assert [pa.types.is_floating(kind) for kind in kinds] == [False, True, True, False]


def test_predictions_follow_the_written_cells(tmp_path):
    lab, model = READING / "lab-results.csv", tmp_path / "m.mapcore"
    run("train", lab, "--labels", "geprüft", "--method", "atom", "-o", model)
    predicted = run("predict", model, lab, "--as-written").splitlines()
    for row, own in zip(predicted, lab.read_bytes().splitlines(), strict=True):
        assert row.startswith(own + b";")


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
@pytest.mark.parametrize(
    "name", ["signed-ids.parquet", "id-with-point.csv", "transaction-number.csv"]
)
def test_the_default_format_keeps_identifiers(tmp_path, name, ending):
    run("score", READING / name, "-o", out := tmp_path / f"out.{ending}")
    assert first_column(out) == first_column(READING / name)


@BLOCKS
@pytest.mark.parametrize("kind", [pa.int64(), pa.uint64()])
def test_a_long_whole_number_survives_as_a_number(tmp_path, size, kind):
    last = -(2**62) - 1 if kind == pa.int64() else 2**64 - 1
    counts = pa.array([*(n % 50 for n in range(5_000)), None, 2**53 + 1, last], kind)
    x = np.random.default_rng(0).normal(size=len(counts))
    pq.write_table(pa.table({"n": counts, "x": x}), file := tmp_path / "in.parquet")
    run("score", file, "--type", "n=number", "--block-mb", size, "-o", tmp_path / "out.parquet")
    assert first_column(tmp_path / "out.parquet") == first_column(file)
