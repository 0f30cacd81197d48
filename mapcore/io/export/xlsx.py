"""Write a table as an Excel workbook in which text is only ever text."""

import io
import math
import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from typing import Any, BinaryIO

import pandas as pd
import xlsxwriter

from mapcore import limits
from mapcore.errors import InputError
from mapcore.io.atomic import scratch_folder
from mapcore.io.export.as_written import as_text, for_workbook
from mapcore.io.export.cells import batches, column_names
from mapcore.io.tables.written import Layout

_MAX_COLUMNS = 16_384
_MAX_CHARACTERS = 32_767
_MAX_WHOLE = 10**15  # Excel keeps 15 digits
_FIRST_DATE = datetime(1900, 3, 1)  # Excel's calendar is wrong before this
_OPTIONS = {
    "constant_memory": True,
    "use_zip64": True,
    "default_date_format": "yyyy-mm-dd hh:mm:ss",
}
_TIME_FORMATS = {date: "yyyy-mm-dd", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}
_SHEET_NAME = re.compile(r"(?!')[^][:*?/\\]{1,31}(?<!')")
_REMEDY = "Export it as CSV or Parquet."


class _Exact(float):
    """XlsxWriter formats 16 digits, and a float may need 17 to read back the same."""

    def __format__(self, spec: str) -> str:
        return repr(float(self)).upper().removesuffix(".0")


def write_xlsx(
    frames: Iterable[pd.DataFrame], file: BinaryIO, layout: Layout | None = None
) -> None:
    """One sheet from blocks of rows. A table past Excel's limits is refused."""
    # Zipped in memory: on a failure, XlsxWriter would leave its archive open on a closed file.
    output = io.BytesIO()
    with (
        scratch_folder(xlsxwriter.exceptions.FileCreateError) as scratch,
        xlsxwriter.Workbook(output, {**_OPTIONS, "tmpdir": scratch}) as book,
    ):
        name = layout and layout.sheet
        sheet = book.add_worksheet(name if name and _SHEET_NAME.fullmatch(name) else None)
        sheet.add_write_handler(str, _write_text)
        for kind, shown in _TIME_FORMATS.items():
            styles = [book.add_format({"num_format": shown + end}) for end in ("", ".000")]
            sheet.add_write_handler(kind, partial(_write_time, styles))
        row = n_rows = 0
        for number, frame in enumerate(frames):
            header: list[Any] | None = column_names(frame)
            if layout:
                frame, header = layout.restored(for_workbook(frame, layout))
            _check_size(n_rows := n_rows + len(frame), limits.MAX_EXCEL_ROWS, "rows")
            _check_size(frame.shape[1], _MAX_COLUMNS, "columns")
            if not number:
                _set_widths(sheet, frame)
            if not number and header is not None:
                sheet.freeze_panes(row := 1, 0)
                sheet.write_row(0, 0, [_storable(cell) if cell != "" else None for cell in header])
            for values in _rows(frame, own_types=layout is not None):
                sheet.write_row(row, 0, map(_storable, values))
                row += 1
    file.write(output.getbuffer())


def _check_size(count: int, most: int, noun: str) -> None:
    if count > most:
        raise InputError(
            f"The table has at least {count:,} {noun} and Excel holds {most:,}. {_REMEDY}"
        )


def _rows(frame: pd.DataFrame, own_types: bool) -> Iterator[tuple[Any, ...]]:
    """With ``own_types``, the cells of a mixed column do not all become text."""
    own = {
        j: cells.where(cells.notna(), None).tolist()
        for j, (_, cells) in enumerate(frame.items())
        if own_types and cells.dtype == object
    }
    start = 0
    for batch in batches(frame):
        stop = start + (len(batch[0]) if batch else 0)
        columns = (own[j][start:stop] if j in own else c.to_pylist() for j, c in enumerate(batch))
        yield from zip(*columns, strict=True)
        start = stop


def _set_widths(sheet: Any, frame: pd.DataFrame) -> None:
    for column, (name, cells) in enumerate(frame.items()):
        times = cells.dtype.kind == "M" or any(isinstance(c, datetime) for c in cells.iloc[:20])
        sheet.set_column(column, column, 20 if times else min(40, max(12, len(str(name)) + 2)))


def _storable(value: object) -> object:
    """A value that Excel cannot hold as it is goes in as text."""
    if isinstance(value, float) and math.isfinite(value):
        return _Exact(value)
    if isinstance(value, int):
        fits = abs(value) < _MAX_WHOLE
    elif isinstance(value, datetime):
        fits = value.tzinfo is None and value >= _FIRST_DATE
    elif isinstance(value, date):
        fits = value >= _FIRST_DATE.date()
    elif isinstance(value, Decimal):
        fits = 10 ** len(value.as_tuple().digits) <= _MAX_WHOLE
    else:
        fits = value is None or isinstance(value, time | timedelta)
    return value if fits else as_text(value)


def _write_time(styles: list[Any], sheet: Any, row: int, column: int, value: Any, *_: None) -> int:
    fraction = getattr(value, "microsecond", 0) or getattr(value, "microseconds", 0)
    return sheet.write_datetime(row, column, value, styles[bool(fraction)])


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
