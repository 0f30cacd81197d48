"""Let go of a visitor's data where Streamlit would keep it.

There is no public way to do some of this, so tests/browser/test_classroom.py checks it on a server.
"""

from dataclasses import replace

import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mapcore.ui.jobs import visitors


def release_upload(data_key: str) -> None:
    """For an upload that another has replaced. Call it before the page draws its widgets."""
    visitors.current().forget_about(data_key)
    for key in list(st.session_state):
        if str(key).endswith(f"{data_key}-files"):  # kept files that belong to it, such as a mask
            del st.session_state[key]
    _drop_callbacks()


def release_session(session_id: str) -> None:
    """Close a session and empty it, since Streamlit's main loop holds on to the last it served."""
    runtime = Runtime.instance()
    if info := runtime._session_mgr.get_session_info(session_id):
        runtime.close_session(session_id)
        info.session.session_state.clear()
        info.session.session_state._new_widget_state.widget_metadata.clear()
        info.session._fragment_storage.clear()


def _drop_callbacks() -> None:
    """Streamlit keeps the callback of every widget ever drawn, and so the data that it refers to.

    A widget that is drawn again gets its callback back.
    """
    if context := get_script_run_ctx():
        known = context.session_state._state._new_widget_state.widget_metadata
        for widget, about in list(known.items()):
            known[widget] = replace(
                about, callback=None, callbacks=None, callback_args=None, callback_kwargs=None
            )
