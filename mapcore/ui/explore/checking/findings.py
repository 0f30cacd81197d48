"""The first tab: a line for each cause, the chosen one's rows, and the evidence beside them."""

import numpy as np
import pandas as pd
import streamlit as st

from mapcore.io import Table
from mapcore.plots import style
from mapcore.plots.explore.findings import VERDICT_COLORS
from mapcore.quality.dress import dressed
from mapcore.quality.result import CheckResult
from mapcore.quality.times import as_times
from mapcore.ui import widgets
from mapcore.ui.explore import listing
from mapcore.ui.explore.checking import actions, evidence
from mapcore.ui.explore.checking.edits import Edits
from mapcore.ui.explore.listing import ROW_HEIGHT, as_text, cell_text, height_of
from mapcore.ui.text import guarded, literal

MOST_ROWS, MOST_COLUMNS = 200, 40
LINES_ON_SCREEN = 9
"""What the two lists share, so that the buttons under them stay on a laptop's first screen."""

_PROFILED_ROWS = 100_000
_SUGGESTED = {"blank": "blank it", "drop": "drop the row"}
_DONE = {"blank": "✓ blanked", "drop": "✓ dropped", "keep": "✓ kept"}


def show(result: CheckResult | None, edits: Edits, data_key: str) -> None:
    if result is None:
        return
    left, right = widgets.stacking("findings", [3, 2])
    key = f"{data_key}-{result.by}-{result.time}"
    found = chosen = result.problems
    with left, st.container(gap="xsmall"), guarded():
        if found.empty:
            _profile(result.table)
        else:
            item, n_lines = _items(result, edits, key)
            found = chosen = found[found["item"] == item]
            ticked = _rows(result, edits, found, f"{key}-{item}", LINES_ON_SCREEN - n_lines)
            chosen = found.iloc[ticked] if ticked else found
            first = chosen.iloc[0]
            st.markdown(f"**Row {first['row'] + 1:,}:** {literal(first['reason'])}")
            actions.show(result.table, edits, chosen, whole_item=not ticked)
    with right:
        evidence.show(result, found, chosen, data_key)


def _items(result: CheckResult, edits: Edits, key: str) -> tuple[int, int]:
    """List the causes. Returns the chosen one, and the lines that the list takes."""
    items, key = result.items, f"explore-items-{key}"
    n_open = edits.still_open(result.problems)["item"].value_counts()
    n_open = n_open.reindex(items.index, fill_value=0)
    partly = [f"{count:,} to go" for count in n_open]
    lines = pd.DataFrame(
        {
            "verdict": [[verdict] for verdict in items["verdict"]],
            "finding": items["cause"],
            "rows": items["rows"],
            "settled": np.select([n_open == 0, n_open < items["rows"]], ["✓ all", partly], ""),
        }
    )
    n_lines = min(len(items), 5)
    # The browser forgets the choice when the tab is left.
    last = st.session_state.get(f"{key}-last", 0)
    picked = widgets.table(
        lines,
        hide_index=True,
        height=height_of(len(items), n_lines),
        row_height=ROW_HEIGHT,
        column_config={
            "verdict": st.column_config.MultiselectColumn(
                options=list(VERDICT_COLORS),
                color=[style.faded(color, 0.3) for color in VERDICT_COLORS.values()],
                width=80,
            ),
            "finding": st.column_config.TextColumn(f"finding ({len(items):,})", width=380),
            "rows": st.column_config.NumberColumn(format="localized", width=55),
            "settled": st.column_config.TextColumn(width=75),
        },
        key=key,
        on_select=lambda: listing.tick_clicked(key),
        selection_mode=["single-row-required", "single-cell"],
        selection_default={"selection": {"rows": [last]}},
    )
    line = st.session_state[f"{key}-last"] = next(iter(picked["selection"]["rows"]), last)
    return int(items.index[line]), n_lines


def _rows(
    result: CheckResult, edits: Edits, found: pd.DataFrame, key: str, n_lines: int
) -> list[int]:
    """List the item's rows with their marked cells. Returns the lines that are ticked."""
    table, listed, key = result.table, found.head(MOST_ROWS), f"explore-found-{key}"
    marked = list(listed["column"].dropna().unique())
    near = [*marked, *result.by, *filter(None, [result.time]), *evidence.related(table, marked)]
    names = list(dict.fromkeys([*near, *table.frame]))[:MOST_COLUMNS]
    cells = as_text(table.written[names].iloc[listed["row"]])
    decided = edits.decisions(listed)
    states = [
        _state(*line)
        for line in zip(
            listed["repair"],
            _as_written(table, listed, listed["suggestion"]),
            decided["repair"],
            _as_written(table, listed, decided["suggestion"]),
            strict=True,
        )
    ]
    heading = "suggestion"
    while heading in names:
        heading += " "
    cells.insert(len(marked), heading, states)
    cells = cells.set_axis(listed["row"] + 1)

    looks = pd.DataFrame("", cells.index, cells.columns)
    others = result.problems[result.problems["row"].isin(listed["row"])]
    for row, name, verdict in others[["row", "column", "verdict"]].itertuples(index=False):
        if name in names:
            looks.at[row + 1, name] = (
                f"background-color: {style.faded(VERDICT_COLORS[verdict], 0.3)}"
            )
    settled = f"background-color: {style.faded(style.GREEN, 0.2)}"
    looks[heading] = np.where(decided["repair"].notna(), settled, "")
    picked = widgets.table(
        cells.style.apply(lambda _: looks, axis=None),
        height=height_of(len(cells), n_lines),
        row_height=ROW_HEIGHT,
        key=key,
        on_select=lambda: listing.tick_clicked(key),
        selection_mode=["multi-row", "single-cell"],
    )
    return list(picked["selection"]["rows"])


def _as_written(table: Table, listed: pd.DataFrame, values: pd.Series) -> pd.Series:
    """Numbers for the listed cells as a repair writes them, such as 95 min for 5700."""
    numbers = [column.name for column in table.columns if column.type == "number"]
    values = values.astype(object)
    given = listed[values.notna() & listed["column"].isin(numbers)]
    for name, lines in given.groupby("column"):
        new, rows = values[lines.index].tolist(), lines["row"].to_numpy()
        column = table.frame[name], table.written[name]
        values[lines.index] = dressed(new, rows, *column, "number", table.layout)[1]
    return values


def _state(suggested: str, suggestion: object, decided: str, value: object) -> str:
    if pd.notna(decided):
        return _DONE.get(decided, f"✓ {cell_text(value)}")
    return "" if pd.isna(suggested) else _SUGGESTED.get(suggested, f"→ {cell_text(suggestion)}")


def _profile(table: Table) -> None:
    """What each column holds, for a table with no findings."""
    lines = pd.DataFrame(
        {
            "column": list(table.frame),
            "type": [column.type for column in table.columns],
            "missing": [int(cells.isna().sum()) for _, cells in table.frame.items()],
            "holds": [_holds(table.frame[c.name], c.type) for c in table.columns],
        }
    )
    widgets.table(lines, hide_index=True, height=height_of(len(lines), 14), row_height=ROW_HEIGHT)
    st.caption(
        "**Context** checks each row against its group or its season. "
        "Rows that are rare without being wrong are under **What is typical?**"
    )


def _holds(cells: pd.Series, kind: str) -> str:
    cells = pd.Series(np.asarray((as_times(cells) if kind == "date" else cells).dropna()))
    if cells.empty:
        return ""
    if kind in ("number", "date"):
        return f"{cell_text(cells.min())} to {cell_text(cells.max())}"
    counts = cells.head(_PROFILED_ROWS).astype(str).value_counts(normalize=True)
    commonest = ", ".join(f"{value} ({share:.0%})" for value, share in counts.head(3).items())
    return "all different" if len(counts) == len(cells) else commonest + ", …" * (len(counts) > 3)
