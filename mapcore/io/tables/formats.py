"""Which reader a file needs, judged by its content because names can mislead."""

import gzip
import io
import re
import zlib
from dataclasses import replace

from mapcore import limits
from mapcore.errors import InputError
from mapcore.io.source import Source, open_source
from mapcore.io.tables.arff import is_arff, read_arff
from mapcore.io.tables.delimited import read_delimited
from mapcore.io.tables.encoding import to_utf8
from mapcore.io.tables.options import ReadOptions
from mapcore.io.tables.raw import RawTable

_OTHER_BINARY = {
    rb"PK\x03\x04": "a spreadsheet or a zip archive",
    rb"\xd0\xcf\x11\xe0": "an Excel or Word file",
    rb"PAR1\x15": "a Parquet file",
    rb"MATLAB \d\.\d MAT": "a MATLAB file",
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP": "an image",
}
_OTHER_TEXT = {
    rb'\s*(?:\[\s*)?\{\s*"|\s*\[\s*\[': "JSON",
    rb"(?i)\s*<(?:\?xml|!doctype|html|table|labels)": "a web page or XML",
}


def read_raw(file: Source, options: ReadOptions) -> RawTable:
    """The file's columns, by the reader of its format."""
    if file.data.startswith(b"\x1f\x8b"):
        file = _gunzip(file)
    _refuse(file, _OTHER_BINARY)
    text, encoding, notes = to_utf8(file, options.encoding)
    file = replace(file, data=text)
    _refuse(file, _OTHER_TEXT)
    raw = read_arff(file) if is_arff(file) else read_delimited(file, options)
    return replace(
        raw, detected=replace(raw.detected, encoding=encoding), notes=(*notes, *raw.notes)
    )


def _refuse(file: Source, signatures: dict[bytes, str]) -> None:
    for signature, kind in signatures.items():
        if re.match(signature, file.data[:1000], re.DOTALL):
            raise InputError(f"{file.name} is {kind}, not CSV or ARFF. Save the table as CSV.")


def _gunzip(file: Source) -> Source:
    try:
        # Measure first and keep nothing, so that a tiny file cannot fill the memory.
        with gzip.open(io.BytesIO(file.data)) as stream:
            while stream.read(2**22):
                if stream.tell() > limits.MAX_UNPACKED_BYTES:
                    raise InputError(
                        f"{file.name} unpacks to more than the limit of "
                        f"{limits.MAX_UNPACKED_BYTES / 2**20:,.0f} MB. Split it into smaller files."
                    )
        return open_source(replace(file, data=gzip.decompress(file.data)))
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{file.name} is damaged or incomplete. Download it again.") from error
