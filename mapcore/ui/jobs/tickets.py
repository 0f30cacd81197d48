"""Who waits for which job. Visitors who ask for the same sample result hold one job together."""

import threading
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any
from weakref import WeakValueDictionary

from mapcore.ui import cache
from mapcore.ui.jobs.queue import Job, JobQueue

REDRAW_SECONDS = 1.5
"""The least time between two drawings of the page for a partial result."""

queue = JobQueue()
_shared_jobs: WeakValueDictionary[Hashable, Job] = WeakValueDictionary()
_lock = threading.Lock()


class Ticket:
    """One visitor's claim on a job, which stops once nobody holds a ticket for it."""

    def __init__(self, key: Hashable, work: Callable[[], Iterable[Any]], shared: bool) -> None:
        self.key = key
        self.cancelled = False
        self.drawn: Any = None
        self._drawn_at = 0.0
        self._at_cancel: Any = None
        with _lock:
            self.job = _shared_job(key, work) if shared else _started(work)
            self.job.holders += 1

    @property
    def ended(self) -> threading.Event:
        return self.job.ended

    @property
    def result(self) -> Any:
        """The result so far. It stands still after a cancel, though others keep the job going."""
        return self._at_cancel if self.cancelled else self.job.result

    @property
    def is_running(self) -> bool:
        return not (self.cancelled or self.ended.is_set())

    @property
    def has_news(self) -> bool:
        waited = time.monotonic() - self._drawn_at
        return self.result is not self.drawn and waited >= REDRAW_SECONDS

    def draw(self) -> Any:
        """The result so far, which is then no longer news."""
        self.drawn, self._drawn_at = self.result, time.monotonic()
        return self.drawn

    def cancel(self) -> None:
        with _lock:
            if self.is_running:
                self._at_cancel, self.cancelled = self.job.result, True
                self.job.holders -= 1
                if not self.job.holders:
                    queue.stop(self.job)


def _started(work: Callable[[], Iterable[Any]]) -> Job:
    job = Job(work)
    queue.add(job)
    return job


def _shared_job(key: Hashable, work: Callable[[], Iterable[Any]]) -> Job:
    """The job that is at this work already, or one that has its result, or else a new one."""
    job = _shared_jobs.get(key)
    if job and not (job.stopped or job.error):
        return job
    if (known := cache.SHARED.get(key)) is not None:
        job = Job(tuple)
        job.result = known
        job.end()
        return job

    def work_and_share() -> Iterator[Any]:
        result = None
        for result in work():
            yield result
        cache.SHARED.put(key, result)

    job = _shared_jobs[key] = _started(work_and_share)
    return job
