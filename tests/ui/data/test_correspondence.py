import numpy as np
import pandas as pd
import pytest

from mapcore.ui.data.correspondence import GONE, by_content


@pytest.mark.parametrize("n_values", [2, 5, 1000])
def test_rows_are_found_among_repeats_whatever_is_cut_from_the_ends(n_values):
    for seed in range(15):
        rng = np.random.default_rng(seed)
        cells = pd.DataFrame(rng.integers(n_values, size=(120, 2)), columns=["a", "b"]).astype(str)
        old, new = (cells.iloc[rng.integers(4) : 120 - rng.integers(4)] for _ in range(2))
        found = by_content(old, new.set_axis(["c", "d"], axis=1), same_columns=True)
        assert found.rows.tolist() == new.index.get_indexer(old.index).tolist()


def test_a_row_that_appears_in_the_middle_shifts_only_those_below():
    found = by_content(pd.DataFrame({"x": list("abbcbb")}), pd.DataFrame({"x": list("abbxcbb")}))
    assert found.rows.tolist() == [0, 1, 2, 4, 5, 6]
    moved, gone = found.move_rows(np.array([0, 0, 1, 0, 1, 0], bool))
    assert (np.flatnonzero(moved).tolist(), gone.tolist()) == ([2, 5], [])


def test_columns_are_found_by_content_when_their_number_changes():
    old = pd.DataFrame({"column 1": list("xabc"), "column 2": list("y123"), "z": list("!!!!")})
    new = pd.DataFrame({"y": list("123"), "x": list("abc")})
    found = by_content(old, new)
    assert found.move_columns({"column 2": 5, "z": 6}) == ({"y": 5}, ["z"])
    assert found.rows.tolist() == [GONE, 0, 1, 2]


def test_nothing_is_matched_by_position_alone():
    found = by_content(pd.DataFrame({"x": list("abc")}), pd.DataFrame({"x": list("def")}))
    assert (found.rows.tolist(), found.columns) == ([GONE] * 3, {})
