"""Everything that is learned of one column of numbers."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mapcore.quality.numbers.habits import Habits
from mapcore.quality.numbers.predictor import Predictor
from mapcore.quality.numbers.slips import Cells, SlipModel

LEAST_ROWS = 8
_LEAST_ROWS_FOR_TREES = 20
_RANK_POINTS = 300


@dataclass(frozen=True)
class ColumnModel:
    """A column's mixture ``alone``, and ``in_row`` if the rest of the row tells more.

    ``sound`` has the values that are no slips by the column alone, sorted, and ``middle`` is their
    median in decades.
    """

    name: str
    habits: Habits
    alone: SlipModel
    middle: float
    sound: np.ndarray
    predictor: Predictor | None = None
    in_row: SlipModel | None = None

    @classmethod
    def learn(cls, name: str, values: np.ndarray) -> "ColumnModel | None":
        """The column alone. None if it has too few values to have habits."""
        if len(values) < LEAST_ROWS or np.isin(values, (0, 1)).all() or np.ptp(values) == 0:
            return None
        habits = Habits.learn(name, values)
        measured = values[habits.measured(values)]
        measured = measured if len(measured) else np.abs(values[values != 0])
        middle = float(np.median(habits.to_decades(measured)))
        cells = Cells.around(middle, measured)
        model = SlipModel.learn(name, habits, cells)
        slipped = measured[model.odds(cells).sum(axis=1) > 1]
        return cls(name, habits, model, middle, np.sort(values[~np.isin(values, slipped)]))

    def with_row(
        self, cells: pd.Series, ranks: pd.DataFrame, groups: pd.DataFrame
    ) -> "ColumnModel":
        """The same, with what the other columns say of it, if that beats its own median."""
        habits, others = self.habits, ranks.drop(columns=self.name)
        measured = habits.measured(cells.to_numpy())
        odd = measured & ~cells.isin(self.sound)
        taught = measured & (~odd | _shared_by_a_group(odd, groups)).to_numpy()
        if taught.sum() < _LEAST_ROWS_FOR_TREES or cells[taught].nunique() < 3:
            return self
        target = habits.to_decades(cells[taught])
        if not (predictor := Predictor.learn(target, others[taught], groups[taught])):
            return self
        values = cells[measured].to_numpy()
        in_row = Cells(values, *predictor.expect(others[measured], groups[measured]))
        by_row, by_median = (
            np.abs(habits.to_decades(values) - expected).clip(max=0.5).mean()
            for expected in (in_row.expected, self.middle)
        )
        if by_row > 0.9 * by_median:
            return self
        return replace(self, predictor=predictor, in_row=SlipModel.learn(self.name, habits, in_row))

    def is_common(self, values: np.ndarray) -> np.ndarray:
        first, last = self.sound.searchsorted(values), self.sound.searchsorted(values, "right")
        return last - first >= max(5, 0.003 * len(self.sound))

    def ranks(self, values: np.ndarray) -> np.ndarray:
        """From −0.5 to 0.5 among the sound values, so that no slip has a long lever."""
        points = np.unique(self.sound[:: max(1, len(self.sound) // _RANK_POINTS)])
        shares = np.searchsorted(self.sound, points) / len(self.sound)
        return np.interp(values, points, shares - 0.5)


def _shared_by_a_group(odd: pd.Series, groups: pd.DataFrame) -> pd.Series:
    """The rows of any category in which odd values are common, and so perhaps its nature."""
    shared = pd.Series(False, odd.index)
    for name in groups if odd.sum() > 2 else ():
        by_group = odd.groupby(groups[name], observed=True)
        common = by_group.transform("mean") > 0.25 + odd.mean()
        shared |= common & (by_group.transform("sum") > 2)
    return shared
