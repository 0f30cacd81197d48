"""Write a table as an Excel workbook in which text is only ever text."""

import io
import math
import tempfile
from collections.abc import Iterable
from datetime import datetime
from typing import Any, BinaryIO

import pandas as pd
import xlsxwriter

from mapcore import limits
from mapcore.errors import InputError
from mapcore.io.export.cells import batches, column_names

_MAX_COLUMNS = 16_384
_MAX_CHARACTERS = 32_767
_MAX_WHOLE = 10**15  # Excel keeps 15 digits
_FIRST_DATE = datetime(1900, 3, 1)  # Excel's calendar is wrong before this
_OPTIONS = {
    "constant_memory": True,
    "use_zip64": True,
    "default_date_format": "yyyy-mm-dd hh:mm:ss",
}
_REMEDY = "Export it as CSV or Parquet."


class _Exact(float):
    """XlsxWriter formats 16 digits, and a float may need 17 to read back the same."""

    def __format__(self, spec: str) -> str:
        return repr(float(self)).upper().removesuffix(".0")


def write_xlsx(frames: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    """One sheet from blocks of rows. A table past Excel's limits is refused."""
    # Zipped in memory: on a failure, XlsxWriter would leave its archive open on a closed file.
    output = io.BytesIO()
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        xlsxwriter.Workbook(output, {**_OPTIONS, "tmpdir": scratch}) as book,
    ):
        sheet, row = book.add_worksheet(), 0
        sheet.add_write_handler(str, _write_text)
        for number, frame in enumerate(frames):
            _check_size(row + len(frame), limits.MAX_EXCEL_ROWS, "rows")
            _check_size(frame.shape[1], _MAX_COLUMNS, "columns")
            if not number:
                _write_header(sheet, frame)
            for batch in batches(frame):
                for values in zip(*(cells.to_pylist() for cells in batch), strict=True):
                    row += 1
                    sheet.write_row(row, 0, map(_storable, values))
    file.write(output.getbuffer())


def _check_size(count: int, most: int, noun: str) -> None:
    if count > most:
        raise InputError(
            f"The table has at least {count:,} {noun} and Excel holds {most:,}. {_REMEDY}"
        )


def _write_header(sheet: Any, frame: pd.DataFrame) -> None:
    sheet.freeze_panes(1, 0)
    for column, (name, dtype) in enumerate(zip(column_names(frame), frame.dtypes, strict=True)):
        width = 20 if dtype.kind == "M" else min(40, max(12, len(name) + 2))
        sheet.set_column(column, column, width)
        sheet.write(0, column, name)


def _storable(value: object) -> object:
    """A value that Excel cannot hold as it is goes in as text."""
    if isinstance(value, float) and math.isfinite(value):
        return _Exact(value)
    whole = isinstance(value, int) and abs(value) < _MAX_WHOLE
    time = isinstance(value, datetime) and value.tzinfo is None and value >= _FIRST_DATE
    return value if value is None or whole or time else str(value)


def _write_text(sheet: Any, row: int, column: int, text: str, _format: None = None) -> int:
    """In place of XlsxWriter's guess, which makes formulas and links and cuts long text short."""
    length = len(text.encode("utf-16-le")) // 2  # Excel counts an emoji as two
    # XlsxWriter takes "<r>…</r>" for its own markup and would copy it into the file unescaped.
    is_markup = text.startswith("<r>") and text.endswith("</r>")
    if length > _MAX_CHARACTERS or (
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
        if is_markup
        else sheet.write_string(row, column, text)
    ):
        raise InputError(
            f"The cell in row {row + 1:,}, column {column + 1:,} has {length:,} characters and "
            f"Excel holds {_MAX_CHARACTERS:,}. {_REMEDY}"
        )
    return 0
