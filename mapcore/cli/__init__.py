"""The ``mapcore`` command.

Each subcommand has a module of its own. They share ``tables`` (reading flags and output),
``labelled`` (label and classifier flags) and ``progress`` (the bar).
"""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from mapcore.cli.app import app
from mapcore.cli.evaluate import evaluate
from mapcore.cli.predict import predict
from mapcore.cli.score import score
from mapcore.cli.segment import segment
from mapcore.cli.train import train
from mapcore.errors import InputError


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    """Reports an ``InputError`` from any command as one line and exit status 2."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with _exit_on_signals():
                return super().invoke(ctx)
        except InputError as error:
            raise _BadInput(" ".join(str(error).splitlines())) from error


@contextmanager
def _exit_on_signals() -> Iterator[None]:
    """Let `kill` or a closed terminal remove unfinished files, as Ctrl-C does."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    stops = [stop for stop in signal.Signals if stop.name in ("SIGTERM", "SIGHUP")]
    usual = {
        stop: signal.signal(stop, lambda number, _: sys.exit(128 + number))
        for stop in stops
        if signal.getsignal(stop) != signal.SIG_IGN  # as under nohup
    }
    try:
        yield
    finally:
        for stop, handler in usual.items():
            signal.signal(stop, handler)


@click.group(
    cls=_Commands,
    commands=[app, score, segment, evaluate, train, predict],
    invoke_without_command=True,
)
@click.version_option(package_name="mapcore")
@click.pass_context
def main(context: click.Context) -> None:
    """See what is typical, strange or on a boundary in tables and photographs.

    With no command, start the app.
    """
    if context.invoked_subcommand is None:
        context.invoke(app)
