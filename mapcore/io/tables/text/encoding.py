"""From text in any encoding to UTF-8, which the rest of the reader works on.

A detector alone misreads short Western files ("España" as "Espańa"), even with a list of
candidates, so it is asked only about text that is neither Unicode nor plainly Western.
"""

import codecs
import json
import re

import charset_normalizer
import pyarrow as pa

from mapcore.errors import InputError
from mapcore.io.source import Source

_CODE_PAGES = [f"cp{page}" for page in (*range(1250, 1258), 850, 932, 949)]
_CODE_PAGES += ["gb18030", "big5", "koi8_r", "mac_roman"]
# What other encodings look like as Western text: runs of accents, or symbols inside words.
_NOT_WESTERN = re.compile(
    r"\ufffd|[À-ÿ]{3}|[^\x00-\x7f]{4}|[A-Za-z][ƒ„†‡ˆ‰‹›¡-¬¯±-³¶¸¹¼-¿×÷][a-z]|[a-z][ŠŒŽŸ]|[£¥][À-ÿ]"
)


def to_utf8(file: Source, encoding: str | None, line: int = 1) -> tuple[bytes, str, list[str]]:
    """The text as UTF-8, the encoding that it had, and notes. It begins on ``line``."""
    evident = None if encoding else unicode_encoding(file.data)
    used = encoding or evident or _code_page(file.data)
    notes = [] if used in (encoding, "utf-8") else [f"The encoding is {used}."]
    if not (encoding or evident):
        _refuse_binary(file.name, file.data)
        notes = [f"The text is not UTF-8, so it was read as {used}. Check any accented letters."]
    try:
        ready = evident == "utf-8" or (used in ("utf-8", "utf-8-sig") and _is_utf8(file.data))
        text = file.data if ready else file.data.decode(used).encode()
    except LookupError as error:
        raise InputError(f"encoding={used!r} is not known. Try 'utf-8' or 'cp1252'.") from error
    except UnicodeError as error:
        raise not_valid(file, used, line, error) from error
    _refuse_binary(file.name, text)
    text = text.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    if b"\x1b" in text and (plain := re.sub(rb"\x1b\[[\d;]*[mK]", b"", text)) != text:
        return plain, used, [*notes, "A terminal's colour codes were removed."]
    return text, used, notes


def not_valid(file: Source, encoding: str, first_line: int, error: UnicodeError) -> InputError:
    line = first_line + file.data.count(b"\n", 0, getattr(error, "start", 0))
    return InputError(
        f"{file.name} is not valid {encoding} text at line {line}: it is cut short, damaged or in "
        "another encoding. Save it again as UTF-8."
    )


def unicode_encoding(data: bytes) -> str | None:
    """The encoding that a byte-order mark, a pattern of zero bytes or valid UTF-8 gives away."""
    if (marked := json.detect_encoding(data)) in ("utf-8-sig", "utf-16", "utf-32"):
        return marked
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
    head = data[: 2**16]
    if b"\0" in data or len(re.findall(rb"[\x00-\x08\x0e-\x19]", head)) > len(head) / 100:
        raise InputError(f"{name} is not a text table, or it is damaged. Save it as CSV.")


def _code_page(data: bytes) -> str:
    """The likeliest one, judged on the first lines that are not plain ASCII."""
    first = re.search(rb"[\x80-\xff]", data)
    start = data.rfind(b"\n", 0, first.start() if first else 0) + 1
    lines = data[start : start + 2**20].splitlines()
    sample = b"\n".join([line for line in lines if not line.isascii()][:500])
    as_utf8 = sample.decode(errors="replace")
    if sum(not letter.isascii() for letter in as_utf8) >= 3 * as_utf8.count("\ufffd"):
        return "utf-8"  # Damaged: a code page would garble every accent, so let decoding fail.
    if not _NOT_WESTERN.search(sample.decode("cp1252", errors="replace")):
        return "cp1252"
    best = charset_normalizer.from_bytes(sample, cp_isolation=_CODE_PAGES).best()
    return best.encoding if best else "cp1252"
