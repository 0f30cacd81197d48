"""What was detected in a table file, over a preview, with controls to overrule any of it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from mapcore.errors import counted
from mapcore.io import Detected, ReadOptions, Table
from mapcore.io.tables.options import COLUMN_ROLES, TYPES
from mapcore.ui import widgets
from mapcore.ui.data.uploads import Loaded, Request
from mapcore.ui.text import literal, note_list

PREVIEW_ROWS = 50
PREVIEW_COLUMNS = 60
PREVIEW_BYTES = 1500

_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "blanks"}
_NAMING = ("sheet", "encoding", "separator", "header_row")
_SKIPS = {
    "skip_below_header": ("below the header", "units"),
    "skip_at_end": ("at the end", "totals"),
}
_DECIMALS = {".": "point", ",": "comma"}
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac_roman", "cp932", "gb18030")


def describe(table: Table) -> str:
    """The table's size and the main things that were detected, in a line."""
    found = table.detected
    parts = [counted(len(table.frame), "row"), counted(table.frame.shape[1], "column")]
    if found.sheet:
        parts.append(f"sheet '{found.sheet}'")
    if found.separator:
        parts.append(f"separated by {_SEPARATORS.get(found.separator, repr(found.separator))}")
    if found.decimal == ",":
        parts.append("decimal comma")
    return ", ".join(parts) + "."


def review(loaded: Loaded[Table]) -> Request | None:
    """Offer the panel for a table that was read. Returns a request if the user wants a reread."""
    table, request = loaded.data, loaded.request
    count = f" ({counted(len(table.notes), 'note')})" if table.notes else ""
    panel = st.expander(
        f"Check or change how the file was read{count}",
        icon=":material/table_view:",
        type="compact",
        key="reading-panel",
        on_change="rerun",
    )
    if not panel.open:
        return None
    with panel, st.form(f"reading-{loaded.key}"):
        note_list(table.notes)
        options = _ask_file_settings(request.options, table.detected, loaded.key)
        columns, preview = widgets.stacking("reading", [2, 3])
        with columns:
            by_column = _ask_columns(table, request.options, loaded.key)
        with preview:
            _preview(table)
        if not st.form_submit_button("Read again with these settings", type="primary"):
            return None
    if any(getattr(options, name) != getattr(request.options, name) for name in _NAMING):
        # These can rename the columns, so earlier choices per column no longer apply.
        return replace(request, options=replace(options, types=None, roles=None))
    return replace(request, options=replace(options, **by_column))


def rescue(request: Request, key: str) -> Request | None:
    """Offer the file settings for a file that could not be read."""
    head = request.files[0].data[:PREVIEW_BYTES]
    with st.expander("Try other settings for this file", type="compact"), st.form("rescue"):
        if head and b"\0" not in head:
            st.code(head.decode(errors="replace"), language=None, line_numbers=True, height=180)
        options = _ask_file_settings(request.options, None, key)
        if st.form_submit_button("Read again with these settings", type="primary"):
            return replace(request, options=replace(options, types=None, roles=None))
    return None


def _ask_file_settings(options: ReadOptions, found: Detected | None, key: str) -> ReadOptions:
    """The settings that apply to the format; all of them if it is not known."""

    def pick(name: str, label: str, titles: Mapping[Any, str], **more: Any) -> Any:
        chosen, detected = getattr(options, name), getattr(found, name, None)
        titles = {**titles, **({chosen: titles.get(chosen, chosen)} if chosen is not None else {})}
        shown = f" ({titles.get(detected, detected)})" if chosen is None and detected else ""
        titles = {None: f"Detect{shown}", **titles}
        return st.selectbox(
            label,
            list(titles),
            list(titles).index(chosen),
            lambda value: titles.get(value, value),
            key=f"reading-{name}-{key}",
            **more,
        )

    asked: dict[str, Any] = {}
    with st.container(horizontal=True):
        if found and found.sheets:
            asked["sheet"] = pick("sheet", "Sheet", {name: name for name in found.sheets})
        if not found or found.encoding:
            titles = {name: name for name in _ENCODINGS}
            asked["encoding"] = pick("encoding", "Encoding", titles, accept_new_options=True)
        if not found or found.format == "text":
            asked["separator"] = pick(
                "separator", "Separator", _SEPARATORS, accept_new_options=True
            )
        asked["decimal"] = pick("decimal", "Decimal mark", _DECIMALS)
        if not found or found.header_row is not None:
            asked["header_row"] = st.number_input(
                "Header line",
                help="The line with the column names, from 1. Give 0 if there is none.",
                min_value=0,
                value=options.header_row,
                placeholder=f"Detect ({found.header_row})" if found else "Detect",
                key=f"reading-header-{key}",
            )
    if "header_row" in asked:
        with st.container(horizontal=True):
            for name, (where, example) in _SKIPS.items():
                asked[name] = st.number_input(
                    f"Rows to skip {where}",
                    help=f"Rows that are not data, such as {example}. Give 0 to keep every row.",
                    min_value=0,
                    value=getattr(options, name),
                    placeholder="Detect",
                    key=f"reading-{name}-{key}",
                )
    return replace(options, **asked)


def _ask_columns(table: Table, options: ReadOptions, key: str) -> dict[str, Any]:
    """The types and roles that the user has overruled, now or before."""
    before = pd.DataFrame(table.columns).set_index("name").rename_axis("column")
    choose = st.column_config.SelectboxColumn
    after = st.data_editor(
        before,
        height=285,
        disabled=["column"],
        column_config={
            "type": choose("type", options=TYPES, required=True),
            "role": choose("role", options=COLUMN_ROLES, required=True),
        },
        key=f"reading-columns-{key}",
    )
    st.caption("Double-click a type or a role to change it. Columns set aside stay in downloads.")
    changed = after.where(after != before)
    return {
        "types": {**(options.types or {}), **changed["type"].dropna().to_dict()},
        "roles": {**(options.roles or {}), **changed["role"].dropna().to_dict()},
    }


def _preview(table: Table) -> None:
    head = table.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    widgets.table(head, height=285, hide_index=True)
    rows, columns = counted(len(head), "row"), counted(head.shape[1], "column")
    st.caption(literal(f"The first {rows} and {columns} of {table.name}, as read."))
