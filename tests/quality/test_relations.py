import numpy as np
import pandas as pd
import pytest

from mapcore.quality.checker import check


def orders():
    random = np.random.default_rng(0)
    price, quantity = random.uniform(5, 50, 300).round(2), random.integers(1, 9, 300)
    net = (price * quantity).round(2)
    fee = random.uniform(1, 9, 300).round(2)
    columns = {"price": price, "quantity": quantity, "net": net, "fee": fee}
    return pd.DataFrame(columns).assign(gross=(net + fee).round(2))


def test_a_table_that_obeys_has_no_errors():
    assert check(orders()).errors.empty


@pytest.mark.parametrize(("column", "shift"), [("net", 7.3), ("gross", 11.0)])
def test_the_changed_cell_is_blamed_and_its_value_implied(column, shift):
    frame = orders()
    right = frame.loc[7, column]
    frame.loc[7, column] = round(right + shift, 2)
    found = check(frame).errors
    assert found[["row", "column", "suggestion"]].values.tolist() == [[7, column, right]]


def test_a_surcharge_in_some_rows_is_no_error():
    frame = orders()
    frame.loc[::20, "gross"] += 2.5
    assert check(frame).errors.empty


def test_a_minimum_above_its_maximum():
    low = np.random.default_rng(0).uniform(5, 20, 100).round(1)
    frame = pd.DataFrame({"t_min": low, "t_max": low + np.tile([1, 2, 3, 5], 25)})
    frame.loc[3, "t_max"] = low[3] - 1
    assert check(frame).errors["row"].tolist() == [3]
