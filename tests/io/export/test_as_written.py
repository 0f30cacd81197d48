"""What goes out is what came in."""

import csv
import datetime as dt
import io
import pickle
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mapcore import ReadOptions, read_table
from mapcore.io import export

LAB = Path(__file__).parents[2] / "data" / "reading" / "lab-results.csv"
QUICK = settings(deadline=None, derandomize=True, database=None)
ODD = ["", " ", "NA", "n.b.", "<0,5", "007", " Ja", "ja ", "-1,5", "+3", "1e3", "=1+1", "47,7%"]
WORDS = st.sampled_from(ODD) | st.text("ab é€;,|\t\"'\n-=0.", max_size=6)


def back(table, ending=None):
    return export.to_bytes(table.written, table.layout, ending)


def workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.title = "Lab"
    for row in rows:
        book.active.append(row)
    for cell in (cell for row in book.active for cell in row if cell.data_type == "f"):
        cell.data_type = "s"
    book.save(file)
    return file.getvalue()


def cells_of(data):
    rows = openpyxl.load_workbook(io.BytesIO(data))["Lab"].iter_rows()
    return [[(cell.value, cell.data_type) for cell in row] for row in rows]


@st.composite
def grids(draw, kinds, names):
    """A header and rows, each with a first cell that keeps it from being blank."""
    columns = draw(st.lists(st.sampled_from(kinds), max_size=4))
    rows = [[f"r{i}", *map(draw, columns)] for i in range(draw(st.integers(1, 6)))]
    return [["key", *(draw(names) for _ in columns)], *rows]


@settings(QUICK, max_examples=150)
@given(
    st.data(),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(".,"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.booleans(),
)
def test_any_text_table_comes_back(data, separator, quoting, decimal, encoding, end, named):
    numbers = st.floats(-1e4, 1e4).map(lambda x: f"{x:.2f}".replace(".", decimal))
    kinds = [WORDS, numbers, numbers | WORDS, st.integers(-(2**64), 2**64).map(str)]
    rows = data.draw(grids(kinds, WORDS))[not named :]
    text = ""
    for row in rows:
        line = io.StringIO()
        csv.writer(line, delimiter=separator, quoting=quoting).writerow(row)
        text += line.getvalue().removesuffix("\r\n") + end
    options = ReadOptions(
        encoding, separator, decimal, int(named), skip_below_header=0, skip_at_end=0
    )
    table = read_table(text.encode(encoding), options=options)
    out = back(table).decode(encoding)
    found = list(csv.reader(io.StringIO(out, newline=""), delimiter=separator))
    assert out.endswith(end)
    assert list(table.written) == list(table.frame)
    for row, wanted in zip(found, rows, strict=True):
        for cell, own in zip(row, wanted, strict=True):
            risky = own.startswith("\t") or own.lstrip().startswith(("=", "-"))
            assert cell == own or (risky and cell == f"'{own}")
            assert not cell.lstrip().startswith("=")


@settings(QUICK, max_examples=12)
@given(st.data())
def test_any_workbook_comes_back(data):
    days = st.dates(dt.date(1901, 1, 1), dt.date(2200, 1, 1))
    moments = st.builds(dt.datetime.combine, days, st.builds(dt.time, st.integers(0, 23)))
    lengths = st.integers(1, 10**6).map(lambda n: dt.timedelta(seconds=n))
    kinds = [
        st.sampled_from([*ODD[2:], "12", "2024-01-31", None]),
        st.integers(-(10**9), 10**9) | st.floats(-1e6, 1e6).map(lambda x: round(x, 4)),
        days | moments | lengths | st.just(dt.time(8, 30)) | st.booleans(),
    ]
    names = st.sampled_from(["a", " a ", 2020, "=b"])
    file = workbook(data.draw(grids([*kinds, st.one_of(kinds)], names)))
    options = ReadOptions(header_row=1, skip_below_header=0, skip_at_end=0)
    assert cells_of(back(read_table(file, options=options))) == cells_of(file)


def test_a_mixed_sheet_keeps_each_type_and_its_empty_column():
    day, lap = dt.datetime(2024, 3, 1), dt.timedelta(seconds=83)
    rows = [["x", None, "x", "when"], [1.5, None, "007", day], ["<2", None, 7, lap]]
    file = workbook([*rows, [3, None, True, "soon"]])
    table = read_table(file, options=ReadOptions(header_row=1, skip_below_header=0))
    assert cells_of(back(table)) == cells_of(file)
    assert back(table, "csv").decode("utf-8-sig").split()[1] == "1.5,,007,2024-03-01"
    assert pq.read_table(io.BytesIO(back(table, "parquet")))["x"].to_pylist() == ["1.5", "<2", "3"]


def test_the_lab_results_come_back_byte_for_byte():
    table = pickle.loads(pickle.dumps(read_table(LAB)))
    assert back(table) == LAB.read_bytes()


def test_decimals_that_arrow_parsed_keep_their_zeros():
    text = b"x,y\n" + b"".join(b"%d.500,%d.10\n" % (n % 7, n % 97) for n in range(30_000))
    assert back(read_table(text)) == text


def test_a_repaired_cell_and_new_columns_take_the_decimal_mark():
    table = read_table(b"a;a;\n1,50;x;p\n5O,2;y;q\n2,0;z;r\n", options=ReadOptions(header_row=1))
    cells = table.written
    cells.loc[1, "a"] = table.layout.number(50.2)
    rows = export.with_columns(cells.drop(2), pd.DataFrame({"score": [0.25, -1.5]}))
    assert export.to_bytes(rows, table.layout) == b"a;a;;score\n1,50;x;p;0,25\n50,2;y;q;-1,5\n"
    assert table.written.loc[1, "a"] == "5O,2"


def test_a_header_is_invented_only_for_new_columns():
    table = read_table(b"1.0,2\n3.5,4\n")
    rows = export.with_columns(table.written, pd.DataFrame({"role": ["seed", "noise"]}))
    assert back(table) == b"1.0,2\n3.5,4\n"
    assert export.to_bytes(rows, table.layout).startswith(b"column 1,column 2,role\n1.0,2,seed")


def test_parquet_keeps_its_types():
    stored = pa.table(
        {
            "id": pa.array([2**64 - 1, None, 3], pa.uint64()),
            "size": pa.array([0.1, 2, None], pa.float32()),
            "price": [Decimal("1.50"), Decimal("2.00"), None],
            "day": [dt.date(2024, 1, 31), None, dt.date(9999, 12, 31)],
            "tags": [["a", "b"], [], ["c"]],
            " kind": pa.array(["Ja", "ja ", "NA"]).dictionary_encode(),
            "ok": [True, None, False],
        }
    )
    pq.write_table(stored, file := io.BytesIO())
    table = read_table(file.getvalue())
    assert pq.read_table(io.BytesIO(back(table))).equals(pq.read_table(file))
    first = back(table, "csv").splitlines()[1]
    assert first == b"18446744073709551615,0.1,1.50,2024-01-31,a;b,Ja,True"
    sheet = openpyxl.load_workbook(io.BytesIO(back(table, "xlsx"))).active
    assert (sheet["A2"].value, sheet["C2"].value, sheet["A4"].value) == (str(2**64 - 1), 1.5, 3)


def test_bare_numbers_in_text_are_numbers_in_a_typed_format():
    table = read_table(LAB)
    sheet = openpyxl.load_workbook(io.BytesIO(back(table, "xlsx"))).active
    assert [cell.value for cell in sheet[6]][:5] == ["0005", 12.96, 20.96, "<0,5", "47,7%"]
    assert sheet["D2"].value == 11.77
    row = pq.read_table(io.BytesIO(back(table, "parquet"))).to_pylist()[0]
    assert (row["id"], row["x"], row["Nitrat"]) == ("0001", 10.05, "11,77")


@pytest.mark.parametrize("layout", [None, read_table(b"a;b\n1,5;x").layout])
def test_the_guard_tells_numbers_from_formulas(layout):
    plain = ["-1,5", "+3", "-1.5e-3", "-,5"]
    formulas = ["=1", "-2+3", "+A1", "@SUM(1)", "- cmd|x!A0", "- SUM(A1)", "-1*A1", " =1"]
    text = export.to_bytes(pd.DataFrame({"a": plain + formulas}), layout).decode("utf-8-sig")
    found = [row[0] for row in csv.reader(text.splitlines()[1:], delimiter=";")]
    assert found == plain + [f"'{cell}" for cell in formulas]
