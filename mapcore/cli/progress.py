"""A progress bar on standard error, for any command."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from mapcore import progress

_BAR_WIDTH = 24


@contextmanager
def progress_bar(label: str, wanted: bool = True) -> Iterator[None]:
    """Show the enclosed work's progress on a terminal, and wipe it after. A log gets nothing."""
    stream, shown, done = sys.stderr, "", 0.0
    if not (wanted and stream.isatty()):
        yield
        return

    def draw(line: str) -> None:
        nonlocal shown
        line = line[: shutil.get_terminal_size().columns - 1]
        if line != shown:
            with suppress(OSError):  # The terminal may have been closed.
                stream.write(f"\r{line:<{len(shown)}}\r")
                stream.flush()
            shown = line

    def hear(fraction: float, text: str) -> None:
        nonlocal done
        done = min(max(fraction, done), 1.0)
        draw(f"{label} [{'#' * round(done * _BAR_WIDTH):-<{_BAR_WIDTH}}] {done:4.0%} {text}")

    try:
        with progress.listening(hear):
            yield
    finally:
        draw("")
