"""The controls of the reading panel. Each group gives the `ReadOptions` fields that it asks for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from mapcore.io import Detected, ReadOptions, Table
from mapcore.io.tables.options import COLUMN_ROLES, TYPES
from mapcore.spellings import MISSING, MISSING_NUMBER

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "blanks"}
_TAG_SEPARATORS = {mark: SEPARATORS[mark] for mark in ",;| "}
_SKIPS = {
    "skip_below_header": ("below the header", "units"),
    "skip_at_end": ("at the end", "totals"),
}
_DECIMALS = {".": "point", ",": "comma"}
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac_roman", "cp932", "gb18030")
_DETECT = "detect"


@dataclass(frozen=True)
class Controls:
    """Controls that start at ``options``. ``found`` is None for a file that could not be read."""

    options: ReadOptions
    found: Detected | None
    key: str

    def layout(self) -> dict[str, Any]:
        """The settings that apply to the format; all of them if it is not known."""
        found, asked = self.found, dict[str, Any]()
        is_text = not found or found.format == "text"
        with st.container(horizontal=True):
            if not found or found.encoding:
                titles = {name: name for name in _ENCODINGS}
                asked |= self._pick("encoding", "Encoding", titles, accept_new_options=True)
            if is_text:
                asked |= self._pick("separator", "Separator", SEPARATORS, accept_new_options=True)
            asked |= self._pick("decimal", "Decimal mark", _DECIMALS)
        if not found or found.header_row is not None:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                about = "The line with the column names, from 1. Give 0 if there is none."
                asked |= self._count("header_row", "Header line", about)
                for name, (where, example) in _SKIPS.items():
                    about = f"Rows that are not data, such as {example}. Give 0 to keep every row."
                    asked |= self._count(name, f"Skip {where}", about)
        if is_text:
            asked["pad_short_rows"] = st.checkbox(
                "Pad short rows with empty cells",
                self.options.pad_short_rows,
                key=self._key("pad_short_rows"),
            )
        return asked

    def spellings(self) -> dict[str, Any]:
        """How the file writes a missing cell, and a list of tags."""
        given = list(self.options.missing or ())
        missing = st.multiselect(
            "Spellings that mean missing",
            list(dict.fromkeys(["", *given, *MISSING_NUMBER])),
            given,
            lambda spelling: spelling or "Empty cells",
            key=self._key("missing"),
            placeholder="Choose or type spellings",
            accept_new_options=True,
        )
        usual = " ".join(f"`{word}`" for word in MISSING if word)
        more = " ".join(f"`{word}`" for word in MISSING_NUMBER if word not in MISSING)
        st.markdown(
            f"Yours replace the usual ones: {usual} and, among numbers, {more}. "
            "To keep them all as values, choose only **Empty cells**."
        )
        return {"missing": tuple(missing) or None} | self._pick(
            "tag_separator",
            "Tag separator",
            _TAG_SEPARATORS,
            accept_new_options=True,
            help="What parts the tags in the cells of a label column.",
            width=200,
        )

    def columns(self, table: Table) -> dict[str, Any]:
        """The types and roles that the user has overruled, now or before."""
        before = pd.DataFrame(table.columns).set_index("name").rename_axis("column")
        fields = {"type": TYPES, "role": COLUMN_ROLES}
        after = st.data_editor(
            before,
            height=213,
            disabled=["column"],
            column_config={
                field: st.column_config.SelectboxColumn(options=[*values, _DETECT])
                for field, values in fields.items()
            },
            key=self._key("columns"),
        )
        st.caption("Double-click a type or a role to change it. Those set aside stay in downloads.")
        asked = {}
        with st.container(horizontal=True):
            many = st.multiselect(
                "Or change many columns",
                before.index,
                key=self._key("many"),
                placeholder="Choose columns",
            )
            for field, values in fields.items():
                to = st.selectbox(
                    f"To the {field}",
                    [*values, _DETECT],
                    None,
                    placeholder="Unchanged",
                    key=self._key(f"many-{field}"),
                    width=150,
                )
                edited = after[field][after[field] != before[field]].fillna(_DETECT).to_dict()
                chosen = {**(getattr(self.options, f"{field}s") or {}), **edited}
                chosen |= dict.fromkeys(many, to) if to else {}
                asked[f"{field}s"] = {n: v for n, v in chosen.items() if v != _DETECT} or None
        return asked

    def _pick(
        self, name: str, label: str, titles: Mapping[Any, str], **more: Any
    ) -> dict[str, Any]:
        chosen, detected = getattr(self.options, name), getattr(self.found, name, None)
        titles = {**titles, **({chosen: titles.get(chosen, chosen)} if chosen is not None else {})}
        shown = f" ({titles.get(detected, detected)})" if chosen is None and detected else ""
        titles = {None: f"Detect{shown}", **titles}
        value = st.selectbox(
            label,
            list(titles),
            list(titles).index(chosen),
            lambda value: titles.get(value, value),
            key=self._key(name),
            **more,
        )
        return {name: value}

    def _count(self, name: str, label: str, about: str) -> dict[str, Any]:
        chosen, detected = getattr(self.options, name), getattr(self.found, name, None)
        # A number given as ``value`` would come back whenever the box is emptied.
        st.session_state.setdefault(self._key(name), chosen)
        shown = f" ({detected})" if chosen is None and detected is not None else ""
        value = st.number_input(
            label, 0, value=None, help=about, placeholder=f"Detect{shown}", key=self._key(name)
        )
        return {name: value}

    def _key(self, name: str) -> str:
        return f"reading-{name}-{self.key}"
