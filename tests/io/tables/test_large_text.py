"""Large files take a quicker path, which must read them just as the careful one does."""

import numpy as np
import pandas as pd
import pytest

from mapcore import InputError, read_table
from mapcore.io import ReadOptions
from mapcore.io.tables.text import delimited

N_ROWS = 15_000


def text(last_line="", **style):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "x": rng.normal(size=N_ROWS).round(5),
            "id": [f"{row:06}" for row in range(N_ROWS)],
            "site": rng.choice(["Köln", "Oslo"], N_ROWS),
            "n": rng.integers(0, 9, N_ROWS),
        }
    )
    return (table.to_csv(index=False, **style) + last_line).encode()


@pytest.mark.parametrize(
    ("data", "options"),
    [
        pytest.param(text(), None, id="clean"),
        pytest.param(text(lineterminator="\r\n", quoting=2), None, id="quoted"),
        pytest.param(text(lineterminator="\r"), None, id="old-mac"),
        pytest.param(text("tall,1,Oslo,1\n"), None, id="late-word"),
        pytest.param(text("inf,1, Oslo ,1\n"), None, id="late-infinity"),
        pytest.param(text(",,,\n,1,NA,\n"), None, id="late-gaps"),
        pytest.param(text('1.5,1, "Oslo, N",1\n'), None, id="padded-quote"),
        pytest.param(text(), ReadOptions(types={"x": "text"}), id="overruled"),
    ],
)
def test_both_paths_agree(monkeypatch, data, options):
    quick = read_table(data, options=options)
    monkeypatch.setattr(delimited, "_QUICK_FROM_BYTES", 2**40)
    careful = read_table(data, options=options)
    pd.testing.assert_frame_equal(quick.frame, careful.frame)
    assert (quick.notes, quick.columns) == (careful.notes, careful.columns)
    assert set(quick.frame["site"].dropna()) <= {"Köln", "Oslo", "Oslo, N"}


@pytest.mark.parametrize("fault", ["1.5,2\n", '1.5,2,Oslo,"3\n1.5,2,Oslo,3\n'])
def test_a_late_fault_is_named(fault):
    with pytest.raises(InputError, match=f"line {N_ROWS + 2}"):
        read_table(text(fault))
