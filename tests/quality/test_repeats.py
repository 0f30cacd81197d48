from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from mapcore import check, read_table
from mapcore.quality.checks.repeats import RepeatCheck
from mapcore.quality.rows import Rows


def coarse(n=300):
    random = np.random.default_rng(0)
    return pd.DataFrame({"a": random.choice(list("xyz"), n), "b": random.integers(1, 6, n)})


def precise():
    return pd.DataFrame(np.random.default_rng(0).normal(size=(300, 5)).round(3)).add_prefix("m")


def with_copy(frame):
    return pd.concat([frame, frame.iloc[[7]]], ignore_index=True)


@pytest.mark.parametrize(
    "frame",
    [
        precise(),
        coarse().assign(id=[f"P{i}" for i in range(300)]),
        coarse().assign(when=pd.date_range("2021-01-01", periods=300, freq="min")),
    ],
    ids=["precision", "identifier", "timestamp"],
)
def test_a_copy_that_chance_cannot_explain_is_dropped(frame):
    result = check(with_copy(frame))
    assert result.errors[["row", "kind", "repair"]].values.tolist() == [
        [300, "repeated row", "drop"]
    ]
    assert "row 8" in result.errors["reason"].iloc[0]
    assert len(result.repair().frame) == 300


@pytest.mark.parametrize("frame", [coarse(), load_iris(as_frame=True).frame])
def test_twins_by_chance_are_no_errors(frame):
    assert frame.duplicated().any()
    assert check(frame).errors.empty


def test_a_repeated_identifier_is_an_error_that_drops_nothing():
    frame = precise().assign(id=[f"P{i}" for i in [*range(299), 7]])
    errors = check(frame).errors
    assert errors[["row", "column", "kind"]].values.tolist() == [[299, "id", "repeated identifier"]]
    assert errors["repair"].isna().all()


def test_an_identifier_of_groups_may_repeat():
    assert check(precise().assign(id=[f"P{i // 2}" for i in range(300)])).errors.empty


def test_copies_are_found_across_blocks_and_on_a_second_reading():
    rows = Rows.of(read_table(with_copy(precise())))
    learned = RepeatCheck.learn(rows.sample(100))
    for _ in range(2):
        blocks = (replace(rows, frame=rows.frame.iloc[i : i + 70]) for i in range(0, 301, 70))
        found = pd.concat(part for block in blocks for part in learned.find(block))
        assert found[["row", "verdict"]].values.tolist() == [[300, "error"]]


def test_two_events_on_one_day_are_no_error():
    days = pd.date_range("1990-01-01", periods=300, freq="17D")
    assert check(with_copy(pd.DataFrame({"day": days, "fatal": ["yes", "no"] * 150}))).errors.empty
