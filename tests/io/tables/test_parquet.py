"""Whatever pyarrow writes is read, with the values that went in."""

import datetime as dt
import uuid
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from mapcore.io import ReadOptions, read_table
from mapcore.io.blocks.pieces import pieces
from tests.io.tables.writers import written

READING = Path(__file__).parents[2] / "data" / "reading"
WORDS = ["red", None, "blue", "red"]
LONG = [2**63 - 1, None, 2**62 + 1, 2**53 + 1]
PRICES = [Decimal("1.234"), None, Decimal("-0.001"), Decimal("2.000")]
LEAVES = [
    pa.nulls(4),
    pa.array([True, None, False, True]),
    *(pa.array([1, None, 2, 3], kind) for kind in ("i1", "u2", "i4", "u8")),
    *(pa.array([1.5, None, float("inf"), float("nan")]).cast(kind) for kind in ("f2", "f4", "f8")),
    *(pa.array(WORDS, kind) for kind in (pa.string(), pa.large_string(), pa.string_view())),
    *(pa.array([b"\xff\0", None, b"ab", b"cd"], kind) for kind in (pa.binary(), pa.binary(2))),
    *(pa.array(PRICES, kind(9, 3)) for kind in (pa.decimal32, pa.decimal128, pa.decimal256)),
    pa.array([0, None, 2932896, 5_000_000], pa.date32()),
    pa.array([0, None, 1, 2**45 + 1], pa.time64("ns")),
    pa.array([0, None, 1, 1001], pa.time32("ms")),
    pa.array([0, None, 1, 2**48], pa.timestamp("ms")),
    pa.array([0, None, 1, 2**60 + 1], pa.timestamp("ns", "Europe/Oslo")),
    *(pa.array([0, None, 1, 83456], pa.duration(unit)) for unit in ("s", "ns")),
    pa.array(WORDS).dictionary_encode(),
    pa.array([uuid.UUID(int=i).bytes for i in range(4)], pa.uuid()),
    pa.array(["{}", None, "[1]", "2"], pa.json_()),
    pa.array(pd.period_range("2024-01", periods=4, freq="M").array),
    pa.array(pd.interval_range(0, 4).array),
]
OFFSETS = [0, 2, 2, 3, 4]
SHAPES = {
    "flat": lambda leaf: leaf,
    "list": lambda leaf: pa.ListArray.from_arrays(OFFSETS, leaf),
    "large list": lambda leaf: pa.LargeListArray.from_arrays(OFFSETS, leaf),
    "vector": lambda leaf: pa.FixedSizeListArray.from_arrays(leaf, 1),
    "struct": lambda leaf: pa.StructArray.from_arrays([leaf], ["a"]),
    "map": lambda leaf: pa.MapArray.from_arrays(OFFSETS, ["a", "a", "b", "c"], leaf),
    "deep": lambda leaf: SHAPES["list"](SHAPES["struct"](SHAPES["list"](leaf))),
}


def saved(columns, **settings):
    table = pa.table({"x": [0.5, 1.5, 2.5, 3.5], **columns})
    return written(lambda file: pq.write_table(table, file, **settings))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("leaf", LEAVES, ids=lambda leaf: str(leaf.type))
def test_every_type_in_every_nesting_is_read_whole_and_in_pieces(leaf, shape, tmp_path):
    path = tmp_path / "t.parquet"
    group = 4 if leaf.type == pa.string_view() else 2  # The writer cannot cut nested views.
    path.write_bytes(saved({"v": SHAPES[shape](leaf)}, row_group_size=group))
    assert read_table(path).frame["x"].tolist() == [0.5, 1.5, 2.5, 3.5]
    parts = [piece.raw(ReadOptions()) for piece in pieces(path, [path], ReadOptions(), 2**20)]
    assert sum(len(part.columns[0]) for part in parts) == 4


ENCODINGS = [
    {"s": "DELTA_BYTE_ARRAY", "n": "DELTA_BINARY_PACKED", "x": "BYTE_STREAM_SPLIT"},
    {"s": "DELTA_LENGTH_BYTE_ARRAY", "n": "BYTE_STREAM_SPLIT", "d": "DELTA_BYTE_ARRAY"},
    "PLAIN",
]


@pytest.mark.parametrize(
    "settings",
    [
        *({"use_dictionary": False, "column_encoding": codes} for codes in ENCODINGS),
        *({"compression": codec} for codec in ("none", "gzip", "brotli", "lz4", "zstd")),
        {"version": "1.0"},
        {"data_page_version": "2.0", "write_page_checksum": True, "write_page_index": True},
        {"flavor": "spark"},
        {"use_deprecated_int96_timestamps": True, "store_schema": False},
        {"store_decimal_as_integer": True, "use_compliant_nested_type": False},
        {"row_group_size": 1, "write_statistics": False},
        {"dictionary_pagesize_limit": 1, "write_batch_size": 1, "data_page_size": 1},
    ],
    ids=str,
)
def test_writer_options_change_no_value(settings):
    days = [dt.datetime(9999, 12, 31), dt.datetime(1, 1, 1), *[dt.datetime(2024, 1, 2)] * 2]
    tags = SHAPES["list"](pa.array(list("abca")).dictionary_encode())
    data = saved({"s": WORDS, "n": LONG, "d": PRICES, "t": days, "l": tags}, **settings)
    frame = read_table(data).frame
    assert frame["s"].dropna().tolist() == ["red", "blue", "red"]
    assert frame["n"].dropna().tolist() == [str(n) for n in LONG if n]
    assert frame["d"].dropna().tolist() == [1.234, -0.001, 2]
    assert frame["t"].tolist() == days
    assert frame["l"].dropna().tolist() == ["a;b", "c", "a"]


def test_numbers_in_lists_keep_their_digits():
    vectors = {"n": SHAPES["vector"](pa.array(LONG)), "d": SHAPES["vector"](pa.array(PRICES))}
    frame = read_table(saved(vectors)).frame
    assert frame["n.1"].dropna().tolist() == [str(n) for n in LONG if n]
    assert frame["d.1"].dropna().tolist() == [1.234, -0.001, 2]


def test_the_awkward_files():
    assert read_table(READING / "int96.parquet").frame["valid_to"][0] == dt.datetime(9999, 12, 31)
    path = READING / "delta-strings.parquet"
    assert read_table(path).frame.to_dict("list") == pq.read_table(path).to_pydict()
    assert read_table(READING / "category-lists.parquet").frame["c"].tolist() == ["a;b", "c"] * 20
