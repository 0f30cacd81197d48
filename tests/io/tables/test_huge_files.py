"""Tiny files that declare huge tables."""

import gzip
import json
import struct
import subprocess
import sys

import numpy as np
import openpyxl
import pyarrow as pa
import pytest
from scipy import sparse

from mapcore.errors import InputError
from mapcore.io import read_table
from mapcore.io.tables.readers import spreadsheet
from tests.io.tables.writers import (
    SMALL,
    X,
    as_ods,
    as_xls,
    as_xlsb,
    as_xlsx,
    mat,
    parquet,
    unzipped,
    written,
    zipped,
)


def huge_files():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    yield "far.xlsx", written(book.save)
    yield "far.xlsb", as_xlsb(SMALL, corner=(1_048_575, 16_383))
    # A number's record is its type, its length, its row and its column.
    cell = struct.pack("<4H", 0x203, 14, 1, 0)
    far = struct.pack("<4H", 0x203, 14, 65_535, 65_535)
    yield "far.xls", as_xls([["x"], [0.123456]]).replace(cell, far)
    parts = unzipped(as_ods(SMALL))
    parts["content.xml"] = (
        parts["content.xml"]
        .replace(b"<table:table-row", b'<table:table-row table:number-rows-repeated="200000"')
        .replace(b"<table:table-cell", b'<table:table-cell table:number-columns-repeated="8000"')
    )
    yield "repeats.ods", zipped(parts)
    bomb = bytearray(as_xlsx(SMALL))
    struct.pack_into("<I", bomb, bomb.rindex(b"PK\x01\x02") + 24, 3 * 2**30)
    yield "bomb.xlsx", bytes(bomb)
    yield "bomb.csv.gz", gzip.compress(b"0\n" * 2**23) * 130
    tall = pa.table({"a": pa.chunked_array([pa.nulls(10**6)] * 101)})
    yield "tall.parquet", parquet(tall)
    text = pa.DictionaryArray.from_arrays(np.zeros(50_000, np.int32), ["x" * 10**5])
    yield "repeats.parquet", parquet(pa.table({"a": text}), store_schema=False)
    yield "sparse.mat", mat(data=sparse.csc_array((10**9, 5)))
    shape, vast = struct.pack("<4I", 5, 8, 5, 3), struct.pack("<4I", 5, 8, 10**6, 10**4)
    yield "dense.mat", mat(False, data=X).replace(shape, vast)
    header = "".join(f"@attribute a{j} numeric\n" for j in range(20_000))
    yield "sparse.arff", (header + "@data\n" + "{}\n" * 100_000).encode()
    yield "keys.json", json.dumps([{f"k{i}": 1} for i in range(40_000)]).encode()


CAPPED = """
import pathlib, resource, sys
from mapcore import limits
from mapcore.errors import InputError
from mapcore.io import read_table
limits.MAX_UNPACKED_BYTES = 2**27  # Counting up to the real limit takes long.
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
for path in pathlib.Path(sys.argv[1]).iterdir():
    try:
        read_table(path)
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap.")
def test_tiny_files_that_declare_huge_tables_are_refused_under_a_memory_cap(tmp_path):
    for name, data in huge_files():
        (tmp_path / name).write_bytes(data)
    command = [sys.executable, "-c", CAPPED, str(tmp_path)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    refusals = [line for line in done.stdout.splitlines() if "limit" in line]
    assert [p.name for p in tmp_path.iterdir() if not any(p.name in r for r in refusals)] == []


@pytest.mark.parametrize("corner", ["XFD1048576", "ZZ200000"])
def test_a_stray_cell_is_named_as_the_cause_and_not_called_damage(corner):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[corner] = 1
    with pytest.raises(InputError, match="stray cell") as refusal:
        read_table(written(book.save))
    assert "damaged" not in str(refusal.value)


def test_a_worker_that_the_system_does_not_cap_is_ended(tmp_path, monkeypatch):
    worker = tmp_path / "worker.py"
    worker.write_text("import time\nheld = b'x' * 2**26\ntime.sleep(20)")
    monkeypatch.setattr(spreadsheet, "_WORKER", worker)
    monkeypatch.setattr(spreadsheet, "_LEAST_MEMORY", 2**25)
    with pytest.raises(InputError, match="memory"):
        read_table(as_xlsx(SMALL))
