import threading

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from mapcore import InputError, progress
from mapcore.ui import jobs
from mapcore.ui.cache import SizedCache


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


def test_slow_work_can_be_cancelled_and_started_again(monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE_SECONDS", 0)
    release = threading.Event()

    def work():
        while not release.wait(0.01):
            progress.report(0.5)
        return "done"

    app = visitor(work)
    finish(app.button(key="cancel-test").click().run())
    assert app.markdown[0].value == "Counting was cancelled."
    release.set()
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


def test_the_cache_drops_the_least_recently_used():
    cache = SizedCache(2500)
    cache.put("a", {"array": np.zeros(100)})
    cache.put("b", np.zeros(100))
    cache.get("a")
    cache.put("c", np.zeros(100))
    assert [cache.get(key) is not None for key in "abc"] == [True, False, True]
