"""Judge each measurement by its column, and by the rest of its row."""

from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
import pandas as pd

from mapcore import progress
from mapcore.quality.numbers import findings
from mapcore.quality.numbers.column import ColumnModel
from mapcore.quality.numbers.habits import missing_codes
from mapcore.quality.numbers.slips import Cells
from mapcore.quality.problems import ERROR
from mapcore.quality.rows import Rows

T = TypeVar("T")

_SAMPLE_ROWS = 10_000
_SAMPLE_CELLS = 120_000
_LEAST_SAMPLE_ROWS = 2_000
_MOST_COLUMNS_FOR_TREES = 100
_MOST_GROUP_COLUMNS = 30
_THREADS = 2


@dataclass(frozen=True)
class NumberCheck:
    """The check of every column of numbers, with each one's ``codes`` for missing."""

    codes: dict[str, list[float]]
    columns: dict[str, ColumnModel]

    @classmethod
    def learn(cls, rows: Rows) -> "NumberCheck":
        names = [name for name in rows.named("number") if name not in (*rows.by, rows.time)]
        codes = {name: missing_codes(rows.frame[name].dropna().to_numpy(float)) for name in names}
        size = np.clip(_SAMPLE_CELLS // max(len(names), 1), _LEAST_SAMPLE_ROWS, _SAMPLE_ROWS)
        sample = rows.sample(int(size))
        values = _values(sample, codes)
        alone = (ColumnModel.learn(n, values[n].dropna().to_numpy()) for n in progress.track(names))
        columns = {column.name: column for column in alone if column}
        if len(columns) > _MOST_COLUMNS_FOR_TREES:
            return cls(codes, columns)
        coded = [*rows.by, *rows.named("category", "identifier")[:_MOST_GROUP_COLUMNS]]
        ranks, groups = _ranks(values, columns), sample.frame[list(dict.fromkeys(coded))]
        groups = groups.astype("category")
        in_row = _each(lambda c: c.with_row(values[c.name], ranks, groups), columns.values())
        return cls(codes, dict(zip(columns, in_row, strict=True)))

    def find(self, rows: Rows) -> Iterator[pd.DataFrame]:
        values, columns = _values(rows, self.codes), self.columns.values()
        negative = values < 0
        rare_negatives = negative.loc[:, negative.mean() < 0.1].sum(axis=1)
        plain = [findings.coded(rows.frame[n], c) for n in self.codes for c in self.codes[n]]
        plain += [f for c in columns for f in findings.off_scale(c, values[c.name], rare_negatives)]
        used = {name for c in columns if c.predictor for name in c.predictor.groups}
        ranks, groups = _ranks(values, self.columns), rows.frame[list(used)].astype("category")
        judged = _each(partial(_judge, values, ranks, groups), columns)
        by_column = [found for alone, _ in judged for found in alone]
        by_row = [found for _, in_row in judged for found in in_row if len(found)]
        yield from plain
        if by_row:
            yield _blamed(pd.concat(by_row), pd.concat([*plain, *by_column]))
        yield from by_column


def _each(work: Callable[[ColumnModel], T], columns: Collection[ColumnModel]) -> list[T]:
    """The trees release the GIL, so columns go side by side."""
    pool = ThreadPoolExecutor(_THREADS)
    try:
        results = pool.map(work, columns)
        return [next(results) for _ in progress.track(columns)]
    finally:
        pool.shutdown(cancel_futures=True)


def _values(rows: Rows, codes: dict[str, list[float]]) -> pd.DataFrame:
    columns = {name: rows.frame[name].to_numpy(float, na_value=np.nan) for name in codes}
    known = {n: np.where(np.isin(v, codes[n]) | np.isinf(v), np.nan, v) for n, v in columns.items()}
    return pd.DataFrame(known, rows.frame.index)


def _ranks(values: pd.DataFrame, columns: dict[str, ColumnModel]) -> pd.DataFrame:
    ranks = {name: column.ranks(values[name].to_numpy()) for name, column in columns.items()}
    return pd.DataFrame(ranks, values.index, dtype=np.float32)


def _judge(
    values: pd.DataFrame, ranks: pd.DataFrame, groups: pd.DataFrame, column: ColumnModel
) -> tuple[list[pd.DataFrame], list[pd.DataFrame]]:
    """A column's findings that rest on it alone, and those that rest on the rest of the row."""
    measured = column.habits.measured(every := values[column.name].to_numpy())
    index, cells = values.index[measured], Cells.around(column.middle, every[measured])
    extremes = findings.extremes(column, cells.values, index)
    if not ((predictor := column.predictor) and (model := column.in_row)):
        return [*findings.slips(column, column.alone, cells, index), *extremes], []
    ranks, groups = ranks[predictor.numbers][measured], groups[list(predictor.groups)][measured]
    seen = column.habits.to_decades(cells.values)
    in_row = Cells(cells.values, *predictor.expect(ranks, groups, seen, model.tolerance))
    # A value that its row bears out is rare at most. A gap that the trees rarely saw misleads them.
    gaps = ranks.isna()
    whole = ~gaps.loc[:, gaps.mean() < 0.03].any(axis=1).to_numpy()
    suspect, doubted = model.suspects(in_row), ~whole
    doubted[suspect] |= model.odds(in_row[suspect]).sum(axis=1) > 0.3
    alone = [*findings.slips(column, column.alone, cells[doubted], index[doubted]), *extremes]
    in_row, index = in_row[whole & suspect], index[whole & suspect]
    mismatches = findings.mismatches(column, model, in_row, index, len(suspect))
    return alone, [*findings.slips(column, model, in_row, index), *mismatches]


def _blamed(suspects: pd.DataFrame, certain: pd.DataFrame) -> pd.DataFrame:
    """One cell for each row, since a wrong cell makes its neighbours look wrong too."""
    certain = certain[certain["verdict"] == ERROR]
    cells = [pd.MultiIndex.from_frame(found[["row", "column"]]) for found in (suspects, certain)]
    suspects = suspects[cells[0].isin(cells[1]) | ~suspects["row"].isin(certain["row"])]
    order = [-suspects["strength"], suspects["suggestion"].isna(), suspects["verdict"] != ERROR]
    return suspects.iloc[np.lexsort(order)].drop_duplicates("row")
