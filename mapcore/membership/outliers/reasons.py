"""Why a row is strange or in between, in a sentence or a table."""

import math
from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mapcore.membership.concepts import Concepts, NumericConcepts, is_informative
from mapcore.membership.outliers.evidence import NO_CLASH, WAYS, Evidence
from mapcore.membership.outliers.model import OutlierModel
from mapcore.membership.scores import row_blocks, typicality
from mapcore.schema import UNSEEN, Schema

FAR_WIDTHS = 4.0
"""A value this many η from every centre is remarkable by itself."""
WELL_WIDTHS = 3.0
GAP_WIDTHS = 1.5
RARE_SHARE = 0.02
UNCOMMON_SHARE = 0.15
EXTREME_SHARE = 0.04
OUTER_SHARE = 0.15
MOST_NAMED = 3
LEAST_NOTABLE_SCORE = 0.75
_LEAST_BLAME = 0.15  # of the leading column's, for one that may clash with it
_NAMED_BLAME = 0.5  # the same, for one that is named by itself


class _Cell(NamedTuple):
    """A value, with the shares of the training rows that are at least and at most as high."""

    name: str
    column: Concepts
    value: float
    at_least: float
    at_most: float


def strangeness_reasons(
    names: Sequence[str], model: OutlierModel, codes: np.ndarray, plain: np.ndarray | None = None
) -> list[str]:
    """A sentence for each row: its remarkable values, or the columns that go oddly together.

    Only a row in the mask ``plain`` may be told that nothing stands out.
    """
    plain = np.zeros(len(codes), dtype=bool) if plain is None else plain
    blocks = row_blocks(codes)
    return [line for rows, block in blocks for line in _sentences(names, model, block, plain[rows])]


def _sentences(
    names: Sequence[str], model: OutlierModel, codes: np.ndarray, plain: np.ndarray
) -> list[str]:
    concepts, blame = model.space.concepts, model.blame(codes)
    total = (blame.alone + blame.combined).T
    leading = np.argsort(-total, axis=1, kind="stable")[:, :MOST_NAMED]
    weights = np.take_along_axis(total, leading, axis=1)
    n_blamed, n_named = (
        (weights > least * weights[:, :1]).sum(axis=1).tolist()
        for least in (_LEAST_BLAME, _NAMED_BLAME)
    )
    picks, values = leading.tolist(), np.take_along_axis(codes, leading, axis=1).tolist()
    remark = cache(lambda j, value: _remark(names[j], concepts[j], value))
    lines = [
        "; ".join(filter(None, map(remark, js[:n], xs))) if n and remark(js[0], xs[0]) else ""
        for n, js, xs in zip(n_named, picks, values, strict=True)
    ]
    # Where the leading value is not remarkable by itself, the training rows must show what is.
    rest = [row for row, line in enumerate(lines) if not (line or plain[row])]
    found = Evidence.of(model, codes[rest], leading[rest])
    facts = (part.tolist() for part in (found.clashes, found.at_least, found.at_most))
    for row, clashes, *shares in zip(rest, *facts, strict=True):
        own = zip(picks[row][: n_blamed[row]], values[row], *shares, strict=False)
        cells = [_Cell(names[j], concepts[j], x, *tails) for j, x, *tails in own]
        lines[row] = _sentence(cells, clashes, n_named[row])
    return [line or "nothing stands out" for line in lines]


def boundary_reasons(
    names: Sequence[str], concepts: Sequence[Concepts], codes: np.ndarray
) -> list[str]:
    """A sentence for each row on the column that sets its purity."""
    purity = np.ones(codes.shape[::-1])
    for j, column in enumerate(concepts):
        if is_informative(column):
            purity[j] = np.nan_to_num(column.best_label(codes[:, j], "soft"), nan=1)
    weakest = purity.argmin(axis=0)
    cells = codes[np.arange(len(codes)), weakest]
    lines = np.empty(len(codes), dtype=object)
    for j in np.unique(weakest).tolist():
        name, column, own = names[j], concepts[j], cells[weakest == j]
        if isinstance(column, NumericConcepts) and is_informative(column):
            place = cache(partial(_place, column))
            pairs = zip(own.tolist(), column.centers.searchsorted(own).tolist(), strict=True)
            lines[weakest == j] = [
                "" if math.isnan(x) else f"{name} {column.written(x)} {place(k)}" for x, k in pairs
            ]
        else:
            lines[weakest == j] = [_between(name, column, x) for x in own.tolist()]
    return lines.tolist()


def blame_table(schema: Schema, model: OutlierModel, row: Any) -> pd.DataFrame:
    """The table of `MembershipMap.explain`, for a table of one row."""
    codes = schema.codes(row)
    blame = model.blame(codes)
    alone, combined = blame.alone[:, 0], blame.combined[:, 0]
    total = max(float((alone + combined).sum()), 1e-300)
    cells = list(zip(model.space.concepts, codes[0].tolist(), strict=True))
    lines = {
        "value": schema.cells(row),
        "concept": [concept_of(*cell) for cell in cells],
        "typicality": [typicality([c], np.array([[x]]))[0] for c, x in cells],
        "alone": alone / total,
        "combined": combined / total,
        "share": (alone + combined) / total,
    }
    frame = pd.DataFrame(lines, index=pd.Index(schema.names, name="column"))
    return frame.sort_values("share", ascending=False, kind="stable")


def concept_of(column: Concepts, cell: float) -> str:
    """The name of the cell's nearest sub-concept; empty if it has none."""
    nearest = _nearest(column, cell)
    return column.title(nearest) if column.names and nearest >= 0 else ""


def _sentence(cells: list[_Cell], clashes: list[int], n_named: int) -> str:
    """The strongest statement that holds, about the cells with the most blame."""
    if not cells:
        return "it scores no higher than other rows"
    first = cells[0]
    pairs = [(cell, way) for cell, way in zip(cells[1:], clashes, strict=False) if way != NO_CLASH]
    if opposed := [_described(cell) for cell, way in pairs if _look_opposed(first, cell, way)]:
        return f"unusual combination: {_described(first)} with {' and '.join(opposed)}"
    if pairs:
        other, way = pairs[0]
        side = "high" if WAYS[way][0] else "low"
        return f"{_named(first)} is {side} for {_named(other)}"
    own = [_mild_remark(first), *(_remark(*c[:3]) or _mild_remark(c) for c in cells[1:n_named])]
    if remarks := list(filter(None, own)):
        return "; ".join(remarks)
    return f"no single cause: its score owes most to {' and '.join(map(_described, cells))}"


def _look_opposed(first: _Cell, other: _Cell, way: int) -> bool:
    """Whether two values that clash would also read so. Tall with fairly heavy would not."""
    ours, theirs = first.column, other.column
    if not (isinstance(ours, NumericConcepts) and isinstance(theirs, NumericConcepts)):
        return True
    leanings = []
    for cell, is_high in zip((first, other), WAYS[way], strict=True):
        height = 2 * _nearest(cell.column, cell.value) - (len(cell.column.names) - 1)
        if is_high != (cell.at_least < cell.at_most):
            return False
        leanings.append(height if is_high else -height)
    return min(leanings) >= 0 and max(leanings) > 0


def _mild_remark(cell: _Cell) -> str | None:
    column = cell.column
    if not isinstance(column, NumericConcepts) or _is_code(column, cell.value):
        share = column.usual["crisp"].item(_nearest(column, cell.value))
        scarce = share < min(UNCOMMON_SHARE, 0.5 / len(column.names))
        return f"{_named(cell)} is uncommon ({_percent(share)} of rows)" if scarce else None
    at_least, at_most = _tails(cell, column)
    if (tail := min(at_least, at_most)) <= OUTER_SHARE:
        sides = ("early", "late") if column.is_date else ("low", "high")
        degree = "unusually " if tail <= EXTREME_SHARE else ""
        return f"{_named(cell)} is {degree}{sides[at_least < at_most]}"
    inside = column.centers.item(0) < cell.value < column.centers.item(-1)
    return _between(*cell[:3]) if inside and _widths(column, cell.value) >= GAP_WIDTHS else None


def _is_code(column: NumericConcepts, cell: float) -> bool:
    """Whether the value is a sub-concept of its own, as a flag's 0 and 1 are."""
    return not column.names[0][0].isalpha() and cell in column.centers


def _tails(cell: _Cell, column: NumericConcepts) -> tuple[float, float]:
    """Bounds from the quantiles, which unlike the panels hold no guesses for missing cells."""
    if not len(column.quantiles):
        return cell.at_least, cell.at_most
    k, n_up_to = int(column.quantiles.searchsorted(cell.value)), column.n_up_to
    n_filled = n_up_to.item(-1)
    below, up_to = n_up_to.item(k - 1) if k else 0, n_up_to.item(min(k, len(n_up_to) - 1))
    return 1 - below / n_filled, up_to / n_filled


def _remark(name: str, column: Concepts, cell: float) -> str | None:
    """What is odd about the value by itself, if anything."""
    if not isinstance(column, NumericConcepts):
        if cell == UNSEEN:
            return f"{name} has a category that was never seen before"
        share, most = column.shares.item(int(cell)), column.shares.item(column.shares.argmax())
        subject = f"{name} '{column.names[int(cell)]}'"
        rare = share < min(RARE_SHARE, most / 5) or share < most / 20
        return f"{subject} is rare ({_percent(share)} of rows)" if rare else None
    nearest, widths, shares = _nearest(column, cell), _widths(column, cell), column.usual["crisp"]
    rare = shares.item(nearest) < RARE_SHARE and shares[nearest] < shares.max() / 5
    if widths < WELL_WIDTHS and not rare:
        return None
    subject, about = f"{name} {column.written(cell)}", f"(about {column.written_center(nearest)})"
    far = "far" if widths >= FAR_WIDTHS else "well"
    if widths >= WELL_WIDTHS and cell > column.centers[-1]:
        side = "after its latest" if column.is_date else "above its highest"
        return f"{subject} is {far} {side} group {about}"
    if widths >= WELL_WIDTHS and cell < column.centers[0]:
        side = "before its earliest" if column.is_date else "below its lowest"
        return f"{subject} is {far} {side} group {about}"
    if widths >= FAR_WIDTHS:
        return _between(name, column, cell)
    return f"{subject} is in a rare group ({_percent(shares[nearest])} of rows)" if rare else None


def _between(name: str, column: Concepts, cell: float) -> str:
    if math.isnan(cell) or not is_informative(column):
        return ""
    if not isinstance(column, NumericConcepts):
        return _remark(name, column, cell) or ""
    return f"{name} {column.written(cell)} {_place(column, int(column.centers.searchsorted(cell)))}"


def _place(column: NumericConcepts, above: int) -> str:
    """Where a value lies, given the position of the first centre that is not below it."""
    if not 0 < above < len(column.centers):
        return f"lies {'above' if above else 'below'} all of its groups"
    low, high = (
        f"{column.title(k)} (about {column.written_center(k)})" for k in (above - 1, above)
    )
    return f"lies between {low} and {high}"


def _named(cell: _Cell) -> str:
    if isinstance(cell.column, NumericConcepts):
        return f"{cell.name} {cell.column.written(cell.value)}"
    group = concept_of(cell.column, cell.value)
    return f"{cell.name} '{group}'" if group else f"a new {cell.name}"


def _described(cell: _Cell) -> str:
    group = concept_of(cell.column, cell.value) if isinstance(cell.column, NumericConcepts) else ""
    return _named(cell) + (f" ({group})" if group[:1].isalpha() else "")


def _widths(column: NumericConcepts, cell: float) -> float:
    """The distance to the nearest centre, in units of its η."""
    pairs = zip(column.centers.tolist(), column.widths.tolist(), strict=True)
    return min(abs(cell - center) / width for center, width in pairs)


def _nearest(column: Concepts, cell: float) -> int:
    """`Concepts.nearest` for one cell. Arrays would take most of a large table's scoring time."""
    if math.isnan(cell):
        return -1
    if not isinstance(column, NumericConcepts):
        return int(cell)
    return sum(low + (high - low) / 2 < cell for low, high in pairwise(column.centers.tolist()))


def _percent(share: float) -> str:
    return f"{100 * share:.2g}%"
