"""Controls that several sections share."""

from collections.abc import Sequence

import streamlit as st


def choose_method(label: str, titles: Sequence[str], what: str) -> str:
    """One of ``titles``. The choice holds while its method is on offer, and when it returns."""
    state, kept = st.session_state, f"classify-method-{what}"
    widget = f"{kept}-widget"

    def keep() -> None:
        state[kept] = state[widget]

    state[widget] = state[kept] if state.get(kept) in titles else titles[0]
    return st.selectbox(label, titles, key=widget, on_change=keep, width=260)
