"""From label columns, in their many spellings, to a 0/1 matrix."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from mapcore import limits
from mapcore.errors import InputError, counted, quoted

# Excel writes TRUE and FALSE in the language of its menus.
_YES = (
    "wahr vrai verdadero vero verdadeiro waar sant sann sand tosi prawda pravda igaz истина doğru"
)
_NO = "falsch faux falso onwaar falskt usann falsk epätosi fałsz nepravda hamis ложь yanlış yanliş"
PRESENT = frozenset(f"1 +1 1.0 yes y true t ja oui sí sì si sim {_YES}".split())
ABSENT = frozenset(f"0 -1 0.0 -1.0 no n false f nein nee nej non não {_NO}".split())
_TICKS = frozenset("x×✓✔☑✅")
_LIST = re.compile(
    r"\[(.*)\]|\{(.*)\}|c\((.*)\)|\((.*,.*|)\)|(?:character\(0|integer\(0|set\()\)", re.S
)
_QUOTED_ITEM = r"'((?:[^'\\]|\\.)*)'" + r'|"((?:[^"\\]|\\.)*)"'
LABEL_NAME = re.compile(
    r"(?:^|[\W_])(?:tags?|labels?|class(?:es)?|target|genres?|topics?|categor(?:y|ies)|species)$",
    re.IGNORECASE,
)
_MOST_SPELLINGS = 16


def encode_labels(
    frame: pd.DataFrame, names: Sequence[str], mark: str | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """Rows × labels of 0 and 1, with notes, from yes/no columns or one of tags or classes.

    ``mark`` parts the tags, and is detected if None.
    """
    limits.check_training_size(0, len(names))
    if len(names) == 1 and (mark or not is_binary(frame[names[0]])):
        labels, notes = _spread(frame[names[0]], mark)
    else:
        labels = pd.DataFrame({name: _binary(frame[name]) for name in names}, index=frame.index)
        marked = [name for name in names if frame[name].hasnans]
        notes = [f"An empty cell in {quoted(marked)} means absent."] if marked else []
    counts = labels.sum()
    for word, constant in (("no", counts == 0), ("every", counts == len(labels))):
        if constant.any():
            notes.append(
                f"Present in {word} row, so not learnable: {quoted(counts.index[constant])}."
            )
    return labels, notes


def suggest_labels(frame: pd.DataFrame) -> list[str]:
    """The likeliest label columns: a run of yes/no columns, or one of tags or classes."""
    binary = [is_binary(cells) and not cells.hasnans for _, cells in frame.items()]
    names = list(frame.columns)
    marked = [name for name in names if re.match(r"(?i)(class|label|tag)[\W_\d]", name)]
    marked = [name for name in marked if is_binary(frame[name])]
    if len(marked) > 1 or all(binary):
        return marked
    first, last = binary.index(False), len(names) - binary[::-1].index(False)
    run = max(names[last:], names[:first], key=len)
    if len(run) > 1:
        return run
    named = [name for name in names if LABEL_NAME.search(name) and _are_classes(frame[name])]
    tags = [name for name in names if _are_tags(frame[name])]
    scattered = [name for name, flag in zip(names, binary, strict=True) if flag]
    scattered = [name for name in scattered if frame[name].nunique() > 1]
    # A lone yes/no column among the features is a weaker sign than a last column of classes.
    final = frame[names[-1]]
    if len(scattered) == 1 and final.dtype.kind == "O" and _are_classes(final):
        scattered = names[-1:]
    return [n for n in named if n in tags][-1:] or tags[-1:] or named[-1:] or scattered


def is_binary(cells: pd.Series) -> bool:
    """Whether every filled cell is a spelling of yes or no."""
    if len(cells) > 1000 and cells.iloc[:1000].nunique() > _MOST_SPELLINGS:
        return False
    words = {_word(value).lower() for value in pd.unique(np.asarray(cells)) if pd.notna(value)}
    if words and words <= _TICKS:
        return bool(cells.hasnans) or "x" not in words
    return bool(words) and words <= PRESENT | ABSENT and not {"0", "-1"} <= words


def _word(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def _distinct(cells: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each row's index into the distinct words; -1 if it is empty."""
    codes, values = pd.factorize(np.asarray(cells))
    return codes, [_word(value) for value in values]


def _binary(cells: pd.Series) -> np.ndarray:
    codes, words = _distinct(cells)
    if not is_binary(cells):
        raise InputError(
            f"Column '{cells.name}' cannot be a label: it holds {quoted(words, 4) or 'nothing'}. "
            "Choose columns of 0/1, ±1, yes/no or true/false, or one column of tags or classes."
        )
    present = np.array([word.lower() in PRESENT | _TICKS for word in words])
    if (codes < 0).any() and not present.all():
        raise InputError(
            f"Column '{cells.name}' cannot be a label: row {np.argmax(codes < 0) + 1} is empty. "
            "Fill in that cell or remove the row."
        )
    return np.append(present, False)[codes].astype(np.int8)


def _split(word: str, mark: str) -> list[str]:
    if not (listed := _LIST.fullmatch(word)):
        return [tag for part in word.split(mark) if (tag := part.strip(" '\""))]
    inside = "".join(filter(None, listed.groups()))
    if re.fullmatch(r"[\d\s]+", inside):
        return inside.split()  # NumPy writes no commas.
    items = re.findall(rf"\s*(?:{_QUOTED_ITEM}|([^{re.escape(mark)}]+))", inside)
    return [tag for item in items if (tag := re.sub(r"\\(['\"])", r"\1", "".join(item)).strip())]


def tag_separator(cells: pd.Series) -> str | None:
    """What parts a label column's tags: "" for classes, and None for a yes/no column."""
    return None if is_binary(cells) else _tag_mark(_distinct(cells)[1]) or ""


def _tag_mark(words: list[str]) -> str | None:
    """What parts the tags, if anything. A comma counts only if some part recurs."""
    for mark in ";|":
        if any(mark in word for word in words):
            return mark
    lists = [word for word in words if _LIST.fullmatch(word)]
    # R writes a list of one as the bare word.
    if len(lists) == len(words) or any(word[0].isalpha() for word in lists):
        return ","
    if any("," in word for word in words) and all(re.fullmatch(r"[\d, ]+", w) for w in words):
        return ","
    parts = Counter(tag for word in words for tag in set(_split(word, ",")))
    return (
        "," if any("," in word for word in words) and max(parts.values(), default=0) > 1 else None
    )


def _are_tags(cells: pd.Series) -> bool:
    if cells.dtype.kind != "O":
        return False
    words = _distinct(cells.iloc[:1000])[1]
    if not (mark := _tag_mark(words)):
        return False
    tags = [tag for word in words for tag in _split(word, mark)]
    return len(tags) > len(words) and len(set(tags)) <= 0.75 * len(tags)


def _are_classes(cells: pd.Series) -> bool:
    head = cells.iloc[:1000]
    return 1 < head.nunique() <= len(head) / 2 or _are_tags(cells)


def _spread(cells: pd.Series, mark: str | None) -> tuple[pd.DataFrame, list[str]]:
    """One label for each tag, in order of appearance, or for each class, sorted."""
    codes, words = _distinct(cells)
    refusal = f"Column '{cells.name}' cannot be a label: it holds"
    remedy = "Choose yes/no columns, or one column of tags or classes."
    if not words:
        raise InputError(f"{refusal} nothing. {remedy}")
    if cells.dtype.kind in "mM" or (cells.dtype.kind == "f" and any("." in word for word in words)):
        remedy += ' If cells such as "1,2" are numbered tags, set its type to category.'
        raise InputError(f"{refusal} measurements such as {quoted(words[:3])}. {remedy}")
    mark = _tag_mark(words) if mark is None else mark
    tags = [_split(word, mark) if mark else [word] for word in words]
    names = list(dict.fromkeys(tag for group in tags for tag in group))
    if not mark:
        names = sorted(names, key=float if cells.dtype.kind in "iuf" else str)
    if not names or len(names) > limits.MAX_LABELS or (not mark and len(names) == len(cells) > 9):
        raise InputError(f"{refusal} {counted(len(names), 'different value')}. {remedy}")
    limits.check_table_size(f"The label matrix of '{cells.name}'", len(cells), len(names))
    position = {name: j for j, name in enumerate(names)}
    patterns = np.zeros((len(words) + 1, len(names)), dtype=np.int8)
    for i, group in enumerate(tags):
        patterns[i, [position[tag] for tag in group]] = 1
    how = f"tags parted by '{mark}'" if mark else "classes"
    note = f"'{cells.name}' was read as {how}, giving {counted(len(names), 'label')}."
    spellings = Counter(name.casefold() for name in names)
    if twins := [name for name in names if spellings[name.casefold()] > 1]:
        note += f" {quoted(twins)} differ only in letter case, and were kept apart."
    if empty := int((codes < 0).sum()):
        note += f" It is empty, meaning no label, in {counted(empty, 'row')}."
    return pd.DataFrame(patterns[codes], index=cells.index, columns=names), [note]
