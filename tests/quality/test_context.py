import numpy as np
import pandas as pd
import pytest

from mapcore import InputError, read_table
from mapcore.plots.explore.timeline import MOST_POINTS, timeline_figure
from mapcore.quality.checker import check
from mapcore.quality.context import suggest_context, timeline


def shops():
    level = np.repeat([100, 150, 200, 250], 60)
    noise = np.random.default_rng(0).normal(size=240) * np.repeat([2, 15, 5, 5], 60)
    return pd.DataFrame({"shop": np.repeat(list("abcd"), 60), "sales": (level + noise).round(1)})


def hours():
    when = pd.date_range("2024-01-01", periods=24 * 100, freq="h")
    load = 100 + 40 * np.sin(when.hour / 24 * 2 * np.pi) - 20 * (when.day_of_week > 4)
    noise = np.random.default_rng(0).normal(0, 2, len(when))
    return pd.DataFrame({"when": when.astype(str), "load": np.round(load + noise, 1)})


def test_a_group_has_its_own_level_and_spread():
    frame = shops()
    frame.loc[[5, 65], "sales"] += 30
    found = check(frame, by="shop").problems
    assert found[["row", "verdict"]].values.tolist() == [[5, "unusual"]]
    assert "high for shop a" in found["reason"][0]


def test_consecutive_odd_hours_are_one_item_in_any_order_of_rows():
    frame = hours()
    frame.loc[245:248, "load"] -= 50
    result = check(frame.sample(frac=1, random_state=0).reset_index(drop=True), time="when")
    assert result.items["title"].tolist() == [
        "load low from 11 Jan 2024 05:00 to 11 Jan 2024 08:00, in 4 rows"
    ]


def test_years_with_a_trend():
    crop = 100 + 5 * np.arange(80) + np.random.default_rng(0).normal(0, 2, 80)
    crop[20] += 90
    result = check(pd.DataFrame({"year": range(1900, 1980), "crop": crop.round(1)}), time="year")
    assert result.items["cause"].tolist() == ["crop high in 1920"]


def test_time_must_hold_dates():
    with pytest.raises(InputError, match="Choose a column of years or of dates"):
        check(shops(), time="sales")


def test_suggestions():
    assert suggest_context(read_table(shops())) == (["shop"], [])
    assert suggest_context(read_table(hours())) == ([], ["when"])


def test_the_timeline_holds_most_values_and_its_figure_keeps_the_peak():
    frame = hours()
    frame.loc[700, "load"] = 190
    result = check(frame, time="when")
    line = timeline(result, "load")
    assert 0.97 < line["value"].between(line["low"], line["high"]).mean() < 1
    _, _, values, marks = timeline_figure(line, result.problems, "load").data
    assert len(values.y) <= MOST_POINTS
    assert max(values.y) == 190
    assert list(marks.customdata) == [701]
