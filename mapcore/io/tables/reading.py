"""The record of how a table was read, which travels with its frames and into a fitted model."""

import json
import re
from collections.abc import Sequence

import pandas as pd

from mapcore.io.tables.columns.rules import Rule
from mapcore.io.tables.options import ReadOptions
from mapcore.io.tables.raw import RawColumn, RawTable
from mapcore.schema import READING


def reading_of(raw: RawTable, options: ReadOptions, rules: Sequence[Rule]) -> ReadOptions:
    """What was set or detected. Rows skipped at the end belong to one file, so are left out."""
    found, ruled = raw.detected, list(zip(raw.names, raw.columns, rules, strict=True))
    written_as_text = found.separator is not None or found.sheet is not None
    return ReadOptions(
        encoding=found.encoding,
        separator=found.separator,
        header_row=found.header_row,
        sheet=found.sheet,
        skip_below_header=options.skip_below_header,
        missing=options.missing,
        pad_short_rows=options.pad_short_rows,
        tag_separator=options.tag_separator,
        types={name: rule.type for name, _, rule in ruled if rule.type not in ("number", "empty")},
        roles=options.roles,
        decimals={n: r.decimal for n, _, r in ruled if r.type == "number" and written_as_text},
        day_first={n: r.day_first for n, c, r in ruled if r.day_first is not None and _ordered(c)},
    )


def with_reading(frame: pd.DataFrame, reading: ReadOptions) -> pd.DataFrame:
    """The frame, marked. The mark is text, because pandas copies it in every operation."""
    settings = {name: value for name, value in vars(reading).items() if value is not None}
    frame.attrs[READING] = json.dumps(settings, default=dict)
    return frame


def reading_from(frame: pd.DataFrame) -> ReadOptions:
    return ReadOptions(**json.loads(frame.attrs.get(READING, "{}")))


def _ordered(dates: RawColumn) -> bool:
    """Whether the dates begin with the day or the month, as ISO dates do not."""
    if isinstance(dates, pd.Series):
        return False
    return any(re.match(r"\s*\d\d?[-/.]", cell) for cell in dates.drop_null()[:10].to_pylist())
