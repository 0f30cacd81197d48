import codecs
import csv
import io

import pandas as pd
import pytest

from mapcore.io import export
from mapcore.io.export import to_csv, with_columns


def rows(frame):
    data = to_csv(frame)
    assert data.startswith(codecs.BOM_UTF8)
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("dtype", ["str", object, "category", pd.SparseDtype(object)])
def test_text_never_becomes_a_formula(dtype):
    risky, safe = ["=1+1", "+a", "-1+2", "@b", "\tc", " =d"], ["Köln", "-2.5", "a=b"]
    frame = pd.DataFrame({"=x": pd.Series([*risky, *safe, None]).astype(dtype), "n": -1.5})
    written = [f"'{cell}" for cell in risky] + safe + [""]
    assert rows(frame) == [["'=x", "n"], *([cell, "-1.5"] for cell in written)]


def test_sparse_blocks_join_up(monkeypatch):
    monkeypatch.setattr(export, "_BLOCK_CELLS", 2)
    frame = pd.DataFrame({"a": pd.arrays.SparseArray([0, -1, 0], fill_value=0)})
    assert rows(frame) == [["a"], ["0"], ["-1"], ["0"]]
    assert rows(frame[:0]) == [["a"]]


def test_results_never_overwrite_and_join_by_position():
    frame = pd.DataFrame({"role": ["cook"], "role_2": ["chef"]}, index=[7])
    joined = with_columns(frame, pd.DataFrame({"role": ["seed"]}))
    assert joined.to_dict("list") == {"role": ["cook"], "role_2": ["chef"], "role_3": ["seed"]}
