"""Which reader a file needs, judged by its content because names can mislead."""

import gzip
import io
import re
import zlib
from dataclasses import replace

from mapcore.errors import InputError
from mapcore.io.source import Source, open_source
from mapcore.io.tables.options import ReadOptions
from mapcore.io.tables.raw import RawTable
from mapcore.io.tables.readers.arff import is_arff, read_arff
from mapcore.io.tables.readers.guards import check_unpacked
from mapcore.io.tables.readers.json_table import is_json, read_json
from mapcore.io.tables.readers.matlab import read_matlab
from mapcore.io.tables.readers.parquet import read_parquet
from mapcore.io.tables.readers.spreadsheet import read_spreadsheet
from mapcore.io.tables.text.delimited import read_body
from mapcore.io.tables.text.dialect import decide_dialect
from mapcore.io.tables.text.encoding import to_utf8, unicode_encoding

HEAD_BYTES = 2**16
GZIP = b"\x1f\x8b"
_PARQUET = rb"PAR1(?:\x15|\Z)|PAR1.*[\x00-\x08]"
_BINARY_READERS = {
    rb"PK\x03\x04|PK\x05\x06|\xd0\xcf\x11\xe0": read_spreadsheet,
    _PARQUET: read_parquet,
    rb"MATLAB \d\.\d MAT": read_matlab,
}
_OTHER_BINARY = {
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP": "an image",
}
_OTHER_TEXT = {rb"(?i)\s*<(?:\?xml|!doctype|html|table|labels)": "a web page or XML"}


def read_raw(file: Source, options: ReadOptions) -> RawTable:
    """The file's columns, by the reader of its format."""
    if file.data.startswith(GZIP):
        file = _gunzip(file)
    for signature, reader in _BINARY_READERS.items():
        if re.match(signature, file.data[:1000], re.DOTALL):
            return reader(file, options)
    _refuse(file, _OTHER_BINARY)
    text, encoding, notes = to_utf8(file, options.encoding)
    file = replace(file, data=text)
    _refuse(file, _OTHER_TEXT)
    if is_json(file):
        raw = read_json(file, options)
    elif is_arff(file):
        raw = read_arff(file)
    else:
        raw = read_body(file, decide_dialect(file, options), options)
    detected = replace(raw.detected, encoding=encoding)
    return replace(raw, detected=detected, notes=(*notes, *raw.notes))


def kind_of(head: bytes) -> str:
    """``parquet``, ``delimited`` or ``other``, from a file's first bytes."""
    if re.match(_PARQUET, head[:1000], re.DOTALL):
        return "parquet"
    encoding = unicode_encoding(head) or "utf-8"
    text = Source("", head.decode(encoding, errors="replace").encode())
    binary = any(re.match(s, head[:1000], re.DOTALL) for s in (*_BINARY_READERS, *_OTHER_BINARY))
    markup = any(re.match(signature, text.data) for signature in _OTHER_TEXT)
    return "other" if binary or markup or is_json(text) or is_arff(text) else "delimited"


def _refuse(file: Source, signatures: dict[bytes, str]) -> None:
    for signature, kind in signatures.items():
        if re.match(signature, file.data[:1000], re.DOTALL):
            raise InputError(f"{file.name} is {kind}, not a table file. Save the table as CSV.")


def _gunzip(file: Source) -> Source:
    try:
        # Measure first and keep nothing, so that a tiny file cannot fill the memory.
        with gzip.open(io.BytesIO(file.data)) as stream:
            while stream.read(2**22):
                check_unpacked(file.name, stream.tell())
        return open_source(replace(file, data=gzip.decompress(file.data)))
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{file.name} is damaged or incomplete. Download it again.") from error
