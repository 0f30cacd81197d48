"""Which columns could give rows a context, and a column's values against what time leads to."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from mapcore.errors import InputError
from mapcore.io import Table
from mapcore.quality.checks.in_context import USUAL, ContextCheck
from mapcore.quality.result import CheckResult
from mapcore.quality.rows import Rows
from mapcore.quality.times import time_axis

_SAMPLE_ROWS, _MOST_COLUMNS = 2_000, 30
_LEAST_EXPLAINED = 0.1
_TIME_NAME = re.compile(r"year|date|time|^yr$|jahr|année|año", re.IGNORECASE)


def suggest_context(table: Table) -> tuple[list[str], list[str]]:
    """Likely columns for ``by``, and likely ones for ``time``, the best first."""
    rows = Rows.of(table).sample(_SAMPLE_ROWS)
    frame = rows.frame
    dated = rows.named("date") + [n for n in rows.types if _TIME_NAME.search(n)]
    axes = {name: time_axis(frame[name]) for name in dict.fromkeys(dated[:_MOST_COLUMNS])}
    times = [
        name
        for name, axis in axes.items()
        if axis.count() > 0.9 * frame[name].count() and axis.nunique() >= 5
    ]
    times.sort(key=lambda name: (rows.types[name] != "date", -axes[name].count()))
    ranks = frame[[n for n in rows.named("number") if n not in times][:_MOST_COLUMNS]].rank()
    names = [name for name in rows.named("category", "identifier") if name not in times]
    shares = {name: _explained(ranks, frame[name]) for name in names[:_MOST_COLUMNS]}
    groups = [name for name in shares if shares[name] >= _LEAST_EXPLAINED]
    return sorted(groups, key=lambda name: -shares[name]), times


def _explained(ranks: pd.DataFrame, labels: pd.Series) -> float:
    """The largest share of a column's variance that lies between the groups, beyond chance."""
    count = labels.nunique()
    if ranks.empty or not 2 <= count <= labels.count() / 5:
        return 0.0
    within = (ranks - ranks.groupby(labels, observed=True).transform("mean")).var()
    return float((1 - within / ranks.var() / (1 - count / labels.count())).max())


def timeline(result: CheckResult, column: str) -> pd.DataFrame:
    """A column in order of time: row, time, value, expected, low and high.

    With ``by`` there is a ``group`` too. The last three are missing where rows are too few.
    """
    if result.time is None:
        raise InputError("A timeline needs dates. Check the table again with a column for time.")
    rows = Rows.of(result.table, result.by, result.time)
    if column not in rows.named("number"):
        raise InputError(f"'{column}' is no column of numbers. Choose one for the timeline.")
    check = ContextCheck.learn(replace(rows, types={column: "number"}))
    times = time_axis(rows.frame[result.time])
    values = rows.frame[column].to_numpy(float, na_value=np.nan)
    line = pd.DataFrame({"row": rows.frame.index, "time": times.to_numpy(), "value": values})
    limits = np.full((3, len(line)), np.nan)
    if model := check.columns.get(column):
        at = check.places(rows, times)
        limits = np.where(at["group"] >= 0, model.limits(model.band(at), USUAL), np.nan)
    line[["expected", "low", "high"]] = limits.T
    if result.by:
        first, *others = (rows.frame[name].astype("str").fillna("") for name in result.by)
        line["group"] = (first.str.cat(others, sep=", ") if others else first).to_numpy()
    return line.dropna(subset=["time", "value"]).sort_values(["time", "row"], ignore_index=True)
