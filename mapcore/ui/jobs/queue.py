"""Background work that takes turns, so that a busy server still draws its pages.

Nothing says beforehand how long a job will take. Each begins in the quick lane, and one that
outlasts `QUICK_SECONDS` moves to the long lane. If that is full, it stops and begins again when
its turn comes, so a waiting job holds no working memory. Nothing here calls Streamlit.
"""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from mapcore import progress
from mapcore.ui.text import explain

QUICK_SECONDS = 2.0
"""Counted in processor time, so that a busy server does not make a quick job a long one."""

QUICK_PLACES = 3
LONG_PLACES = max(2, (os.cpu_count() or 1) // 4)

MOST_PAUSE_RATIO, MOST_PAUSE_SECONDS = 4, 2.0
"""A long job gives way to pages for at most this many times its own work, so it always ends."""


class Job:
    """Work that yields its result so far. It has no Streamlit context, so must not call ``st``."""

    def __init__(self, work: Callable[[], Iterable[Any]]) -> None:
        self.work = work
        self.result: Any = None
        self.error: str | None = None
        self.fraction, self.text = 0.0, ""
        self.holders = 0
        self.stopped = False
        self.seconds_worked = 0.0
        self.ended = threading.Event()

    def end(self) -> None:
        self.work = tuple  # lets go of the data that the work referred to
        self.ended.set()


@dataclass
class _Lane:
    places: int
    running: list[Job] = field(default_factory=list)
    waiting: deque[Job] = field(default_factory=deque)

    @property
    def has_room(self) -> bool:
        return len(self.running) < self.places


class _MustWait(progress.Cancelled):
    """A job has proved long while the long lane is full."""


class JobQueue:
    """Runs jobs in threads, in the order of their arrival. Safe across threads."""

    def __init__(self, quick_places: int = QUICK_PLACES, long_places: int = LONG_PLACES) -> None:
        self._lanes = self._quick, self._long = _Lane(quick_places), _Lane(long_places)
        self._lock = threading.Condition()
        self._n_pages = 0

    @contextmanager
    def drawing_page(self) -> Iterator[None]:
        """While several pages are being drawn, long jobs pause: all share one interpreter."""
        with self._lock:
            self._n_pages += 1
        try:
            yield
        finally:
            with self._lock:
                self._n_pages -= 1
                self._lock.notify_all()

    def add(self, job: Job) -> None:
        with self._lock:
            self._quick.waiting.append(job)
            self._start_next()

    def stop(self, job: Job) -> None:
        """A waiting job ends at once, and a running one at its next report of progress."""
        with self._lock:
            job.stopped = True
            for lane in self._lanes:
                if job in lane.waiting:
                    lane.waiting.remove(job)
                    job.end()

    def position(self, job: Job) -> int | None:
        """1 for the next job to start in its lane, and None for a job that is not waiting."""
        with self._lock:
            lines = (lane.waiting for lane in self._lanes if job in lane.waiting)
            return next((line.index(job) + 1 for line in lines), None)

    def _start_next(self) -> None:
        for lane in self._lanes:
            while lane.waiting and lane.has_room:
                job = lane.waiting.popleft()
                lane.running.append(job)
                threading.Thread(target=self._run, args=(job,), daemon=True).start()

    def _run(self, job: Job) -> None:
        must_wait = False
        try:
            with progress.listening(lambda fraction, text: self._hear(job, fraction, text)):
                for result in job.work():
                    job.result = result
        except progress.Cancelled as signal:
            must_wait = isinstance(signal, _MustWait)
        except Exception as error:
            job.error = explain(error)
        finally:
            self._leave(job, must_wait)

    def _hear(self, job: Job, fraction: float, text: str) -> None:
        if job.stopped:
            raise progress.Cancelled
        job.fraction, job.text = min(max(fraction, job.fraction), 1.0), text
        # Each run has a new thread, whose clock starts at zero.
        before, job.seconds_worked = job.seconds_worked, time.thread_time()
        with self._lock:
            if job in self._long.running:
                pause = min(MOST_PAUSE_RATIO * (job.seconds_worked - before), MOST_PAUSE_SECONDS)
                self._lock.wait_for(lambda: self._n_pages < 2, pause)
            elif job.seconds_worked >= QUICK_SECONDS:
                if not self._long.has_room:
                    raise _MustWait
                self._quick.running.remove(job)
                self._long.running.append(job)
                self._start_next()

    def _leave(self, job: Job, must_wait: bool) -> None:
        with self._lock:
            for lane in self._lanes:
                if job in lane.running:
                    lane.running.remove(job)
            if must_wait and not job.stopped:
                job.fraction, job.text = 0.0, ""
                self._long.waiting.append(job)
            else:
                job.end()
            self._start_next()
