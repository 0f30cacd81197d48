"""Settings for the whole suite."""

import sys

import pytest
from hypothesis import settings

# The same examples on every run, and no time limit for a busy machine to trip.
settings.register_profile("repeatable", derandomize=True, deadline=None)
settings.load_profile("repeatable")

MAIN = sys.modules["__main__"]


@pytest.fixture(autouse=True)
def restore_main():
    """Streamlit leaves its last script as ``__main__``, which a spawned process would run."""
    yield
    sys.modules["__main__"] = MAIN
