"""Rare spellings of a common value.

Nearness alone proves little: Iran is near Iraq. A variant must also be much the rarer of the two,
agree with the other in the rest of its row, and be in a column whose values are seldom as near.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from rapidfuzz import process
from rapidfuzz.distance import OSA

from mapcore.errors import counted
from mapcore.quality.checks.likeness import (
    agreement,
    coded,
    cut,
    differ_in_number,
    explained,
    folded,
    words_in,
)
from mapcore.quality.problems import ERROR, UNUSUAL, problems
from mapcore.quality.rows import Rows

_MOST_USUAL, _MOST_COMPARISONS, _MOST_VALUES = 1000, 3_000_000, 100_000
_PEERS = 200  # Common values whose distances show how crowded a column is.
_LEAST_USUAL, _LEAST_AMONG_MANY, _MANY_VALUES = 3, 5, 500
_LETTERS_PER_EDIT = 5
_SHORT, _LONG = 3, 7
_SAMPLE_ROWS, _MOST_WITNESSES, _MOST_COLUMNS = 10_000, 3, 40
_NEGATIONS = ("a", "ab", "an", "de", "dis", "fe", "il", "im", "in", "ir", "non", "un", "wo", "re")
_NUMERAL = re.compile(r"[ivx]+[abc]?")
# How often a true value has such a neighbour, until the column's own values tell.
_BY_CHANCE = {"form": 0.001, "slip": 0.005, "long": 0.005, "word": 0.03, "several": 0.03}
_BY_CHANCE |= {"short": 0.08, "short form": 0.02}
_SURE, _POSSIBLE = 0.15, 0.4  # The share of a kind of variants that may be true values.


def kind_of_variant(rare: str, usual: str) -> str | None:
    """How one spelling differs from another, as a key of `_BY_CHANCE`; None if it means another.

    >>> kind_of_variant("Idael", "Ideal"), kind_of_variant("atypical", "typical")
    ('slip', None)
    """
    a, b = folded(rare), folded(usual)
    if a == b:
        return "form" if len(a) >= _SHORT else "short form"
    edits = OSA.distance(a, b)
    if edits > max(1, len(b) // _LETTERS_PER_EDIT) or differ_in_number(a, b):
        return None
    if re.sub(r"[ ._-]", "", a) == re.sub(r"[ ._-]", "", b) and len(b) > _SHORT:
        return "form"
    ours, theirs = (Counter(re.findall(r"[^\W\d_]+", text)) for text in (a, b))
    new, old = "".join((ours - theirs).elements()), "".join((theirs - ours).elements())
    if not new or not old or (_NUMERAL.fullmatch(new) and _NUMERAL.fullmatch(old)):
        return None
    doubled = len(new) > len(old) and re.sub(r"(.)\1+", r"\1", new) == re.sub(r"(.)\1+", r"\1", old)
    if edits == 1 and (doubled or sorted(new) == sorted(old)):
        return "slip" if len(old) >= _SHORT else "short"
    if len(old) == 1 or any(new == no + old or old == no + new for no in _NEGATIONS):
        return None
    if edits > 1:
        # Two changes to one word mostly make another word, as in north and south.
        spread = edits <= (theirs - ours).total() or len(old) >= _LETTERS_PER_EDIT * edits
        return "several" if spread else None
    return "long" if len(old) >= _LONG else "word" if len(old) > _SHORT else "short"


def _is_rare_enough(kind: str, count: float, usual: float) -> bool:
    if kind == "form":
        return usual > count
    short = kind.startswith("short")
    if count <= 2:
        return usual >= (8 if short else _LEAST_USUAL) * count
    return usual >= (50 if short else 25 if kind == "word" else 8) * count


def _neighbours(values: list[str], usual: list[str]) -> Iterator[tuple[int, list[int]]]:
    """For each value, the usual ones that are few edits away, the nearest first."""
    if not values or not usual:
        return
    ours, theirs = [folded(v) for v in values], [folded(v) for v in usual]
    allowed = np.array([np.clip(len(v) // _LETTERS_PER_EDIT, 1, 20) for v in theirs])
    edits = process.cdist(
        ours, theirs, scorer=OSA.distance, score_cutoff=int(allowed.max()), dtype=np.uint8
    )
    near = edits <= allowed
    for i in np.flatnonzero(near.any(axis=1)):
        found = np.flatnonzero(near[i])
        yield int(i), found[np.argsort(edits[i, found], kind="stable")][:6].tolist()


@dataclass(frozen=True)
class Vocabulary:
    """A column's values by their counts, and the ``doubt`` about each kind of variant in it.

    ``witnesses`` has, for columns that follow from this one, what goes with each usual value.
    """

    counts: pd.Series
    usual: pd.Series
    doubt: dict[str, float]
    known: pd.DataFrame
    witnesses: dict[str, pd.Series]

    @classmethod
    def learn(cls, counts: pd.Series, witnesses: dict[str, pd.Series]) -> "Vocabulary":
        most = min(_MOST_USUAL, _MOST_COMPARISONS // min(len(counts), _MOST_VALUES))
        words = cls(counts, counts[counts > 1].iloc[:most], {}, pd.DataFrame(), witnesses)
        known = words.variants(counts)
        true = counts[~counts.index.isin(known.index)]
        peers = true.index[:_PEERS].tolist()
        crowded: Counter[str | None] = Counter()
        for i, near in _neighbours(peers, peers):
            crowded.update({kind_of_variant(peers[i], peers[j]) for j in near if j != i})
        found, doubt = Counter(known["kind"]), {}
        lengths = true.index.str.len()
        for kind, prior in _BY_CHANCE.items():
            # True values that are as rare as a variant, and of a length to pass for this kind.
            longest = _SHORT if kind.startswith("short") else _LONG if kind == "word" else np.inf
            rare = ((true <= max(2, counts.iloc[0] / 50)) & (lengths <= longest)).sum()
            chance = (crowded[kind] + 10 * prior) / (len(peers) + 10)
            doubt[kind] = (rare + 1) * chance / (1 - chance) / max(found[kind], 1)
        return replace(words, doubt=doubt, known=known)

    def variants(self, counts: pd.Series) -> pd.DataFrame:
        """For each value that may be a variant: the ``usual`` spelling, its ``count``, the kind."""
        values, usual = counts.index[:_MOST_VALUES].tolist(), self.usual.index.tolist()
        ours, theirs = counts.to_numpy(), self.usual.to_numpy()
        lines = {}
        for i, near in _neighbours(values, usual):
            for j in near:
                if theirs[j] <= ours[i] or usual[j] in lines:
                    continue
                kind = kind_of_variant(values[i], usual[j])
                if kind and _is_rare_enough(kind, ours[i], theirs[j]):
                    lines[values[i]] = usual[j], theirs[j], kind
                    break
        return pd.DataFrame(list(lines.values()), list(lines), ["usual", "count", "kind"])

    def find(self, frame: pd.DataFrame, name: str) -> Iterator[pd.DataFrame]:
        counts, variants = frame[name].value_counts(), self.known
        if len(unseen := counts[self.counts.index.get_indexer(counts.index) < 0]):
            scale = min(1, self.counts.sum() / counts.sum())
            variants = pd.concat([variants, self.variants(np.ceil(unseen * scale))])
        if variants.empty:
            return
        variants = variants.assign(doubt=variants["kind"].map(self.doubt))
        variants = variants[variants["doubt"] <= _POSSIBLE]
        cells = frame[name][frame[name].isin(variants.index)]
        found = variants.loc[cells.to_numpy()].set_axis(cells.index).assign(value=cells)
        for witness, usual in self.witnesses.items():
            theirs, ours = found["usual"].map(usual), frame[witness].loc[found.index]
            differs = theirs.notna() & ours.notna() & (theirs.astype(object) != ours.astype(object))
            own = differs.groupby(found["value"]).transform("mean") > 0.5
            found = found[~own | (found["kind"] == "form")]
        found = found[~explained(frame, name, found.index) | (found["kind"] == "form")]
        # Among hundreds of names, Newcastle and New Castle may be two places.
        thin = (found["count"] < _LEAST_AMONG_MANY) & (len(self.counts) > _MANY_VALUES)
        sure = (found["doubt"] <= _SURE) & ~thin
        for verdict, part in found.groupby(np.where(sure, ERROR, UNUSUAL)):
            lines = zip(part["value"], part["usual"], part["count"], strict=True)
            yield problems(
                part.index,
                name,
                "spelling",
                str(verdict),
                value=part["value"],
                suggestion=part["usual"],
                reason=[
                    f"{name} is {cut(value)}, which looks like a variant of {cut(usual)} "
                    f"({counted(int(count), 'row')})."
                    for value, usual, count in lines
                ],
                cause=[f"{name} {cut(usual)} spelled otherwise" for usual in part["usual"]],
                strength=3 + np.log10(part["count"].astype(float)),
            )


@dataclass(frozen=True)
class SpellingCheck:
    """The vocabulary of each column of words in which some value recurs."""

    columns: dict[str, Vocabulary]

    @classmethod
    def learn(cls, rows: Rows) -> "SpellingCheck":
        sample = rows.sample(_SAMPLE_ROWS).frame
        names = words_in(sample, rows.named("category", "text", "identifier"))
        names = [name for name in names if sample[name].dropna().duplicated().any()]
        others = list(dict.fromkeys([*names, *rows.types]))[:_MOST_COLUMNS]
        codes = coded(sample[others]) if names else pd.DataFrame()
        columns = {}
        for name in names:
            witnesses = {}
            if name in codes:
                shares = agreement(codes, name).query("within >= 0.9 and chance <= 0.6")
                for other in shares["chance"].nsmallest(_MOST_WITNESSES).index:
                    pairs = sample[[name, other]].value_counts()
                    fixed = pairs[pairs >= 0.8 * pairs.groupby(level=0).transform("sum")].index
                    witnesses[other] = pd.Series(
                        fixed.get_level_values(1), fixed.get_level_values(0)
                    )
            columns[name] = Vocabulary.learn(rows.frame[name].value_counts(), witnesses)
        return cls(columns)

    def find(self, rows: Rows) -> Iterator[pd.DataFrame]:
        for name, words in self.columns.items():
            names = dict.fromkeys([name, *words.witnesses, *list(self.columns)[:_MOST_COLUMNS]])
            yield from words.find(rows.frame[list(names)], name)
