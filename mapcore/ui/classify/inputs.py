"""Controls that several sections share."""

from collections.abc import Sequence

import streamlit as st

from mapcore.io.source import Source
from mapcore.ui.classify.analysis import Upload
from mapcore.ui.text import literal
from mapcore.ui.uploads import Request


def ask_file(what: str, label: str, help: str | None = None) -> Upload | None:
    """An uploader forgets its file on a page switch, so the file is kept apart from it."""
    state, kept = st.session_state, f"classify-file-{what}"
    n_uploads = state.get(f"{kept}-count", 0)
    uploader = f"{kept}-uploader-{n_uploads}"

    def keep() -> None:
        if given := state[uploader]:
            file = Source(given.name, given.getvalue())
            state[kept] = Upload(file, Request((file,)).digest)
            state[f"{kept}-count"] = n_uploads + 1

    st.file_uploader(label, key=uploader, on_change=keep, help=help)
    if upload := state.get(kept):
        st.caption(f"Loaded: {literal(upload.file.name)}")
    return upload


def choose_method(label: str, titles: Sequence[str], what: str) -> str:
    """One of ``titles``. The choice holds while its method is on offer, and when it returns."""
    state, kept = st.session_state, f"classify-method-{what}"
    widget = f"{kept}-widget"

    def keep() -> None:
        state[kept] = state[widget]

    state[widget] = state[kept] if state.get(kept) in titles else titles[0]
    return st.selectbox(label, titles, key=widget, on_change=keep, width=260)
