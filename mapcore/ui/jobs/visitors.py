"""Each browser tab's jobs, where the server can reach them once the tab has gone."""

from collections.abc import Hashable
from weakref import WeakValueDictionary

import streamlit as st

from mapcore.ui.jobs.tickets import Ticket
from mapcore.ui.server import internals


class Visitor(dict[str, Ticket]):
    """A tab's tickets by slot. ``left_at`` is when it was first found disconnected."""

    def __init__(self, session_id: str) -> None:
        self.session_id = session_id
        self.left_at: float | None = None

    def forget(self, slot: str) -> None:
        if ticket := self.pop(slot, None):
            ticket.cancel()

    def forget_about(self, data_key: str) -> None:
        """Forget the jobs, on any page, whose keys name this data."""
        for slot, ticket in self.copy().items():
            if _mentions(ticket.key, data_key):
                self.forget(slot)

    def stop_jobs(self) -> None:
        """Finished results stay. The rest start again by themselves if the tab comes back."""
        for slot, ticket in self.copy().items():
            if ticket.is_running:
                self.forget(slot)


def _mentions(key: Hashable, part: str) -> bool:
    return any(_mentions(inner, part) for inner in key) if isinstance(key, tuple) else key == part


_by_session: WeakValueDictionary[str, Visitor] = WeakValueDictionary()


def current() -> Visitor:
    """The visitor whose page is being drawn."""
    if "jobs" not in st.session_state:
        visitor = st.session_state["jobs"] = Visitor(internals.session_id() or "")
        if visitor.session_id:  # without it, the server would take this tab for a closed one
            _by_session[visitor.session_id] = visitor
    return st.session_state["jobs"]


def everyone() -> list[Visitor]:
    """Safe to call while others arrive."""
    visitors = (reference() for reference in _by_session.valuerefs())
    return [visitor for visitor in visitors if visitor is not None]
