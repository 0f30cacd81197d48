"""Queued work, with progress and cancel, that outlives a page switch."""

from mapcore.ui.jobs.runner import (
    PATIENCE_SECONDS,
    forget,
    forget_unless,
    has_failed,
    is_running,
    run,
    stream,
)

__all__ = [
    "PATIENCE_SECONDS",
    "forget",
    "forget_unless",
    "has_failed",
    "is_running",
    "run",
    "stream",
]
