"""Decide what each column holds, for every format. `convert` applies the result."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mapcore import progress
from mapcore.io.tables.columns.codes import (
    code_type,
    is_id_name,
    is_index_name,
    judge_codes,
    judge_digits,
    words_of,
)
from mapcore.io.tables.columns.marks import (
    count_numbers,
    doubted_marks,
    likelier_mark,
    mark_notes,
    shown_mark,
    unit_notes,
)
from mapcore.io.tables.columns.notation import WITHHELD, Notation, without_notation
from mapcore.io.tables.columns.sampling import (
    SAMPLE_CELLS,
    matches,
    matching,
    sample_cells,
    sample_numbers,
    without,
)
from mapcore.io.tables.columns.values import (
    DATE,
    NUMBER,
    is_parsed,
    missing_numbers,
    narrow_digits,
    own_spellings,
    plain_numbers,
)
from mapcore.io.tables.labels import ABSENT, LABEL_NAME, PRESENT
from mapcore.io.tables.raw import RawTable
from mapcore.spellings import MISSING, MISSING_NUMBER

_MOST_CATEGORIES = 1000
_FEW = 10
_MOST = 0.8  # The share of cells that makes a column dates, or whole numbers.
_MANY_WORDS = 20  # Above this, mostly distinct words are no category.
_LEAST_IDS = 5  # All-distinct words that make an identifier,
_LEAST_NAMED_IDS = 2  # or under an identifier's name.
_STRAY_SHARE = 0.05  # Words among numbers are always strays up to this share.
_MOST_STRAY_SHARE = 0.2  # Among measurements they are strays up to this share,
_FEW_STRAYS = 2  # or this count,
_STRAY_SPELLINGS = 3  # or this many different words.
_PACKED_DATE = r"^(?:1[89]|2[01])\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])$"
_DATE_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:day|dt|dob|ymd|yyyymmdd|fecha|data|jour|time(?:stamp)?|created|updated)"
    r"(?:$|[\W_])|date(?:$|[\W_\d])|^date|datum|birthday)|[a-z](?:Date|Day)"
)


@dataclass(frozen=True)
class Rule:
    """How to read a column: its type, and how its cells are written.

    Dates become timestamps if ``day_first`` is set, and otherwise stay as written.
    """

    type: str
    decimal: str = "."
    whole: bool = False
    missing: tuple[str, ...] = ("",)
    lower: bool = False
    day_first: bool | None = None
    notes: tuple[str, ...] = ()
    notation: Notation = field(default_factory=Notation)


@dataclass(frozen=True)
class _Sample:
    """Cells of a column of text. Each array is made from the one before it."""

    cells: pa.Array
    words: pa.Array  # Those not missing as categories,
    filled: pa.Array  # those not missing as numbers,
    bare: pa.Array  # and these without bounds, flags and the like.
    notation: Notation
    count: dict[str, int]
    plain: np.ndarray | None

    @classmethod
    def of(
        cls, name: str, text: pa.ChunkedArray, kind: str | None, missing: tuple[str, ...] | None
    ) -> "_Sample":
        cells = sample_cells(text, missing or MISSING)
        words = without(cells, missing or MISSING)
        filled = bare = narrow_digits(words if missing else without(words, MISSING_NUMBER))
        plain = plain_numbers(filled) if plain_numbers(filled[:20]) is not None else None
        notation = Notation(kind == "number", kind == "number")
        if plain is None and kind in (None, "number") and matches(filled, r"\d"):
            notation = Notation.shown_by(words_of(name), filled, kind == "number")
            bare = without_notation(filled, notation)
        return cls(cells, words, filled, bare, notation, count_numbers(bare), plain)


def decide_rules(
    raw: RawTable,
    decimal: str | None,
    types: Mapping[str, str],
    labels: Sequence[str] = (),
    in_doubt: Mapping[str, str] | None = None,
    missing: Sequence[str] | None = None,
) -> tuple[list[Rule], str]:
    """A rule for each column, and the file's decimal mark, as far as the arguments leave them open.

    ``labels`` are the columns asked for as labels, in which "1,2" may be two tags. ``in_doubt``
    gives a column's mark where its cells show none, unless another column's cells contradict it.
    """
    spellings = None if missing is None else own_spellings(missing)
    samples = {
        name: _Sample.of(name, column, types.get(name), spellings)
        for name, column in zip(raw.names, raw.columns, strict=True)
        if not (isinstance(column, pd.Series) or is_parsed(column))
    }
    lists = {
        name
        for name, sample in samples.items()
        if types.get(name) != "number" and sample.plain is None
        if _may_be_lists(sample.filled, [name] == list(labels) or bool(LABEL_NAME.search(name)))
    }
    shown = {shown_mark(sample.count) for name, sample in samples.items() if name not in lists}
    shown |= {"." for column in raw.columns if is_parsed(column)}
    shown -= {None}
    usual = decimal or (shown.pop() if len(shown) == 1 else None)
    marks = {name: "." for name, c in zip(raw.names, raw.columns, strict=True) if is_parsed(c)}
    marks |= {n: m for n, s in samples.items() if n not in lists and (m := shown_mark(s.count))}
    in_doubt = in_doubt or {}
    if decimal or any(in_doubt.get(name, mark) != mark for name, mark in marks.items()):
        in_doubt = {}
    rules = []
    for j in progress.track(range(len(raw.names))):
        name, kind = raw.names[j], types.get(raw.names[j])
        if is_parsed(raw.columns[j]):
            rule = Rule("number")
        elif (sample := samples.get(name)) is None:
            rule = _typed_rule(raw, j, kind, spellings or ())
        elif name in lists and not kind and (usual != "," or LABEL_NAME.search(name)):
            rule = _list_rule(name, sample)
        else:
            rule = _text_rule(
                raw, j, sample, kind, decimal or shown_mark(sample.count), in_doubt.get(name, usual)
            )
        rules.append(_with_missing(name, rule, samples.get(name), spellings))
    commas = any(rule.decimal == "," for rule in rules)
    return rules, usual or ("," if commas else ".")


def _with_missing(
    name: str, rule: Rule, sample: _Sample | None, spellings: tuple[str, ...] | None
) -> Rule:
    """Identifiers and free text stay as written, even "NA"."""
    if rule.type not in ("number", "category", "date", "empty"):
        return rule
    if spellings:
        return replace(rule, missing=spellings)
    if rule.type != "category" or sample is None:
        return replace(rule, missing=MISSING_NUMBER) if rule.type == "number" else rule
    # Among two-letter codes, NA is Namibia, North America or sodium.
    words = sample.words.unique()
    codes = matches(words, "^[A-Z][A-Za-z]?$") == len(words) and matches(words, "^..$") > 1
    if not codes or rule.lower:
        return replace(rule, missing=MISSING)
    notes = rule.notes
    if matches(sample.cells, "^N[Aa]$"):
        notes += (f"Among the short codes in '{name}', 'NA' was kept as a code, not as missing.",)
    return replace(rule, missing=tuple(word for word in MISSING if word != "na"), notes=notes)


def _text_rule(
    raw: RawTable, j: int, sample: _Sample, kind: str | None, own: str | None, usual: str | None
) -> Rule:
    """The rule for column ``j``, given any set type, and its own and the file's decimal mark."""
    name, separator = raw.names[j], raw.detected.separator
    mark = own or usual or likelier_mark(sample.bare, separator)
    notes: tuple[str, ...] = ()
    if not kind:
        numbers = 0 if name in raw.texts else sample.count[mark]
        kind, notes = _type_of_text(raw, j, sample, numbers)
        if kind != "date" and not notes and sample.count[mark] > len(sample.filled) / 2:
            if name in raw.texts:
                notes = (
                    f"'{name}' is stored as text. To use its numbers, set its type to number.",
                )
            elif kind != "number" and numbers < len(sample.filled):
                notes = (f"'{name}' mixes numbers with too much else to be read as numbers.",)
    if kind != "number":
        return Rule(kind, lower=kind == "category" and _differ_in_case(sample.words), notes=notes)
    doubted = "" if own else doubted_marks(sample.bare, usual, separator)
    rule = _number_rule(name, sample.bare, mark, doubted)
    return replace(rule, notes=(*notes, *rule.notes), notation=sample.notation)


def _may_be_lists(filled: pa.Array, tags: bool) -> bool:
    """Whether cells such as "2,4" may be several answers. ``tags`` says that these are expected."""
    if not matches(filled, r"^\d+, ?\d"):
        return False
    cells = filled.unique()
    if matches(cells, r"^\d+(, ?(0|[1-9]\d*))*$") < len(cells):
        return False
    if tags:
        return matches(cells, r"^[01](,0)?$") < len(cells)
    if matches(cells, r"^\d\d?(, ?\d\d?)*$") < len(cells):
        return False
    if matches(cells, ", |,.*,"):
        return True
    # Unlike decimals, answers are listed in order, and the later ones also come first elsewhere.
    answers = [[int(part) for part in cell.split(",")] for cell in cells.to_pylist()]
    pairs = [pair for pair in answers if len(pair) == 2]
    later, leading = {pair[1] for pair in pairs}, {parts[0] for parts in answers}
    return all(a < b for a, b in pairs) and 2 * len(later & leading) > len(later) > 1


def _list_rule(name: str, sample: _Sample) -> Rule:
    note = (
        f"In '{name}', cells such as '{matching(sample.filled, ',')[0]}' were read as several "
        "answers. If they are decimals, set its type to number."
    )
    return Rule("category", notes=(note,))


def _typed_rule(raw: RawTable, j: int, kind: str | None, missing: tuple[str, ...]) -> Rule:
    name, cells = raw.names[j], raw.columns[j]
    if cells.dtype.kind == "m" and kind in (None, "number"):
        return Rule("number", notes=(f"The durations in '{name}' were read as seconds.",))
    if kind or cells.dtype.kind == "M":
        return Rule(kind or "date")
    head = np.asarray(cells.array[:SAMPLE_CELLS] if len(cells) > SAMPLE_CELLS else cells)
    head = head[pd.notna(head)]
    if not head.size and not cells.count():
        return Rule("empty")
    if cells.dtype.kind not in "iuf":
        return Rule("identifier" if len(pd.unique(head)) == len(head) > _FEW else "category")
    fractions = (head[:100] % 1).any() and not is_id_name(name)
    if fractions or isinstance(cells.dtype, pd.SparseDtype):
        return Rule("number")
    values = sample_numbers(cells.to_numpy(dtype=float, na_value=np.nan))
    kind, notes = _judge(raw, j, values[~np.isin(values, missing_numbers(missing))])
    if kind == "category" and _may_merge(values):
        kind = code_type(len(pd.unique(head)), len(head))
    return Rule(kind, notes=notes)


def _may_merge(values: np.ndarray) -> bool:
    """Whether codes are so long that neighbors may have become one float."""
    return bool((np.abs(values) >= 2**53).any())


def _judge(raw: RawTable, j: int, values: np.ndarray) -> tuple[str, tuple[str, ...]]:
    named = raw.detected.header_row != 0
    first = j == 0 or (j == 1 and named and is_index_name(raw.names[0]))
    kind, notes = judge_codes(raw.names[j], values, named, first)
    # A table's only column is what it is about.
    return ("number", ()) if notes and len(raw.names) == 1 and not named else (kind, notes)


def _type_of_text(
    raw: RawTable, j: int, sample: _Sample, numbers: int
) -> tuple[str, tuple[str, ...]]:
    """The type, and a note on any guess."""
    name, filled = raw.names[j], sample.filled
    if not len(sample.words):
        return "empty", ()
    if _DATE_NAME.search(name) and matches(filled, _PACKED_DATE) > _MOST * len(filled):
        return "date", ()
    if not _are_numbers(sample, numbers):
        return _type_of_words(name, filled, raw.detected.header_row != 0), ()
    whole = matching(filled, r"^-?\d+(?:[.,]0)?$")
    if len(whole) < _MOST * len(filled):
        return "number", ()
    values = sample.plain
    if values is None or len(whole) < len(filled):
        values = plain_numbers(pc.replace_substring(whole, ",", "."))
    assert values is not None
    # One true fraction is enough to show measurements.
    fractions = len(whole) < len(filled) and matches(sample.bare, r"[.,]\d*[1-9]")
    measured = fractions and not is_id_name(name)
    guess = ("number", ()) if measured else _judge(raw, j, values[np.isfinite(values)])
    if guess[0] != "number" and (not guess[1] or is_id_name(name)) and not _may_merge(values):
        return guess
    wide = matches(sample.words, "[０-９]")
    digits = judge_digits(name, narrow_digits(raw.columns[j]) if wide else raw.columns[j], filled)
    if digits[0] == "number" and len(filled) == 1 and is_id_name(name):
        return "identifier", ()
    return digits if digits[0] != "number" or guess[0] == "number" else guess


def _type_of_words(name: str, filled: pa.Array, named: bool) -> str:
    if len(filled) and matches(filled, DATE) >= _MOST * len(filled):
        return "date"
    distinct, id_name = len(filled.unique()), is_id_name(name)
    least = _LEAST_NAMED_IDS if id_name or (named and is_index_name(name)) else _LEAST_IDS
    unique = distinct == len(filled) >= least
    many = distinct > len(filled) / 2 and (distinct > _MANY_WORDS or id_name)
    if unique or many or distinct > _MOST_CATEGORIES:
        return "text" if matches(filled, r"\s") > len(filled) / 2 else "identifier"
    return "category"


def _are_numbers(sample: _Sample, numbers: int) -> bool:
    """Whether the other cells stand in for numbers, rather than being categories such as "5+"."""
    filled, pattern = sample.filled, f"{NUMBER['.']}|{NUMBER[',']}"
    if not numbers or (numbers == len(filled) and sample.bare is filled):
        return numbers > 0
    notated = numbers - min(numbers, matches(filled, pattern))
    words = len(filled) - numbers
    if words + notated <= _STRAY_SHARE * len(filled):
        return True
    distinct = sample.bare.unique()
    numeric = matching(distinct, pattern)
    others = len(distinct) - len(numeric) - matches(distinct, WITHHELD)
    decimals = notated < numbers and matches(numeric, r"\d[.,]\d") > 0
    varied = len(numeric) > max(2, _MOST * numbers)
    if len(numeric) <= _FEW and not decimals and not sample.notation.timed:
        return (varied and not others) or (words + notated == 1 and numbers - notated > 1)
    if not others:
        return True
    if numbers <= words:
        return len(numeric) > _FEW and others <= _STRAY_SPELLINGS
    return words <= max(_FEW_STRAYS, _MOST_STRAY_SHARE * len(filled)) or others <= _STRAY_SPELLINGS


def _number_rule(name: str, sample: pa.Array, decimal: str, doubted: str) -> Rule:
    doubtful = matching(sample, rf"\d[{doubted}]\d") if doubted else []
    if decimal == "." and not len(doubtful) and plain_numbers(sample) is not None:
        return Rule("number", whole=not matches(sample, "[.eE]"))
    numbers = matching(sample, NUMBER[decimal])
    notes = (*mark_notes(name, numbers, decimal, doubtful), *unit_notes(name, numbers))
    return Rule("number", decimal, not matches(numbers, f"[{decimal}]"), notes=notes)


def _differ_in_case(cells: pa.Array) -> bool:
    """Whether they are yes and no, written in more than one letter case."""
    words = set(cells.unique().to_pylist())
    folded = {word.lower() for word in words}
    return len(folded) < len(words) and folded <= PRESENT | ABSENT
