"""Repeated rows and identifiers, where chance does not explain them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from mapcore.io.tables.columns.codes import is_id_name, is_index_name
from mapcore.quality.checks.likeness import coded, cut
from mapcore.quality.checks.unparsed import filled
from mapcore.quality.problems import ERROR, UNUSUAL, problems
from mapcore.quality.rows import Rows

_SAMPLE_ROWS = 20_000
_LEAST_ROWS = 10
_KEY_REPEATS = 0.03  # A column with more repeats than this does not name the rows.
_MANY_TWINS = 0.1  # With more, and no identifier, rows are likely one for each thing counted.
_SURE, _POSSIBLE = 1e-4, 0.02  # Twins that a table of rows like this one would have by chance.


def _hashes(cells: pd.Series, kind: str) -> np.ndarray:
    if kind == "number":  # Whole numbers in one block may be decimals in the next.
        return pd.util.hash_array(cells.to_numpy(float, na_value=np.nan) + 0.0)
    if cells.dtype.kind == "M":
        return pd.util.hash_array(cells.dt.tz_localize(None).to_numpy())
    codes, values = cells.factorize() if kind == "category" else (np.arange(len(cells)), cells)
    # Python's own hash is several times as fast as pandas', and holds for as long as the process.
    texts = values.astype("str").to_numpy(object, na_value="")
    return np.append(np.fromiter(map(hash, texts), np.int64, len(texts)), 0)[codes].view(np.uint64)


@dataclass
class Seen:
    """The hashes of earlier blocks in order, and the first row that had each."""

    hashes: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint64))
    rows: np.ndarray = field(default_factory=lambda: np.empty(0, int))

    def repeats(self, hashes: np.ndarray, index: pd.Index) -> pd.Series:
        """For each row that repeats an earlier one, the earliest. Then remember the others."""
        order = np.argsort(hashes)
        ordered = hashes[order]
        starts = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1]][: len(order)])
        distinct, first = ordered[starts], np.minimum.reduceat(index.to_numpy()[order], starts)
        at = np.searchsorted(self.hashes, distinct)
        old = at < len(self.hashes)
        old[old] = self.hashes[at[old]] == distinct[old]
        first[old] = self.rows[at[old]]
        self.hashes = np.insert(self.hashes, at[~old], distinct[~old])
        self.rows = np.insert(self.rows, at[~old], first[~old])
        earliest = np.empty(len(order), int)
        earliest[order] = np.repeat(first, np.diff(starts, append=len(order)))
        return pd.Series(earliest, index)[earliest != index]


def _near_twins(codes: pd.DataFrame) -> int:
    """How many distinct rows differ from an earlier one in just one cell."""
    weights = np.random.default_rng(0).integers(1, 2**62, codes.shape[1])
    parts = codes.to_numpy() * weights
    whole = parts.sum(axis=1)
    return sum(len(whole) - len(pd.unique(whole - part)) for part in parts.T)


@dataclass
class RepeatCheck:
    """The ``keys`` that tell rows apart, and the verdict on a repeat of each of ``identifiers``.

    A table is ``crowded`` if rows that are nearly the same are not far rarer than exact twins.
    """

    sample: pd.DataFrame
    keys: list[str]
    identifiers: dict[str, str]
    crowded: bool
    seen: dict[str | None, Seen] = field(default_factory=dict)
    last_row: int = -1

    @classmethod
    def learn(cls, rows: Rows) -> "RepeatCheck":
        sample = rows.sample(_SAMPLE_ROWS).frame[list(rows.types)]
        codes = coded(sample).drop_duplicates()
        keys, identifiers = [], dict[str, str]()
        for name, kind in rows.types.items():
            cells = sample[name].iloc[codes.index]
            named = is_id_name(name) or is_index_name(name)
            if kind == "number":
                if cells.dtype.kind not in "iu" or name != sample.columns[0] or not named:
                    continue
            elif kind not in ("identifier", "date"):
                continue
            cells = filled(cells)
            allowed = max(_KEY_REPEATS * len(cells), named)
            if len(cells) < max(_LEAST_ROWS, len(codes) / 2) or cells.duplicated().sum() > allowed:
                continue
            keys.append(name)
            # A later identifier mostly points to something else, such as an order's customer.
            if kind != "date" and not identifiers:
                numbered = name == sample.columns[0] and cells.str.contains("[0-9]").all()
                identifiers[name] = ERROR if named or numbered else UNUSUAL
        twins = len(sample) - len(codes)
        crowded = _near_twins(codes) > min(twins / 2, 3 + twins / 10)
        return cls(sample, keys, identifiers, crowded)

    def find(self, rows: Rows) -> Iterator[pd.DataFrame]:
        frame = rows.frame
        if frame.empty or not rows.types:
            return
        if frame.index[0] <= self.last_row:  # The table is being read again from its start.
            self.seen.clear()
        self.last_row = frame.index[-1]
        whole, own = np.zeros(len(frame), np.uint64), {}
        for name in frame:
            hashes = _hashes(frame[name], rows.types.get(name, "text"))
            whole = pd.util.hash_array(whole) ^ hashes
            if name in self.identifiers:
                own[name] = hashes
        twins = self.seen.setdefault(None, Seen()).repeats(whole, frame.index)
        if len(twins):
            yield from self._rows(frame, twins)
        for name, hashes in own.items():
            first = self.seen.setdefault(name, Seen()).repeats(hashes, frame.index)
            cells = filled(frame[name].loc[first.index.difference(twins.index)])
            if len(cells) <= max(1, _KEY_REPEATS * len(frame)):
                yield problems(
                    cells.index,
                    name,
                    "repeated identifier",
                    self.identifiers[name],
                    value=cells,
                    reason=[
                        f"{name} is {cut(cell)}, as in row {row + 1:,}, but the rows differ."
                        for cell, row in zip(cells, first.loc[cells.index], strict=True)
                    ],
                    cause=f"{name} is repeated",
                    strength=5,
                )

    def _rows(self, frame: pd.DataFrame, twins: pd.Series) -> Iterator[pd.DataFrame]:
        copies = frame.loc[twins.index]
        keyed = np.zeros(len(twins), bool)
        for name in self.keys:
            keyed |= twins.index.isin(filled(copies[name]).index)
        shares = {}  # The logarithm of the share of other rows that have each cell's value.
        for name in self.sample:
            counts = self.sample[name].value_counts(dropna=False)
            others = counts.reindex(copies[name]).fillna(0).to_numpy(float) - 2
            shares[name] = np.log(np.maximum(others, 1) / len(self.sample))
        chance = 2 * np.log(self.last_row + 1) + sum(shares.values())
        if ERROR not in self.identifiers.values():
            # Two events may share a day, so the other cells must be unlikely to agree as well.
            keyed &= sum(shares[name] for name in shares if name not in self.keys) < np.log(0.1)
        few = len(twins) <= max(1, _MANY_TWINS * len(frame))
        sure = keyed & (few or twins.is_unique)
        sure |= (chance < np.log(_SURE)) & (few and not self.crowded)
        possible = ~sure & (chance < np.log(_POSSIBLE)) & (few or twins.is_unique)
        for verdict, chosen, why in [
            (ERROR, sure, "which chance does not explain"),
            (UNUSUAL, possible, "which may be chance"),
        ]:
            yield problems(
                twins.index[chosen],
                None,
                "repeated row",
                verdict,
                value=None,
                reason=[f"Every cell is as in row {row + 1:,}, {why}." for row in twins[chosen]],
                cause="A copy of an earlier row",
                repair="drop",
                strength=5 if verdict == ERROR else 1,
            )
