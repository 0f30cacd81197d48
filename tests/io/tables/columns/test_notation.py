"""Measurements that are more than plain numbers, and the user's spellings of missing."""

from datetime import time, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from mapcore import MembershipMap, ReadOptions, read_table

READING = Path(__file__).parents[3] / "data" / "reading"


def column(name, cells, **options):
    text = f"{name}\tx\n" + "".join(f"{cell}\t{i}.5\n" for i, cell in enumerate(cells))
    return read_table(text.encode(), options=ReadOptions(header_row=1, **options))


def written(file, **options):
    return pd.read_csv(READING / file, dtype=str, keep_default_na=False, **options)


def strangest(table):
    """Its row, counted from 1."""
    findings = MembershipMap().fit(table.features).findings(table.features)
    return findings["outlier_score"].argmax() + 1


def noted(table, *words):
    return any(all(word in note for word in words) for note in table.notes)


def test_a_mostly_suppressed_column_is_numeric():
    table, cells = (read(READING / "mostly-suppressed.csv") for read in (read_table, written))
    np.testing.assert_allclose(table.features["share"], pd.to_numeric(cells["share"], "coerce"))
    assert noted(table, "'share'", "**")
    assert strangest(table) == 11


def test_bounds_count_at_their_value():
    table, cells = read_table(READING / "detection-limit.csv"), written("detection-limit.csv")
    for name in ("nitrate", "coliforms"):
        np.testing.assert_allclose(table.features[name], cells[name].str.lstrip("<>").astype(float))
    assert noted(table, "<0.6")
    assert noted(table, ">24000")
    assert strangest(table) == 41


def test_flags_are_left_off():
    table = read_table(READING / "flagged-numbers.tsv")
    cells = written("flagged-numbers.tsv", sep="\t").iloc[:, 1:]
    assert list(table.features) == ["2019", "2020", "2021", "2022"]
    numbers = cells.map(lambda cell: float(cell.split()[0].replace(":", "nan")))
    np.testing.assert_allclose(table.features, numbers)
    assert noted(table, "'2022'", "flag")


def test_multiples_are_written_out():
    cells = written("money-suffix.csv")["box_office"]
    money = [float(c[1:].replace("K", "e3").replace("M", "e6").replace("B", "e9")) for c in cells]
    assert money[0] == 174_000
    assert read_table(READING / "money-suffix.csv").features["box_office"].tolist() == money


def test_lap_times_are_seconds():
    table, cells = read_table(READING / "lap-times.csv"), written("lap-times.csv")["lap_time"]
    seconds = [60 * int(cell.split(":")[0]) + float(cell.split(":")[1]) for cell in cells]
    np.testing.assert_allclose(table.features["lap_time"], seconds)
    assert strangest(table) == 34


def test_a_workbook_keeps_the_fractions_of_its_durations():
    laps = read_table(READING / "laps.xlsx").features["lap"]
    np.testing.assert_allclose(laps, 61 + 0.037 * np.arange(12))


def test_a_workbook_has_durations_and_times_of_day(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["result", "when"])
    seconds = [571.2 if lap == 34 else 90 + lap % 7 / 4 for lap in range(1, 61)]
    for lap, length in enumerate(seconds):
        book.active.append([timedelta(seconds=length), time(8, lap)])
    book.save(path := tmp_path / "laps.xlsx")
    table = read_table(path)
    assert table.features.to_dict("list") == {"result": seconds}
    assert strangest(table) == 34


@pytest.mark.parametrize("save", [pd.DataFrame.copy, pd.DataFrame.to_parquet])
def test_stored_durations_are_seconds(save):
    frame = pd.DataFrame({"d": pd.to_timedelta([1.5, None, 90_000], unit="s"), "x": [0.5, 1, 2]})
    np.testing.assert_array_equal(read_table(save(frame)).features["d"], [1.5, np.nan, 90_000])


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("when", ["08:30", "09:15", "07:45"]),
        ("time", ["8:30", "9:15", "17:45"]),
        ("time", ["08:30:00", "09:15:10", "07:45:00"]),
        ("arrival", ["8:30:00", "9:15:10", "7:45:00"]),
    ],
)
def test_times_of_day_are_no_durations(name, cells):
    table = column(name, cells)
    assert (table.columns[0].type, table.frame[name].tolist()) == ("date", cells)


def test_full_width_digits():
    cells = ["１２", "34.5", "－５６．５", "１，２００"]
    assert column("w", cells).features["w"].tolist() == [12, 34.5, -56.5, 1200]
    assert column("w", ["００７", "０１２", "１３０"]).columns[0].type == "identifier"


def test_a_column_set_to_number_takes_every_spelling():
    cells = {"<=5": 5, "1:30": 90, "$2K": 2000, "3 e": 3, "007": 7, "5%": 5, "(3)": -3, "１２": 12}
    table = column("w", cells, types={"w": "number"})
    assert table.features["w"].tolist() == list(cells.values())


def test_several_answers_are_no_decimals():
    table = read_table(READING / "multi-select.csv")
    assert table.frame["transport"].tolist() == written("multi-select.csv")["transport"].tolist()
    labels = table.with_labels(["transport"]).labels
    assert labels.columns[labels.iloc[1] == 1].tolist() == ["2", "4"]


def test_the_user_says_what_means_missing():
    table = read_table(READING / "na-code.csv", options=ReadOptions(missing=[""]))
    assert table.frame["ward"].tolist() == written("na-code.csv")["ward"].tolist()
    numbers = column("w", ["1.5", "-99", "-99.000", "3.5"], missing=["-99"]).features["w"]
    np.testing.assert_array_equal(numbers, [1.5, np.nan, np.nan, 3.5])


def test_spellings_of_missing_among_dates():
    cells, missing = ["2020-01-01", "-99", "9999-12-31", "2020-01-03"], ["-99", "9999-12-31"]
    dates = column("d", cells, missing=missing, roles={"d": "feature"}).frame["d"]
    assert dates.isna().tolist() == [False, True, True, False]
    assert dates[3] == pd.Timestamp(2020, 1, 3)


def test_the_year_9999_stays():
    table = read_table(READING / "year-9999.csv", options=ReadOptions(roles={"until": "feature"}))
    assert table.features["until"].iloc[-1] == pd.Timestamp(9999, 12, 31)
    assert strangest(table) == 30


@pytest.mark.parametrize("form", ["{} kg", "{}°C", "{} m", "{} mg/L", "{}[12]", "{} J"])
def test_one_unit_or_a_flag_after_the_numbers_is_left_off(form):
    values = [i + 0.5 for i in range(30)]
    table = column("v", map(form.format, values))
    assert table.features["v"].tolist() == values
    assert any("left off" in note for note in table.notes)


def test_two_units_and_a_few_doses_are_no_numbers():
    mixed = [f"{i} {'kg' if i % 4 else 'g'}" for i in range(30)]
    assert column("v", mixed).columns[0].type == "text"
    assert column("v", ["5 mg", "10 mg", "20 mg"] * 10).columns[0].type == "category"


@pytest.mark.parametrize("word", ["PrivacySuppressed", "<LOD", "n.d.", "withheld"])
def test_a_few_numbers_among_words_for_withheld_stay_numbers(word):
    table = column("v", [word] * 30 + ["0.25", "0.5", "0.75"])
    assert table.features["v"].sum() == 1.5


def test_long_codes_that_are_one_float_stay_distinct():
    codes = [202401010000000001 + i for i in range(60)]
    for table in (column("id", codes), read_table(pd.DataFrame({"id": codes, "x": 0.5}))):
        assert table.columns[0].type == "identifier"


def test_durations_in_one_unit_are_seconds_like_all_others():
    cells = [f"{i} min" for i in range(20)] + ["1.5 hours"]
    assert column("v", cells).features["v"].tolist() == [*range(0, 1200, 60), 5400]
