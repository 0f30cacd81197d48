"""Whether whole numbers name things or measure them. A weaker name needs more evidence."""

import re
import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapcore.io.tables.columns.sampling import matches, matching, plain_decimals

_FLOAT_DIGITS = 15
_TOO_LONG = rf"^-?\d{{{_FLOAT_DIGITS + 1},}}$"
_PADDED_SHARE = 0.02  # The share of cells with leading zeros that makes codes.
_MOST_CODES = 50  # Distinct codes that still make a category.
_FEW = 10
_MANY = 20  # So many numbers show no pattern by chance.
_NEARLY_ALL = 0.9
_LONG = 100_000
_YEARS = (1500, 2100)

# These match a name's lower-case words, parted by spaces.
_SURE = re.compile(
    r"\b(?:id|uuid|guid|identifier|identifiant|zip|(?:zip|post|postal|bar) ?code|plz|cep|phone"
    r"|isbn|fips|geoid)(?: \d+)?$|^(?:id|fips) "
)
_CODE = re.compile(
    r"\b(?:code|cod|cd|codigo|codice|kod|kode|key|clave|ident|ean|upc|gtin|sku|ssn|npi|naics|sic"
    r"|mrn|seqn|siren|siret|cpf|cnpj|tel|telephone|telefono?)(?: \d+)?$"
    r"|^(?:code?|codigo|codice|kode?|clave) "
    r"|(?:schlussel|kennung|kennziffer|leitzahl)$|[编学工账单]号|代码|コード|番号|\bкод\b"
)
_NUMBERED = re.compile(
    r"(?:\b(?:number|num|no|nr|nbr|nro|numero|numer|cislo|номер|serial|account|acct|konto|ref"
    r"|reference)|nummer|#)$|^(?:numero|numer|nro|no|nr|номер|serial) "
)
# Alone, these words never head a count, as "household" or "product" may.
_UNIT = (
    r"subj(?:ect)?|patient|paciente|participant|proband|respondent|site|station|store|shop|branch"
    r"|filiale|tienda|magasin|loja|firm|company|clinic|district|county|tract|state|region|batch"
    r"|customer|cliente?|kunde|supplier|vendor"
)
_THING = re.compile(
    rf"{_UNIT}|person|case|obs|observation|record|sample|specimen|study|user|member|employee"
    r"|student|household|order|invoice|ticket|transaction|item|product|policy|flight|part|account"
)
_NUMBERED_THING = re.compile(
    rf"\b(?:{_THING.pattern}|kunden|patienten|filial|artikel) ?(?:number|num|no|nr|nbr|nummer|#)$"
    rf"|^(?:numero|nro|no|nr) (?:d[eiou] )?(?:{_THING.pattern})$"
)
_JOINED = re.compile(r"(?:id|no|nr|num|code?|key|fips|fp)$|^id(?!le|ea)")
_PLAIN_WORD = re.compile(
    r"(?:pa|val|ac|qu|sol|cov|b|gr|lip|flu|\ba|hum|rap|o|k|\bm)id$|[aeiou]no$|rkey$"
)
_COUNTED = re.compile(r"\b(?:of|per|n|total|sum|mean|avg|count|anzahl)\b")
_QUANTITY = re.compile(
    r"\b(?:de|di|amount|qty|quantity|price|cost|value|dose|level|grade"
    r"|sales|revenue|income|salary|balance|gdp|pop|population|size|length|height|weight|area"
    r"|volume|distance|depth|temp|temperature|pressure|score|rank|age|x|y|t|northing|easting"
    r"|(?:year|yr|quarter|month|week|day|hour|minute|second|sec|period|step|epoch|lap|cycle)s?"
    r"|date|time|timestamp|ts|ms|jahr|annee|ano|anno|wavelength|frequency|odometer)\b"
)
_INDEX = re.compile(r"column 1|unnamed \d+|index|idx|row ?(?:names?)?|no|nr|#")


def words_of(name: str) -> str:
    """A name as lower-case words without accents.

    >>> words_of("NúmeroCliente_2"), words_of("userID")
    ('numero cliente 2', 'user id')
    """
    plain = "".join(
        unicodedata.normalize("NFKD", letter)[0] if letter < "ɐ" else letter
        for letter in name.replace("°", "o")
    )
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", plain)
    return " ".join(re.findall(r"[^\W\d_]+|\d+|#", parted.lower()))


def is_id_name(name: str) -> bool:
    return bool(_SURE.search(words_of(name)))


def is_index_name(name: str) -> bool:
    return bool(_INDEX.fullmatch(words_of(name)))


def code_type(distinct: int, count: int) -> str:
    return "category" if distinct <= min(count / 2, _MOST_CODES) else "identifier"


def code_note(name: str, why: str) -> str:
    return f"'{name}' was read as codes, since {why}. If not, set its type to number."


def are_measurements(name: str, head: pa.Array) -> bool:
    """Whether a column's first cells are plain decimals that no later cell could make codes."""
    if is_id_name(name) or (values := plain_decimals(head)) is None:
        return False
    if (values % 1).any():
        return True
    # A gap makes pandas write the code 1001 as 1001.0.
    words, hints = words_of(name), (_CODE, _NUMBERED, _NUMBERED_THING, _JOINED)
    if any(h.search(words) for h in hints) or _THING.fullmatch(words) or is_index_name(name):
        return False
    values = values[values >= 0]
    return not values.any() or bool(values.max() < _LONG and (np.diff(values) < 0).any())


def judge_codes(
    name: str, values: np.ndarray, named: bool, first: bool
) -> tuple[str, tuple[str, ...]]:
    """The type of a sample of numbers in their order, and a note if they are taken for codes.

    ``named`` says that the name is from a header, and ``first`` that no column comes before it
    but a saved index.
    """
    if named and is_id_name(name) and len(whole := values[values % 1 == 0]):
        # A few such as 6.1 are codes that were put in later.
        values = whole if len(whole) > _NEARLY_ALL * len(values) else values
    if len(values) < 2 or (values[:_MANY] % 1).any() or (values % 1).any():
        return "number", ()
    words, distinct = words_of(name) if named else "", len(np.unique(values))
    if distinct == len(values) and (words == "id" or _INDEX.fullmatch(words)):
        return "identifier", ()
    # Mostly zeros are counts, as of the word "zip" in each message.
    counts = (values == 0).mean() > 0.5 or (values.min() >= 0 and values.max() <= 1)
    why = None if counts else _reason(words, values, distinct, first)
    return (code_type(distinct, len(values)), (code_note(name, why),)) if why else ("number", ())


def _reason(words: str, values: np.ndarray, distinct: int, first: bool) -> str | None:
    if _SURE.search(words):
        return "it has whole numbers under such a name"
    low, high, steps = values.min(), values.max(), np.diff(values)
    # "Area code" and "sales order number" are no areas or sales.
    plain = _CODE.search(words) or _NUMBERED_THING.search(words)
    if low < 0 or _COUNTED.search(words) or (_QUANTITY.search(words) and not plain):
        return None
    unique, ordered = distinct == len(values), bool((steps >= 0).all())
    width = len(f"{high:.0f}") if len(f"{high:.0f}") == len(f"{low:.0f}") else 0
    dense = high - low < 2 * distinct
    rounded = (values % 10 == 0).mean() > 0.5
    repeated = 2 * distinct <= len(values) and (dense or not rounded)
    listed = (ordered and (dense or distinct > _FEW)) or (unique and dense)
    if _CODE.search(words):
        hinted = len(values) >= _FEW or listed or width > 3
    elif low > 0 and distinct > 2 and (plain or (repeated and re.fullmatch(_UNIT, words))):
        hinted = True
    elif plain or _NUMBERED.search(words) or _THING.fullmatch(words):
        alone = words in ("number", "num")  # As often a count.
        long = width > 3 or (low >= 10_000 and not rounded) or (width == 3 and unique)
        hinted = distinct > 2 and ((listed and (dense or not alone)) or (long and not alone))
    else:
        joined = _JOINED.search(words) and not _PLAIN_WORD.search(words)
        hinted = bool(joined) and distinct > _FEW and (listed or width > 4 or _are_even(values))
    if hinted:
        return "its name and its whole numbers suggest so"
    return _pattern_in(words, values, distinct, width, first)


def _pattern_in(
    words: str, values: np.ndarray, distinct: int, width: int, first: bool
) -> str | None:
    """What shows codes with no help from the name."""
    low, high, steps = values.min(), values.max(), np.diff(values)
    unique, ordered = distinct == len(values), bool((steps >= 0).all())
    rounded = (values % 10 == 0).mean() > 0.5
    grouped = first and ordered and 2 * distinct <= len(values) and (steps <= 1).mean() > 0.8
    if grouped and distinct >= _FEW and _are_even(values) and not words.endswith("s"):
        return "it comes first and numbers groups of rows in order"
    if distinct < (_MANY if words else _FEW) or (_YEARS[0] <= low and high <= _YEARS[1]):
        return None
    if unique and ordered and np.median(steps) == 1 and (first or low <= 1 or low > 1000):
        return "its numbers count up row by row"
    if rounded or distinct < _NEARLY_ALL * len(values):
        return None
    if width > 4 and ordered and high - low < low / 100:
        return "its numbers rise, and are far larger than their spread"
    if width > 8 and distinct >= _MANY and 0.3 < (steps > 0).mean() < 0.7:
        return f"its numbers are distinct and all have {width} digits"
    if not words and first and np.median(values) > _LONG and (steps > 0).mean() > 0.7:
        return "it comes first and has long, distinct, rising numbers"
    return None


def _are_even(values: np.ndarray) -> bool:
    """Whether they spread evenly from 1 upward, as numbered things do and counts do not."""
    low, high = values.min(), values.max()
    quartiles = np.quantile(values, [0.25, 0.5, 0.75]) / max(high, 1)
    even = np.abs(quartiles - [0.25, 0.5, 0.75]).max() < 0.15 and (values % 5 == 0).mean() < 0.5
    return bool(even and 1 <= low <= max(1, high / 50))


def judge_digits(name: str, text: pa.ChunkedArray, sample: pa.Array) -> tuple[str, tuple[str, ...]]:
    """The type by leading zeros and overlong numbers anywhere in ``text``, and a note on them."""
    odd = odd_digits(text)
    if not len(odd):
        return "number", ()
    long = matching(odd, _TOO_LONG)
    shared = len(odd) >= max(2, _PADDED_SHARE * (len(text) - text.null_count))
    width = min(len(str(odd[0])), 99)
    one_width = matches(sample, rf"^\d{{{width}}}$") == matches(sample, r"^\d+$")
    if len(long) or shared or one_width or len(text) <= _FEW:
        why = f"'{long[0]}' has too many digits" if len(long) else f"'{odd[0]}' has a leading zero"
        return code_type(len(sample.unique()), len(sample)), (code_note(name, why),)
    return "number", (
        f"'{name}' was read as numbers, although '{odd[0]}' has a leading zero. "
        "If it holds codes, set its type to identifier or category.",
    )


def odd_digits(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """All the cells with leading zeros, or with more digits than a float holds."""
    length = pc.binary_length(text)
    # Cheap tests first: a pattern over every cell would take longer than reading the file.
    padded = pc.and_(pc.greater(length, 1), pc.less(text, "1"))
    suspects = text.filter(pc.or_(padded, pc.greater(length, _FLOAT_DIGITS)))
    return matching(pc.utf8_trim_whitespace(suspects), rf"^0\d+$|{_TOO_LONG}")
