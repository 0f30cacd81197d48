"""Each kind of finding on a measurement: when it is made, and its words."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from mapcore.quality.numbers.column import ColumnModel
from mapcore.quality.numbers.slips import Cells, SlipModel
from mapcore.quality.problems import ERROR, UNUSUAL, problems, shown

SURE_ODDS = 4.0
_FITTING, _STRANGE, _CONTRADICTED, _IMPOSSIBLE = 4, 7, 10, 25
"""In scales from what is expected."""


def coded(cells: pd.Series, code: float) -> pd.DataFrame:
    name = str(cells.name)
    return problems(
        cells.index[cells.eq(code).fillna(False)],
        name,
        "missing code",
        ERROR,
        value=code,
        reason=f"{name} {shown(code)} lies far from all real values, like a code for missing.",
        cause=f"{name} {shown(code)}, a code for missing",
        repair="blank",
        strength=50,
    )


def off_scale(
    column: ColumnModel, cells: pd.Series, rare_negatives: pd.Series
) -> Iterator[pd.DataFrame]:
    """Zeros and negatives that have no place. ``rare_negatives`` counts each row's."""
    name, habits = column.name, column.habits
    sound = column.sound[column.sound != 0] if habits.shuns_zero else column.sound
    usual = _range(*np.quantile(sound, [0.05, 0.95], method="nearest"))
    if habits.shuns_zero:
        yield problems(
            cells.index[cells == 0],
            name,
            "zero",
            ERROR,
            value=0.0,
            reason=f"{name} is 0, while {usual}.",
            cause=f"{name} 0",
            repair="blank",
            strength=30,
        )
    negative = cells[cells < habits.floor]
    refund = rare_negatives[negative.index] > 1  # which is negative in every amount
    fits = -negative <= 1.5 * column.sound[-1]
    for verdict, chosen, repair in (
        (ERROR, ~refund & fits, "set"),
        (ERROR, ~refund & ~fits, "blank"),
        (UNUSUAL, refund, None),
    ):
        if len(found := negative[chosen]):
            yield problems(
                found.index,
                name,
                "sign",
                verdict,
                value=found,
                suggestion=-found if repair == "set" else None,
                reason=[f"{name} {shown(value)} is negative, while {usual}." for value in found],
                cause=f"{name} negative",
                repair=repair,
                strength=20,
            )


def slips(
    column: ColumnModel, model: SlipModel, cells: Cells, index: pd.Index
) -> Iterator[pd.DataFrame]:
    """Cells that a slip explains far better than chance does."""
    suspect = model.suspects(cells)
    cells, index = cells[suspect], index[suspect]
    name, habits, odds = column.name, column.habits, model.odds(cells)
    sure, likeliest = odds.sum(axis=1) > SURE_ODDS, odds.argmax(axis=1)
    for j in np.unique(likeliest[sure]):
        slip = model.slips[j]
        right = slip.undo(cells.values)
        chosen = sure & (likeliest == j) & (np.abs(model.deviations(cells, right)) < _FITTING)
        # Only a close relation can tell a slip from a common value, or from a natural tail.
        either_sign = slip.factor < 0 and habits.low < 0 < habits.high
        towards_zero = slip.factor == 10 and not habits.shuns_zero
        doubtful = column.is_common(cells.values) | either_sign | towards_zero
        chosen &= ~doubtful | (np.abs(model.deviations(cells)) > _CONTRADICTED)
        if slip.names:  # A converted unit has no more places than its column.
            right = right.round(2 if habits.decimals is None else habits.decimals)
        wrong, fitting = cells[chosen], [float(shown(value)) for value in right[chosen]]
        yield problems(
            index[chosen],
            name,
            slip.kind,
            ERROR,
            value=wrong.values,
            suggestion=fitting,
            reason=[
                f"{name} {shown(value)} looks {slip.words}: {usual}, so {shown(fit)} would fit."
                for value, fit, usual in zip(
                    wrong.values, fitting, _expected(column, model, wrong), strict=True
                )
            ],
            cause=f"{name} {slip.words}",
            strength=2 * np.log1p(odds[chosen, j]),
        )


def mismatches(
    column: ColumnModel, model: SlipModel, cells: Cells, index: pd.Index, n_rows: int
) -> Iterator[pd.DataFrame]:
    """Cells that their row contradicts: errors only where all but a few of ``n_rows`` agree."""
    z, scales, name = np.abs(model.deviations(cells)), model.scales(cells), column.name
    strange = (model.tail(z) * max(n_rows, 1000) < 0.5) & (z > _STRANGE) & (z * scales > 0.1)
    close = scales < 0.2 * column.alone.scales(Cells.around(column.middle, cells.values))
    holds = np.sum(z > _CONTRADICTED) <= max(2, 0.01 * n_rows)
    wrong = close & holds & (z > _IMPOSSIBLE) & (z * scales > 0.3)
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
                for value, usual in zip(found.values, _expected(column, model, found), strict=True)
            ],
            cause=f"{name} out of step with its row",
            repair="blank" if verdict == ERROR else None,
            strength=z[chosen],
        )


def extremes(column: ColumnModel, values: np.ndarray, index: pd.Index) -> Iterator[pd.DataFrame]:
    """Values far beyond the rest both by difference and by ratio, so that a long tail is spared."""
    habits, name = column.habits, column.name
    sound = column.sound[habits.measured(column.sound)]
    ends = np.quantile(sound if len(sound) else column.sound, [0.05, 0.95])
    by_difference, by_ratio = (
        np.maximum(cells - top, bottom - cells) / (top - bottom or np.inf)
        for cells, (bottom, top) in ((values, ends), map(habits.to_decades, (values, ends)))
    )
    far = (by_difference > 1.2) & (by_ratio > 0.6)
    gross = (by_difference > 4) & (by_ratio > 2) & ~column.is_common(values)
    # In a column whose tail is long, or that has many such values, even these may be right.
    between = np.sum((by_difference > 0.5) & ~gross)
    gross &= between <= 1 + 0.005 * len(values) and gross.sum() <= 0.03 * len(values)
    for verdict, chosen in ((ERROR, gross), (UNUSUAL, far & ~gross)):
        found, word = values[chosen], "far too" if verdict == ERROR else "very"
        sides = np.where(found > ends[1], f"{word} high", f"{word} low")
        pairs = zip(found, sides, strict=True)
        yield problems(
            index[chosen],
            name,
            "extreme",
            verdict,
            value=found,
            reason=[f"{name} {shown(value)} is {side}: {_range(*ends)}." for value, side in pairs],
            cause=[f"{name} {side}" for side in sides],
            repair="blank" if verdict == ERROR else None,
            # A bell curve's 5% and 95% points lie 1.6 deviations from its middle.
            strength=1.6 + 3.3 * np.minimum(by_difference, by_ratio)[chosen],
        )


def _range(low: float, high: float) -> str:
    digits = 3 if shown(low, 3) != shown(high, 3) and high - low > abs(high) / 10 else 6
    return f"most values lie from {shown(low, digits)} to {shown(high, digits)}"


def _expected(column: ColumnModel, model: SlipModel, cells: Cells) -> list[str]:
    who = "the usual value is" if model is column.alone else "similar rows have"
    values = column.habits.from_decades(cells.expected)
    return [f"{who} about {shown(value, 4 if 1000 <= value < 3000 else 3)}" for value in values]
