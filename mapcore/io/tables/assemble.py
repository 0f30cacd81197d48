"""From any format's raw columns to a Table: names, then types, then roles."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from mapcore import progress
from mapcore.errors import InputError, counted, quoted
from mapcore.io.tables.column_types import decide_rules
from mapcore.io.tables.convert import apply_rule, parse_dates
from mapcore.io.tables.options import ColumnInfo, ReadOptions
from mapcore.io.tables.raw import RawTable, unique_names
from mapcore.io.tables.table import ASIDE, Table, check_known


def assemble(name: str, raw: RawTable, options: ReadOptions, labels: Sequence[str] = ()) -> Table:
    """Type the columns and give each its role. ``labels`` only informs the types."""
    raw = _named(raw)
    types, roles = options.types or {}, options.roles or {}
    check_known(name, [*types, *roles], raw.names)
    declared = dict.fromkeys(raw.categories, "category")
    declared |= dict.fromkeys(raw.identifiers, "identifier")
    with progress.stage(0, 0.3):
        rules, decimal = decide_rules(raw, options.decimal, {**declared, **types}, labels)
    notes = [*raw.notes, *(["The decimal mark is a comma."] if decimal == "," else [])]
    cells, columns = {}, []
    # Arrow releases the interpreter's lock, so columns convert side by side.
    with progress.stage(0.3, 1), ThreadPoolExecutor(pa.cpu_count()) as pool:
        converted = pool.map(apply_rule, raw.names, raw.columns, rules)
        for j in progress.track(range(len(rules))):
            column, rule = raw.names[j], rules[j]
            cells[column], cell_notes = next(converted)
            notes += [*rule.notes, *cell_notes]
            role = roles.get(column, "label")
            if role == "label":
                role = "aside" if rule.type in ASIDE else "feature"
            if rule.type == "date" and role == "feature":
                cells[column] = parse_dates(column, cells[column])
            if types.get(column) == "number" and not cells[column].count():
                raise InputError(f"Column '{column}' holds no numbers. Give it another type.")
            columns.append(ColumnInfo(column, rule.type, role))
    if folded := [column for column, rule in zip(raw.names, rules, strict=True) if rule.lower]:
        notes.append(f"Letter case was ignored in {quoted(folded)}.")
    frame = pd.DataFrame(cells, copy=False)
    detected = replace(raw.detected, decimal=decimal)
    return Table(name, frame, detected, tuple(columns), tuple(notes))


def _named(raw: RawTable) -> RawTable:
    """Drop the columns with neither a name nor a cell, and give the rest distinct names."""
    kept = [
        j
        for j, (name, column) in enumerate(zip(raw.names, raw.columns, strict=True))
        if name or isinstance(column, pd.Series) or column.null_count < len(column)
    ]
    given = [raw.names[j] or f"column {position}" for position, j in enumerate(kept, 1)]
    names, notes = unique_names(given), list(raw.notes)
    if dropped := len(raw.names) - len(kept):
        notes.append(f"Skipped {counted(dropped, 'empty column')}.")
    if renamed := [new for old, new in zip(given, names, strict=True) if new != old]:
        notes.append(f"Repeated names were numbered: {quoted(renamed)}.")
    return replace(raw, names=names, columns=[raw.columns[j] for j in kept], notes=tuple(notes))
