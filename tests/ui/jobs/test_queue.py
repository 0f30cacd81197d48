import threading

import pytest

from mapcore import progress
from mapcore.ui.jobs.queue import Job, JobQueue


class Work:
    """Reports progress until it is released."""

    def __init__(self):
        self.release, self.reported, self.left = (threading.Event() for _ in range(3))
        self.n_starts = 0

    def __call__(self):
        self.n_starts += 1
        try:
            while not self.release.wait(0.005):
                progress.report(0.5)
                self.reported.set()
        finally:
            self.left.set()
        yield "done"


@pytest.fixture
def add():
    queue, added = JobQueue(quick_places=1, long_places=1), []

    def add(work):
        added.append(job := Job(work))
        queue.add(job)
        return job

    add.queue = queue
    yield add
    for job in added:
        queue.stop(job)


def test_jobs_wait_in_order_and_move_up_when_one_is_stopped(add):
    works = [Work() for _ in range(3)]
    jobs = [add(work) for work in works]
    assert [add.queue.position(job) for job in jobs] == [None, 1, 2]
    add.queue.stop(jobs[1])
    assert jobs[1].ended.is_set()
    assert add.queue.position(jobs[2]) == 1
    add.queue.stop(jobs[0])
    assert works[2].reported.wait(30)
    assert [work.n_starts for work in works] == [1, 0, 1]


def test_a_quick_job_passes_long_ones_which_take_turns(add, monkeypatch):
    monkeypatch.setattr("mapcore.ui.jobs.queue.QUICK_SECONDS", 0)
    first, second = Work(), Work()
    jobs = [add(first), add(second), add(lambda: ["quick"])]
    assert jobs[2].ended.wait(30)
    assert [job.result for job in jobs] == [None, None, "quick"]
    assert [add.queue.position(job) for job in jobs] == [None, 1, None]
    assert second.left.is_set()  # so it holds no working memory while it waits

    first.release.set()
    assert second.reported.wait(30)
    second.release.set()
    assert jobs[1].ended.wait(30)
    assert [job.result for job in jobs] == ["done", "done", "quick"]
    assert (first.n_starts, second.n_starts) == (1, 2)


def test_a_long_job_gives_way_while_several_pages_are_drawn(add, monkeypatch):
    monkeypatch.setattr("mapcore.ui.jobs.queue.QUICK_SECONDS", 0)
    monkeypatch.setattr("mapcore.ui.jobs.queue.MOST_PAUSE_RATIO", 1e12)
    monkeypatch.setattr("mapcore.ui.jobs.queue.MOST_PAUSE_SECONDS", 60)

    def work():
        for _ in range(3):
            sum(range(1_000_000))
            progress.report()
        yield "done"

    with add.queue.drawing_page():
        with add.queue.drawing_page():
            job = add(work)
            assert not job.ended.wait(0.3)
        assert job.ended.wait(30)


def test_a_failed_job_gives_up_its_place(add):
    failed, following = add(lambda: 1 / 0), add(lambda: ["next"])
    assert following.ended.wait(30)
    assert "went wrong" in failed.error
