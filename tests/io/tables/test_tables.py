"""Delimited text: the awkward files, then each one's kind."""

import csv
import gzip
import io
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mapcore import limits
from mapcore.errors import InputError
from mapcore.io import ColumnInfo, Detected, ReadOptions, read_table

TABLES = Path(__file__).parents[2] / "data" / "tables"


def read(text, **options):
    return read_table(text.encode(), options=ReadOptions(**options))


def cells(table):
    return {n: [None if pd.isna(v) else v for v in column] for n, column in table.frame.items()}


def noted(table, words):
    return any(words in note for note in table.notes)


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("plants.csv", "identifier"),
        ("plants-semicolon.csv", "decimal mark is a comma"),
        ("plants-bom.csv", "utf-8-sig"),
        ("plants-utf16.txt", "utf-16"),
        ("plants-title.csv", "Greenhouse survey"),
        ("plants-thousands.csv", "Thousands marks in 'mass'"),
        ("plants-index.csv", "'column 1'"),
    ],
)
def test_every_saving_of_plants_gives_the_same_features(name, note):
    table = read_table(TABLES / name)
    pd.testing.assert_frame_equal(table.features, pd.read_csv(TABLES / "plants.csv").iloc[:, 1:])
    assert ColumnInfo("id", "identifier", "aside") in table.columns
    assert table.labels is None
    assert noted(table, note)


@pytest.mark.parametrize(
    ("name", "shape", "missing"),
    [
        ("plants-no-header.csv", (24, 3), 0),
        ("plants-missing.csv", (24, 3), 6),
        ("one-column.csv", (24, 1), 0),
        ("four-rows.csv", (4, 4), 0),
        ("markup-names.csv", (24, 3), 0),
    ],
)
def test_numeric_columns(name, shape, missing):
    numbers = read_table(TABLES / name).features.select_dtypes("number")
    assert (numbers.shape, numbers.isna().sum().sum()) == (shape, missing)


XY = {"x": [1.5, 3.5], "y": [2, 4]}
NUMBERED = {"column 1": [1.5, 3.5], "column 2": [2, 4]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x,y\r1.5,2\r3.5,4", XY),
        ("x,y\r\r\n1.5,2\r\r\n3.5,4\r\r\n", XY),
        (" x , y \n 1.5 , 2 \n   \n3.5,4\n\n", XY),
        ("x|y\n1.5|2\n3.5|4", XY),
        ("sep=;\nx;y\n1,5;2\n3,5;4", XY),
        ("  x    y\n1.5    2  \n3.5 \t 4\n", XY),
        ("Survey, spring, 2020\n\nx;y\n1,5;2\n3,5;4", XY),
        ("# made by a logger\n# rate: 2, fast, raw\nx,y\n1.5,2\n3.5,4", XY),
        (",,,\n,Title,,\n,x,,y\n,1.5,,2\n,,,\n,3.5,,4", XY),
        ("x,y\n1.5,2,\n3.5,4,", XY),
        ("x,y,\n1.5,2\n3.5,4", XY),
        ('"x" "y"\n"1" 1.5 2\n"2" 3.5 4', {"column 1": ["1", "2"], **XY}),
        ("1,5;2\n3,5;4", NUMBERED),
        ("Title\n1.5,2\n3.5,4", NUMBERED),
        ("1.5,,\n3.5,4,5", {"column 1": [1.5, 3.5], "column 2": [None, 4], "column 3": [None, 5]}),
        ("x\n1,5\n3,5", {"x": [1.5, 3.5]}),
        ("home town\nNew York\nSan José", {"home town": ["New York", "San José"]}),
        ("x,x,x_2\n1,2,3", {"x": [1], "x_3": [2], "x_2": [3]}),
        ("land,2019,2020\nA,5,9\nB,7,2", {"land": ["A", "B"], "2019": [5, 7], "2020": [9, 2]}),
        ("0,1\n0.5,0.7\n0.1,0.2", {"0": [0.5, 0.1], "1": [0.7, 0.2]}),
        ('x, t\n1, "a, b"\n2, "c"', {"x": [1, 2], "t": ["a, b", "c"]}),
        ('x,t\n1,"a\n""b"""\n2,5" pipe', {"x": [1, 2], "t": ['a\n"b"', '5" pipe']}),
        ("n;t\nA;x, y, z\nB;u, v, w", {"n": ["A", "B"], "t": ["x, y, z", "u, v, w"]}),
    ],
)
def test_layouts(text, expected):
    assert cells(read(text)) == expected


@pytest.mark.parametrize(
    ("written", "kind", "expected"),
    [
        (["1.234,5", "2", "1.000"], "number", [1234.5, 2, 1000]),
        (["1 234,5", "1\u00a0000"], "number", [1234.5, 1000]),
        (["1'234.5", "12,34,567.0"], "number", [1234.5, 1234567]),
        (["$1,200.50", "($3.00)", "-$4", "−5"], "number", [1200.5, -3, -4, -5]),
        (["12%", "7.5 %", "1e2%"], "number", [12, 7.5, 100]),
        (["1,5 EUR", "2 EUR"], "number", [1.5, 2]),
        (["1.5", "NULL", "-", "#DIV/0!", "inf", "2"], "number", [1.5, None, None, None, None, 2]),
        (["007", "120", "300"], "identifier", None),
        (["12345678901234567", "12345678901234568"], "identifier", None),
        (["01", "02", "01", "02"], "category", None),
        (["2", "3", "5+", "2", "5+", "3"], "category", None),
        (["none", "mild", "-", "mild"], "category", None),
        (["NA", "DE", "FR", "DE"], "category", None),
        (["red", "NA", "red"], "category", ["red", None, "red"]),
        (["2024-01-31", "2024-02-01 10:00:00"], "date", None),
        (["31.01.2024", "1/2/24", "3 Mar 2024"], "date", None),
        ([f"note number {i}" for i in range(30)], "text", None),
    ],
)
def test_column_types(written, kind, expected):
    table = read("v\tk\n" + "".join(f"{cell}\t1\n" for cell in written))
    assert (table.columns[0].type, cells(table)["v"]) == (kind, expected or written)
    assert ("v" in table.features) == (kind in ("number", "category"))


def test_rare_cells_are_found_outside_the_sample():
    rows = [f"{10000 + i},{i}.5" for i in range(20_000)]
    rows[250] = "00250,broken"
    table = read("code,x\n" + "\n".join(rows))
    assert table.frame["code"][250] == "00250"
    assert table.frame["x"].count() == 19_999
    assert noted(table, "'broken' in row 251")


def test_a_nearly_empty_column_is_not_taken_for_empty():
    table = read("x,y\n" + "1,NA\n" * 250 + "1,2.5\n" + "1,NA\n" * 20_000)
    assert table.features["y"].dropna().to_dict() == {250: 2.5}


def test_a_doubtful_mark_follows_the_other_columns_or_is_noted():
    assert cells(read("a;b\n1.234;0,5"))["a"] == [1234]
    assert cells(read("a;b\n1,234;0.5"))["a"] == [1234]
    for text, value in [('a,b\n"1,234",1', 1234), ("a;b\n1,234;1", 1.234), ("a;b\n1.234;1", 1234)]:
        assert cells(read(text))["a"] == [value]
        assert noted(read(text), "two ways")


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["Größe", "São João", "Besançon"]),
        *(("cp1252", [word, "Oslo"]) for word in ("España", "Sør-Amerika", "français", "Moldavië")),
        ("cp1250", ["Białystok leży na wschodzie", "Wrocław i Łódź są duże", "Dąbrowa Górnicza"]),
        ("cp1251", ["Москва столица России", "Новосибирск большой город", "Нижний Новгород"]),
        ("cp932", ["東京は日本の首都です", "大阪のたこやき", "さっぽろの雪まつり"]),
        ("utf-16-be", ["Köln", "Łódź"]),
        ("utf-16-le", ["Сеул", "Москва"]),
        ("utf-32", ["Köln", "東京"]),
    ],
)
def test_encodings(encoding, words):
    data = ("town,x\n" + "".join(f"{word},1\n" for word in words)).encode(encoding)
    assert cells(read_table(data))["town"] == words


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (TABLES / "plants-ragged.csv", "line 9"),
        (TABLES / "header-only.csv", "no rows"),
        (b" \n\n", "no rows"),
        (b"a,b\n,\n,", "no rows"),
        (b'a,b\n1,"x\ny"\n\n2\n3,z', "1 cell on line 5"),
        (b"a,b,c\n1,2\n3,4,5\n6,7,8", "line 2"),
        (b"a,b,c\n1,2\n3,4", "line 2"),
        (b"a,b\n1,5,2\n3,5,4", "line 2"),
        (b"1,2\n3,4,5\n6,7,8", "line"),
        (b'a,b\n1,"x\n2,y\n3,z', "line 2 that is never closed"),
        (b'a,b\n1,"x\n2,"y"\n3,z', "line 2 that is never closed"),
        (b'a,b\n1,x\n2,"y', "line 3 that is never closed"),
        ("a,b\nöäü,1\nßö,2\n".encode() + b"\xf6,3", "line 4"),
        ("a,b\n1,2".encode("utf-16")[:-1], "cut short"),
        (gzip.compress(b"a,b\n1,2")[:-4], "damaged"),
        (b"PK\x03\x04", "spreadsheet"),
        (b"\x89PNG\r\n", "image"),
        (b'[{"a": 1', "JSON"),
        (b"<!DOCTYPE html>", "web page"),
        (bytes(range(256)), "not a text table"),
        (b"," * 60_000, "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_name_the_cause(source, message):
    with pytest.raises(InputError, match=message):
        read_table(source)


def test_limits(monkeypatch):
    packed = gzip.compress(b"a,b\n" + b"1,2\n" * 100)
    assert read_table(packed).frame.shape == (100, 2)
    monkeypatch.setattr(limits, "MAX_CELLS", 199)
    with pytest.raises(InputError, match="100 rows × 2 columns"):
        read_table(packed)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 400)
    with pytest.raises(InputError, match="unpacks"):
        read_table(packed)


def test_options_overrule_detection():
    table = read_table(
        "a:b:c:d\nbatch:é:day:ok\n1:1.234:13/01/2024:y\n2:2.000:01/02/2024:n".encode("mac_roman"),
        options=ReadOptions(
            "mac_roman", ":", ",", 2, {"batch": "category"}, {"day": "feature", "ok": "label"}
        ),
    )
    assert table.detected == Detected("text", "mac_roman", ":", ",", 2)
    days = [pd.Timestamp("2024-01-13"), pd.Timestamp("2024-02-01")]
    assert table.features.to_dict("list") == {"batch": ["1", "2"], "é": [1234, 2000], "day": days}
    assert table.labels["ok"].tolist() == [1, 0]
    assert len(read("a,b\nc,d", header_row=0).frame) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encoding": "klingon"}, "not known"),
        ({"separator": "::"}, "one ASCII character"),
        ({"header_row": 9}, "line 9"),
        ({"types": {"z": "number"}}, "no column 'z'"),
        ({"types": {"day": "number"}}, "holds no numbers"),
        ({"roles": {"day": "feature"}}, "one way"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        read("x,day\n1,01/02/2024", **options)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(
    rows=st.lists(
        st.tuples(
            st.integers(-(10**6), 10**6),
            st.floats(-1e6, 1e6).map(lambda x: float(f"{x:.2f}")),
            st.sampled_from(["Köln", "a, b", "x;y", 'say "hi"', "two\nlines", "p|q"]),
        ),
        min_size=1,
        max_size=12,
    ),
    separator=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_dialect_reads_back_equal(rows, separator, decimal, end, encoding, quoting):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\r\n", quoting=quoting)
    writer.writerow("nxw")
    writer.writerows((n, f"{x:.2f}".replace(".", decimal), word) for n, x, word in rows)
    table = read_table(text.getvalue().replace("\r\n", end).encode(encoding))
    assert list(table.frame.itertuples(index=False, name=None)) == rows


@pytest.mark.parametrize(
    "name", ["plants-title.csv", "plants-semicolon.csv", "plants-utf16.txt", "labels-sparse.arff"]
)
def test_mangled_bytes_give_a_table_or_an_input_error(name):
    random, original, sizes = np.random.default_rng(0), (TABLES / name).read_bytes(), []
    for _ in range(80):
        data = bytearray(original[: random.integers(1, 2 * len(original))])
        for at in random.integers(len(data), size=random.integers(4)):
            data[at] = random.choice(list(b"\"',;\n\r\t {}%-.0\xff\x00"))
        with suppress(InputError):
            sizes.append(len(read_table(data).frame))
    assert min(sizes) > 0


def test_an_accent_stored_apart_is_the_same_category():
    table = read_table("site,x\nK\u00f6ln,1\nKo\u0308ln,2\nOslo,3\nOslo,4\n".encode())
    assert table.frame["site"].tolist() == ["Köln", "Köln", "Oslo", "Oslo"]
