"""Which decimal mark a column of numbers has, and the notes on how its cells were read."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapcore.errors import quoted
from mapcore.io.tables.columns.sampling import matches, matching
from mapcore.io.tables.columns.values import NUMBER, TRAILING_MINUS, UNIT, plain_numbers


def count_numbers(sample: pa.Array | None) -> dict[str, int]:
    """How many cells are numbers with each decimal mark, and how many have a digit."""
    if sample is None:
        return {".": 0, ",": 0, "filled": 0}
    values = plain_numbers(sample) if plain_numbers(sample[:20]) is not None else None
    if values is not None and np.isfinite(values).all():
        either = matches(sample, r"^[^.]*$|^[-+]?[1-9]\d{0,2}\.\d{3}$")
        return {".": len(sample), ",": either, "filled": len(sample)}
    counts = {mark: matches(sample, pattern) for mark, pattern in NUMBER.items()}
    return {**counts, "filled": matches(sample, r"\d")}


def shown_mark(count: dict[str, int]) -> str | None:
    """The decimal mark that a column of numbers gives away; 1,234 and 1.234 give none."""
    best = max(".,", key=count.__getitem__)
    return best if count["."] != count[","] and count[best] > count["filled"] / 2 else None


def likelier_mark(sample: pa.Array, separator: str | None) -> str:
    """The decimal mark of a column when no column gives one away."""
    continental = separator == ";" or matches(sample, r"\d\s?(?:€|EUR)$")
    return "," if continental and (matches(sample, r"\d,\d") or _may_be_grouped(sample)) else "."


def doubted_marks(sample: pa.Array, usual: str | None, separator: str | None) -> str:
    """The marks that leave 1,234 or 1.234 in doubt, given what the other columns show."""
    if usual is None:
        return ".," if separator == ";" or _may_be_grouped(sample) else ","
    # A point in every cell, beside columns of proven decimals, is only a fixed precision.
    fixed = usual == "." and matches(sample, r"\.") == matches(sample, r"\d")
    return "." if usual == separator == "," or (not fixed and _may_be_grouped(sample)) else ""


def _may_be_grouped(sample: pa.Array) -> bool:
    """Whether the numbers are all like 12.500 or 950, as they are if points part thousands."""
    if not matches(sample, r"\d\.\d{3}"):
        return False
    numbers = matching(sample, NUMBER["."])
    return matches(numbers, r"^\D*(?:[1-9]\d{0,2}\.\d{3}|\d{1,3})\D*$") == len(numbers) > 0


def mark_notes(name: str, numbers: pa.Array, decimal: str, doubtful: pa.Array) -> list[str]:
    """On marks that were in doubt or removed, and on minus signs that were moved."""
    notes = []
    if len(doubtful):
        reading = "a decimal mark" if decimal in str(doubtful[0]) else "parting thousands"
        notes.append(
            f"In '{name}', the mark in '{doubtful[0]}' could be read two ways and was taken as "
            f"{reading}. If that is wrong, set the decimal mark."
        )
    elif matches(numbers, rf"\d[^\deE{decimal}]\d"):
        notes.append(f"Thousands marks in '{name}' were removed.")
    if len(negative := matching(numbers, TRAILING_MINUS)):
        notes.append(
            f"In '{name}', a minus after the number, as in '{negative[0]}', was read as negative. "
            "If these are grades or codes, set the column's type to category."
        )
    return notes


def unit_notes(name: str, numbers: pa.Array) -> list[str]:
    """On the currency and percent signs that were dropped."""
    found = pc.extract_regex(numbers, f"(?P<unit>{UNIT})").drop_null()
    if not (units := found.field("unit").unique().to_pylist()):
        return []
    caution = " They differ, and nothing was converted." if len(units) > 1 else ""
    if units == ["%"] and len(bare := matching(numbers, "^[^%]*[1-9][^%]*$")):
        caution = (
            f" Only some cells have it: 5% became 5, while '{bare[0]}' stayed as it is. "
            "If their scales differ, write them all one way."
        )
    return [f"The numbers in '{name}' were read without {quoted(units)}.{caution}"]
