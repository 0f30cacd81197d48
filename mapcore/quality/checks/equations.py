"""Discover the sums, products and fixed ratios that nearly all rows obey to within rounding."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from mapcore.quality.numbers.habits import on_grid
from mapcore.quality.problems import shown

LEAST_ROWS = 20
_HOLDS = 0.93
_PROBED_ROWS, _MOST_TERMS, _MOST_TRIED, _MOST_EQUATIONS = 40, 12, 300, 30
_PRECISION = 1e-6
Columns = dict[str, np.ndarray]


@dataclass(frozen=True)
class Equation:
    """``target`` is the sum of ``terms``, or with a ``factor``, that times their product."""

    target: str
    terms: tuple[str, ...]
    factor: float | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return (self.target, *self.terms)

    def __str__(self) -> str:
        if self.factor is None:
            return f"{self.target} = {' + '.join(self.terms)}"
        factors = self.terms if self.factor == 1 else (shown(self.factor, 6), *self.terms)
        return f"{self.target} = {' × '.join(factors)}"

    def implied(self, name: str, columns: Columns) -> np.ndarray:
        """What the other cells make this one."""
        others = [columns[term] for term in self.terms if term != name]
        if self.factor is None:
            total = np.asarray(sum(others))
            return total if name == self.target else columns[self.target] - total
        product = self.factor * np.prod(others, axis=0)
        return product if name == self.target else columns[self.target] / product

    def misses(self, columns: Columns, steps: dict[str, float]) -> np.ndarray:
        """How far off each row is, where 1 is the most that rounding explains."""
        implied, slack = self.implied(self.target, columns), steps[self.target] / 2
        for term in self.terms:
            if self.factor is None:
                slack += steps[term] / 2
            elif steps[term] < 1 or len(self.terms) == 1:  # A whole multiplier is a count.
                others = np.prod([columns[name] for name in self.terms if name != term], axis=0)
                slack = slack + np.abs(self.factor * others) * steps[term] / 2
        size = sum(np.abs(columns[term]) for term in self.terms) if self.factor is None else implied
        return np.abs(columns[self.target] - implied) / (slack + _PRECISION * np.abs(size) + 1e-12)


def step_of(values: np.ndarray) -> float:
    """The last decimal place that a column is written to, or 0 if it has over six."""
    values = values[np.isfinite(values) & (values != 0)]
    return next((10.0**-d for d in range(7) if on_grid(values, d).mean() >= 0.95), 0.0)


def discover(columns: Columns, steps: dict[str, float]) -> list[Equation]:
    """The simplest first, and none whose columns include all those of another."""
    found: list[Equation] = []
    for tried, equation in enumerate(_candidates(columns, steps)):
        if tried == _MOST_TRIED or len(found) == _MOST_EQUATIONS:
            break
        known = any(set(other.names) <= set(equation.names) for other in found)
        if not known and _holds(equation, columns, steps):
            found.append(equation)
    return found


def _holds(equation: Equation, columns: Columns, steps: dict[str, float]) -> bool:
    """Whether nearly all rows obey, and would not if any one column were shuffled."""
    whole = np.isfinite([columns[name] for name in equation.names]).all(axis=0)
    whole &= columns[equation.target] != 0
    cells = {name: columns[name][whole] for name in equation.names}
    if whole.sum() < LEAST_ROWS or (share := np.mean(equation.misses(cells, steps) <= 1)) < _HOLDS:
        return False
    shuffle = np.random.default_rng(0).permutation
    chance = [np.mean(equation.misses(cells | {n: shuffle(cells[n])}, steps) <= 1) for n in cells]
    return bool(chance[0] < 0.5 and max(chance) < share - 0.05)


def _candidates(columns: Columns, steps: dict[str, float]) -> Iterator[Equation]:
    """Equations that most of a few rows obey."""
    names, table = np.array(list(columns), object), np.array(list(columns.values()))
    fullest = np.random.default_rng(0).permutation(table.shape[1])
    fullest = fullest[np.argsort(np.isnan(table).sum(axis=0)[fullest], kind="stable")]
    probe = table[:, fullest[:_PROBED_ROWS]]
    half = np.array([steps[name] / 2 for name in names])[:, None] + _PRECISION * np.abs(probe)

    def targets(terms: list[int], implied: np.ndarray, slack: np.ndarray) -> list[int]:
        obeyed = (np.abs(probe - implied) <= half + slack).sum(axis=1)
        whole = np.isfinite(probe - implied).sum(axis=1)
        return [int(t) for t in np.flatnonzero(obeyed > 0.75 * whole) if t not in terms]

    pairs = [list(pair) for pair in combinations(range(len(names)), 2)]
    for a, b in pairs:
        ratios = probe[b] / probe[a]
        ratios = np.sort(ratios[np.isfinite(ratios) & (ratios != 0)])
        factor = ratios[len(ratios) // 2] if len(ratios) else np.nan
        if b in targets([a], factor * probe[a], 2 * abs(factor) * half[a] + half[b]):
            yield from _ratios(names[b], names[a], columns)
    for a, b in pairs:
        for target in targets([a, b], probe[a] + probe[b], half[a] + half[b]):
            yield Equation(names[target], (names[a], names[b]))
        slack = np.abs(probe[a]) * half[b] + np.abs(probe[b]) * half[a]
        for factor in (1.0, 0.01, 0.001):
            for target in targets([a, b], factor * probe[a] * probe[b], factor * slack):
                yield Equation(names[target], (names[a], names[b]), factor)
    sizes = range(3, _MOST_TERMS + 1)
    for run in (list(range(i, i + n)) for n in sizes for i in range(len(names) - n + 1)):
        for target in targets(run, probe[run].sum(axis=0), half[run].sum(axis=0)):
            yield Equation(names[target], tuple(names[run]))


def _ratios(target: str, term: str, columns: Columns) -> Iterator[Equation]:
    """With a round factor if that serves. The largest rows tell it best."""
    ratios, sizes = columns[target] / columns[term], np.abs(columns[term])
    known = np.isfinite(ratios) & (ratios != 0)
    factor = float(np.median(ratios[known & (sizes >= np.median(sizes[known]))]))
    rounded, inverse = (float(shown(value, 3)) for value in (factor, 1 / factor))
    if abs(rounded / factor - 1) < 1e-4:
        yield Equation(target, (term,), rounded)
    if abs(inverse * factor - 1) < 1e-4:
        yield Equation(term, (target,), inverse)
    yield Equation(target, (term,), factor)
