"""What a value's group and time lead one to expect: a sum of medians, and the spread around it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import ndtri

DAY = 86_400
_WEEK, _YEAR = 7 * DAY, 365.2425 * DAY
_LEAST_IN_CELL = 5
_ROWS_PER_KNOT, _MOST_KNOTS = 12, 200
_BORROWED_ROWS = 12
_GROUP_STRIDE = 1000
_CYCLES = {
    "hour": 3 * DAY,
    "weekday": 4 * _WEEK,
    "hour of week": 4 * _WEEK,
    "season": 2.9 * _YEAR,
}
"""The span that it takes to tell each cycle from the trend."""


def places(groups: np.ndarray, times: pd.Series | None) -> pd.DataFrame:
    """Each row's group (−1 if it has none), its seconds, and its place in each cycle."""
    if times is None:
        return pd.DataFrame({"group": groups, "all": 0})
    stamps = times.to_numpy("datetime64[s]")
    seconds = np.where(np.isnat(stamps), 0, stamps.astype(np.int64))
    half_hours = seconds // 1800
    return pd.DataFrame(
        {
            "group": groups,
            "all": 0,
            "seconds": np.where(np.isnat(stamps), np.nan, seconds),
            "hour": half_hours % 48,
            "weekday": seconds // DAY % 7,
            "hour of week": half_hours % (7 * 48),
            "season": seconds.astype("datetime64[s]").astype("datetime64[M]").astype(int) % 12,
        }
    )


@dataclass(frozen=True)
class Profile:
    """An amount for each place in a cycle, shared by the groups or each group's ``own``."""

    cycle: str
    own: bool
    amounts: pd.Series

    @classmethod
    def learn(cls, cycle: str, own: bool, at: pd.DataFrame, rest: np.ndarray) -> "Profile":
        cells = pd.Series(rest).groupby(_keys(cycle, own, at))
        least = 1 if cycle == "all" else _LEAST_IN_CELL
        return cls(cycle, own, cells.median()[cells.size() >= least])

    @property
    def size(self) -> int:
        return len(self.amounts)

    def __call__(self, at: pd.DataFrame) -> np.ndarray:
        return self.amounts.reindex(_keys(self.cycle, self.own, at), fill_value=0.0).to_numpy()


@dataclass(frozen=True)
class Trend:
    """Lines through the medians of stretches of time, shared or each group's ``own``."""

    own: bool
    knots: dict[int, tuple[np.ndarray, np.ndarray]]
    cycle = "trend"

    @classmethod
    def learn(cls, own: bool, at: pd.DataFrame, rest: np.ndarray) -> "Trend":
        knots, every = {}, at["seconds"].to_numpy()
        for group, rows in _members(own, at).items():
            seconds = every[rows]
            count, span = min(len(rows) // _ROWS_PER_KNOT, _MOST_KNOTS), np.ptp(seconds)
            # A stretch outlasts the cycles in it, and an event of some days.
            longest = 3 * _WEEK if span > 9 * _WEEK else DAY if span > 3 * DAY else 0
            count = min(count, int(span // longest)) if longest else count
            if count < 2 or span == 0:
                continue
            parts = np.array_split(np.argsort(seconds), count)
            points = np.array([np.median([seconds[p], rest[rows[p]]], axis=1) for p in parts])
            x, first = np.unique(points[:, 0], return_index=True)
            if len(x) > 1:
                y = points[first, 1]
                ends = [2 * x[0] - x[1], 2 * x[-1] - x[-2]], [2 * y[0] - y[1], 2 * y[-1] - y[-2]]
                knots[group] = (
                    np.insert(x, [0, len(x)], ends[0]),
                    np.insert(y, [0, len(y)], ends[1]),
                )
        return cls(own, knots)

    @property
    def size(self) -> int:
        return sum(len(x) - 2 for x, _ in self.knots.values())

    def __call__(self, at: pd.DataFrame) -> np.ndarray:
        return self._along(at, self.knots)

    def doubt(self, at: pd.DataFrame) -> np.ndarray:
        """A line cuts the corner of a step or a peak, so it is less sure where it bends."""
        bends = {
            group: (x[2:-2], np.abs(np.diff(y[1:-1], 2)) / 6)
            for group, (x, y) in self.knots.items()
            if len(x) > 4
        }
        return self._along(at, bends)

    def _along(
        self, at: pd.DataFrame, lines: dict[int, tuple[np.ndarray, np.ndarray]]
    ) -> np.ndarray:
        amounts, seconds = np.zeros(len(at)), at["seconds"].to_numpy()
        for group, rows in _members(self.own, at).items():
            if group in lines:
                amounts[rows] = np.interp(seconds[rows], *lines[group])
        return amounts


@dataclass(frozen=True)
class Expectation:
    """``terms`` add up to the expected value, by ratio above ``knee`` if there is one.

    The spread is ``below`` or ``above``, times the exponential of each of ``spreads``, and never
    under the values' ``step``.
    """

    knee: float | None
    step: float
    terms: list[Profile | Trend]
    spreads: list[Profile]
    below: float = 1.0
    above: float = 1.0

    @classmethod
    def learn(cls, values: np.ndarray, at: pd.DataFrame) -> "Expectation":
        """By difference or by ratio, whichever makes the values likelier."""
        step = float(np.quantile(np.diff(np.unique(values)), 0.1))
        knees: list[float | None] = [None]
        if np.mean(values < 0) < 0.02:
            knees.append(max(step, float(np.quantile(values[values > 0], 0.5)) / 20))
        fits = [cls(knee, step, [], [])._fitted(values, at) for knee in knees]
        return min(fits, key=lambda fit: fit[0])[1]

    @property
    def cycles(self) -> set[str]:
        """What in time matters to the values."""
        return {term.cycle for term in self.terms} - {"all"}

    def scaled(self, values: np.ndarray) -> np.ndarray:
        return values if self.knee is None else np.arcsinh(values / self.knee)

    def unscaled(self, scaled: np.ndarray) -> np.ndarray:
        return scaled if self.knee is None else np.sinh(scaled) * self.knee

    def band(self, at: pd.DataFrame) -> np.ndarray:
        """Three rows, all `scaled`: what is expected, and a deviation below and above it."""
        middle = np.sum([term(at) for term in self.terms], axis=0)
        factor = np.exp(np.sum([spread(at) for spread in self.spreads], axis=0))
        least = self.scaled(np.abs(self.unscaled(middle)) + self.step / 2) - np.abs(middle)
        least = least + sum(term.doubt(at) for term in self.terms if isinstance(term, Trend))
        sides = (np.hypot(side * factor, least) for side in (self.below, self.above))
        return np.array([middle, *sides])

    def deviations(self, values: np.ndarray, band: np.ndarray) -> np.ndarray:
        off = self.scaled(values) - band[0]
        return off / np.where(off < 0, band[1], band[2])

    def limits(self, band: np.ndarray, reach: float) -> np.ndarray:
        """Three rows: expected, low and high. What is judged by ratio stays above zero."""
        ends = self.unscaled(band[0] + reach * np.array([0 * band[0], -band[1], band[2]]))
        return ends if self.knee is None else ends.clip(min=0)

    def _fitted(self, values: np.ndarray, at: pd.DataFrame) -> tuple[float, "Expectation"]:
        terms, rest = _terms(self.scaled(values), at)
        free = max(1 - sum(term.size for term in terms) / len(rest), 0.3)
        sizes = np.abs(rest).clip(max=3 * np.quantile(np.abs(rest), 0.9)) + 1e-12
        stretch = 0 if self.knee is None else np.log(np.hypot(values, self.knee)).mean()
        loss = np.log(sizes.mean() / free) + stretch
        spreads, relative = [], rest
        cycles = ["all"]
        if "seconds" in at:  # A month that is seen once would take an event for its own spread.
            cycles += ["hour", "season"] if np.ptp(at["seconds"]) > 1.9 * _YEAR else ["hour"]
        for cycle in cycles:
            spreads.append(_spread(cycle, at, relative))
            relative = relative / np.exp(spreads[-1](at))
        # The far quantiles let a long tail widen its own side.
        shares = np.array([0.16, np.clip(3 / len(rest), 0.025, 0.16)])
        below, above = (
            float(np.max(np.quantile(side * relative, shares) / ndtri(shares)).clip(min=0)) / free
            for side in (1, -1)
        )
        below, above = max(below, above / 2), max(above, below / 2)
        return loss, replace(self, terms=terms, spreads=spreads, below=below, above=above)


def _terms(values: np.ndarray, at: pd.DataFrame) -> tuple[list[Profile | Trend], np.ndarray]:
    """Backfitted medians, and what they leave. A term stays if it explains more than chance."""

    def learn(cycle: str, own: bool, rest: np.ndarray) -> Profile | Trend:
        if cycle == "trend":
            return Trend.learn(own, at, rest)
        return Profile.learn(cycle, own, at, rest)

    wanted = []
    if "seconds" in at:
        span = np.ptp(at["seconds"].to_numpy())
        cycles = [name for name in _CYCLES if span >= _CYCLES[name] and at[name].nunique() > 1]
        owners = (False, True) if at["group"].nunique() > 1 else (False,)
        wanted = [(cycle, own) for own in owners for cycle in ("trend", *cycles)]
    terms = {("all", True): learn("all", True, values)}
    rest = values - terms["all", True](at)
    for key in [*wanted, ("all", True), *wanted] if wanted else []:
        without = rest + terms[key](at) if key in terms else rest
        term = learn(*key, without)
        left, cap = without - term(at), 3 * np.quantile(np.abs(without), 0.9)
        before, after = (np.abs(part).clip(max=cap).mean() for part in (without, left))
        if key in terms or after < before * (0.99 - term.size / len(values)):
            terms[key], rest = term, left
    return list(terms.values()), rest


def _spread(cycle: str, at: pd.DataFrame, rest: np.ndarray) -> Profile:
    """The log of each group's or each place's share of the spread. Few rows borrow from all."""
    keys, sizes = _keys(cycle, cycle == "all", at), pd.Series(np.abs(rest))
    cap = 5 * np.maximum(sizes.groupby(keys).transform("median"), sizes.quantile(0.75))
    sizes = sizes.clip(upper=cap) + 1e-12
    cells = (sizes / sizes.mean()).groupby(keys)
    count, own = cells.size(), cells.mean()
    # A wide group is believed sooner than a narrow one, which would raise false alarms.
    borrowed = np.where(own > 1, 1, _BORROWED_ROWS)
    shrunk = np.log(own.clip(lower=0.01)) * count / (count + borrowed)
    return Profile(cycle, cycle == "all", shrunk + np.log1p(1 / count))


def _keys(cycle: str, own: bool, at: pd.DataFrame) -> np.ndarray:
    return at[cycle].to_numpy() + own * _GROUP_STRIDE * at["group"].to_numpy()


def _members(own: bool, at: pd.DataFrame) -> dict:
    return at.groupby("group").indices if own else {0: np.arange(len(at))}
