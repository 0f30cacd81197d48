"""Judge each measurement within its group, and against its season, weekday and hour."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mapcore import progress
from mapcore.quality.checks.expectation import Expectation, places
from mapcore.quality.numbers.habits import missing_codes
from mapcore.quality.problems import ERROR, UNUSUAL, problems, shown
from mapcore.quality.rows import Rows
from mapcore.quality.times import require_times, time_axis, time_style

USUAL, _ODD, _STRANGE, _SLIPPED = 2.5, 3.0, 5.0, 8.0
"""In deviations. An odd row counts only beside a strange one, or in a long run."""
_SAMPLE_ROWS = 30_000
_LEAST_ROWS, _LEAST_IN_GROUP, _LEAST_DISTINCT = 12, 4, 6
_BRIDGED_ROWS, _LONG_RUN = 3, 6
_SLIPS = {-1.0: "sign"} | {
    10.0**power: "unit" if abs(power) == 3 else "decimal point" for power in (-3, -2, -1, 1, 2, 3)
}


@dataclass(frozen=True)
class ContextCheck:
    """An expectation for each column. ``groups`` has the hashes of those large enough to judge."""

    groups: pd.Index
    columns: dict[str, Expectation]
    codes: dict[str, list[float]]
    style: str = ""

    @classmethod
    def learn(cls, rows: Rows) -> "ContextCheck":
        if not (rows.by or rows.time):
            return cls(pd.Index([]), {}, {})
        sample = rows.sample(_SAMPLE_ROWS)
        times = require_times(sample.frame[rows.time]) if rows.time else None
        sizes = _hashes(sample).value_counts()
        style = "" if times is None else time_style(times)
        check = cls(sizes.index[sizes >= _LEAST_IN_GROUP], {}, {}, style)
        at = check.places(sample, times)
        names = [name for name in rows.named("number") if name not in (*rows.by, rows.time)]
        columns, codes = {}, {}
        for name in progress.track(names):
            values = sample.frame[name].to_numpy(float, na_value=np.nan)
            codes[name] = missing_codes(values[np.isfinite(values)])
            known = _known(values, codes[name], at)
            if known.sum() >= _LEAST_ROWS and len(np.unique(values[known])) >= _LEAST_DISTINCT:
                columns[name] = Expectation.learn(values[known], at[known])
        return replace(check, columns=columns, codes=codes)

    def places(self, rows: Rows, times: pd.Series | None) -> pd.DataFrame:
        return places(self.groups.get_indexer(_hashes(rows)), times)

    def find(self, rows: Rows) -> Iterator[pd.DataFrame]:
        columns = {name: model for name, model in self.columns.items() if rows.by or model.cycles}
        if not columns:
            return
        times = time_axis(rows.frame[rows.time]) if rows.time else None
        at = self.places(rows, times)
        if times is not None:
            at = at.assign(time=times.to_numpy()).sort_values(["group", "seconds"])
        for name in progress.track(columns):
            values = rows.frame[name].to_numpy(float, na_value=np.nan)[at.index]
            known = _known(values, self.codes[name], at)
            if len(found := _departures(columns[name], values[known], at[known])):
                yield from self._worded(rows, name, found)

    def _worded(self, rows: Rows, name: str, found: pd.DataFrame) -> Iterator[pd.DataFrame]:
        labels = rows.frame[list(rows.by)].iloc[found.index].itertuples(index=False)
        groups = [", ".join(map(_named, rows.by, label)) for label in labels]
        found["where"] = [f" for {group}" for group in groups] if rows.by else ""
        found["side"] = np.where(found["z"] > 0, "high", "low")
        found["when"] = found["period"] = ""
        timed = bool(self.columns[name].cycles)
        if timed:
            word = "on" if "day" in self.style else "in"
            found["when"] = [f" {word} {self.style.format(time)}" for time in found["time"]]
            first, last = (found.groupby("run")["when"].transform(end) for end in ("first", "last"))
            period = " from" + first.str[3:] + " to" + last.str[3:]
            found["period"] = first.where(first == last, period)
        usual = "the usual range at such a time is" if timed else "its usual range is"
        for factor, part in found.groupby("factor"):
            lines = list(part.itertuples())
            ranges = [f"{usual} {_range(line.low, line.high)}" for line in lines]
            verdict, kind, fits = UNUSUAL, "odd for its time" if timed else "odd in its group", None
            claims = ("is " + part["side"]).tolist()
            cause = name + " " + part["side"] + part["where"] + part["period"]
            if factor != 1:
                verdict, kind = ERROR, _SLIPS[factor]
                fits = [float(shown(value * factor)) for value in part["value"]]
                ranges = [
                    f"{r}, so {shown(v)} would fit" for r, v in zip(ranges, fits, strict=True)
                ]
                claims = [f"looks {_slip_words(factor)}"] * len(part)
                cause = f"{name} {_slip_words(factor)}"
            yield problems(
                rows.frame.index[part.index],
                name,
                kind,
                verdict,
                value=part["value"],
                suggestion=fits,
                reason=[
                    f"{name} {shown(line.value)}{line.when} {claim}{line.where}: {words}."
                    for line, claim, words in zip(lines, claims, ranges, strict=True)
                ],
                cause=cause,
                strength=part["z"].abs(),
            )


def _departures(model: Expectation, values: np.ndarray, at: pd.DataFrame) -> pd.DataFrame:
    """The rows that stand out, each with its ``run`` and the ``factor`` that would undo a slip."""
    band = model.band(at)
    z = model.deviations(values, band)
    odd = np.flatnonzero(np.abs(z) > _ODD)
    found = at.iloc[odd].assign(value=values[odd], z=z[odd], run=odd, factor=1.0)
    band = band[:, odd]
    _, low, high = model.limits(band, USUAL)
    if model.cycles and len(odd):
        pace = np.diff(np.unique(at["seconds"])[:10_000])
        pause = 2 * _BRIDGED_ROWS * np.quantile(pace, 0.9) if len(pace) else 0
        joined = (found["run"].diff() <= _BRIDGED_ROWS) & (found["seconds"].diff() <= pause)
        joined &= (found["group"].diff() == 0) & (np.sign(found["z"]).diff() == 0)
        found["run"] = (~joined).cumsum()
    runs = found["z"].abs().groupby(found["run"])
    # A slip befalls one row, and only a narrow range can tell it from an event.
    narrow = (low * high > 0) & (np.abs(high - low) < np.abs(high + low) / 2)
    suspect = narrow & (runs.transform("size") == 1) & (found["z"].abs() > _SLIPPED)
    for factor in _SLIPS:
        fits = np.abs(model.deviations(values[odd] * factor, band)) < USUAL
        found.loc[suspect & fits, "factor"] = factor
    stands_out = (runs.transform("max") > _STRANGE) | (runs.transform("size") >= _LONG_RUN)
    return found.assign(low=low, high=high)[stands_out]


def _hashes(rows: Rows) -> pd.Series:
    """Of each row's group. A block may hold as decimals what the sample had as whole numbers."""
    if not rows.by:
        return pd.Series(0, rows.frame.index)
    labels = rows.frame[list(rows.by)]
    labels = labels.astype(dict.fromkeys(labels.select_dtypes("number"), float))
    return pd.util.hash_pandas_object(labels, index=False)


def _known(values: np.ndarray, codes: list[float], at: pd.DataFrame) -> np.ndarray:
    placed = (at["group"] >= 0) & at.notna().all(axis=1)
    return np.isfinite(values) & ~np.isin(values, codes) & placed.to_numpy()


def _named(column: str, label: object) -> str:
    if pd.isna(label):
        return f"a blank {column}"
    return f"{column} {shown(label) if isinstance(label, float) else label}"


def _range(low: float, high: float) -> str:
    places = 1 - int(np.floor(np.log10(max(high - low, 1e-12))))
    return f"{shown(round(low, places) + 0.0)} to {shown(round(high, places) + 0.0)}"


def _slip_words(factor: float) -> str:
    if factor < 0:
        return "to have the wrong sign"
    return f"{shown(max(factor, 1 / factor))} times too {'small' if factor > 1 else 'large'}"
