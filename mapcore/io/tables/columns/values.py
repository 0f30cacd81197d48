"""Numbers, dates and missing cells as people write them. The patterns suit Python and Arrow."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapcore.spellings import MISSING_NUMBER

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|gmt|[+-]\d\d:?(?:\d\d)?)?"
_DAY = "|".join(
    [
        r"\d{4}[-/.]\d\d?[-/.]\d\d?",
        r"\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)",
        r"(?:19|20)\d\d[-/][01]\d",
        rf"(?:[a-z]{{3}},? )?\d\d?[-/. ]+{_MONTH}[-/, ]+\d{{2,4}}",
        rf"(?:[a-z]{{3,9}},? )?{_MONTH}[- ](?:\d\d?,? )?\d{{2,4}}",
    ]
)
DATE = rf"(?i)^(?:(?:{_DAY})(?:[t, ]+{_TIME})?|{_TIME})$"

UNIT = r"(?:US\$|R\$|[$€£¥₹₩₽₺%]|USD|EUR|GBP|CHF|kr|zł)"
TRAILING_MINUS = r"^(.*\d[^\d.,]*)[-−](\D*)$"
_NO_CENTS = "[-–—]{1,2}"
_BLANKS = " \u00a0\u202f\u2009"


def _pattern(decimal: str) -> str:
    point, group = re.escape(decimal), f"[{',' if decimal == '.' else '.'}'’{_BLANKS}]"
    western, indian = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+", r"[1-9]\d?(?:,\d\d)+,\d{3}"
    whole = rf"\d+|{western}" + (f"|{indian}" if decimal == "." else "")
    digits = rf"(?:(?:{whole})(?:{point}\d*)?|{point}\d+)(?:[eE][+-]?\d+)?"
    before, after = f"(?:{UNIT}[{_BLANKS}]?)?", f"(?:[{_BLANKS}]?{UNIT})?"
    forms = (
        f"(?:[-+−]?{before}|{before}[-−])(?:{digits}|(?:{whole}){point}{_NO_CENTS}){after}",
        rf"{before}\({before}{digits}{after}\)",
        f"{before}{digits}(?:[-−]{after}|{after}[-−])",
    )
    return f"^(?:{'|'.join(forms)})$"


NUMBER = {decimal: _pattern(decimal) for decimal in ".,"}
"""For each decimal mark, the pattern of a cell that holds a number."""


def is_number(cell: str) -> bool:
    """Whether one cell is a number with either decimal mark.

    >>> is_number("€ 1.234,50"), is_number("1.2.3")
    (True, False)
    """
    return any(re.match(pattern, cell) for pattern in NUMBER.values())


def is_parsed(column: object) -> bool:
    """Whether Arrow has read a column as decimals already, instead of as text."""
    return isinstance(column, pa.ChunkedArray) and pa.types.is_floating(column.type)


def plain_numbers(text: pa.ChunkedArray) -> np.ndarray | None:
    """The cells as floats if a programming language would take each one as it is, else None."""
    try:
        return pc.cast(text, pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def narrow_digits(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """The cells, with full-width numbers in ASCII.

    >>> narrow_digits(pa.array(["－１２．５", "m²"])).to_pylist()
    ['-12.5', 'm²']
    """
    if pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        return text
    wide = pc.match_substring_regex(text, "[０-９]")
    return pc.if_else(wide, pc.utf8_normalize(text, "NFKC"), text) if pc.any(wide).as_py() else text


def is_spelled(text: pa.ChunkedArray, spellings: tuple[str, ...]) -> pa.ChunkedArray:
    """Which cells are one of the lower-case ``spellings``, in any letter case."""
    if cased := "".join(spelling for spelling in spellings if spelling != spelling.upper()):
        text = pc.ascii_lower(text) if cased.isascii() else pc.utf8_lower(text)
    return pc.is_in(text, value_set=pa.array(spellings))


def own_spellings(missing: Sequence[str]) -> tuple[str, ...]:
    """The user's spellings of missing as `is_spelled` takes them.

    >>> own_spellings(["N.A.", "-99"])
    ('', 'n.a.', '-99', '-99.0', '-99,0', '-99.00', '-99,00')
    """
    words = [word.strip().lower() for word in missing]
    whole = [word for word in words if re.fullmatch(r"-?\d+", word)]
    return ("", *words, *(word + end for word in whole for end in (".0", ",0", ".00", ",00")))


@cache
def missing_numbers(spellings: tuple[str, ...]) -> tuple[float, ...]:
    """The spellings that are numbers, so that -99 also stands for -99.000."""
    numbers = (word for word in spellings if re.fullmatch(r"[-+]?\d+([.,]\d+)?(e[-+]?\d+)?", word))
    return tuple(float(word.replace(",", ".")) for word in numbers)


def blank(text: pa.ChunkedArray, where: pa.ChunkedArray) -> pa.ChunkedArray:
    """The cells, missing wherever ``where`` is true."""
    if not pc.any(where).as_py():
        return text
    return pc.if_else(where, pa.scalar(None, text.type), text)


def parse_numbers(
    text: pa.ChunkedArray, decimal: str, missing: tuple[str, ...] = MISSING_NUMBER
) -> tuple[np.ndarray, np.ndarray]:
    """Floats, NaN where missing, and the rows whose cells are neither missing nor finite numbers.

    >>> values, stray = parse_numbers(pa.chunked_array([["1.234,5", "n/a", "(2 €)", "x"]]), ",")
    >>> values.tolist(), stray.tolist()
    ([1234.5, nan, -2.0, nan], [3])
    """
    # The head is tried first because a cast is slow to fail.
    plain = decimal == "." and plain_numbers(text[:100]) is not None
    values = plain_numbers(text) if plain else None
    if values is not None and not np.isinf(values).any():
        return values, np.empty(0, dtype=int)
    text = pc.utf8_trim_whitespace(text)
    text = narrow_digits(blank(text, is_spelled(text, missing)))
    if decimal == "." or not pc.any(pc.match_substring(text, ".")).as_py():
        pointed = text if decimal == "." else pc.replace_substring(text, ",", ".")
        values = None if plain_numbers(pointed[:100]) is None else plain_numbers(pointed)
    if values is None:
        values = _decorated_numbers(text, decimal)
    finite = np.isfinite(values)
    stray = np.flatnonzero(~finite & pc.is_valid(text).to_numpy(zero_copy_only=False))
    return np.where(finite, values, np.nan), stray


def _decorated_numbers(text: pa.ChunkedArray, decimal: str) -> np.ndarray:
    text = blank(text, pc.invert(pc.match_substring_regex(text, NUMBER[decimal])))
    if pc.any(pc.match_substring_regex(text, r"[-−–—]\D*$")).as_py():
        text = pc.replace_substring_regex(text, f"[{decimal}]{_NO_CENTS}", "")
        text = pc.replace_substring_regex(text, TRAILING_MINUS, r"-\1\2")
    text = pc.replace_substring_regex(text, "[(−]", "-")
    text = pc.replace_substring_regex(text, rf"{UNIT}|[^-+\deE{decimal}]", "")
    return pc.cast(pc.replace_substring(text, ",", "."), pa.float64()).to_numpy(
        zero_copy_only=False
    )
