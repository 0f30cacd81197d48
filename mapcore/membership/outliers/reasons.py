"""Why a row is strange or in between, in a sentence or a table."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from mapcore.membership.concepts import Concepts, NumericConcepts, is_informative
from mapcore.membership.outliers.model import OutlierModel
from mapcore.membership.scores import row_blocks, typicality
from mapcore.schema import UNSEEN, Schema

FAR_WIDTHS = 4.0
"""A value this many η from every centre is remarkable by itself."""
WELL_WIDTHS = 3.0
RARE_SHARE = 0.02
MOST_NAMED = 3
LEAST_NOTABLE_SCORE = 0.75


def strangeness_reasons(names: Sequence[str], model: OutlierModel, codes: np.ndarray) -> list[str]:
    """A sentence for each row: its remarkable values, or the columns that go oddly together."""
    return [line for _, block in row_blocks(codes) for line in _sentences(names, model, block)]


def _sentences(names: Sequence[str], model: OutlierModel, codes: np.ndarray) -> list[str]:
    concepts, blame, scores = model.space.concepts, model.blame(codes), model.score(codes)
    total = (blame.alone + blame.combined).T
    leading = np.argsort(-total, axis=1, kind="stable")[:, :MOST_NAMED]
    weights = np.take_along_axis(total, leading, axis=1)
    # A column that varies with the leader counts sooner: the two make a combination.
    related = False if blame.related is None else blame.related[leading[:, :1], leading]
    least = np.where(related, [0, 0.15, 0.5][: leading.shape[1]], 0.6)
    notable = weights > weights[:, :1] * least
    cells = np.take_along_axis(codes, leading, axis=1)
    rows = zip(leading.tolist(), cells.tolist(), notable.tolist(), scores.tolist(), strict=True)
    return [
        _sentence([(names[j], concepts[j], x) for j, x, ok in zip(*row, strict=True) if ok], score)
        for *row, score in rows
    ]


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
    return [
        _between(names[j], concepts[j], x)
        for j, x in zip(weakest.tolist(), cells.tolist(), strict=True)
    ]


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
    return column.names[nearest] if column.names and nearest >= 0 else ""


def _sentence(cells: list[tuple[str, Concepts, float]], score: float) -> str:
    if cells and (leading := _remark(*cells[0])):
        return "; ".join(filter(None, [leading, *(_remark(*cell) for cell in cells[1:])]))
    if score < LEAST_NOTABLE_SCORE or not cells:
        return "nothing stands out"
    first, *others = (_described(*cell) for cell in cells)
    if not others:
        return _lone(*cells[0])
    return f"unusual combination: {first} with {' and '.join(others)}"


def _lone(name: str, column: Concepts, cell: float) -> str:
    if isinstance(column, NumericConcepts) and not column.centers[0] <= cell <= column.centers[-1]:
        return f"{name} {_value(cell)} is unusually {'low' if cell < column.centers[0] else 'high'}"
    return f"{_described(name, column, cell)} is uncommon"


def _remark(name: str, column: Concepts, cell: float) -> str | None:
    """What is odd about the value by itself, if anything."""
    if not isinstance(column, NumericConcepts):
        if cell == UNSEEN:
            return f"{name} has a category that was never seen before"
        share = column.shares[int(cell)]
        rare = share < min(RARE_SHARE, column.shares.max() / 5) or share < column.shares.max() / 20
        subject = f"{name} '{column.names[int(cell)]}'"
        return f"{subject} is rare ({_percent(share)} of rows)" if rare else None
    centers, nearest = column.centers.tolist(), _nearest(column, cell)
    widths = min(abs(cell - c) / w for c, w in zip(centers, column.widths.tolist(), strict=True))
    share = column.usual["crisp"][nearest]
    if widths < WELL_WIDTHS and share >= RARE_SHARE:
        return None
    subject, about = f"{name} {_value(cell)}", f"(about {_rounded(centers[nearest], column)})"
    far = "far" if widths >= FAR_WIDTHS else "well"
    if widths >= WELL_WIDTHS and cell > centers[-1]:
        return f"{subject} is {far} above its highest group {about}"
    if widths >= WELL_WIDTHS and cell < centers[0]:
        return f"{subject} is {far} below its lowest group {about}"
    if widths >= FAR_WIDTHS:
        return _between(name, column, cell)
    if share < RARE_SHARE:
        return f"{subject} is in a rare group ({_percent(share)} of rows)"
    return None


def _between(name: str, column: Concepts, cell: float) -> str:
    if math.isnan(cell) or not is_informative(column):
        return ""
    if not isinstance(column, NumericConcepts):
        return _remark(name, column, cell) or ""
    above = int(column.centers.searchsorted(cell))
    if not 0 < above < len(column.centers):
        return f"{name} {_value(cell)} lies {'above' if above else 'below'} all of its groups"
    low, high = (
        f"{column.names[k]} (about {_rounded(column.centers[k], column)})"
        for k in (above - 1, above)
    )
    return f"{name} {_value(cell)} lies between {low} and {high}"


def _described(name: str, column: Concepts, cell: float) -> str:
    group = concept_of(column, cell)
    if not isinstance(column, NumericConcepts):
        return f"{name} '{group}'" if group else f"a new {name}"
    return f"{name} {_value(cell)}" + (f" ({group})" if group[0].isalpha() else "")


def _nearest(column: Concepts, cell: float) -> int:
    """`Concepts.nearest` for one cell. Arrays would take most of a large table's scoring time."""
    if not isinstance(column, NumericConcepts) or math.isnan(cell):
        return int(column.nearest(np.array(cell)))
    return sum(low + (high - low) / 2 < cell for low, high in pairwise(column.centers.tolist()))


def _value(number: float) -> str:
    return f"{number:.10g}" if abs(number) >= 1e5 else f"{number:.6g}"


def _rounded(center: float, column: NumericConcepts) -> str:
    """A centre, with no more digits than its group's width warrants."""
    return _value(round(float(center), -math.floor(math.log10(min(column.widths.tolist())))) + 0.0)


def _percent(share: float) -> str:
    return f"{100 * share:.2g}%"
