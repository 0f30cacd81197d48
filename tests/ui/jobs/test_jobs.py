import threading

import pytest
from streamlit.testing.v1 import AppTest

from mapcore import InputError, progress
from mapcore.ui import cache, jobs
from mapcore.ui.jobs import tickets
from mapcore.ui.jobs.queue import JobQueue
from mapcore.ui.jobs.visitors import Visitor


@pytest.fixture(autouse=True)
def one_place_and_no_results(monkeypatch):
    monkeypatch.setattr(tickets, "queue", JobQueue(quick_places=1))
    monkeypatch.setattr(tickets, "_shared_jobs", type(tickets._shared_jobs)())
    monkeypatch.setattr(cache, "SHARED", cache.SizedCache(2**20))


@pytest.fixture
def slow(monkeypatch):
    """Work that goes on until ``release`` is set, and counts its ``calls``."""
    monkeypatch.setattr(jobs, "PATIENCE_SECONDS", 0)

    def work():
        work.calls += 1
        while not work.release.wait(0.01):
            progress.report(0.5)
        return "done"

    work.calls, work.release = 0, threading.Event()
    yield work
    work.release.set()


def script():
    import streamlit as st

    from mapcore.ui import jobs

    state = st.session_state
    if result := jobs.run("test", state.get("key"), state.work, "Counting", shared=state.shared):
        st.text(result)


def visitor(work, shared=False):
    app = AppTest.from_function(script, default_timeout=30)
    app.session_state.work, app.session_state.shared = work, shared
    return app.run()


def finish(app):
    assert app.session_state.jobs["test"].ended.wait(30)
    return app.run()


def test_work_runs_once_per_key_and_visitors_share_only_samples():
    calls = []

    def work():
        calls.append(1)
        return f"call {len(calls)}"

    app = finish(visitor(work))
    assert app.run().text[0].value == "call 1"
    app.session_state.key = "other"
    assert finish(app.run()).text[0].value == "call 2"
    assert finish(visitor(work, shared=True)).text[0].value == "call 3"
    assert visitor(work, shared=True).text[0].value == "call 3"


def test_slow_work_can_be_cancelled_and_started_again(slow):
    app = visitor(slow)
    finish(app.button(key="cancel-test").click().run())
    assert app.markdown[0].value == "Counting was cancelled."
    slow.release.set()
    assert finish(app.button(key="restart-test").click().run()).text[0].value == "done"


@pytest.mark.parametrize(
    ("error", "shown"), [(InputError("No rows"), "No rows"), (KeyError("secret"), "went wrong")]
)
def test_an_error_becomes_a_message(error, shown):
    def work():
        raise error

    app = finish(visitor(work))
    assert not app.exception
    assert shown in app.error[0].value
    assert "secret" not in app.error[0].value


def test_visitors_who_ask_at_once_share_a_job_that_one_of_them_cannot_cancel(slow):
    first, *others = (visitor(slow, shared=True) for _ in range(3))
    first.button(key="cancel-test").click().run()
    slow.release.set()
    assert [finish(app).text[0].value for app in others] == ["done", "done"]
    assert first.run().markdown[0].value == "Counting was cancelled."
    assert slow.calls == 1


def test_a_shared_job_stops_with_its_last_visitor_and_is_not_joined_afterwards(slow):
    for app in [visitor(slow, shared=True) for _ in range(2)]:
        app.button(key="cancel-test").click().run()
    assert app.session_state.jobs["test"].ended.wait(30)
    slow.release.set()
    assert finish(visitor(slow, shared=True)).text[0].value == "done"


def test_a_shared_result_outlasts_its_visitors():
    finish(visitor(lambda: "first", shared=True))
    tickets._shared_jobs.clear()
    assert visitor(lambda: "second", shared=True).text[0].value == "first"


def test_a_waiting_visitor_sees_their_place_in_the_queue(slow):
    running, second, third = (visitor(slow) for _ in range(3))
    assert "queue" not in running.get("progress")[0].proto.text
    assert "number 2 in the queue" in third.get("progress")[0].proto.text
    second.button(key="cancel-test").click().run()
    assert "number 1 in the queue" in third.run().get("progress")[0].proto.text


def test_a_job_stopped_for_a_lost_connection_starts_again_by_itself(slow):
    app = visitor(slow)
    ticket = app.session_state.jobs["test"]
    app.session_state.jobs.stop_jobs()
    assert ticket.ended.wait(30)
    slow.release.set()
    assert (ticket.result, finish(app.run()).text[0].value) == (None, "done")


def test_a_replaced_upload_takes_its_jobs_on_every_page_with_it(slow):
    held = Visitor("tab")
    for slot, data in {"old": "first", "new": "second"}.items():
        held[slot] = tickets.Ticket((slot, ((data, "labels"), 5)), lambda: [slow()], shared=False)
    old = held["old"]
    held.forget_about("first")
    assert old.ended.wait(30)
    assert [slot for slot, ticket in held.items() if ticket.is_running] == ["new"]
