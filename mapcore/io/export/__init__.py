"""Tables out: as CSV, Parquet and Excel, and comparisons as text."""

from mapcore.io.export.tables import (
    FORMATS,
    csv_chunks,
    format_of,
    to_csv,
    to_parquet,
    with_columns,
    write_blocks,
    write_file,
    write_table,
)

__all__ = [
    "FORMATS",
    "csv_chunks",
    "format_of",
    "to_csv",
    "to_parquet",
    "with_columns",
    "write_blocks",
    "write_file",
    "write_table",
]
