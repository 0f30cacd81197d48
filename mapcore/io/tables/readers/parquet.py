"""Read Parquet into columns."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from mapcore import limits
from mapcore.io.source import Source
from mapcore.io.tables.options import Detected, ReadOptions
from mapcore.io.tables.raw import RawColumn, RawTable
from mapcore.io.tables.readers.cells import flatten, name_text, to_column, without_empty_rows
from mapcore.io.tables.readers.guards import check_unpacked, check_values, decoding
from mapcore.io.tables.readers.stored import of_arrow


def read_parquet(file: Source, options: ReadOptions) -> RawTable:
    with decoding(file.name, "a Parquet file"):
        table = _load(file)
    return from_arrow(file.name, table, options)


def from_arrow(file: str, table: pa.Table, options: ReadOptions) -> RawTable:
    """Every column of a Parquet file's rows. A saved pandas index comes first, as an identifier."""
    names: list[str] = []
    columns: list[RawColumn] = []
    own: dict[int, tuple[str, pa.ChunkedArray]] = {}
    notes, identifiers, categories, texts = [], [], [], []
    with decoding(file, "a Parquet file"):
        saved = table.schema.pandas_metadata or {}
        index = saved.get("index_columns", [])
        # Categories that are numbers are stored plainly, and only pandas' metadata tells.
        described = saved.get("columns", [])
        coded = {c.get("field_name") for c in described if c.get("pandas_type") == "categorical"}
        fields = zip(table.schema, table.columns, strict=True)
        for field, cells in sorted(fields, key=lambda pair: pair[0].name not in index):
            name = name_text(re.sub(r"^__index_level_\d+__$", "index", field.name))
            if field.name in index and not pa.types.is_temporal(field.type):
                identifiers.append(name)
            if pa.types.is_dictionary(field.type) or field.name in coded:
                categories.append(name)
            elif field.type in (pa.string(), pa.large_string(), pa.string_view()):
                texts.append(name)
            if pa.types.is_duration(field.type):
                notes.append(f"The durations in '{name}' were read as seconds.")
            for part, column in _columns(file, name, cells, options):
                if part == name:
                    own[len(names)] = (name if field.name in index else field.name, cells)
                names.append(part)
                columns.append(column)
                limits.check_table_size(file, len(table), len(columns))
    stored = partial(of_arrow, own, columns)
    columns, skipped = without_empty_rows(file, columns)
    raw = RawTable(names, columns, Detected("parquet"), (*notes, *skipped), texts=tuple(texts))
    return replace(raw, identifiers=tuple(identifiers), categories=tuple(categories), stored=stored)


def _load(file: Source) -> pa.Table:
    """The table, if the footer and the repeats of its texts keep it within the limits."""
    footer = pq.read_metadata(pa.BufferReader(file.data))
    limits.check_table_size(file.name, footer.num_rows, footer.num_columns)
    groups = [footer.row_group(i) for i in range(footer.num_row_groups)]
    limits.check_table_size(file.name, sum(g.num_rows for g in groups), footer.num_columns)
    check_unpacked(file.name, sum(group.total_byte_size for group in groups))
    leaves = [footer.schema.column(j) for j in range(footer.num_columns)]
    check_unpacked(file.name, footer.num_rows * sum(max(leaf.length, 0) for leaf in leaves))
    texts = [leaf.path for leaf in leaves if leaf.physical_type == "BYTE_ARRAY"]
    reader = pq.ParquetFile(pa.BufferReader(file.data), read_dictionary=texts)
    size = values = 0
    # A first pass keeps nothing, and holds each repeated text once.
    for i in range(len(groups)):
        for batch in reader.iter_batches(row_groups=[i], batch_size=8192, use_threads=False):
            batch.validate(full=True)
            for leaf in (leaf for column in batch.columns for leaf in _leaves(column)):
                values += len(leaf)
                size += _text_bytes(leaf)
            check_values(file.name, values)
            check_unpacked(file.name, size)
    return pq.ParquetFile(pa.BufferReader(file.data)).read()


def _leaves(cells: pa.Array) -> Iterator[pa.Array]:
    if pa.types.is_struct(cells.type):
        for field in cells.flatten():
            yield from _leaves(field)
    elif pa.types.is_nested(cells.type):
        yield from _leaves(cells.values)
    else:
        yield cells


def _text_bytes(cells: pa.Array) -> int:
    if not pa.types.is_dictionary(cells.type) or pa.types.is_primitive(cells.type.value_type):
        return cells.nbytes
    return pc.sum(pc.binary_length(cells.dictionary).take(cells.indices), min_count=0).as_py()


def _columns(
    file: str, name: str, cells: pa.ChunkedArray, options: ReadOptions
) -> Iterator[tuple[str, RawColumn]]:
    if pa.types.is_dictionary(cells.type):
        cells = cells.cast(cells.type.value_type)
    if not pa.types.is_nested(cells.type):
        yield name, _flat_column(cells, options.decimal)
    elif name in (options.types or {}):
        yield name, to_column(cells.to_pylist(maps_as_pydicts="strict"), options.decimal)
    elif pa.types.is_struct(cells.type) and cells.type.num_fields:
        # By the type and not by the cells, so that rows without any give the same columns.
        for field, part in zip(cells.type, cells.flatten(), strict=True):
            yield from _columns(file, f"{name}.{field.name}", part, options)
    else:
        for part, values in flatten(file, name, cells.to_pylist(maps_as_pydicts="strict"), options):
            yield part, to_column(values, options.decimal)


def _flat_column(cells: pa.ChunkedArray, decimal: str | None) -> RawColumn:
    kind = cells.type
    if pa.types.is_duration(kind):
        cells = pa.chunked_array([pa.array(cells.to_pandas().dt.total_seconds())])
    elif pa.types.is_decimal(kind) and kind.scale > 0:
        cells = cells.cast(pa.string()).cast(pa.float64())
    elif pa.types.is_timestamp(kind):
        return cells.to_pandas().rename(None)
    if pa.types.is_floating(cells.type):
        numbers = cells.cast(pa.float64())
        if pc.any(pc.is_inf(numbers)).as_py():
            return to_column(numbers.to_pylist(), decimal)
        return pd.Series(numbers.to_numpy(), copy=True)
    if not isinstance(kind, pa.BaseExtensionType):
        try:
            return cells.cast(pa.string())
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            pass  # Bytes that are no text.
    values = [v.hex() if isinstance(v, bytes) else v for v in cells.to_pylist()]
    return to_column(values, decimal)
