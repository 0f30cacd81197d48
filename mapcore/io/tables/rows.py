"""What the cells of a row look like, for telling data from what surrounds it."""

import re

from mapcore.io.tables.columns.values import DATE, is_number
from mapcore.spellings import MISSING_NUMBER

Row = list[str]
_DIGIT = re.compile(r"\d")
_UNIT = re.compile(
    r"[(\[{].*[)\]}]|%|°.?|[$€£]|EUR|USD|[kcmµμn]?(?:m[23²³]?|g|s|l|L|Pa|Hz|V|W|mol)(?:/\w+)?"
    r"|min|h|years|days|ppm"
)


def count_filled(row: Row) -> int:
    return len(row) - row.count("")


def is_value(cell: str) -> bool:
    return bool(_DIGIT.search(cell) and (is_number(cell) or re.match(DATE, cell)))


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING_NUMBER


def is_unit(cell: str) -> bool:
    return bool(_UNIT.fullmatch(cell))


def value_columns(body: list[Row]) -> list[int]:
    """The columns that hold mostly numbers or dates."""
    return [j for j, column in enumerate(zip(*body, strict=True)) if _holds_values(column)]


def _holds_values(column: tuple[str, ...]) -> bool:
    filled = [cell for cell in column if not is_missing(cell)]
    return sum(map(is_value, filled)) > len(filled) / 2
