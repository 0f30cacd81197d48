"""Judge each measurement by its column and by the rest of its row, and say why."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from mapcore import progress
from mapcore.quality.numbers.habits import Habits, missing_codes
from mapcore.quality.numbers.predictor import Predictor
from mapcore.quality.numbers.slips import Cells, SlipModel
from mapcore.quality.problems import ERROR, UNUSUAL, problems, shown
from mapcore.quality.rows import Rows

LEAST_ROWS = 8
SURE_ODDS = 4.0
_SAMPLE_ROWS = 10_000
_LEAST_ROWS_FOR_TREES = 20
_THREADS = 2


@dataclass(frozen=True)
class _Column:
    """One column's models: ``alone``, and ``in_row`` if the rest of the row tells more."""

    name: str
    habits: Habits
    alone: SlipModel
    middle: float
    sound: np.ndarray
    predictor: Predictor | None = None
    in_row: SlipModel | None = None

    def cells(self, values: np.ndarray) -> Cells:
        return Cells(values, np.full(len(values), self.middle), np.zeros(len(values)))

    def ranks(self, values: np.ndarray) -> np.ndarray:
        """From −0.5 to 0.5 among the sound values."""
        points = np.unique(self.sound[:: max(1, len(self.sound) // 300)])
        return np.interp(
            values, points, np.searchsorted(self.sound, points) / len(self.sound) - 0.5
        )


@dataclass(frozen=True)
class NumberCheck:
    """The check of every column of numbers."""

    codes: dict[str, list[float]]
    columns: dict[str, _Column]

    @classmethod
    def learn(cls, rows: Rows) -> "NumberCheck":
        names = [name for name in rows.named("number") if name not in (*rows.by, rows.time)]
        codes = {name: missing_codes(rows.frame[name].dropna().to_numpy(float)) for name in names}
        sample = rows.sample(_SAMPLE_ROWS)
        values = _values(sample, codes)
        learned = (
            _learn_alone(name, values[name].dropna().to_numpy()) for name in progress.track(names)
        )
        alone = {column.name: column for column in learned if column}
        learn = partial(_learn_in_row, values, _ranks(values, alone), _groups(sample))
        with ThreadPoolExecutor(_THREADS) as pool:
            in_row = pool.map(learn, alone.values())
            return cls(codes, {name: next(in_row) for name in progress.track(alone)})

    def find(self, rows: Rows) -> Iterator[pd.DataFrame]:
        values = _values(rows, self.codes)
        plain = [found for name, codes in self.codes.items() for found in _codes(rows, name, codes)]
        plain += [found for column in self.columns.values() for found in _off_scale(column, values)]
        yield from plain
        ranks, groups = _ranks(values, self.columns), _groups(rows)
        with ThreadPoolExecutor(_THREADS) as pool:
            judged = pool.map(partial(_judge, values, ranks, groups), self.columns.values())
            pairs = [next(judged) for _ in progress.track(self.columns)]
        by_column = [found for alone, _ in pairs for found in alone]
        by_row = [found for _, in_row in pairs for found in in_row if len(found)]
        if by_row:
            # One wrong cell makes its neighbours look wrong too, so a row blames only its plainest.
            suspects = pd.concat(by_row, ignore_index=True)
            known = pd.concat([suspects[:0], *plain, *by_column])
            known = known[known["verdict"] == ERROR]
            own = pd.MultiIndex.from_frame(suspects[["row", "column"]]).isin(
                list(zip(known["row"], known["column"], strict=True))
            )
            suspects = suspects[own | ~suspects["row"].isin(known["row"])]
            suspects = suspects.assign(slip=suspects["suggestion"].notna())
            suspects = suspects.sort_values(
                ["verdict", "slip", "strength"], ascending=[True, False, False]
            )
            yield suspects.drop_duplicates("row").drop(columns="slip")
        yield from by_column


def _values(rows: Rows, codes: dict[str, list[float]]) -> pd.DataFrame:
    columns = {name: rows.frame[name].to_numpy(float, na_value=np.nan) for name in codes}
    known = {n: np.where(np.isin(v, codes[n]) | np.isinf(v), np.nan, v) for n, v in columns.items()}
    return pd.DataFrame(known, rows.frame.index)


def _ranks(values: pd.DataFrame, columns: dict[str, _Column]) -> pd.DataFrame:
    ranks = {name: column.ranks(values[name].to_numpy()) for name, column in columns.items()}
    return pd.DataFrame(ranks, values.index, dtype=np.float32)


def _groups(rows: Rows) -> pd.DataFrame:
    names = dict.fromkeys([*rows.by, *rows.named("category", "identifier")[:50]])
    return rows.frame[list(names)]


def _learn_alone(name: str, values: np.ndarray) -> _Column | None:
    if len(values) < LEAST_ROWS or np.ptp(values) == 0:
        return None
    habits = Habits.learn(values)
    measured = values[habits.measured(values)]
    measured = measured if len(measured) else np.abs(values[values != 0])
    middle = float(np.median(habits.to_decades(measured)))
    cells = Cells(measured, np.full(len(measured), middle), np.zeros(len(measured)))
    model = SlipModel.learn(name, habits, cells)
    slipped = measured[model.odds(cells).sum(axis=1) > 1]
    return _Column(name, habits, model, middle, np.sort(values[~np.isin(values, slipped)]))


def _learn_in_row(
    values: pd.DataFrame, ranks: pd.DataFrame, groups: pd.DataFrame, column: _Column
) -> _Column:
    habits, cells = column.habits, values[column.name]
    measured = habits.measured(cells.to_numpy())
    odd = pd.Series(~np.isin(cells, column.sound), cells.index) & measured
    taught = measured & (~odd | _shared_by_a_group(odd, groups)).to_numpy()
    if taught.sum() < _LEAST_ROWS_FOR_TREES or cells[taught].nunique() < 3:
        return column
    others, target = ranks.drop(columns=column.name), habits.to_decades(cells[taught])
    if not (predictor := Predictor.learn(target, others[taught], groups[taught])):
        return column
    in_row = Cells(
        cells[measured].to_numpy(), *predictor.expect(others[measured], groups[measured])
    )
    misses = [
        np.abs(habits.to_decades(in_row.values) - e).clip(max=0.5).mean()
        for e in (in_row.expected, column.middle)
    ]
    if misses[0] > 0.9 * misses[1]:
        return column
    model = SlipModel.learn(column.name, habits, in_row)
    return _Column(column.name, habits, column.alone, column.middle, column.sound, predictor, model)


def _shared_by_a_group(odd: pd.Series, groups: pd.DataFrame) -> pd.Series:
    """The rows of any category in which odd values are common, and so perhaps its nature."""
    shared = pd.Series(False, odd.index)
    for name in groups if odd.sum() > 2 else ():
        by_group = odd.groupby(groups[name], observed=True)
        shared |= (by_group.transform("sum") > 2) & (by_group.transform("mean") > 0.25 + odd.mean())
    return shared


def _codes(rows: Rows, name: str, codes: list[float]) -> Iterator[pd.DataFrame]:
    for code in codes:
        yield problems(
            rows.frame.index[rows.frame[name].eq(code).fillna(False)],
            name,
            "missing code",
            ERROR,
            value=code,
            reason=f"{name} {shown(code)} lies far from all real values, like a code for missing.",
            cause=f"{name} {shown(code)}, a code for missing",
            repair="blank",
            strength=50,
        )


def _off_scale(column: _Column, values: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Zeros and negatives in a column that has no place for them."""
    name, habits, cells = column.name, column.habits, values[column.name]
    usual = f"most values lie from {shown(habits.low, 3)} to {shown(habits.high, 3)}"
    if habits.shuns_zero:
        reason = f"{name} is 0, while {usual}."
        zeros = cells.index[cells == 0]
        yield problems(
            zeros,
            name,
            "zero",
            ERROR,
            value=0.0,
            reason=reason,
            cause=f"{name} 0",
            repair="blank",
            strength=30,
        )
    negative = cells[cells < habits.floor]
    # A refund is negative in every amount.
    agreed = (
        (values.loc[negative.index] < 0).loc[:, (values < 0).mean() < 0.1].sum(axis=1) > 1
        if len(negative)
        else np.zeros(0, bool)
    )
    for verdict, found in ((ERROR, negative[~agreed]), (UNUSUAL, negative[agreed])):
        fits = -found <= column.sound[-1] * 1.5
        yield problems(
            found.index,
            name,
            "sign",
            verdict,
            value=found,
            suggestion=(-found).where(fits & (verdict == ERROR)),
            reason=[f"{name} {shown(value)} is negative, while {usual}." for value in found],
            cause=f"{name} negative",
            strength=20,
        )


def _judge(
    values: pd.DataFrame, ranks: pd.DataFrame, groups: pd.DataFrame, column: _Column
) -> tuple[list[pd.DataFrame], list[pd.DataFrame]]:
    """A column's findings that rest on it alone, and those that rest on the rest of the row."""
    measured = column.habits.measured(values[column.name].to_numpy())
    index, cells = values.index[measured], column.cells(values[column.name].to_numpy()[measured])
    if not (column.predictor and column.in_row):
        return [*_slips(column, column.alone, cells, index), _extremes(column, cells, index)], []
    predictor, model = column.predictor, column.in_row
    ranks, groups = (
        ranks.loc[measured, predictor.numbers],
        groups.loc[measured, list(predictor.groups)],
    )
    in_row = Cells(cells.values, *predictor.expect(ranks, groups))
    # A value that its row bears out is rare at most. A row with gaps bears out nothing.
    lone = model.suspects(in_row)
    whole = ranks.notna().all(axis=1).to_numpy() | (ranks.isna().mean().max() > 0.03)
    doubted = ~whole
    doubted[lone] |= model.odds(in_row[lone]).sum(axis=1) > 0.3
    alone = [
        *_slips(column, column.alone, cells[doubted], index[doubted]),
        _extremes(column, cells, index),
    ]
    in_row, index = in_row[whole & lone], index[whole & lone]
    return alone, [
        *_slips(column, model, in_row, index),
        *_mismatches(column, model, in_row, index, len(lone)),
    ]


def _slips(
    column: _Column, model: SlipModel, cells: Cells, index: pd.Index
) -> Iterator[pd.DataFrame]:
    name, habits, odds = column.name, column.habits, model.odds(cells)
    sure, likeliest = odds.sum(axis=1) > SURE_ODDS, odds.argmax(axis=1)
    for j in np.unique(likeliest[sure]):
        slip, chosen = model.slips[j], sure & (likeliest == j)
        chosen[chosen] = (
            np.abs(model.deviations(cells[chosen], slip.undo(cells.values[chosen]))) < 4
        )
        if slip.factor < 0 and habits.low < 0 < habits.high:  # Only a close relation can tell.
            chosen[chosen] = np.abs(model.deviations(cells[chosen])) > 10
        wrong = cells[chosen]
        right = slip.undo(wrong.values)
        right = (
            right.round(habits.decimals or 0)
            if slip.names and habits.decimals is not None
            else [float(f"{v:.12g}") for v in right]
        )
        yield problems(
            index[chosen],
            name,
            slip.kind,
            ERROR,
            value=wrong.values,
            suggestion=right,
            reason=[
                f"{name} {shown(value)} looks {slip.words}: {usual}, so {shown(fitting)} would fit."
                for value, fitting, usual in zip(
                    wrong.values, right, _usual(column, model, wrong), strict=True
                )
            ],
            cause=f"{name} {slip.words}",
            strength=2 * np.log(odds[chosen, j] + 1),
        )


def _mismatches(
    column: _Column, model: SlipModel, cells: Cells, index: pd.Index, n_rows: int
) -> Iterator[pd.DataFrame]:
    """Cells that the rest of the row contradicts, although no slip explains them."""
    z, name = np.abs(model.deviations(cells)), column.name
    decades = z * model.scales(cells)
    strange = (model.tail(z) * max(n_rows, 1000) < 0.5) & (z > 7) & (decades > 0.1)
    tight = model.scales(cells) < 0.2 * column.alone.scales(column.cells(cells.values))
    wrong = tight & (z > 25) & (decades > 0.3) & (np.sum(z > 10) <= max(2, 0.01 * n_rows))
    for verdict, chosen in ((ERROR, wrong), (UNUSUAL, strange & ~wrong)):
        found = cells[chosen]
        yield problems(
            index[chosen],
            name,
            "mismatch",
            verdict,
            value=found.values,
            reason=[
                f"{name} {shown(value)} does not fit the rest of its row: {usual}."
                for value, usual in zip(found.values, _usual(column, model, found), strict=True)
            ],
            cause=f"{name} out of step with its row",
            repair="blank" if verdict == ERROR else None,
            strength=z[chosen],
        )


def _extremes(column: _Column, cells: Cells, index: pd.Index) -> pd.DataFrame:
    """Values far beyond the rest both by difference and by ratio, so that a long tail is spared."""
    habits, name = column.habits, column.name
    low, high = np.quantile(
        column.sound[habits.measured(column.sound)]
        if habits.measured(column.sound).any()
        else column.sound,
        [0.05, 0.95],
    )
    beyond = []
    for scale in (np.asarray, habits.to_decades):
        values, (bottom, top) = scale(cells.values), scale(np.array([low, high]))
        beyond.append(np.maximum(values - top, bottom - values) / max(top - bottom, 1e-300))
    far = (beyond[0] > 1.2) & (beyond[1] > 0.6) & (high > low)
    usual = f"most values lie from {shown(low, 3)} to {shown(high, 3)}"
    sides = np.where(cells.values[far] > high, "high", "low")
    return problems(
        index[far],
        name,
        "extreme",
        UNUSUAL,
        value=cells.values[far],
        reason=[
            f"{name} {shown(v)} is very {side}: {usual}."
            for v, side in zip(cells.values[far], sides, strict=True)
        ],
        cause=[f"{name} very {side}" for side in sides],
        strength=1.6 + 3.3 * np.minimum(*beyond)[far],
    )


def _usual(column: _Column, model: SlipModel, cells: Cells) -> list[str]:
    who = "the usual value is" if model is column.alone else "similar rows have"
    return [
        f"{who} about {shown(value, 3)}" for value in column.habits.from_decades(cells.expected)
    ]
