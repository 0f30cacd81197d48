"""The one job runner: work in a thread, with progress and cancel, that outlives a page switch."""

import gc
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from typing import Any, TypeVar

import streamlit as st

from mapcore import progress
from mapcore.ui.cache import SizedCache
from mapcore.ui.text import explain, literal, show_error

T = TypeVar("T")

PATIENCE_SECONDS = 0.8
"""Work that ends sooner is drawn in the same run, with no flash of a progress bar."""

REDRAW_SECONDS = 1.5
"""The least time between two drawings of the page for a partial result."""

_sample_results = SizedCache(512 * 2**20)


class Job:
    """One piece of work. It runs without Streamlit's context, so it must not call ``st``."""

    def __init__(self, key: Hashable, work: Callable[[], Any], latest: Sequence[Any] = ()) -> None:
        self.key = key
        self._latest = latest
        self.drawn: Any = None
        self.drawn_at = 0.0
        self.fraction, self.text = 0.0, ""
        self.result: Any = None
        self.error: str | None = None
        self.cancelled = threading.Event()
        self.ended = threading.Event()
        _make_collections_cheap()
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    @property
    def so_far(self) -> Any:
        """The last partial result, if the work gives any."""
        return self._latest[-1] if self._latest else None

    @property
    def has_news(self) -> bool:
        waited = time.monotonic() - self.drawn_at
        return self.so_far is not self.drawn and waited >= REDRAW_SECONDS

    def _run(self, work: Callable[[], Any]) -> None:
        try:
            with progress.listening(self._hear):
                self.result = work()
        except progress.Cancelled:
            pass
        except Exception as error:
            self.error = explain(error)
        finally:
            self.ended.set()

    def _hear(self, fraction: float, text: str) -> None:
        if self.cancelled.is_set():
            raise progress.Cancelled
        self.fraction, self.text = min(max(fraction, self.fraction), 1.0), text


def run(
    slot: str, key: Hashable, work: Callable[[], T], label: str, *, shared: bool = False
) -> T | None:
    """The result of ``work``; or None, having drawn its progress, its error or a restart button.

    A visitor has one job per ``slot``. ``key`` names everything that the result depends on: the
    same key never runs twice, and a new one cancels the old job. ``shared`` results are kept for
    all visitors, so pass it for samples only, and never change such a result.
    """
    job = _jobs().get(slot)
    if job is None or job.key != key:
        forget(slot)
        if shared and (known := _sample_results.get((slot, key))) is not None:
            return known
        job = _jobs()[slot] = Job(key, _sharing(work, (slot, key)) if shared else work)
        job.ended.wait(PATIENCE_SECONDS)

    if job.ended.is_set() and job.result is not None:
        return job.result
    if job.cancelled.is_set():
        _offer_restart(slot, f"{label} was cancelled.", "Start again")
    elif job.error:
        show_error(job.error)
    else:
        _watch(slot, label)
    return None


def stream(slot: str, key: Hashable, work: Callable[[], Iterable[T]], label: str) -> T | None:
    """Like `run`, for work that yields its result so far: the latest, even after a cancel.

    The page is drawn again as results come. ``work`` is called anew to continue after a cancel.
    """
    job = _jobs().get(slot)
    if job is None or job.key != key:
        forget(slot)
        latest: deque[T] = deque(maxlen=1)
        job = _jobs()[slot] = Job(key, lambda: latest.extend(work()), latest)
        job.ended.wait(PATIENCE_SECONDS)

    ended = job.ended.is_set()  # read before the result, so that the last one is never missed
    job.drawn, job.drawn_at = job.so_far, time.monotonic()
    if job.error:
        show_error(job.error)
    elif job.cancelled.is_set():
        _offer_restart(slot, f"{label} was cancelled. What had finished is kept.", "Continue")
    elif not ended:
        _watch(slot, label)
    return job.drawn


def is_running(slot: str) -> bool:
    job = _jobs().get(slot)
    return job is not None and not (job.ended.is_set() or job.cancelled.is_set())


def has_failed(slot: str) -> bool:
    job = _jobs().get(slot)
    return job is not None and job.error is not None


def forget(slot: str) -> None:
    """Cancel the slot's job and release its result."""
    if job := _jobs().pop(slot, None):
        job.cancelled.set()


def forget_unless(slot: str, key: Hashable) -> None:
    """Cancel work for settings that no longer hold, in a part of the page that is not drawn."""
    if (job := _jobs().get(slot)) and job.key != key:
        forget(slot)


@cache
def _make_collections_cheap() -> None:
    """Once, put the imported libraries' objects beyond the garbage collector's reach.

    Streamlit collects after every redraw of a progress bar, and holds the interpreter meanwhile.
    On a busy machine a full sweep lasts until the next redraw, which starves the job.
    """
    gc.collect()
    gc.freeze()


def _jobs() -> dict[str, Job]:
    return st.session_state.setdefault("jobs", {})


def _sharing(work: Callable[[], T], key: Hashable) -> Callable[[], T]:
    def work_and_share() -> T:
        result = work()
        _sample_results.put(key, result)
        return result

    return work_and_share


def _offer_restart(slot: str, message: str, button: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown(message)
        st.button(button, key=f"restart-{slot}", on_click=forget, args=(slot,))


@st.fragment(run_every=0.5)
def _watch(slot: str, label: str) -> None:
    if not is_running(slot) or _jobs()[slot].has_news:
        st.rerun()
    job = _jobs()[slot]
    with st.container(horizontal=True, vertical_alignment="bottom", border=True):
        st.progress(job.fraction, " · ".join(filter(None, [label, literal(job.text)])))
        st.button("Cancel", key=f"cancel-{slot}", on_click=job.cancelled.set)
