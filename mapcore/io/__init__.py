"""Files in and out."""

from mapcore.io.tables.options import ColumnInfo, Detected, ReadOptions
from mapcore.io.tables.read import read_table
from mapcore.io.tables.table import Table

__all__ = ["ColumnInfo", "Detected", "ReadOptions", "Table", "read_table"]
