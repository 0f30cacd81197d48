"""Ask what each row should be judged against: its group, and its place in time."""

from functools import partial

import streamlit as st

from mapcore.io import Table
from mapcore.quality.context import suggest_context
from mapcore.ui import jobs
from mapcore.ui.data import choices
from mapcore.ui.data.uploads import Loaded
from mapcore.ui.text import literal

MOST_SUGGESTED = 3
_BY, _TIME = "Judge each row within its group of", "Judge each row against its time in"


def ask(loaded: Loaded[Table]) -> tuple[tuple[str, ...], str | None]:
    """The ``by`` and ``time`` of `check`."""
    filled = [column for column in loaded.data.columns if column.type != "empty"]
    names = [column.name for column in filled]
    # Numbers can be years or days, so any column may be the time; dates come first.
    times = [column.name for column in sorted(filled, key=lambda column: column.type != "date")]
    box = st.popover("Context", icon=":material/tune:", key="explore-context", on_change="rerun")
    with box:
        st.caption("A value can be usual in the whole table, yet wrong for its shop or its season.")
        by = choices.pick_columns(loaded.key, _BY, names, placeholder="The whole table")
        under_by = st.container()
        time = choices.pick_columns(loaded.key, _TIME, times, placeholder="None", max_selections=1)
        work = partial(suggest_context, loaded.data)
        if box.open and (likely := jobs.run("explore-likely", loaded.key, work, "Looking")):
            with under_by:
                _offer(loaded.key, _BY, [] if by else likely[0])
            _offer(loaded.key, _TIME, [] if time else likely[1])
    return tuple(by), next(iter(time), None)


def _offer(data_key: str, label: str, likely: list[str]) -> None:
    def pick(name: str) -> None:
        choices.of_columns(data_key, label).picked = {name: None}

    if likely:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.caption("Likely:", width="content")
            for name in likely[:MOST_SUGGESTED]:
                st.button(literal(name), f"explore-likely-{label}-{name}", None, pick, (name,))
