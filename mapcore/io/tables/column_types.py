"""Decide what each column holds, for every format. `convert` applies the result."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mapcore import progress
from mapcore.errors import quoted
from mapcore.io.tables.labels import ABSENT, LABEL_NAME, PRESENT
from mapcore.io.tables.numbers import NUMBER, UNIT, is_parsed, plain_numbers
from mapcore.io.tables.raw import RawColumn, RawTable
from mapcore.io.tables.sampling import SAMPLE_CELLS, sample_cells, without
from mapcore.io.tables.spellings import DATE, MISSING, MISSING_NUMBER

_MOST_CATEGORIES = 1000
_FEW = 10
_ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uuid|guid|zip|zip_?code|post_?code|postal[ _]code|phone|isbn)$|^id[\W_])"
    r"|[a-z]I[dD]$"
)
_INDEX_NAME = re.compile(r"column 1|unnamed: \d+|index|idx|row(names?)?|no\.?|nr\.?|#", re.I)


@dataclass(frozen=True)
class Rule:
    """How to read a column: its type, and how its cells are written."""

    type: str
    decimal: str = "."
    whole: bool = False
    missing: tuple[str, ...] = MISSING
    lower: bool = False
    notes: tuple[str, ...] = ()


def decide_rules(
    raw: RawTable, decimal: str | None, types: Mapping[str, str]
) -> tuple[list[Rule], str]:
    """A rule for each column, and the file's decimal mark. ``decimal`` and ``types`` overrule."""
    samples = [
        None if isinstance(c, pd.Series) or is_parsed(c) else sample_cells(c) for c in raw.columns
    ]
    counts = [_count_numbers(sample) for sample in samples]
    shown = {_shown_mark(count) for count in counts} - {None}
    shown |= {"." for column in raw.columns if is_parsed(column)}
    usual = decimal or (shown.pop() if len(shown) == 1 else None)
    rules = []
    for j in progress.track(range(len(samples))):
        name, column, sample = raw.names[j], raw.columns[j], samples[j]
        # Numbers without a header are data, however neatly they count up.
        index = bool(_INDEX_NAME.fullmatch(name)) and raw.detected.header_row != 0
        if is_parsed(column):
            rules.append(Rule("number"))
            continue
        if sample is None:
            rules.append(Rule(types.get(name) or _type_of_typed(name, column)))
            continue
        mark = decimal or _shown_mark(counts[j]) or usual
        used = mark or _likelier_mark(sample, raw.detected.separator)
        kind = types.get(name) or _type_of_text(name, column, sample, counts[j][used], index)
        if kind == "number":
            own = decimal or _shown_mark(counts[j])
            doubted = "" if own else _doubted_marks(usual, raw.detected.separator)
            rules.append(_number_rule(name, sample, used, doubted))
        else:
            rules.append(_word_rule(name, kind, sample, 0 if name in types else counts[j][used]))
    commas = any(rule.decimal == "," for rule in rules)
    return rules, usual or ("," if commas else ".")


def _matches(cells: pa.Array, pattern: str) -> int:
    return pc.sum(pc.match_substring_regex(cells, pattern), min_count=0).as_py()


def _count_numbers(sample: pa.Array | None) -> dict[str, int]:
    """How many cells are numbers with each decimal mark, and how many are not missing."""
    if sample is None:
        return {".": 0, ",": 0, "filled": 0}
    values = plain_numbers(sample) if plain_numbers(sample[:20]) is not None else None
    if values is not None and np.isfinite(values).all():
        either = _matches(sample, r"^[^.]*$|^[-+]?[1-9]\d{0,2}\.\d{3}$")
        return {".": len(sample), ",": either, "filled": len(sample)}
    counts = {mark: _matches(sample, pattern) for mark, pattern in NUMBER.items()}
    return {**counts, "filled": len(without(sample, MISSING_NUMBER))}


def _shown_mark(count: dict[str, int]) -> str | None:
    """The decimal mark that a column of numbers gives away; 1,234 and 1.234 give none."""
    best = max(".,", key=count.__getitem__)
    return best if count["."] != count[","] and count[best] > count["filled"] / 2 else None


def _likelier_mark(sample: pa.Array, separator: str | None) -> str:
    return "," if separator == ";" and _matches(sample, r"\d,\d") else "."


def _doubted_marks(usual: str | None, separator: str | None) -> str:
    """The marks that leave 1,234 or 1.234 in doubt, given what the other columns show."""
    if usual is None:
        return ".," if separator == ";" else ","
    return "." if usual == separator == "," else ""


def _type_of_typed(name: str, cells: pd.Series) -> str:
    if cells.dtype.kind in "mM":
        return "date"
    head = np.asarray(cells.array[:SAMPLE_CELLS] if len(cells) > SAMPLE_CELLS else cells)
    head = head[pd.notna(head)]
    if not head.size and not cells.count():
        return "empty"
    distinct = len(pd.unique(head))
    if cells.dtype.kind in "iuf":
        coded = _ID_NAME.search(name) and distinct == len(head) > 2 and (head % 1 == 0).all()
        return "identifier" if coded else "number"
    return "identifier" if distinct == len(head) > _FEW else "category"


def _type_of_text(name: str, text: RawColumn, sample: pa.Array, numbers: int, index: bool) -> str:
    filled = without(sample, MISSING_NUMBER)
    if not len(without(sample, MISSING)):
        return "empty"
    if LABEL_NAME.search(name) and _matches(filled, r"^\d+(,\d+)+$"):
        return "category"  # Numbered tags, not decimal commas.
    if _mostly_numbers(filled, numbers):
        return _type_of_numbers(name, text, filled, index)
    if len(filled) and _matches(filled, DATE) >= 0.8 * len(filled):
        return "date"
    distinct = len(filled.unique())
    unique = distinct == len(filled) and distinct >= (2 if _ID_NAME.search(name) or index else 5)
    many = distinct > len(filled) / 2 and (distinct > 2 * _FEW or _ID_NAME.search(name))
    if unique or many or distinct > _MOST_CATEGORIES:
        return "text" if _matches(filled, r"\s") > len(filled) / 2 else "identifier"
    return "category"


def _mostly_numbers(filled: pa.Array, numbers: int) -> bool:
    """Whether any words among the numbers are strays, rather than categories such as "5+"."""
    words = len(filled) - numbers
    if numbers <= words or words <= 0.05 * len(filled):
        return numbers > words
    distinct = filled.unique()
    numeric = _matches(distinct, f"{NUMBER['.']}|{NUMBER[',']}")
    if numeric <= _FEW and not _matches(distinct, r"\d[.,]\d"):
        return words == 1
    return words <= max(2, 0.2 * len(filled)) or 0 < len(distinct) - numeric <= 3


def _type_of_numbers(name: str, text: pa.ChunkedArray, filled: pa.Array, index: bool) -> str:
    if _matches(filled, r"^\d+$") < 0.8 * len(filled):
        return "number"
    distinct = len(filled.unique())
    repeats = distinct <= min(len(filled) / 2, 5 * _FEW)
    if _ID_NAME.search(name) or _would_lose_digits(text):
        return "category" if repeats else "identifier"
    return "identifier" if index and distinct == len(filled) > 1 else "number"


def _would_lose_digits(text: pa.ChunkedArray) -> bool:
    """Whether any cell at all has leading zeros, or more digits than a float holds."""
    length = pc.binary_length(text)
    # Cheap tests first: a pattern over every cell would take longer than reading the file.
    padded = pc.and_(pc.greater(length, 1), pc.less(text, "1"))
    suspects = text.filter(pc.or_(padded, pc.greater(length, 15)))
    return bool(len(suspects) and _matches(suspects, r"^\s*(?:0\d+|\d{16,})\s*$"))


def _number_rule(name: str, sample: pa.Array, decimal: str, doubted: str) -> Rule:
    doubtful = (
        sample.filter(pc.match_substring_regex(sample, rf"\d[{doubted}]\d")) if doubted else []
    )
    if decimal == "." and not len(doubtful) and plain_numbers(sample) is not None:
        return Rule("number", whole=not _matches(sample, "[.eE]"))
    numbers = sample.filter(pc.match_substring_regex(sample, NUMBER[decimal]))
    notes = []
    if len(doubtful):
        reading = "a decimal mark" if decimal in str(doubtful[0]) else "parting thousands"
        notes.append(
            f"In '{name}', the mark in '{doubtful[0]}' could be read two ways and was taken as "
            f"{reading}. If that is wrong, set the decimal mark."
        )
    elif _matches(numbers, rf"\d[^\deE{decimal}]\d"):
        notes.append(f"Thousands marks in '{name}' were removed.")
    found = pc.extract_regex(numbers, f"(?P<unit>{UNIT})").drop_null()
    if units := found.field("unit").unique().to_pylist():
        caution = " They differ, and nothing was converted." if len(units) > 1 else ""
        notes.append(f"The numbers in '{name}' were read without {quoted(units)}.{caution}")
    whole = not _matches(numbers, f"[{decimal}]")
    return Rule("number", decimal, whole, notes=tuple(notes))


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
    if codes and _matches(sample, "^N[Aa]$"):
        notes.append(f"Among the short codes in '{name}', 'NA' was kept as a code, not as missing.")
    missing = tuple(word for word in MISSING if not (codes and word == "na"))
    return Rule(kind, missing=missing, lower=lower, notes=tuple(notes))
