"""Printing that cannot cost a command its work."""

import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

import click

from mapcore.io import atomic


def allow_any_character() -> None:
    """Escape what the code page lacks, as Python does on standard error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def show(result: str | bytes, newline: bool = True) -> None:
    """Print on standard output. A closed pipe ends the command, so write its files first."""
    try:
        click.echo(result, nl=newline)
    except BrokenPipeError:
        raise  # The reader has seen enough, as `head` does; click ends quietly.
    except OSError as error:
        _discard(sys.stdout)
        raise atomic.unwritable("Standard output", error) from error


def tell(remark: str) -> None:
    """Print on standard error. The work goes on if nobody is listening."""
    try:
        click.echo(remark, err=True)
    except OSError:
        _discard(sys.stderr)


@contextmanager
def without_logs() -> Iterator[None]:
    """Dask and tifffile log, with tracebacks, the faults that a command reports in one line."""
    before = logging.root.manager.disable
    logging.disable()
    try:
        yield
    finally:
        logging.disable(before)


def _discard(stream: IO[str]) -> None:
    """Else what is still buffered fails again as Python exits, and changes the exit status."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), stream.fileno())
