"""Decide what each column holds, for every format. `convert` applies the result."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mapcore import progress
from mapcore.io.tables.columns.marks import (
    count_numbers,
    doubted_marks,
    likelier_mark,
    mark_notes,
    shown_mark,
    unit_notes,
)
from mapcore.io.tables.columns.sampling import (
    SAMPLE_CELLS,
    matches,
    matching,
    sample_cells,
    without,
)
from mapcore.io.tables.columns.values import DATE, NUMBER, is_parsed, plain_numbers
from mapcore.io.tables.labels import ABSENT, LABEL_NAME, PRESENT
from mapcore.io.tables.raw import RawColumn, RawTable
from mapcore.spellings import MISSING, MISSING_NUMBER

_MOST_CATEGORIES = 1000
_FEW = 10
_MOST = 0.8  # The share of cells that makes a column dates, or whole numbers.
_MOST_CODES = 50  # Distinct numeric codes that still make a category.
_MANY_WORDS = 20  # Above this, mostly distinct words are no category.
_LEAST_IDS = 5  # All-distinct words that make an identifier,
_LEAST_NAMED_IDS = 2  # or under an identifier's name.
_STRAY_SHARE = 0.05  # Words among numbers are always strays up to this share.
_MOST_STRAY_SHARE = 0.2  # Among measurements they are strays up to this share,
_FEW_STRAYS = 2  # or this count,
_STRAY_SPELLINGS = 3  # or this many different words.
_PADDED_SHARE = 0.02  # The share of cells with leading zeros that makes codes.
_FLOAT_DIGITS = 15
_TOO_LONG = rf"^\d{{{_FLOAT_DIGITS + 1},}}$"
_PACKED_DATE = r"^(?:1[89]|2[01])\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])$"
_DATE_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:day|dt|dob|ymd|yyyymmdd|fecha|data|jour|time(?:stamp)?|created|updated)"
    r"(?:$|[\W_])|date(?:$|[\W_\d])|^date|datum|birthday)|[a-z](?:Date|Day)"
)
_ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uuid|guid|zip|zip_?code|post_?code|postal[ _]code|phone|isbn)$|^id[\W_])"
    r"|[a-z]I[dD]$"
)
_INDEX_NAME = re.compile(r"column 1|unnamed: \d+|index|idx|row(names?)?|no\.?|nr\.?|#", re.I)


@dataclass(frozen=True)
class Rule:
    """How to read a column: its type, and how its cells are written.

    Dates become timestamps if ``day_first`` is set, and otherwise stay as written.
    """

    type: str
    decimal: str = "."
    whole: bool = False
    missing: tuple[str, ...] = MISSING
    lower: bool = False
    day_first: bool | None = None
    notes: tuple[str, ...] = ()


def decide_rules(
    raw: RawTable,
    decimal: str | None,
    types: Mapping[str, str],
    labels: Sequence[str] = (),
    in_doubt: Mapping[str, str] | None = None,
) -> tuple[list[Rule], str]:
    """A rule for each column, and the file's decimal mark. ``decimal`` and ``types`` overrule.

    ``labels`` are the columns asked for as labels, in which "1,2" may be two tags. ``in_doubt``
    gives a column's mark where its cells show none, unless another column's cells contradict it.
    """
    samples = [
        None if isinstance(c, pd.Series) or is_parsed(c) else sample_cells(c) for c in raw.columns
    ]
    counts = [count_numbers(sample) for sample in samples]
    lone = labels[0] if len(labels) == 1 else None
    shown = {shown_mark(c) for name, c in zip(raw.names, counts, strict=True) if name != lone}
    shown |= {"." for column in raw.columns if is_parsed(column)}
    shown -= {None}
    usual = decimal or (shown.pop() if len(shown) == 1 else None)
    marks = [
        "." if is_parsed(c) else shown_mark(n) for c, n in zip(raw.columns, counts, strict=True)
    ]
    in_doubt = in_doubt or {}
    if decimal or any(m and in_doubt.get(n, m) != m for n, m in zip(raw.names, marks, strict=True)):
        in_doubt = {}
    rules = []
    for j in progress.track(range(len(samples))):
        name, column, sample = raw.names[j], raw.columns[j], samples[j]
        kind = types.get(name)
        if is_parsed(column):
            rules.append(Rule("number"))
        elif sample is None:
            rules.append(Rule(kind or _type_of_typed(name, column)))
        else:
            if not kind and name == lone and _are_numbered_tags(sample, usual):
                kind = "category"
            own = decimal or shown_mark(counts[j])
            rules.append(
                _text_rule(raw, j, sample, counts[j], kind, own, in_doubt.get(name, usual))
            )
    commas = any(rule.decimal == "," for rule in rules)
    return rules, usual or ("," if commas else ".")


def _text_rule(
    raw: RawTable,
    j: int,
    sample: pa.Array,
    count: dict[str, int],
    kind: str | None,
    own: str | None,
    usual: str | None,
) -> Rule:
    """The rule for column ``j``, given any set type, and its own and the file's decimal mark."""
    name, separator = raw.names[j], raw.detected.separator
    mark = own or usual or likelier_mark(sample, separator)
    numbers = 0 if kind or name in raw.texts else count[mark]
    notes: tuple[str, ...] = ()
    if not kind:
        if name in raw.texts and count[mark] > count["filled"] / 2:
            notes = (f"'{name}' is stored as text. To use its numbers, set its type to number.",)
        # Numbers without a header are data, however neatly they count up.
        index = bool(_INDEX_NAME.fullmatch(name)) and raw.detected.header_row != 0
        kind, reasons = _type_of_text(name, raw.columns[j], sample, numbers, index)
        notes += reasons
    if kind == "number":
        doubted = "" if own else doubted_marks(sample, usual, separator)
        rule = _number_rule(name, sample, mark, doubted)
    else:
        rule = _word_rule(name, kind, sample, numbers)
    return replace(rule, notes=(*notes, *rule.notes))


def _are_numbered_tags(sample: pa.Array, usual: str | None) -> bool:
    """Whether cells such as "1,2" are lists: not so 1,0 and 0,0, or beside decimal commas."""
    filled = without(sample, MISSING)
    if usual == "," or matches(filled, r"^-?[01](,0+)?$") == len(filled):
        return False
    return matches(filled, ",") > 0 and matches(filled, r"^\d+(, ?(0|[1-9]\d*))*$") == len(filled)


def _type_of_typed(name: str, cells: pd.Series) -> str:
    if cells.dtype.kind in "mM":
        return "date"
    head = np.asarray(cells.array[:SAMPLE_CELLS] if len(cells) > SAMPLE_CELLS else cells)
    head = head[pd.notna(head)]
    if not head.size and not cells.count():
        return "empty"
    distinct = len(pd.unique(head))
    if cells.dtype.kind in "iuf":
        coded = (
            _ID_NAME.search(name)
            and distinct == len(head) > _LEAST_NAMED_IDS
            and (head % 1 == 0).all()
        )
        return "identifier" if coded else "number"
    return "identifier" if distinct == len(head) > _FEW else "category"


def _type_of_text(
    name: str, text: RawColumn, sample: pa.Array, numbers: int, index: bool
) -> tuple[str, tuple[str, ...]]:
    """The type, and a note on any single cell that bore on it."""
    filled = without(sample, MISSING_NUMBER)
    if not len(without(sample, MISSING)):
        return "empty", ()
    if LABEL_NAME.search(name) and matches(filled, r"^\d+(,\d+)+$"):
        return "category", ()  # Numbered tags, not decimal commas.
    if _DATE_NAME.search(name) and matches(filled, _PACKED_DATE) > _MOST * len(filled):
        return "date", ()
    if _mostly_numbers(filled, numbers):
        return _type_of_numbers(name, text, filled, index)
    return _type_of_words(name, filled, index), ()


def _type_of_words(name: str, filled: pa.Array, index: bool) -> str:
    if len(filled) and matches(filled, DATE) >= _MOST * len(filled):
        return "date"
    distinct = len(filled.unique())
    least = _LEAST_NAMED_IDS if _ID_NAME.search(name) or index else _LEAST_IDS
    unique = distinct == len(filled) >= least
    many = distinct > len(filled) / 2 and (distinct > _MANY_WORDS or _ID_NAME.search(name))
    if unique or many or distinct > _MOST_CATEGORIES:
        return "text" if matches(filled, r"\s") > len(filled) / 2 else "identifier"
    return "category"


def _mostly_numbers(filled: pa.Array, numbers: int) -> bool:
    """Whether any words among the numbers are strays, rather than categories such as "5+"."""
    words = len(filled) - numbers
    if numbers <= words or words <= _STRAY_SHARE * len(filled):
        return numbers > words
    distinct = filled.unique()
    numeric = matches(distinct, f"{NUMBER['.']}|{NUMBER[',']}")
    if numeric <= _FEW and not matches(distinct, r"\d[.,]\d"):
        return words == 1
    return (
        words <= max(_FEW_STRAYS, _MOST_STRAY_SHARE * len(filled))
        or 0 < len(distinct) - numeric <= _STRAY_SPELLINGS
    )


def _type_of_numbers(
    name: str, text: pa.ChunkedArray, filled: pa.Array, index: bool
) -> tuple[str, tuple[str, ...]]:
    if matches(filled, r"^\d+$") < _MOST * len(filled):
        return "number", ()
    distinct = len(filled.unique())
    code = "category" if distinct <= min(len(filled) / 2, _MOST_CODES) else "identifier"
    if _ID_NAME.search(name):
        return code, ()
    plain = "identifier" if index and distinct == len(filled) > 1 else "number"
    odd = odd_digits(text)
    if not len(odd):
        return plain, ()
    long = matching(odd, _TOO_LONG)
    widths = pc.binary_length(matching(filled, r"^\d+$")).unique().to_pylist()
    shared = len(odd) >= _PADDED_SHARE * (len(text) - text.null_count)
    if len(long) or (shared and len(odd) > 1) or widths == [len(str(odd[0]))] or len(text) <= _FEW:
        why = f"'{long[0]}' has too many digits" if len(long) else f"'{odd[0]}' has a leading zero"
        return code, (f"'{name}' was read as codes, since {why}. If not, set its type to number.",)
    note = (
        f"'{name}' was read as numbers, although '{odd[0]}' has a leading zero. "
        "If it holds codes, set its type to identifier or category."
    )
    return plain, (note,) if plain == "number" else ()


def odd_digits(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """All the cells with leading zeros, or with more digits than a float holds."""
    length = pc.binary_length(text)
    # Cheap tests first: a pattern over every cell would take longer than reading the file.
    padded = pc.and_(pc.greater(length, 1), pc.less(text, "1"))
    suspects = text.filter(pc.or_(padded, pc.greater(length, _FLOAT_DIGITS)))
    return matching(pc.utf8_trim_whitespace(suspects), rf"^0\d+$|{_TOO_LONG}")


def _number_rule(name: str, sample: pa.Array, decimal: str, doubted: str) -> Rule:
    doubtful = matching(sample, rf"\d[{doubted}]\d") if doubted else []
    if decimal == "." and not len(doubtful) and plain_numbers(sample) is not None:
        return Rule("number", whole=not matches(sample, "[.eE]"))
    numbers = matching(sample, NUMBER[decimal])
    notes = (*mark_notes(name, numbers, decimal, doubtful), *unit_notes(name, numbers))
    return Rule("number", decimal, not matches(numbers, f"[{decimal}]"), notes=notes)


def _word_rule(name: str, kind: str, sample: pa.Array, numbers: int) -> Rule:
    notes, filled = [], without(sample, MISSING)
    if len(filled) / 2 < numbers < len(without(sample, MISSING_NUMBER)):
        notes.append(f"'{name}' mixes numbers with too much else to be read as numbers.")
    if kind != "category":
        return Rule(kind, notes=tuple(notes))
    words = set(filled.unique().to_pylist())
    folded = {word.lower() for word in words}
    lower = len(folded) < len(words) and folded <= PRESENT | ABSENT
    # Among two-letter codes, NA is Namibia, North America or sodium.
    codes = all(re.fullmatch("[A-Z][A-Za-z]?", word) for word in words)
    codes = codes and sum(len(word) == 2 for word in words) > 1 and not lower
    if codes and matches(sample, "^N[Aa]$"):
        notes.append(f"Among the short codes in '{name}', 'NA' was kept as a code, not as missing.")
    missing = tuple(word for word in MISSING if not (codes and word == "na"))
    return Rule(kind, missing=missing, lower=lower, notes=tuple(notes))
