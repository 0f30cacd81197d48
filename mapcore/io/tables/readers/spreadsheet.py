"""Read one sheet of an Excel or OpenDocument workbook."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from mapcore import limits
from mapcore.errors import InputError, quoted
from mapcore.io.source import Source
from mapcore.io.tables.options import ReadOptions
from mapcore.io.tables.raw import RawTable, no_rows
from mapcore.io.tables.readers.grid import read_grid
from mapcore.io.tables.readers.guards import damaged, decoding
from mapcore.io.tables.readers.sheet_size import inspect_archive

_KIND = "a spreadsheet"
_WORKER = Path(__file__).with_name("sheet_worker.py")


def read_spreadsheet(file: Source, options: ReadOptions) -> RawTable:
    """Read the chosen sheet, or else the first visible one with a table."""
    with decoding(file.name, _KIND):
        zipped = file.data.startswith(b"PK")
        kind, size = inspect_archive(file) if zipped else ("xls", len(file.data))
    book = _ask_worker(file, options.sheet, size)
    if "locked" in book:
        raise InputError(f"{file.name} is protected by a password. Save a copy without one.")
    sheets = tuple(book["sheets"])
    if options.sheet is not None and options.sheet not in sheets:
        raise InputError(
            f"{file.name} has no sheet '{options.sheet}'. Choose from {quoted(sheets, 12)}."
        )
    if "shape" not in book:
        raise no_rows(file.name)
    limits.check_table_size(file.name, *book["shape"])
    sheet = book["sheet"]
    others = [name for name in sheets if name != sheet]
    name = f"Sheet '{sheet}' of {file.name}" if others else file.name
    raw = read_grid(name, kind, book["rows"], options, book["first_row"])
    notes = [f"Read the sheet '{sheet}'. The file also has {quoted(others)}."] if others else []
    detected = replace(raw.detected, sheet=sheet, sheets=sheets)
    return replace(raw, detected=detected, notes=(*notes, *raw.notes))


def _ask_worker(file: Source, sheet: str | None, size: int) -> dict[str, Any]:
    # Far more memory and time than a sound file of this unpacked size needs.
    memory, seconds = 2**31 + 50 * size, 60 + size / 10**5
    request = json.dumps([sheet, limits.MAX_CELLS, memory]).encode() + b"\n" + file.data
    command = [sys.executable, "-P", str(_WORKER)]
    try:
        done = subprocess.run(
            command, input=request, capture_output=True, timeout=seconds, check=False
        )
    except subprocess.TimeoutExpired as error:
        raise damaged(file.name, _KIND) from error
    if b"ModuleNotFoundError" in done.stderr:
        raise InputError("Spreadsheets need python-calamine. Install it, or save the table as CSV.")
    if b"memory allocation" in done.stderr or b"MemoryError" in done.stderr:
        raise InputError(
            f"{file.name} is damaged, or a sheet reaches past the memory limit. "
            "Delete any stray cell far from the table, and save it again."
        )
    if done.returncode:
        raise damaged(file.name, _KIND)
    return json.loads(done.stdout)
