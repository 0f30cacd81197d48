"""An uploader whose files outlast a switch of tab or page, which empties Streamlit's own."""

from dataclasses import dataclass, field

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mapcore.errors import quoted
from mapcore.io.source import Source
from mapcore.ui.data.uploads import Request
from mapcore.ui.text import literal


@dataclass(frozen=True)
class Upload:
    """A file whose ``key`` stands for its content, so that it can be part of a job's key."""

    file: Source = field(compare=False)
    key: str


def take_files(uploader: str) -> tuple[Source, ...]:
    """The files in the uploader with this key, which must then be given a new key to empty it.

    Streamlit's own copies are removed, or it would hold every upload until the tab closed.
    """
    given = st.session_state[uploader] or []
    files = given if isinstance(given, list) else [given]
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        for file in files:
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
    return tuple(Source(file.name, file.getvalue()) for file in files)


def choose_file(label: str, key: str, about: str | None = None) -> Upload | None:
    """The one file kept under ``key``, which the next upload replaces."""
    return next(iter(_choose(label, key, about, several=False)), None)


def choose_files(label: str, key: str, about: str | None = None) -> tuple[Source, ...]:
    """The files kept under ``key``, to which each upload adds."""
    return tuple(upload.file for upload in _choose(label, key, about, several=True))


def _choose(label: str, key: str, about: str | None, several: bool) -> tuple[Upload, ...]:
    state, kept, round_ = st.session_state, f"{key}-files", f"{key}-round"
    uploader = f"{key}-{state.setdefault(round_, 0)}"

    def on_upload() -> None:
        if new := tuple(Upload(file, Request((file,)).digest) for file in take_files(uploader)):
            state[kept] = (*state.get(kept, ()), *new) if several else new
            state[round_] += 1  # a new key empties the uploader

    st.file_uploader(
        label, accept_multiple_files=several, key=uploader, on_change=on_upload, help=about
    )
    uploads = state.get(kept, ())
    if uploads:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(literal(quoted(upload.file.name for upload in uploads)))
            st.button("Remove", key=f"{key}-remove", on_click=state.pop, args=(kept, None))
    return uploads
