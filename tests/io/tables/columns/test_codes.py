"""Whole numbers that name things, and those that measure them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

from mapcore import ReadOptions, read_blocks, read_table

READING = Path(__file__).parents[3] / "data" / "reading"
N = 200
RNG = np.random.default_rng(0)
X = RNG.normal(size=N).round(4)
ROWS = np.arange(N)
ZIPS = RNG.choice(RNG.integers(10_000, 99_999, 80), N)
COUNTS = RNG.poisson(3, N) + 1
CODES = {
    "zip": ZIPS,
    "county_fips": ZIPS,
    "PLZ": ZIPS,
    "código postal": ZIPS,
    "area code": RNG.choice([212, 415, 617, 773], N),
    "Store Number": RNG.integers(101, 140, N),
    "store": RNG.integers(1, 45, N),
    "patient_no": RNG.integers(1, 900, N),
    "sales order number": RNG.integers(1, 90_000, N),
    "Kundennummer": RNG.integers(1, 90_000, N),
    "numéro de client": RNG.integers(1, 90_000, N),
    "familyid": ROWS % 70 + 1,
    "litter": ROWS // 4 + 1,
    "entry": ROWS + 5001,
    "card": RNG.integers(10**11, 10**12, N),
}
MEASUREMENTS = {
    "number of rooms": COUNTS,
    "num_patients": COUNTS,
    "household": COUNTS,
    "visits": np.sort(RNG.geometric(0.15, N)),
    "lines of code": RNG.integers(1, 90_000, N),
    "population": np.sort(RNG.integers(10**5, 10**6, N)),
    "residents": RNG.integers(10**5, 10**6, N),
    "price": ZIPS,
    "built": ROWS + 1820,
    "week number": ROWS % 52 + 1,
    "paid": RNG.integers(10**4, 10**5, N),
    "NO": RNG.integers(1, 500, N),
}
FORMS = {
    "csv": lambda frame: frame.to_csv(index=False).encode(),
    "pointed": lambda frame: frame.astype(float).to_csv(index=False).encode(),
    "parquet": lambda frame: frame.to_parquet(),
    "frame": lambda frame: frame,
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", CODES)
def test_codes_are_no_numbers_and_a_note_says_so(name, form):
    table = read_table(FORMS[form](pd.DataFrame({name: CODES[name], "x": X})))
    assert table.columns[0].type in ("identifier", "category")
    assert any(f"'{name}' was read as codes" in note for note in table.notes)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", MEASUREMENTS)
def test_measurements_stay_numbers(name, form):
    table = read_table(FORMS[form](pd.DataFrame({name: MEASUREMENTS[name], "x": X})))
    assert table.features[name].tolist() == MEASUREMENTS[name].tolist()


@pytest.mark.parametrize("codes", [ROWS + 1, ROWS * 7 + 842_302_000, ROWS // 3 + 1])
def test_codes_without_a_header(codes):
    data = pd.DataFrame({"a": codes, "b": COUNTS, "c": X}).to_csv(index=False, header=False)
    assert [c.type for c in read_table(data.encode()).columns] == ["identifier", "number", "number"]


@pytest.mark.parametrize("form", FORMS)
def test_an_identifier_may_have_a_few_fractions(form):
    frame = pd.DataFrame({"ID": [6.1, *range(N - 1)], "x": X})
    assert read_table(FORMS[form](frame)).columns[0].type == "identifier"


def test_the_type_number_undoes_the_guess():
    frame = pd.DataFrame({"zip": ZIPS, "x": X})
    table = read_table(FORMS["csv"](frame), options=ReadOptions(types={"zip": "number"}))
    assert table.features["zip"].tolist() == ZIPS.tolist()
    assert not table.notes


@pytest.mark.parametrize(
    ("file", "name"),
    [("id-with-point.csv", "order_id"), ("transaction-number.csv", "Transaction number")],
)
def test_identifiers_stay_as_written(file, name):
    table = read_table(READING / file)
    assert name not in table.features
    assert table.frame[name].tolist() == pd.read_csv(READING / file, dtype=str)[name].tolist()


def test_signed_identifiers_keep_every_digit():
    table, stored = (read(READING / "signed-ids.parquet") for read in (read_table, pq.read_table))
    assert table.columns[0].role == "aside"
    assert list(map(int, table.frame.iloc[:, 0])) == stored[0].to_pylist()


def test_a_large_file_is_typed_alike_whole_and_in_blocks(tmp_path):
    rng, rows = np.random.default_rng(1), np.arange(40_000)
    columns = {
        "litter": rows // 50 + 1,
        "entry": rows + 5001.0,
        "store": rng.integers(1, 40, len(rows)) * 1.0,
        "rooms": rng.poisson(3, len(rows)) * 1.0,
        "x": np.where(rows % 7, rng.normal(size=len(rows)).round(4), -99),
        "count": np.where(rows % 9, rng.poisson(9, len(rows)), -99),
        "lap": [f"1:{n % 60:02}.5" for n in rows],
        "nitrate": np.where(rows % 11, (rows % 97 / 10).astype(str), "<0.6"),
    }
    pd.DataFrame(columns).to_csv(path := tmp_path / "large.csv", index=False)
    options = ReadOptions(missing=["-99"])
    whole, blocks = (
        read_table(path, options=options),
        read_blocks(path, options=options, block_mb=0.3),
    )
    assert [c.type for c in whole.columns] == [*["identifier"] * 2, "category", *["number"] * 5]
    assert (whole.frame["x"].isna() == (rows % 7 == 0)).all()
    assert (whole.frame["count"].isna() == (rows % 9 == 0)).all()
    pd.testing.assert_frame_equal(pd.concat(block.frame for block in blocks), whole.frame)
    assert sorted(blocks.notes()) == sorted(whole.notes)
