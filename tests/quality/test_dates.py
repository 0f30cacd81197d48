import numpy as np
import pandas as pd
import pytest

from mapcore import check

DAYS = pd.date_range("2018-01-01", periods=700)


def found_in(**columns):
    found = check(pd.DataFrame(columns)).problems
    return found[found["column"].notna()]


def days_with(cell, style="%Y-%m-%d"):
    days = DAYS.strftime(style).tolist()
    days[400] = cell  # In place of 5 February 2019.
    return days


@pytest.mark.parametrize("code", ["1900-01-01", "1970-01-01", "9999-12-31"])
def test_a_code_for_no_date_is_blanked(code):
    found = found_in(day=days_with(code))
    assert found[["row", "verdict", "repair"]].values.tolist() == [[400, "error", "blank"]]
    assert "2018-01-01 to 2019-12-01" in found["reason"].iloc[0]


@pytest.mark.parametrize(
    ("cell", "style", "right"),
    [
        ("2091-02-05", "%Y-%m-%d", "2019-02-05"),
        ("0219-02-05", "%Y-%m-%d", "2019-02-05"),
        ("05.02.2091", "%d.%m.%Y", "05.02.2019"),
        ("Feb 05, 1919", "%b %d, %Y", "Feb 05, 2019"),
        ("2O19-02-05", "%Y-%m-%d", "2019-02-05"),
    ],
)
def test_a_slip_is_mended_in_the_format_of_its_cell(cell, style, right):
    found = found_in(day=days_with(cell, style))
    assert found[["row", "verdict", "suggestion"]].values.tolist() == [[400, "error", right]]


def test_a_slip_among_timestamps():
    days = pd.Series(DAYS).mask(lambda day: day == "2019-02-05", pd.Timestamp("2091-02-05"))
    assert check(pd.DataFrame({"day": days})).repair().frame["day"].tolist() == DAYS.tolist()


def test_a_day_that_does_not_exist():
    found = found_in(day=days_with("2019-02-30"))
    assert found[["row", "kind", "verdict"]].values.tolist() == [[400, "not a date", "error"]]


def test_1970_is_a_date_among_birthdays():
    days = pd.date_range("1950-01-01", "2000-01-01", freq="QS").strftime("%Y-%m-%d")
    assert found_in(born=days).empty


def test_an_end_before_its_start():
    minutes = np.random.default_rng(0).integers(1, 60, 700)
    minutes[5] = -20
    start = DAYS + pd.Timedelta(hours=9)
    found = found_in(pickup=start, dropoff=start + pd.to_timedelta(minutes, "min"))
    assert found[["row", "column", "verdict"]].values.tolist() == [[5, "dropoff", "error"]]
    assert "2018-01-06 08:40" in found["reason"].iloc[0]


def test_dates_that_come_in_either_order():
    late = pd.to_timedelta(np.random.default_rng(0).integers(-3, 9, 700), "D")
    assert found_in(due=DAYS, paid=DAYS + late).empty


def test_years_of_two_digits_are_not_far_off():
    days = pd.date_range("1968-11-01", periods=90, freq="MS")
    assert found_in(month=days.strftime("%b-%y"), day=days.strftime("%d/%m/%y")).empty
