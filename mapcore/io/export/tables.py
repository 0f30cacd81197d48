"""The one exporter of tables. Every format leaves the index out."""

import codecs
import io
import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from mapcore.errors import InputError
from mapcore.io.atomic import atomic_write
from mapcore.io.export.cells import batches, column_names
from mapcore.io.export.xlsx import write_xlsx
from mapcore.io.tables.raw import unique_names

_FORMULA = r"^(?:[\t\r]|[\s\pZ]*[=+\-@＝＋－＠])"
_SIGNED_NUMBER = r"^-(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?$"
# Also the other separators, since a spreadsheet may be set to split on them.
_NEEDS_QUOTES = r'[,;\t"\r\n]'
_TEXT = pa.large_string()


def format_of(path: str | os.PathLike[str]) -> str:
    """The key in `FORMATS` that a file name's ending asks for.

    >>> format_of("scores.XLSX")
    'xlsx'
    """
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in FORMATS:
        endings = ", ".join(f".{name}" for name in FORMATS)
        raise InputError(f"The format of {path} is not known. End its name with one of {endings}.")
    return ending


def write_table(frame: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Save a table whole or not at all, in the format that the name's ending asks for."""
    write_blocks([frame], path)


def write_blocks(frames: Iterable[pd.DataFrame], path: str | os.PathLike[str]) -> None:
    """Like `write_table`, for blocks of rows with the same columns and types. There must be one."""
    write = _WRITERS[format_of(path)]
    with atomic_write(path) as file:
        write(frames, file)


def csv_chunks(frames: Iterable[pd.DataFrame]) -> Iterator[bytes]:
    """CSV for blocks of rows, with an apostrophe before formulas and no byte-order mark."""
    for number, frame in enumerate(frames):
        if not number:
            header = _csv_cells(pa.array(column_names(frame), _TEXT)).to_pylist()
            yield f"{','.join(header)}\r\n".encode()
        for batch in batches(frame):
            if batch and len(batch[0]):
                yield _csv_lines(batch).to_pybytes()


def with_columns(frame: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """Append result columns, row by row. One whose name is taken gets a number.

    >>> list(with_columns(pd.DataFrame({"role": ["cook"]}), pd.DataFrame({"role": ["seed"]})))
    ['role', 'role_2']
    """
    added = pd.DataFrame(added)
    names = unique_names([str(name) for name in [*frame.columns, *added.columns]])
    renamed = added.set_axis(names[frame.shape[1] :], axis=1).set_axis(frame.index)
    return pd.concat([frame, renamed], axis=1)


def _write_csv(frames: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    file.writelines(chain([codecs.BOM_UTF8], csv_chunks(frames)))


def _write_parquet(frames: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    tables = (
        pa.table(batch, names=unique_names(column_names(frame)))
        for frame in frames
        for batch in batches(frame)
    )
    first = next(tables)
    # Measurements seldom repeat, and trying a dictionary on them doubles the time.
    coded = [field.name for field in first.schema if not pa.types.is_floating(field.type)]
    with pq.ParquetWriter(file, first.schema, use_dictionary=coded) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


def _csv_lines(batch: list[pa.Array]) -> pa.Buffer:
    """Joined with Arrow's kernels, since its own CSV writer quotes every word."""
    # In a table of one column, an empty cell would otherwise be a blank line.
    empty = '""' if len(batch) == 1 else ""
    columns = [_csv_cells(cells).fill_null(empty) for cells in batch]
    columns[-1] = _joined(columns[-1], "\r\n")
    lines = pc.binary_join_element_wise(*columns, pa.scalar(",", _TEXT))
    as_one_list = pa.LargeListArray.from_arrays([0, len(lines)], lines)
    return pc.binary_join(as_one_list, pa.scalar("", _TEXT))[0].as_buffer()


def _csv_cells(cells: pa.Array) -> pa.Array:
    if pa.types.is_boolean(cells.type):
        return pc.if_else(cells, "True", "False").cast(_TEXT)
    if pa.types.is_temporal(cells.type):
        return pa.array(cells.to_pandas().astype("str"), _TEXT)
    if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
        return cells.cast(_TEXT)
    text = cells.cast(_TEXT)
    risky = pc.and_not(
        pc.match_substring_regex(text, _FORMULA), pc.match_substring_regex(text, _SIGNED_NUMBER)
    )
    text = pc.if_else(risky, _joined("'", text), text)
    quoted = _joined('"', pc.replace_substring(text, '"', '""'), '"')
    return pc.if_else(pc.match_substring_regex(text, _NEEDS_QUOTES), quoted, text)


def _joined(*parts: pa.Array | str) -> pa.Array:
    typed = [pa.scalar(part, _TEXT) if isinstance(part, str) else part for part in (*parts, "")]
    return pc.binary_join_element_wise(*typed)


def _to_bytes(ending: str, frame: pd.DataFrame) -> bytes:
    output = io.BytesIO()
    _WRITERS[ending]([frame], output)
    return output.getvalue()


_WRITERS = {"csv": _write_csv, "xlsx": write_xlsx, "parquet": _write_parquet}
FORMATS = {ending: partial(_to_bytes, ending) for ending in _WRITERS}
"""For each file ending, the function from a table to that file's bytes."""
to_csv = FORMATS["csv"]
