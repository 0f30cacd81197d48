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
from mapcore.io.export.cells import blocks, column_names

_MAX_COLUMNS = 16_384
_MAX_CHARACTERS = 32_767
_MAX_WHOLE = 10**15  # Excel keeps 15 digits
_FIRST_DATE = datetime(1900, 3, 1)  # Excel's calendar is wrong before this
_REMEDY = "Export it as CSV or Parquet."


class _Exact(float):
    """XlsxWriter formats 16 digits, and a float may need 17 to read back the same."""

    def __format__(self, spec: str) -> str:
        return repr(float(self)).upper().removesuffix(".0")


def to_xlsx(frame: pd.DataFrame) -> bytes:
    """A workbook of one sheet, without the index. A table past Excel's limits is refused.

    >>> to_xlsx(pd.DataFrame({"note": ["=1+1"], "x": [-2]}))[:2]
    b'PK'
    """
    output = io.BytesIO()
    write_xlsx([frame], output)
    return output.getvalue()


def write_xlsx(frames: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    """The same for blocks of rows with the same columns."""
    # Zipped in memory: on a failure, XlsxWriter would leave its archive open on a closed file.
    output = io.BytesIO()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        options = {
            "constant_memory": True,
            "tmpdir": scratch,
            "use_zip64": True,
            "default_date_format": "yyyy-mm-dd hh:mm:ss",
        }
        with xlsxwriter.Workbook(output, options) as book:
            sheet, n_rows = book.add_worksheet(), 0
            for number, frame in enumerate(frames):
                _check_size(n_rows + len(frame), frame.shape[1])
                if not number:
                    _write_header(sheet, frame)
                _write_rows(sheet, frame, n_rows)
                n_rows += len(frame)
    file.write(output.getbuffer())


def _check_size(*shape: int) -> None:
    for count, most, noun in zip(
        shape, (limits.MAX_EXCEL_ROWS, _MAX_COLUMNS), ("rows", "columns"), strict=True
    ):
        if count > most:
            raise InputError(
                f"The table has at least {count:,} {noun} and Excel holds {most:,}. {_REMEDY}"
            )


def _write_header(sheet: Any, frame: pd.DataFrame) -> None:
    sheet.freeze_panes(1, 0)
    for column, name in enumerate(column_names(frame)):
        is_time = frame.iloc[:0, column].dtype.kind == "M"
        sheet.set_column(column, column, 20 if is_time else min(40, max(12, len(name) + 2)))
        _write_text(sheet, 0, column, name)


def _write_rows(sheet: Any, frame: pd.DataFrame, row: int) -> None:
    for block in blocks(frame):
        for values in zip(*(cells.to_pylist() for cells in block), strict=True):
            row += 1
            for column, value in enumerate(values):
                if value is not None:
                    _write(sheet, row, column, value)


def _write(sheet: Any, row: int, column: int, value: object) -> None:
    """A value that Excel cannot hold as it is goes in as text."""
    if isinstance(value, float) and math.isfinite(value):
        sheet.write_number(row, column, _Exact(value))
    elif isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif isinstance(value, int) and abs(value) < _MAX_WHOLE:
        sheet.write_number(row, column, value)
    elif isinstance(value, datetime) and value.tzinfo is None and value >= _FIRST_DATE:
        sheet.write_datetime(row, column, value)
    else:
        _write_text(sheet, row, column, str(value))


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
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
