"""How alike two spellings are, and which columns go together."""

import re
import unicodedata

import numpy as np
import pandas as pd

_MOST_PAIRS = 3000
_LEAST_PAIRS = 8
_SEVERAL = 3


def folded(text: str) -> str:
    """Text without its letter case, accents and spare spaces.

    >>> folded(" São  PAULO")
    'sao paulo'
    """
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return " ".join(text.casefold().split())


def differ_in_number(one: str, other: str) -> bool:
    """Whether their digits differ, other than by letters that stand in the place of digits.

    >>> differ_in_number("VS1", "VS2"), differ_in_number("1xx19", "10019")
    (True, False)
    """
    numbers = r"(?:(?<!\w)-)?\d+(?:[.,]\d+)*|[<>≤≥+]"
    if re.findall(numbers, one) == re.findall(numbers, other):
        return False
    if len(one) != len(other):
        return True
    return not all(a == b or a.isalpha() or b.isalpha() for a, b in zip(one, other, strict=True))


def cut(text: object) -> str:
    """A cell in quotes, short enough for a sentence."""
    text = str(text)
    return f"'{text if len(text) <= 60 else text[:59] + '…'}'"


def coded(frame: pd.DataFrame) -> pd.DataFrame:
    """A whole number for each distinct value of each column, and -1 for a missing one."""
    return pd.DataFrame({name: frame[name].factorize()[0] for name in frame})


def agreement(codes: pd.DataFrame, key: str) -> pd.DataFrame:
    """For each other column, how often two rows agree in it: ``within`` a key, and by ``chance``.

    Both are missing where too few rows share a key to tell.
    """
    random = np.random.default_rng(0)
    keys = codes[key].to_numpy()
    order = random.permutation(np.flatnonzero(keys >= 0))
    order = order[np.argsort(keys[order], kind="stable")]
    pairs = random.permutation(np.flatnonzero(np.diff(keys[order]) == 0))[:_MOST_PAIRS]
    cells = codes.to_numpy()
    first, second = cells[order[pairs]], cells[order[pairs + 1]]
    shares = {}
    for name, other in {"within": second, "chance": np.roll(second, 1, axis=0)}.items():
        known = (first >= 0) & (other >= 0)
        count = known.sum(axis=0)
        agreed = (known & (first == other)).sum(axis=0)
        shares[name] = agreed / np.where(count >= _LEAST_PAIRS, count, np.nan)
    return pd.DataFrame(shares, codes.columns).drop(index=key)


def explained(frame: pd.DataFrame, name: str, odd: pd.Index) -> np.ndarray:
    """Which rows with odd cells in a column fill a group of another column, with several values.

    Slips are scattered. Odd values that all come from one state or one site are that group's own.
    """
    found = np.zeros(len(odd), bool)
    if len(odd) < _SEVERAL:
        return found
    lines = frame.loc[odd]
    for other in frame.columns.drop(name, errors="ignore"):
        groups = lines[name].groupby(lines[other])
        if len(shared := groups.size()[groups.nunique() >= _SEVERAL]):
            sizes = frame[other].value_counts().loc[shared.index]
            found |= lines[other].isin(shared.index[shared > sizes / 2]).to_numpy()
    return found


def words_in(frame: pd.DataFrame, names: list[str]) -> list[str]:
    """Those of the columns that hold text."""
    return [name for name in names if pd.api.types.infer_dtype(frame[name].iloc[:100]) == "string"]
