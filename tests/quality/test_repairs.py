import datetime as dt
import io

import numpy as np
import pandas as pd
import pytest

from mapcore import read_table
from mapcore.errors import InputError
from mapcore.io import export
from mapcore.quality.repairs import accepted, numbered, repair


def repaired(table, *lines):
    columns = ["row", "column", "repair", "suggestion"]
    return repair(table, accepted(pd.DataFrame(list(lines), columns=columns, dtype=object)))


def saved(result):
    return export.to_bytes(result.written, result.layout)


def stored(frame, form):
    """The file, and an independent way to read its cells."""
    file = io.BytesIO()
    if form == "csv":
        frame.to_csv(file, sep=";", decimal=",", index=False, float_format="%.2f")
        return file.getvalue(), lambda f: pd.read_csv(f, sep=";", dtype=str)
    if form == "xlsx":
        frame.to_excel(file, index=False)
        return file.getvalue(), lambda f: pd.read_excel(f, dtype=object, engine="calamine")
    frame.to_parquet(file)
    return file.getvalue(), lambda f: pd.read_parquet(f, dtype_backend="pyarrow")


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("form", ["csv", "xlsx", "parquet", "frame"])
def test_only_the_repaired_cells_change_and_the_log_replays(form, seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "mass": rng.normal(50, 5, 30).round(2),
            "count": rng.integers(20, 900, 30),
            "town": pd.Categorical(rng.choice(["Köln", "Bonn"], 30)),
            "paid": rng.random(30) < 0.5,
            "day": pd.date_range("2024-01-10", periods=30),
        }
    )
    new = {"mass": 1.125, "count": 2.5, "town": "Ulm", "paid": "False", "day": "2023-05-06"}
    rows = iter(rng.permutation(30).tolist())
    lines = [(next(rows), name, how, new[name]) for name in new for how in ("set", "blank")]
    gone = next(rows)
    source, read = (frame, None) if form == "frame" else stored(frame, form)
    table = read_table(source)
    result = repaired(table, *lines, (gone, None, "drop", None))
    before = (read(io.BytesIO(source)) if read else table.written).drop(index=gone)
    after = (read(io.BytesIO(saved(result))) if read else result.written).set_axis(before.index)
    for name in frame:
        changed, blank = (row for row, column, *_ in lines if column == name)
        assert (
            after[name].drop([changed, blank]).tolist()
            == before[name].drop([changed, blank]).tolist()
        )
        assert pd.isna(after[name][blank])
        assert (
            str(after[name][changed]).replace(",", ".").lower().startswith(str(new[name]).lower())
        )
    assert len(result.log) == 11
    for log in (result.log, numbered(result.log, table.layout.decimal)):
        assert repair(table, accepted(log)).written.equals(result.written)


@pytest.mark.parametrize(
    ("cells", "new", "expected"),
    [
        (["450%", "12%", "7.5%"], 45, "45%"),
        (["12,50 €", "1.234,00 €", "3,10 €"], 1250, "1.250,00 €"),
        (["-$5.20", "$6.00", "$7.10"], 5.2, "$5.20"),
        (["($5.20)", "$6.00", "$7.10"], 5.2, "$5.20"),
        (["$5.20", "$6.00", "$7.10"], "-1.5", "-$1.50"),
        (["", "6,25", "7,5"], "1,234", "1,234"),
        (["0.5", "0.25", "0.125"], 0.00005, "0.00005"),
        (["13.01.2042", "14.01.2024", "15.01.2024"], "2024-02-03", "03.02.2024"),
        (["01/13/2042", "01/14/2024", "01/15/2024"], pd.Timestamp("2024-02-03"), "02/03/2024"),
        (["01/02/2042", "01/03/2024", "01/04/2024"], "2024-02-03", "2024-02-03"),
        (["13/01/2042", "14/01/2024", "15/01/2024"], "02/01/2024", "02/01/2024"),
    ],
)
def test_a_repaired_cell_is_written_like_its_column(cells, new, expected):
    table = read_table("\n".join(["a;b", *(f"{cell};x" for cell in cells)]).encode())
    assert repaired(table, (0, "a", "set", new)).written["a"].tolist() == [expected, *cells[1:]]


def test_a_workbook_gets_a_date_and_not_text():
    days = pd.DataFrame({"day": [dt.date(2024, 1, n) for n in (1, 2, 3)], "n": [4, 9, 5]})
    source, read = stored(days, "xlsx")
    result = repaired(read_table(source), (0, "day", "set", "2023-05-06"))
    assert read(io.BytesIO(saved(result)))["day"][0] == dt.datetime(2023, 5, 6)


def test_a_blank_costs_long_whole_numbers_no_digit():
    table = read_table(pd.DataFrame({"n": [2**60 + 1, 5, 2**60 + 3]}))
    assert repaired(table, (1, "n", "blank", None)).written["n"][2] == 2**60 + 3


def test_the_effect_and_the_warnings_match_a_count_by_hand():
    table = read_table(pd.DataFrame({"cut": ["fair"] * 5 + ["good"] * 45, "price": [10.5] * 50}))
    result = repaired(table, *((row, None, "drop", None) for row in range(4)))
    assert result.effect.to_numpy().tolist() == [["price", "total", 525, 483]]
    assert result.warnings == ["This removes 4 of the 5 rows where cut is 'fair' (80%)."]
    assert repaired(table).effect.empty


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ((9, "a", "blank", None), "has 2 rows"),
        ((0.5, "a", "blank", None), "no row 0.5"),
        ((0, "z", "blank", None), "no column 'z'"),
        ((0, None, "blank", None), "names no column"),
        ((0, "a", "set", "many"), "holds numbers"),
        ((0, "a", "mend", 1), "mend"),
    ],
)
def test_a_repair_that_does_not_fit_is_refused(line, words):
    with pytest.raises(InputError, match=words):
        repaired(read_table(b"a,b\n1.5,x\n2.5,y"), line)


@pytest.mark.parametrize(
    ("form", "given", "value", "cell"),
    [
        ("1:{:02}.7", 90.5, 90.5, "1:30.5"),
        ("1:{:02}.7", "2:05", 125, "2:05.0"),
        ("01:{:02}:00", 3725, 3725, "01:02:05"),
        ("{} min", 5700, 5700, "95 min"),
        ("{} min", "95 min", 5700, "95 min"),
        ("{} min", 100, 100, "100"),
        ("1h {}m", 7500, 7500, "2h 5m"),
        ("${}K", 174_500, 174_500, "$174.5K"),
        ("${}K", "$1.2M", 1_200_000, "$1200K"),
        ("{}.5 million", -2e6, -2e6, "-2000000"),
        ('"$1,{}0K"', 174_000, 174_000, "$174K"),
        ("{} kg", 7, 7, "7 kg"),
    ],
)
def test_a_repair_in_a_notated_column_reads_back(form, given, value, cell):
    lines = ["n,length", *(f"{k % 3},{form.format(k)}" for k in range(10, 40))]
    result = repaired(read_table("\n".join(lines).encode()), (3, "length", "set", given))
    assert result.written["length"][3] == cell
    assert read_table(saved(result)).frame["length"][3] == result.frame["length"][3] == value


@pytest.mark.parametrize("cell", [lambda k: dt.timedelta(minutes=k), lambda k: dt.time(0, k, 5)])
def test_a_repair_among_stored_durations_is_stored_as_one(cell):
    file = io.BytesIO()
    pd.DataFrame({"n": [1, 2, 3] * 10, "duration": map(cell, range(10, 40))}).to_parquet(file)
    result = repaired(read_table(file.getvalue()), (3, "duration", "set", 5700.0))
    again = export.to_bytes(result.written, result.layout, "parquet")
    assert pd.read_parquet(io.BytesIO(again))["duration"][4] == cell(14)
    assert read_table(again).frame["duration"][3] == 5700
