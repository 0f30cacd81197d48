"""Ask what each row should be judged against: its group, and its place in time."""

import streamlit as st

from mapcore.io import Table
from mapcore.ui.data import choices
from mapcore.ui.data.uploads import Loaded

_BY, _TIME = "Judge each row within its group of", "Judge each row against its time in"


def ask(loaded: Loaded[Table]) -> tuple[tuple[str, ...], str | None]:
    """The ``by`` and ``time`` of `check`."""
    columns = loaded.data.columns
    dates = [column.name for column in columns if column.type == "date"]
    groups = [column.name for column in columns if column.type not in ("date", "empty")]
    with st.popover("Context", icon=":material/tune:", key="explore-context"):
        st.caption("A value can be usual in the whole table, yet wrong for its shop or its season.")
        by = choices.pick_columns(loaded.key, _BY, groups, placeholder="The whole table")
        time = choices.pick_columns(
            loaded.key,
            _TIME,
            dates,
            placeholder="No time" if dates else "The table has no dates",
            max_selections=1,
            disabled=not dates,
        )
    return tuple(by), next(iter(time), None)
