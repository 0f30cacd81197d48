"""Small tables, and their bytes in each format."""

import csv
import gzip
import io
import json
import struct
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import xlwt
from scipy.io import savemat

SMALL = [["x", "site"], [1.5, "north"], [2.5, "south"], [4, "north"]]
X, Y = np.arange(15.0).reshape(5, 3), np.array([[1, 0], [0, 1], [1, 1], [0, 0], [1, 0]])


def written(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def zipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def as_xlsx(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return written(book.save)


def as_xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    return written(book.save)


def as_xlsb(rows, corner=None):
    def record(kind, body=b""):
        return (bytes([kind & 127 | 128, kind >> 7]) if kind > 127 else bytes([kind])) + (
            bytes([len(body)]) + body
        )

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    sheet = record(148, bytes(16)) + record(145)
    placed = [(i, list(enumerate(row))) for i, row in enumerate(rows)]
    for i, cells in placed + ([(corner[0], [(corner[1], 1)])] if corner else []):
        sheet += record(0, struct.pack("<I", i) + bytes(13))
        for j, cell in cells:
            if isinstance(cell, str):
                sheet += record(6, struct.pack("<II", j, 0) + wide(cell))
            elif cell is not None:
                sheet += record(5, struct.pack("<IId", j, 0, cell))
    link = '<Relationship Id="r1" Type="{}/{}" Target="{}"/>'
    base = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    links = f"<Relationships>{link}</Relationships>"
    book = record(156, bytes(8) + wide("r1") + wide("Data")) + record(144) + record(132)
    return zipped(
        {
            "_rels/.rels": links.format(base, "officeDocument", "xl/workbook.bin"),
            "xl/workbook.bin": book,
            "xl/_rels/workbook.bin.rels": links.format(base, "worksheet", "worksheets/s.bin"),
            "xl/worksheets/s.bin": sheet + record(146),
        }
    )


def as_ods(rows):
    frame = pd.DataFrame(rows, dtype=object)
    return written(lambda file: frame.to_excel(file, engine="odf", header=False, index=False))


def records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def as_parquet(rows):
    return parquet(pa.Table.from_pylist(records(rows)))


def parquet(table, **options):
    return written(lambda file: pq.write_table(table, file, **options))


def as_json(rows):
    return json.dumps(records(rows)).encode()


def as_jsonl_gz(rows):
    return gzip.compress("\n".join(map(json.dumps, records(rows))).encode())


def mat(compress=True, **variables):
    return written(lambda file: savemat(file, variables, do_compression=compress))
