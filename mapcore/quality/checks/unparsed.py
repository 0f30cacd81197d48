"""Cells in a column of numbers that are no numbers, and so were read as missing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mapcore.io.tables.columns.notation import WITHHELD
from mapcore.io.tables.columns.values import own_spellings, parse_numbers
from mapcore.quality.checks.likeness import cut
from mapcore.quality.notated import column_notation, notated_numbers
from mapcore.quality.problems import ERROR, UNUSUAL, problems, shown
from mapcore.quality.rows import Rows
from mapcore.spellings import MISSING_NUMBER

LOOK_ALIKES = str.maketrans("OoIl|SBZ", "00111582")
_UNIT = r"(?:\s+[^\W\d]\D{0,11}|\s*(?:°[CF]?|[kmcµ]?[gm]|ml|lbs?|oz|ft|in|km/h|mph|ms|min|yrs?))$"
_NO_VALUE = (
    rf"{WITHHELD}|(?i:^(?:\pL{{1,3}}[./] ?\pL{{1,3}}\.?|n[dr]|tb[acd]|pending|empty|blank)$)"
)
_RECURRING_SHARE = 0.01
_MODEL_CELLS = 500


def likely_numbers(cells: pd.Series, decimal: str) -> pd.Series:
    """The number that each damaged cell was likely meant to be, or NaN.

    >>> likely_numbers(pd.Series(["5O.2", "3..5", "12 kg", "1,5", "9x"]), ".").tolist()
    [50.2, 3.5, 12.0, 1.5, nan]
    """
    tidy = cells.map(lambda cell: "".join(filter(str.isprintable, " ".join(cell.split()))))
    tidy = tidy.map(lambda cell: re.sub(_UNIT, "", cell.strip("'\"`´=;_ ")))
    tidy = tidy.map(lambda cell: re.sub(r"\s*([.,-])[.,\s]*(?:\1)*", r"\1", cell).rstrip(".,"))
    tidy = tidy.str.translate(LOOK_ALIKES).where(cells.str.contains(r"\d"), "")
    numbers = _numbers(tidy, decimal)
    return numbers.fillna(_numbers(tidy, "," if decimal == "." else "."))


def _likely_in_column(cells: pd.Series, rows: Rows, name: str) -> pd.Series:
    """Among durations and multiples, the unit of `9O min` is part of the value."""
    values = rows.frame[name].dropna().head(_MODEL_CELLS)
    notation = column_notation(rows.written[name].loc[values.index], values, rows.decimal)
    # A letter that ends a cell is its unit.
    texts = [cell[:-1].translate(LOOK_ALIKES) + cell[-1] for cell in cells]
    likely = pd.Series(notated_numbers(texts, rows.decimal, notation), cells.index)
    return likely if notation.timed else likely.fillna(likely_numbers(cells, rows.decimal))


def _numbers(cells: pd.Series, decimal: str) -> pd.Series:
    text = pa.chunked_array([cells.tolist()], pa.string())
    return pd.Series(parse_numbers(text, decimal)[0], cells.index)


def filled(cells: pd.Series, missing: Sequence[str] = ()) -> pd.Series:
    """The cells as text, without the usual spellings of missing and the user's own."""
    cells = cells.dropna().astype("str").str.strip()
    return cells[~cells.str.lower().isin([*MISSING_NUMBER, *own_spellings(missing), "nat"])]


def stand_ins(cells: pd.Series, name: str, noun: str) -> tuple[pd.Series, pd.DataFrame]:
    """The cells that are no word or mark for a missing value, and the findings for the others."""
    marks = pc.match_substring_regex(pa.array(cells.tolist(), pa.string()), _NO_VALUE)
    recurring = cells.str.lower().duplicated(keep=False) & ~cells.str.contains(r"\d")
    missing = recurring | marks.to_numpy(zero_copy_only=False)
    words = cells[missing]
    return cells[~missing], problems(
        words.index,
        name,
        "missing word",
        UNUSUAL,
        value=words,
        reason=[f"{name} is {cut(word)}, which seems to stand for no {noun}." for word in words],
        cause=[f"{name} {cut(word)} for missing" for word in words],
        repair="blank",
    )


@dataclass(frozen=True)
class UnparsedCheck:
    """The range of each column of numbers, within which a suggestion is believable."""

    ranges: dict[str, tuple[float, float]]

    @classmethod
    def learn(cls, rows: Rows) -> "UnparsedCheck":
        ranges = {}
        for name in rows.named("number"):
            values = rows.frame[name].dropna().to_numpy(float)
            low, high = (values.min(), values.max()) if len(values) else (np.nan, np.nan)
            ranges[name] = low - (high - low) / 2, high + (high - low) / 2
        return cls(ranges)

    def find(self, rows: Rows) -> Iterator[pd.DataFrame]:
        for name, (low, high) in self.ranges.items():
            if not (gaps := rows.frame[name].isna().to_numpy()).any():
                continue
            cells = filled(rows.written[name][gaps], rows.missing)
            # A number that was read as missing is a code that the user declared.
            if cells.empty or (cells := cells[_numbers(cells, rows.decimal).isna()]).empty:
                continue
            cells, words = stand_ins(cells, name, "number")
            yield words
            if cells.empty:
                continue
            likely = _likely_in_column(cells, rows, name)
            likely = likely.where(likely.between(low, high))
            counts = cells.groupby(cells).transform("size")
            meant = likely.isna() & (counts > max(2, _RECURRING_SHARE * len(gaps)))
            for verdict, part in cells.groupby(np.where(meant, UNUSUAL, ERROR)):
                numbers = likely.loc[part.index]
                yield problems(
                    part.index,
                    name,
                    "not a number",
                    str(verdict),
                    value=part,
                    suggestion=numbers.astype(object).where(numbers.notna(), None),
                    reason=[
                        f"{name} is {cut(cell)}, which is not a number"
                        + ("." if np.isnan(number) else f"; it looks like {shown(number)}.")
                        for cell, number in zip(part, numbers, strict=True)
                    ],
                    cause=f"{name} is not a number",
                    strength=10,
                )
