"""Cells that differ from the rest of their group, where one column fixes another (zip → city)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA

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

_SAMPLE_ROWS, _MOST_COLUMNS, _MOST_KEYS = 20_000, 40, 4
_AGREEMENT = 0.85
_GROUP_SHARE = 0.7  # The share of a group that makes a value the group's own.
_MOST_EXCEPTIONS = 0.025  # Of the rows outside the commonest value, so that a rare flag is no rule.
_MANY_GROUPS, _LARGE_GROUP = 10, 5


@dataclass(frozen=True)
class Dependency:
    """For each value of ``key``, the ``usual`` cell of ``column``, its ``count`` and the ``size``.

    It is ``strict`` if the groups are many and none is divided, so that an exception is an error.
    """

    key: str
    column: str
    groups: pd.DataFrame
    strict: bool

    @classmethod
    def learn(
        cls, frame: pd.DataFrame, codes: pd.DataFrame, key: str, column: str
    ) -> "Dependency | None":
        keys, cells = codes[key].to_numpy(), codes[column].to_numpy()
        known = np.flatnonzero((keys >= 0) & (cells >= 0))
        _, first, count = np.unique(
            keys[known] * len(cells) + cells[known], return_index=True, return_counts=True
        )
        order = np.argsort(-count, kind="stable")
        row, count = known[first[order]], count[order]
        size = np.bincount(keys[known])[keys[row]]
        own = (count >= 2) & (count >= np.minimum(_GROUP_SHARE * size, size - 1))
        if len(np.unique(cells[row[own]])) < 2:
            return None
        # A value that is no group's own is likely a misspelling, and no evidence against the rule.
        true = np.isin(cells[row], cells[row[own]])
        leading = ~pd.Index(keys[row]).duplicated()
        informative = count[own].sum() - np.bincount(cells[row[own]], count[own]).max()
        divided = ~leading & (count >= 2) & (count > 0.2 * size)
        if count[(~leading & true) | divided].sum() > _MOST_EXCEPTIONS * informative:
            return None
        groups = pd.DataFrame(
            {"usual": frame[column].array[row[own]], "count": count[own], "size": size[own]},
            frame[key].array[row[own]],
        )
        strict = (count[own] >= _LARGE_GROUP).sum() >= _MANY_GROUPS and not divided.any()
        return cls(key, column, groups, bool(strict))

    def compare(self, frame: pd.DataFrame) -> tuple[np.ndarray, pd.DataFrame]:
        """Which rows have their group's value, and a line for each row that has another."""
        codes, keys = frame[self.key].factorize()
        group = np.append(self.groups.index.get_indexer(keys), -1)[codes]
        codes, values = frame[self.column].factorize()
        judged = (group >= 0) & (codes >= 0)
        agrees = judged & (values.get_indexer(self.groups["usual"])[group] == codes)
        odd = np.flatnonzero(judged & ~agrees)
        lines = self.groups.iloc[group[odd]].rename_axis("group").reset_index()
        lines = lines.assign(value=frame[self.column].array[odd], position=odd)
        true = lines["value"].isin(self.groups["usual"])
        return agrees, lines.assign(key=self.key, column=self.column, strict=self.strict, true=true)


def _is_misspelt(value: str, usual: str) -> bool:
    a, b = folded(value), folded(usual)
    return a == b or (OSA.distance(a, b) <= 0.6 * len(b) and not differ_in_number(a, b))


@dataclass(frozen=True)
class DependencyCheck:
    """For each column of words, the few columns that fix it best, among the ``grouping`` ones."""

    columns: dict[str, list[Dependency]]
    grouping: list[str]

    @classmethod
    def learn(cls, rows: Rows) -> "DependencyCheck":
        frame = rows.sample(_SAMPLE_ROWS).frame
        words = words_in(frame, rows.named("category", "text", "identifier"))[:_MOST_COLUMNS]
        if not words:
            return cls({}, [])
        wholes = [name for name in rows.named("number") if frame[name].dtype.kind in "iu"]
        codes = coded(frame[[*words, *wholes][:_MOST_COLUMNS]])
        within = pd.DataFrame({key: agreement(codes, key)["within"] for key in codes})
        columns = {}
        for name in within.index.intersection(words):
            keys = within.loc[name].nlargest(2 * _MOST_KEYS).loc[lambda s: s >= _AGREEMENT].index
            found = filter(None, (Dependency.learn(frame, codes, key, name) for key in keys))
            ranked = sorted(found, key=lambda one: -one.groups["count"].sum())
            if ranked:
                columns[name] = ranked[:_MOST_KEYS]
        return cls(columns, list(codes))

    def find(self, rows: Rows) -> Iterator[pd.DataFrame]:
        accused = []
        for name, dependencies in self.columns.items():
            agrees, odd = zip(*(one.compare(rows.frame) for one in dependencies), strict=True)
            lines = pd.concat(odd, ignore_index=True)
            against = lines.groupby("position")["key"].transform("size")
            lines["votes"] = against - np.sum(agrees, axis=0)[lines["position"]]
            lines = lines[lines["votes"] > 0].sort_values(["strict", "count"], ascending=False)
            lines = lines.drop_duplicates("position")
            odd_rows = rows.frame.index[lines["position"]]
            accused.append(lines[~explained(rows.frame[self.grouping], name, odd_rows)])
        if not accused or (found := pd.concat(accused, ignore_index=True)).empty:
            return
        pairs = zip(found["value"], found["usual"], strict=True)
        misspelt = ~found["true"] & np.array([_is_misspelt(*pair) for pair in pairs])
        # Where two cells accuse each other, the one with fewer accusers is right.
        votes = found.set_index(["position", "column"])["votes"]
        rival = votes.reindex(pd.MultiIndex.from_frame(found[["position", "key"]])).fillna(0)
        lead = found["votes"] - rival.to_numpy()
        large = found["count"] >= _LARGE_GROUP
        sure = found["strict"] & large & (lead > 0) & (found["size"] - found["count"] <= 2)
        sure &= ~found["key"].isin(rows.named("number"))
        found["kind"] = np.where(misspelt, "spelling", "dependency")
        found["verdict"] = np.where(misspelt | sure, ERROR, UNUSUAL)
        lone = found["size"] - found["count"] <= np.maximum(2, _MOST_EXCEPTIONS * found["size"])
        found = found[misspelt | (large & lone & (lead >= 0))]
        for (column, kind, verdict), part in found.groupby(["column", "kind", "verdict"]):
            yield _findings(rows, str(column), str(kind), str(verdict), part)


def _findings(rows: Rows, name: str, kind: str, verdict: str, part: pd.DataFrame) -> pd.DataFrame:
    lines = part[["value", "usual", "count", "size", "key", "group"]].to_numpy()
    return problems(
        rows.frame.index[part["position"]],
        name,
        kind,
        verdict,
        value=part["value"],
        suggestion=part["usual"],
        reason=[
            f"{name} is {cut(value)}, but {cut(usual)} in {count:,} of {size:,} rows "
            f"where {key} is {cut(group)}."
            for value, usual, count, size, key, group in lines
        ],
        cause=[f"{name} {cut(usual)} spelled otherwise" for usual in part["usual"]]
        if kind == "spelling"
        else [f"{name} does not go with {key}" for key in part["key"]],
        strength=3 + np.log10(part["count"].astype(float)),
    )
