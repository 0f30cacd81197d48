"""Queued work, with progress and cancel, that outlives a page switch.

Pages call `run` or `stream`. Below them, `visitors` holds each tab's `tickets`, a ticket is a
claim on a job, and `queue` gives the jobs their turns.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

import streamlit as st

from mapcore.ui.jobs import tickets, visitors
from mapcore.ui.jobs.tickets import Ticket
from mapcore.ui.text import literal, show_error

T = TypeVar("T")

PATIENCE_SECONDS = 0.8
"""Work that ends sooner is drawn in the same run, with no flash of a progress bar."""


def run(
    slot: str, key: Hashable, work: Callable[[], T], label: str, *, shared: bool = False
) -> T | None:
    """The result of ``work``; or None, having drawn its progress, its error or a restart button.

    A visitor has one job per ``slot``. ``key`` names everything that the result depends on: the
    same key never runs twice, and a new one cancels the old job. ``shared`` work is done once for
    all visitors, so pass it for samples only, and never change such a result. ``work`` must not
    call ``st``, and may be stopped and called anew when it has to queue.
    """
    ticket = _ticket(slot, key, lambda: [work()], shared)
    if ticket.ended.is_set() and ticket.result is not None:
        return ticket.result
    if ticket.cancelled:
        _offer_restart(slot, f"{label} was cancelled.", "Start again")
    elif ticket.job.error:
        show_error(ticket.job.error)
    else:
        _watch(slot, label)
    return None


def stream(
    slot: str, key: Hashable, work: Callable[[], Iterable[T]], label: str, *, shared: bool = False
) -> T | None:
    """Like `run`, for work that yields its result so far: the latest, even after a cancel.

    The page is drawn again as results come. ``work`` is called anew to continue after a cancel.
    """
    ticket = _ticket(slot, key, work, shared)
    ended = ticket.ended.is_set()  # read before the result, so that the last one is never missed
    so_far = ticket.draw()
    if ticket.cancelled:
        _offer_restart(slot, f"{label} was cancelled. What had finished is kept.", "Continue")
    elif ticket.job.error:
        show_error(ticket.job.error)
    elif not ended:
        _watch(slot, label)
    return so_far


def is_running(slot: str) -> bool:
    """Whether the slot's job is at work or waiting its turn."""
    ticket = visitors.current().get(slot)
    return ticket is not None and ticket.is_running


def error_of(slot: str) -> str | None:
    """The message with which the slot's job failed, if it did."""
    ticket = visitors.current().get(slot)
    return ticket.job.error if ticket else None


def forget(slot: str) -> None:
    """Cancel the slot's job and release its result."""
    visitors.current().forget(slot)


def forget_unless(slot: str, key: Hashable) -> None:
    """Cancel work for settings that no longer hold, in a part of the page that is not drawn."""
    if (ticket := visitors.current().get(slot)) and ticket.key != (slot, key):
        forget(slot)


def _ticket(slot: str, key: Hashable, work: Callable[[], Iterable[T]], shared: bool) -> Ticket:
    forget_unless(slot, key)
    held = visitors.current()
    if (ticket := held.get(slot)) is None:
        ticket = held[slot] = Ticket((slot, key), work, shared)
        ticket.ended.wait(PATIENCE_SECONDS)
    return ticket


def _offer_restart(slot: str, message: str, button: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown(message)
        st.button(button, key=f"restart-{slot}", on_click=forget, args=(slot,))


def _cancel(slot: str) -> None:
    if ticket := visitors.current().get(slot):
        ticket.cancel()


@st.fragment(run_every=0.5)
def _watch(slot: str, label: str) -> None:
    ticket = visitors.current().get(slot)
    if ticket is None or not ticket.is_running or ticket.has_news:
        st.rerun()
    status = " · ".join(filter(None, [label, literal(ticket.job.text)]))
    if position := tickets.queue.position(ticket.job):
        status = (
            f"The server is busy, and you are **number {position} in the queue**. "
            f"{label} will start by itself."
        )
    with st.container(horizontal=True, vertical_alignment="bottom", border=True):
        st.progress(ticket.job.fraction, status)
        st.button("Cancel", key=f"cancel-{slot}", on_click=_cancel, args=(slot,))
