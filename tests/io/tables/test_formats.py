"""Spreadsheets, Parquet, JSON and MATLAB, judged against the same table as CSV."""

import datetime
import json
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from scipy import sparse

from mapcore.errors import InputError
from mapcore.io import ReadOptions, read_table
from mapcore.io.source import open_source
from mapcore.io.tables.formats import read_raw
from tests.io.tables.writers import (
    SMALL,
    X,
    Y,
    as_csv,
    as_json,
    as_jsonl_gz,
    as_ods,
    as_parquet,
    as_xls,
    as_xlsb,
    as_xlsx,
    mat,
    parquet,
    records,
    unzipped,
    written,
    zipped,
)

TABLES = Path(__file__).parents[2] / "data" / "tables"


SHEETS = [as_xlsx, as_xls, as_xlsb, as_ods]
WRITERS = [*SHEETS, as_parquet, as_json, as_jsonl_gz]


def assert_same(table, expected):
    assert table.columns == expected.columns
    pd.testing.assert_frame_equal(table.frame, expected.frame, check_dtype=False)


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize("seed", range(3))
def test_a_random_table_reads_as_its_csv_does(write, seed):
    random = np.random.default_rng(seed)
    rows = [["id", "size", "count", "site", "day", "remark", "typed"]]
    for i in range(random.integers(8, 30)):
        size = round(random.uniform(-9, 9), 3) if i != 3 else None
        site = str(random.choice(["Zürich", "a, b", "N/A"]))
        count, day = int(random.integers(99)), f"2024-03-{i % 28 + 1:02}"
        rows.append([f"{i:04}", size, count, site, day, f"seen {i} times", f"{i}.5"])
    types = {"typed": "number"} if write is as_parquet else None  # Parquet declares it as text.
    table = read_table(write(rows), options=ReadOptions(types=types))
    assert_same(table, read_table(as_csv(rows)))
    assert list(table.features) == ["size", "count", "site", "typed"]


@pytest.mark.parametrize("write", SHEETS)
def test_titles_gaps_strays_and_overruled_headers(write):
    body = [[None, i + 0.125, None, i] for i in range(12)]
    body[2][1], body[4][1], body[6][3] = "broken", "#DIV/0!", " 6 "
    rows = [[None] * 4, ["Survey", None, None, None], [None, "x", None, "n"], [None] * 4, *body]
    table = read_table(write(rows))
    assert_same(table, read_table(as_csv(rows)))
    assert table.detected.header_row == 3
    assert "'broken' in row 3" in " ".join(table.notes)
    assert_same(read_table(write(rows), options=ReadOptions(header_row=3)), table)
    assert read_table(write([[1.5, 2], [3.5, 1], [0.5, 7]])).frame.shape == (3, 2)


def test_true_numbers_survive_decimal_commas_in_text():
    rows = [["a", "b", "c"], [1.234, "1,5", 1.234], [2.345, "2,5", "n/a"], [3.456, 1.125, 2.345]]
    for options in (None, ReadOptions(decimal=",")):
        frame = read_table(as_xlsx(rows), options=options).frame
        np.testing.assert_array_equal(
            frame.T, [[1.234, 2.345, 3.456], [1.5, 2.5, 1.125], [1.234, np.nan, 2.345]]
        )


def test_the_first_visible_table_is_read_unless_a_sheet_is_chosen():
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for name in ("Old", "New"):
        sheet = book.create_sheet(name)
        for row in [[name, "day"], [1, datetime.date(2024, 3, 1)], [2, datetime.date(2024, 3, 2)]]:
            sheet.append(row)
    book["Old"].sheet_state = "hidden"
    data = written(book.save)
    table = read_table(data)
    assert (table.detected.sheet, table.detected.sheets) == ("New", ("Sheet", "Old", "New"))
    assert "'Sheet' and 'Old'" in table.notes[0]
    assert [column.type for column in table.columns] == ["number", "date"]
    assert list(read_table(data, options=ReadOptions(sheet="Old")).features) == ["Old"]
    with pytest.raises(InputError, match="no sheet 'Nope'"):
        read_table(data, options=ReadOptions(sheet="Nope"))


def test_plants_workbook():
    expected = read_table(TABLES / "plants.csv").features
    pd.testing.assert_frame_equal(read_table(TABLES / "plants.xlsx").features, expected)


def test_parquet_types():
    frame = pd.DataFrame(
        {
            "site": pd.Categorical(["a", "b", "a"]),
            "price": [Decimal("1.234"), None, Decimal("2.500")],
            "when": pd.date_range("2024-03-01", periods=3, tz="UTC"),
            "tags": [["red", "big"], [], ["red"]],
            "box": [{"w": 1.5, "v": [0.5, 1]}, {"w": 2.5, "v": [1.5, 2]}, None],
        },
        index=[7, 7, 9],
    )
    table = read_table(frame.to_parquet(), labels="tags")
    assert set(table.features) == {"site", "price", "box.w", "box.v.1", "box.v.2"}
    assert table.frame["index"].tolist() == ["7", "7", "9"]
    assert table.frame["price"][0] == 1.234
    assert table.labels.to_dict("list") == {"red": [1, 0, 1], "big": [1, 0, 0]}
    assert {column.name: column.type for column in table.columns}["when"] == "date"


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
@pytest.mark.parametrize("index", [None, ["p", "q", "r"], [5, 8, 9]])
def test_pandas_orients(orient, index):
    frame = pd.DataFrame(records(SMALL), index=index)
    table = read_table(frame.to_json(orient=orient).encode())
    assert table.features.to_dict("list") == frame.to_dict("list")


@pytest.mark.parametrize(
    "data",
    [
        {"rows": records(SMALL)},
        {"count": 3, "errors": [], "reply": {"ok": True, "rows": records(SMALL)}},
        {"reply": {"rows": records(SMALL)}},
        {"x": [1.5, 2.5, 4], "site": ["north", "south", "north"]},
        SMALL,
    ],
)
def test_other_json_layouts(data):
    assert_same(read_table(json.dumps(data, indent=1).encode()), read_table(as_csv(SMALL)))


@pytest.mark.parametrize("around", [b"// exported\n%b", b"/* a\nb */%b", b"```json\n%b\n```\n"])
def test_comments_and_fences_around_json_are_not_taken_for_a_header(around):
    assert_same(read_table(around % as_json(SMALL)), read_table(as_csv(SMALL)))


@pytest.mark.parametrize(
    "variables",
    [
        {"data": X, "target": Y.T, "name": "toy"},
        {"features": X.T, "labels": 2 * Y - 1},
        {"X": sparse.csc_array(X), "Y": sparse.csc_array(Y.astype(bool))},
        {"train_data": X[:3], "train_target": Y[:3].T, "test_data": X[3:], "test_target": Y[3:].T},
    ],
)
def test_matlab_layouts(variables):
    table = read_table(mat(**variables))
    np.testing.assert_array_equal(table.features, X)
    np.testing.assert_array_equal(table.labels, Y)
    assert isinstance(table.features.dtypes.iloc[0], pd.SparseDtype) == ("X" in variables)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"MATLAB 7.3 MAT-file" + bytes(600), "v7.3"),
        (mat(a=X, b=Y), "'a' and 'b'"),
        (mat(data=X, target=Y[:4]), "do not fit"),
        (zipped({"a.csv": "x\n1"}), "zip archive"),
        (as_xlsx([]), "no rows"),
        (as_xlsx([["a", "b"]]), "no rows"),
        (parquet(pa.table({"a": pa.array([], pa.int64())})), "no rows"),
        (b"[]", "no rows"),
        (b"{}", "no rows"),
        (b'{"a": 1}\n{"a": ', "line 2"),
        (b'[{"a": 1}, 2]', "item 2"),
        (b"[[1, 2], [3]]", "row 2"),
        (b'{"a": [{"x": 1}], "b": [{"x": 2}]}', "several tables"),
        (b"[" * 100_000, "JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(data, words):
    with pytest.raises(InputError, match=words):
        read_table(data)


def mangled(data, random):
    data = bytearray(data)
    for at in random.integers(len(data), size=random.integers(1, 4)):
        data[at] = random.integers(256)
    return bytes(data)


@pytest.mark.parametrize(
    "write", [*WRITERS, lambda _: mat(False, data=sparse.csc_array(X), target=Y)]
)
def test_cut_files_are_refused_and_mangled_ones_never_crash(write):
    random, whole = np.random.default_rng(0), write(SMALL)
    for end in (9, len(whole) // 3):
        with pytest.raises(InputError):
            read_table(whole[:end])
    for _ in range(8 if write in SHEETS else 150):
        if whole.startswith(b"PK"):  # Inside the archive, or its checksum would catch everything.
            parts = unzipped(whole)
            name = next(name for name in parts if "sheets/" in name or name == "content.xml")
            data = zipped({**parts, name: mangled(parts[name], random)})
        else:
            data = mangled(whole, random)
        try:
            table = read_table(data)
        except InputError:
            continue
        assert len(table.frame)


def test_a_workbook_keeps_fractions_of_a_second():
    file = open_source(TABLES.parent / "reading" / "laps.xlsx")
    _, laps, times, _ = read_raw(file, ReadOptions()).columns
    assert laps.to_pylist()[:2] == ["0:01:01", "0:01:01.037"]
    assert times.to_pylist()[:2] == ["00:01:01", "00:01:01.037"]
