"""Read one sheet of an Excel or OpenDocument workbook."""

import contextlib
import io
import json
import re
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any

import psutil

from mapcore import limits
from mapcore.errors import InputError, quoted
from mapcore.io.source import Source
from mapcore.io.tables.options import ReadOptions
from mapcore.io.tables.raw import RawTable, no_rows
from mapcore.io.tables.readers.grid import read_grid
from mapcore.io.tables.readers.guards import check_unpacked, damaged, decoding
from mapcore.io.tables.readers.stored import time_text

_KIND = "a spreadsheet"
_FORMATS = {"xl/workbook.xml": "xlsx", "xl/workbook.bin": "xlsb", "content.xml": "ods"}
_PAST_LIMIT = re.compile(rb"Cell limit exceeded|memory allocation|MemoryError")
_LEAST_MEMORY = 2**31
_WORKER = Path(__file__).with_name("sheet_worker.py")


def read_spreadsheet(file: Source, options: ReadOptions) -> RawTable:
    """Read the chosen sheet, or else the first visible one with a table."""
    kind, size = _inspect_zip(file) if file.data.startswith(b"PK") else ("xls", len(file.data))
    book = _ask_worker(file, kind, options.sheet, size)
    if "locked" in book:
        raise InputError(f"{file.name} is protected by a password. Save a copy without one.")
    sheets = tuple(book["sheets"])
    if options.sheet is not None and options.sheet not in sheets:
        raise InputError(
            f"{file.name} has no sheet '{options.sheet}'. Choose from {quoted(sheets, 12)}."
        )
    if "rows" not in book:
        raise no_rows(file.name)
    limits.check_table_size(file.name, len(book["rows"]), max(map(len, book["rows"]), default=0))
    sheet = book["sheet"]
    others = [name for name in sheets if name != sheet]
    name = f"Sheet '{sheet}' of {file.name}" if others else file.name
    raw = read_grid(name, kind, book["rows"], options, book["first_row"])
    notes = [f"Read the sheet '{sheet}'. The file also has {quoted(others)}."] if others else []
    detected = replace(raw.detected, sheet=sheet, sheets=sheets)
    return replace(raw, detected=detected, notes=(*notes, *raw.notes))


def _inspect_zip(file: Source) -> tuple[str, int]:
    """The workbook's format and unpacked size."""
    with decoding(file.name, _KIND), zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        parts = archive.infolist()
    names = {part.filename.lower().replace("\\", "/") for part in parts}
    if not (kinds := [kind for name, kind in _FORMATS.items() if name in names]):
        raise InputError(
            f"{file.name} is a zip archive or document, not a spreadsheet. "
            "Unpack it, or save the table as CSV."
        )
    check_unpacked(file.name, size := sum(part.file_size for part in parts))
    return kinds[0], size


def _ask_worker(file: Source, kind: str, sheet: str | None, size: int) -> dict[str, Any]:
    # Far more memory and time than a sound file of this unpacked size needs.
    memory, deadline = _LEAST_MEMORY + 50 * size, time.monotonic() + 60 + size / 10**5
    request = json.dumps([sheet, limits.MAX_CELLS, memory]).encode() + b"\n" + file.data
    worker = Popen([sys.executable, "-P", _WORKER], stdin=PIPE, stdout=PIPE, stderr=PIPE)
    with ThreadPoolExecutor(1) as pool:
        reply, too_large = pool.submit(worker.communicate, request), False
        try:
            # Only Linux enforces the worker's own cap, so it is watched from here as well.
            while wait([reply], 0.1).not_done and time.monotonic() < deadline:
                if too_large := _memory_used(worker.pid) > memory:
                    break
        finally:
            worker.kill()
    answer, errors = reply.result()
    if b"ModuleNotFoundError" in errors:
        raise InputError("Spreadsheets need python-calamine. Install it, or save the table as CSV.")
    # Calamine reports an ODS sheet past its limit as a format that it does not know.
    unsure = kind == "ods" and b"Cannot detect file format" in errors
    if too_large or unsure or _PAST_LIMIT.search(errors):
        raise InputError(
            f"A sheet in {file.name} is past the limit of {limits.MAX_CELLS:,} cells or of memory"
            f"{', or cannot be parsed' if unsure else ''}. "
            "Delete any stray cell far from the table, or keep fewer rows, and save it again."
        )
    if worker.returncode:
        raise damaged(file.name, _KIND)
    return json.loads(answer, object_hook=time_text)


def _memory_used(pid: int) -> int:
    with contextlib.suppress(psutil.Error):  # It has just ended.
        process = psutil.Process(pid)
        # On Windows, a virtual environment's Python only launches the real one.
        return sum(each.memory_info().rss for each in [process, *process.children()])
    return 0
