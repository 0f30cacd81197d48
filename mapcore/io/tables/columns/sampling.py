"""The cells by which a column of text is judged."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapcore.io.tables.columns.values import is_spelled, plain_numbers
from mapcore.spellings import MISSING

SAMPLE_CELLS = 5000
_GLANCE_CELLS = 200
_PLAIN_POINT = r"^-?0\.|\.(\d\d?|\d{4,})$"  # A point that cannot be parting thousands.


def sample_cells(text: pa.ChunkedArray, missing: tuple[str, ...] = MISSING) -> pa.Array:
    """Trimmed cells from the whole length of a column, none of them empty."""
    text = text.drop_null()
    if len(text) <= _GLANCE_CELLS:
        return _spread(text, _GLANCE_CELLS)
    # Plain measurements are known at a glance, which keeps wide tables quick.
    glance = _spread(text, _GLANCE_CELLS)
    if (values := plain_decimals(glance)) is not None and (values % 1).any():
        return glance
    cells = _spread(text, SAMPLE_CELLS)
    if len(text) > SAMPLE_CELLS and len(without(cells, missing)) < SAMPLE_CELLS / 10:
        return _spread(without(text, missing), SAMPLE_CELLS)  # Look past the gaps.
    return cells


def sample_numbers(numbers: np.ndarray) -> np.ndarray:
    """The same choice among numbers that are typed already."""
    numbers = numbers[np.isfinite(numbers)]
    if len(numbers) <= SAMPLE_CELLS:
        return numbers
    starts, run = _runs(len(numbers), SAMPLE_CELLS)
    return numbers[(starts[:, None] + np.arange(run)).ravel()]


def plain_decimals(cells: pa.Array) -> np.ndarray | None:
    """The finite values, if every cell is a plain number and the first show a decimal point."""
    pointed = pc.any(pc.match_substring_regex(cells[:_GLANCE_CELLS], _PLAIN_POINT)).as_py()
    values = plain_numbers(cells) if pointed else None
    return None if values is None else values[np.isfinite(values)]


def without(cells: pa.Array, spellings: tuple[str, ...]) -> pa.Array:
    """The cells that are none of the lower-case ``spellings``."""
    return cells.filter(pc.invert(is_spelled(cells, spellings)))


def matches(cells: pa.Array, pattern: str) -> int:
    """How many cells have the pattern."""
    return pc.sum(pc.match_substring_regex(cells, pattern), min_count=0).as_py()


def matching(cells: pa.Array, pattern: str) -> pa.Array:
    """The cells that have the pattern."""
    return cells.filter(pc.match_substring_regex(cells, pattern))


def _runs(length: int, count: int) -> tuple[np.ndarray, int]:
    # Runs, not every n-th cell, which could fall in step with a repeating pattern.
    run = max(20, count // 50)
    return np.linspace(0, length - run, count // run).astype(int), run


def _spread(text: pa.ChunkedArray, count: int) -> pa.Array:
    if len(text) > count:
        starts, run = _runs(len(text), count)
        text = pa.chunked_array(
            [part for start in starts for part in text.slice(start, run).chunks]
        )
    cells = pc.utf8_trim_whitespace(text.combine_chunks())
    return cells.filter(pc.not_equal(cells, ""))
