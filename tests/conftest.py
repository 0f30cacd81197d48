"""Settings for the whole suite."""

from hypothesis import settings

# The same examples on every run, and no time limit for a busy machine to trip.
settings.register_profile("repeatable", derandomize=True, deadline=None)
settings.load_profile("repeatable")
