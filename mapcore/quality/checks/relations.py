"""Rows that break an equation or an order that the other rows obey, and the cell to blame."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd

from mapcore.quality.checks.equations import LEAST_ROWS, Columns, Equation, discover, step_of
from mapcore.quality.problems import ERROR, RELATION, UNUSUAL, problems, shown
from mapcore.quality.rows import Rows

_SAMPLE_ROWS, _MOST_COLUMNS = 3_000, 40
_BROKEN, _PLAINLY = 3, 10
"""In multiples of what rounding explains."""
_RARE = 0.03
_BOUNDS = {"min": "max", "minimum": "maximum", "low": "high", "lower": "upper", "lo": "hi"}


@dataclass(frozen=True)
class RelationCheck:
    """``equations`` says of each whether it is strict; ``orders`` has pairs of lower and upper."""

    equations: dict[Equation, bool]
    orders: list[tuple[str, str]]
    steps: dict[str, float]
    ordered: Columns

    @classmethod
    @np.errstate(all="ignore")
    def learn(cls, rows: Rows) -> "RelationCheck":
        columns = _columns(rows.sample(_SAMPLE_ROWS), rows.named("number")[: 2 * _MOST_COLUMNS])
        ordered = {name: np.sort(cells[np.isfinite(cells)]) for name, cells in columns.items()}
        varied = [n for n, v in ordered.items() if len(v) >= LEAST_ROWS and len(np.unique(v)) > 2]
        columns = {name: columns[name] for name in varied[:_MOST_COLUMNS]}
        steps = {name: step_of(cells) for name, cells in columns.items()}
        found = discover(columns, steps) if len(columns) > 1 else []
        strict = {equation: _is_strict(equation, columns, steps) for equation in found}
        return cls(strict, list(_orders(columns)), steps, ordered)

    def find(self, rows: Rows) -> Iterator[pd.DataFrame]:
        used = {name for equation in self.equations for name in equation.names}
        columns = _columns(rows, list(used.union(*self.orders)))
        if self.equations:
            yield from self._broken(columns, rows.frame.index)
        for pair in self.orders:
            yield from self._reversed(pair, columns, rows.frame.index)

    @np.errstate(all="ignore")
    def _broken(self, columns: Columns, index: pd.Index) -> list[pd.DataFrame]:
        broken = np.zeros(len(index), bool)
        for equation in self.equations:
            broken |= equation.misses(columns, self.steps) > _BROKEN
        if not broken.any():
            return []
        cells, index = {name: values[broken] for name, values in columns.items()}, index[broken]
        misses = {equation: equation.misses(cells, self.steps) for equation in self.equations}
        suspects = pd.concat(
            self._suspects(equation, name, cells, misses)
            for equation in self.equations
            for name in equation.names
        ).sort_values("score", ascending=False, kind="stable")
        rivals = suspects.drop_duplicates(["at", "name"])
        blamed = rivals.drop_duplicates("at").set_index("at")
        second = rivals[rivals.duplicated("at")].groupby("at")["score"].first()
        blamed["sure"] &= blamed["score"] - second >= 0.5
        return [
            problems(
                index[part.index],
                name,
                RELATION,
                ERROR if sure else UNUSUAL,
                value=part["value"],
                suggestion=part["fit"].astype(object).where(np.isfinite(part["fit"]), None),
                reason=[
                    f"{name} {shown(value)} breaks {words}, which nearly all rows obey"
                    + (f": {shown(fit)} would fit." if np.isfinite(fit) else ".")
                    for value, fit in zip(part["value"], part["fit"], strict=True)
                ],
                cause=f"{name} breaks {words}",
                strength=3 + 2 * np.log(part["miss"]),
            )
            for (name, words, sure), part in blamed.groupby(["name", "words", "sure"])
        ]

    def _suspects(
        self, equation: Equation, name: str, cells: Columns, misses: dict[Equation, np.ndarray]
    ) -> pd.DataFrame:
        """The case against one cell of each row that breaks the equation."""
        value, exact, step = cells[name], equation.implied(name, cells), self.steps[name]
        fit = exact.round(round(-np.log10(step)) if step else 10) + 0.0
        mended = cells | {name: fit}
        score = 2 * (self._rarity(name, value) - self._rarity(name, fit))
        for other in (other for other in self.equations if name in other.names):
            score += 6 * (other.misses(mended, self.steps) <= 1) - 6 * (misses[other] <= 1)
        slipped = np.zeros(len(value), bool)
        for factor in (-1, 10, 100, 1000, 0.1, 0.01, 0.001):
            undone = value * factor
            fits = equation.misses(cells | {name: undone}, self.steps) <= 1
            fits &= _on_step(undone, step) & (undone != 0)
            slipped |= fits
            fit = np.where(fits & (factor < 1), undone.round(10), fit)
        # A derived column is the likeliest to be stale. Either side of a ratio may be derived.
        derived = name == equation.target and len(equation.terms) > 1
        score += 3 * slipped + derived
        # A factor that comes out even is no coincidence.
        if step and equation.factor is not None and len(equation.terms) > 1:
            score += 2 * (derived | _on_step(exact, step))
        sure = slipped | (self.equations[equation] & (misses[equation] > _PLAINLY))
        case = {"value": value, "fit": fit, "score": score, "miss": misses[equation]}
        found = pd.DataFrame(case).assign(name=name, words=str(equation))
        found["sure"] = sure & np.isfinite(fit)
        return found[found["miss"] > _BROKEN].reset_index(names="at")

    def _reversed(
        self, pair: tuple[str, str], columns: Columns, index: pd.Index
    ) -> Iterator[pd.DataFrame]:
        lower, upper = pair
        at = np.flatnonzero(columns[lower] > columns[upper])
        low_is_odder = self._rarity(lower, columns[lower][at]) >= self._rarity(
            upper, columns[upper][at]
        )
        for name, other, word, rows in (
            (lower, upper, "above", at[low_is_odder]),
            (upper, lower, "below", at[~low_is_odder]),
        ):
            yield problems(
                index[rows],
                name,
                RELATION,
                ERROR,
                value=columns[name][rows],
                reason=[
                    f"{name} {shown(value)} is {word} {other} {shown(bound)}, "
                    f"while nearly all rows have {lower} ≤ {upper}."
                    for value, bound in zip(columns[name][rows], columns[other][rows], strict=True)
                ],
                cause=f"{name} {word} {other}",
                strength=8,
            )

    def _rarity(self, name: str, values: np.ndarray) -> np.ndarray:
        """From 0 in the middle of a column, rising only towards its ends."""
        known = self.ordered[name]
        beyond = np.minimum(
            np.searchsorted(known, values, "right"), len(known) - np.searchsorted(known, values)
        )
        return -np.log10(np.minimum(10 * (beyond + 0.5) / len(known), 1))


def _on_step(values: np.ndarray, step: float) -> np.ndarray:
    return np.abs(values / step - np.rint(values / step)) < 1e-6 if step else np.isfinite(values)


def _columns(rows: Rows, names: list[str]) -> Columns:
    columns = {name: rows.frame[name].to_numpy(float, na_value=np.nan) for name in names}
    return {name: np.where(np.isinf(cells), np.nan, cells) for name, cells in columns.items()}


def _is_strict(equation: Equation, columns: Columns, steps: dict[str, float]) -> bool:
    """Whether breaks are rare and plain. Many slight ones show a term that the table lacks."""
    misses = equation.misses(columns, steps)
    misses = misses[np.isfinite(misses)]
    slight, plain = np.sum((misses > 1.01) & (misses <= _PLAINLY)), np.sum(misses > _PLAINLY)
    copy = equation.factor == 1 and len(equation.terms) == 1  # as ordered and delivered are
    rare = plain <= max(1, _RARE / 2 * len(misses))
    return bool(rare and not copy and slight <= max(plain / 3, 0.002 * len(misses)))


def _orders(columns: Columns) -> Iterator[tuple[str, str]]:
    """Pairs that are named as the bounds of one thing, and that nearly all rows keep in order."""
    words = {name: re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", name) for name in columns}
    words = {name: [word.lower() for word in parts] for name, parts in words.items()}
    for lower, upper in permutations(columns, 2):
        if words[lower] != words[upper] == [_BOUNDS.get(word, word) for word in words[lower]]:
            gaps = columns[upper] - columns[lower]
            if np.sum(gaps > 0) >= LEAST_ROWS and np.sum(gaps < 0) <= max(
                1, _RARE * np.sum(gaps > 0)
            ):
                yield lower, upper
