"""The buttons that settle findings."""

from functools import partial

import pandas as pd
import streamlit as st

from mapcore.errors import InputError, counted
from mapcore.io import Table
from mapcore.quality.times import as_times
from mapcore.ui.cache import kept_with
from mapcore.ui.explore.checking import changes
from mapcore.ui.explore.checking.edits import Edits, Step
from mapcore.ui.text import guarded, literal

_MOST_KEPT_LINES = 200


def show(table: Table, edits: Edits, found: pd.DataFrame, whole_item: bool) -> None:
    """Offer each way to settle ``found``, which are findings of one item."""
    column, rows = found["column"].iloc[0], found["row"].to_numpy()
    has_cell, cells = pd.notna(column), f"{counted(len(found), 'cell')} of {column}"
    # Accepting a whole item must not overrule what was decided for some of its rows.
    suggested = (edits.still_open(found) if whole_item else found).dropna(subset="repair")
    accept = Step.of(f"Accept {counted(len(suggested), 'repair')}", suggested)
    blank = Step.of(f"Blank {cells}", found.assign(repair="blank", suggestion=None))
    drop = Step.of(
        f"Drop {counted(len(rows), 'row')}", found.assign(repair="drop", suggestion=None)
    )

    def button(
        label: str, name: str, step: Step, usable: bool, hint: str, primary: bool = False
    ) -> None:
        st.button(
            label,
            f"explore-finding-{name}",
            hint,
            edits.offer,
            (table, step),
            type="primary" if primary else "secondary",
            disabled=not usable,
        )

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        merges = "spelling" in found["kind"].iloc[0]
        hint = "Apply the suggested repair."
        button("Merge" if merges else "Accept", "accept", accept, len(suggested) > 0, hint, True)
        _type_a_value(table, edits, found)
        button("Blank", "blank", blank, has_cell, "Empty the marked cell, and keep its row.")
        button("Drop", "drop", drop, True, "Leave out the whole row.")
        button("Keep", "keep", _keeping(table, edits, found), True, "It is right as it is.")
        scope = "all" if whole_item else "the ticked"
        st.caption(f"{scope} {len(rows):,} rows" if len(rows) > 1 else f"row {rows[0] + 1:,}")
    if len(suggested):
        st.caption(literal(f"If accepted: {_effect(table, edits, accept)}."))


def _effect(table: Table, edits: Edits, step: Step) -> str:
    work = partial(changes.in_brief, table, edits, step)
    if edits.steps or len(step.lines) > _MOST_KEPT_LINES:
        return work()
    return kept_with(table, ("effect", repr(step.lines.to_numpy().tolist())), work)


def _keeping(table: Table, edits: Edits, found: pd.DataFrame) -> Step:
    dropped = found[edits.rows("drop", len(table.frame))[found["row"]]]
    lines = pd.concat([found, dropped.assign(column=None)]).assign(repair="keep", suggestion=None)
    return Step.of(f"Keep {counted(len(found), 'row')}", lines)


def _type_a_value(table: Table, edits: Edits, found: pd.DataFrame) -> None:
    names, marked = list(table.frame), found["column"].iloc[0]
    # A new key after each step closes the box and empties it.
    key = f"explore-type-{len(edits.steps)}"
    with st.popover("Type", key=f"{key}-box"), st.form(key, border=False):
        text = st.text_input(f"The right value, for {counted(len(found), 'row')}").strip()
        column = st.selectbox("In the column", names, names.index(marked) if marked in names else 0)
        if st.form_submit_button("Set", type="primary"):
            with guarded():
                edits.take(typed(table, edits, found["row"], column, text))
                st.rerun()


def typed(table: Table, edits: Edits, rows: pd.Series, column: str, text: str) -> Step:
    """The step that writes ``text`` in these cells, if the column can hold it."""
    if not text:
        raise InputError("Nothing was typed. Type a value, or press Blank to empty the cell.")
    lines = pd.DataFrame({"row": rows, "column": column, "repair": "set", "suggestion": text})
    step = Step.of(f"Set {counted(len(rows), 'cell')} of {column} to {text}", lines)
    after = edits.outcome(table, step)
    if after.types[column] == "date":
        cells = after.frame[column]
        if as_times(cells)[cells.index.isin(rows)].isna().any():
            raise InputError(
                f"'{column}' holds dates, and '{text}' is none. Type one like the rest."
            )
    return step
