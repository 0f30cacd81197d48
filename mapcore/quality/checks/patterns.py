"""Cells that break the form of their column, such as `3x patients` among `37 patients`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA

from mapcore.quality.checks.likeness import cut, words_in
from mapcore.quality.checks.unparsed import LOOK_ALIKES
from mapcore.quality.problems import ERROR, UNUSUAL, problems
from mapcore.quality.rows import Rows
from mapcore.spellings import MISSING_NUMBER

_SAMPLE_ROWS = 3000
_LEAST_ROWS, _LEAST_VALUES = 30, 10
_FORM_SHARE = 0.93  # Of the cells that have a digit.
_RARE_SHARE = 0.01
_LEAST_WIDTH = 4


def _shapes(cells: pd.Series) -> pd.Series:
    return cells.str.replace("[0-9]+", "0", regex=True)


@dataclass(frozen=True)
class Form:
    """The fixed ``texts`` around a column's numbers, and its ``width`` if that is fixed too."""

    texts: tuple[str, ...]
    width: int | None
    example: str

    @classmethod
    def learn(cls, cells: pd.Series) -> "Form | None":
        numbered = cells[cells.str.contains("[0-9]")]
        if len(numbered) < max(_LEAST_ROWS, 0.8 * len(cells)):
            return None
        shapes = _shapes(numbered)
        shape = shapes.value_counts().index[0]
        fitting = numbered[shapes == shape]
        if len(fitting) < _FORM_SHARE * len(numbered) or fitting.nunique() < _LEAST_VALUES:
            return None
        widths = fitting.str.len()
        fixed = widths.min() == widths.max() >= _LEAST_WIDTH
        return cls(tuple(shape.split("0")), int(widths.min()) if fixed else None, fitting.iloc[0])

    def pattern(self, number: str = "[0-9]+") -> str:
        return number.join(re.sub(r"([\\.^$*+?()\[\]{}|])", r"\\\1", text) for text in self.texts)

    def judge(self, cell: str) -> tuple[bool, str | None]:
        """Whether a cell looks like a damaged one of this form, and what it likely was."""
        worded = sum(map(str.isalpha, "".join(self.texts))) >= _LEAST_WIDTH
        numbers = re.findall("[0-9]+", cell)
        if re.fullmatch(self.pattern("[0-9A-Za-z]+"), cell):
            damaged = bool(numbers) and (len(cell) == self.width or (worded and not self.width))
            parts = re.findall(self.pattern("([0-9A-Za-z]+)"), cell)[0]
            mended = self._filled([part.translate(LOOK_ALIKES) for part in np.atleast_1d(parts)])
            return damaged, mended if damaged and re.fullmatch(self.pattern(), mended) else None
        if len(numbers) != len(self.texts) - 1:
            return False, None
        mended = self._filled(numbers)
        if cell.casefold().split() == mended.casefold().split():
            return True, mended
        singular = numbers == ["1"] and mended.startswith(cell)
        near = OSA.distance(cell, mended) <= max(1, len("".join(self.texts)) // 4)
        bounded = re.search("[<>≤≥+~*]", cell)
        return (True, mended) if worded and near and not (singular or bounded) else (False, None)

    def _filled(self, numbers: list[str]) -> str:
        return "".join(a + b for a, b in zip(self.texts, [*numbers, ""], strict=True))


def _width_of_capitals(cells: pd.Series) -> int:
    """The longest of a few short codes in capitals that make up nearly all cells, or else 0."""
    codes = cells.value_counts().loc[lambda counts: counts >= _LEAST_VALUES]
    if codes.empty or codes.sum() < _FORM_SHARE * len(cells):
        return 0
    capitals = codes.index.str.fullmatch(f"[A-Z][A-Z0-9]{{0,{_LEAST_WIDTH}}}").all()
    return int(codes.index.str.len().max()) if capitals else 0


def _small_letters(cells: pd.Series, name: str, width: int) -> pd.DataFrame:
    counts = cells.value_counts()
    rare = counts.index[counts <= max(1, len(cells) / 1000)].astype("str")
    small = rare[rare.str.contains("[a-z]") & (rare.str.len() <= width)]
    odd = cells[cells.isin(small[~small.str.lower().isin(MISSING_NUMBER)])]
    return problems(
        odd.index,
        name,
        "pattern",
        ERROR,
        value=odd,
        reason=[f"{name} is {cut(value)}, but its codes are in capitals." for value in odd],
        cause=f"{name} is none of its codes",
        strength=4,
    )


@dataclass(frozen=True)
class PatternCheck:
    """The form of each column that has one, and the width of those with codes in ``capitals``."""

    forms: dict[str, Form]
    capitals: dict[str, int]

    @classmethod
    def learn(cls, rows: Rows) -> "PatternCheck":
        frame = rows.sample(_SAMPLE_ROWS).frame
        names = words_in(frame, rows.named("category", "text", "identifier"))
        columns = {name: frame[name].dropna().astype("str") for name in names}
        return cls(
            {name: form for name in names if (form := Form.learn(columns[name]))},
            {name: width for name in names if (width := _width_of_capitals(columns[name]))},
        )

    def find(self, rows: Rows) -> Iterator[pd.DataFrame]:
        for name, width in self.capitals.items():
            yield _small_letters(rows.frame[name], name, width)
        for name, form in self.forms.items():
            cells = rows.frame[name].dropna().astype("str")
            odd = cells[~cells.str.fullmatch(form.pattern())]
            odd = odd[~odd.str.lower().isin(MISSING_NUMBER)]
            # A form that recurs is a second form, and a value that recurs is meant.
            shared = odd.groupby(_shapes(odd)).transform("size")
            odd = odd[shared <= max(2, _RARE_SHARE * len(cells))]
            odd = odd[odd.groupby(odd).transform("size") <= max(2, len(cells) / 1000)]
            found = pd.DataFrame(map(form.judge, odd), odd.index, ["damaged", "likely"])
            if len(odd) > max(2, _RARE_SHARE * len(cells)):
                found = found[found["damaged"]]
            for damaged, part in found.groupby("damaged"):
                values = odd.loc[part.index]
                yield problems(
                    part.index,
                    name,
                    "pattern",
                    ERROR if damaged else UNUSUAL,
                    value=values,
                    suggestion=part["likely"],
                    reason=[
                        f"{name} is {cut(value)}, but most cells have the form of "
                        f"{cut(form.example)}."
                        for value in values
                    ],
                    cause=f"{name} not in the form of {cut(form.example)}",
                    strength=4,
                )
