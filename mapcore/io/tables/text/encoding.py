"""From text in any encoding to UTF-8, which the rest of the reader works on."""

import codecs
import re

import charset_normalizer
import pyarrow as pa

from mapcore.errors import InputError
from mapcore.io.source import Source

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_LEGACY = [
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp932", "gb18030", "big5", "cp949", "koi8_r", "mac_roman", "cp850"),
]
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")
# What other encodings look like as Western text: runs of accents, or symbols inside words.
_NOT_WESTERN = re.compile(
    r"[À-ÿ]{3}|[^\x00-\x7f]{4}|[A-Za-z][ƒ„†‡ˆ‰‹›¡-¬¯±-³¶¸¹¼-¿×÷][a-z]|[a-z][ŠŒŽŸ]|[£¥][À-ÿ]"
)
_SAMPLE = 2**16


def to_utf8(
    file: Source, encoding: str | None = None, first_line: int = 1
) -> tuple[bytes, str, list[str]]:
    """The text as UTF-8 without a byte-order mark, the encoding that it had, and notes."""
    evident = None if encoding else evident_encoding(file.data)
    used = encoding or evident
    notes = [] if used in (encoding, "utf-8") else [f"The encoding is {used}."]
    if used is None:
        _refuse_binary(file.name, file.data)
        used = _legacy_encoding(file)
        notes = [f"The text is not UTF-8, so it was read as {used}. Check any accented letters."]
    try:
        ready = used in ("utf-8", "utf-8-sig") and (evident == "utf-8" or _is_utf8(file.data))
        text = file.data if ready else file.data.decode(used).encode()
    except LookupError as error:
        raise InputError(f"encoding={used!r} is not known. Try 'utf-8' or 'cp1252'.") from error
    except UnicodeError as error:
        line = file.data.count(b"\n", 0, getattr(error, "start", 0)) + first_line
        raise not_valid(file.name, used, line) from error
    _refuse_binary(file.name, text)
    return text.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a"), used, notes


def not_valid(name: str, encoding: str, line: int) -> InputError:
    return InputError(
        f"{name} is not valid {encoding} text at line {line}: it is cut short, damaged or in "
        "another encoding. Save it again as UTF-8."
    )


def is_wide(encoding: str) -> bool:
    """Whether a line break takes more than one byte, so that the bytes cannot be cut at one."""
    try:
        return codecs.lookup(encoding).name.startswith(("utf-16", "utf-32"))
    except LookupError:
        return False  # `to_utf8` names the fault.


def evident_encoding(data: bytes) -> str | None:
    """The Unicode encoding that the bytes give away, if any."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[0:2000:2], data[1:2000:2]
    for encoding, high, low in (("utf-16-le", odd, even), ("utf-16-be", even, odd)):
        if high.count(0) > len(high) / 3 and low.count(0) <= len(low) / 20:
            return encoding
    return "utf-8" if _is_utf8(data) else None


def _is_utf8(data: bytes) -> bool:
    """Checked in place: decoding would copy the file."""
    offsets = pa.array([0, len(data)], pa.int64()).buffers()[1]
    text = pa.Array.from_buffers(pa.large_string(), 1, [None, offsets, pa.py_buffer(data)])
    try:
        text.validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _refuse_binary(name: str, data: bytes) -> None:
    head = data[:_SAMPLE]
    if b"\0" in data or len(_CONTROL.findall(head)) > len(head) / 100:
        raise InputError(f"{name} is not a text table, or it is damaged. Save it as CSV.")


def _legacy_encoding(file: Source) -> str:
    """The likeliest code page, judged on the lines that are not plain ASCII."""
    first = re.search(rb"[\x80-\xff]", file.data)
    start = file.data.rfind(b"\n", 0, first.start() if first else 0) + 1
    lines = file.data[start : start + 16 * _SAMPLE].splitlines()
    sample = b"\n".join([line for line in lines if not line.isascii()][:500])
    as_utf8 = sample.decode(errors="replace")
    broken = as_utf8.count("\ufffd")
    if sum(not letter.isascii() for letter in as_utf8) >= 3 * broken:
        # Damaged UTF-8: a code page would garble every accent, so let decoding name the line.
        return "utf-8"
    western = sample.decode("cp1252", errors="replace")
    if "\ufffd" not in western and not _NOT_WESTERN.search(western):
        return "cp1252"
    best = charset_normalizer.from_bytes(sample, cp_isolation=_LEGACY).best()
    return best.encoding if best else "cp1252"
