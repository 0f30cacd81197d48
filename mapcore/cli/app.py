"""``mapcore app``: start the app for this computer only."""

import errno
import os
import socket

import click

from mapcore.errors import InputError
from mapcore.paths import APP_ROOT

HOST = "127.0.0.1"


@click.command()
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    help="The port to listen on. By default, the first free one from 8501.",
)
def app(port: int | None) -> None:
    """Start the app on 127.0.0.1."""
    arguments = ["run", str(APP_ROOT / "app.py"), "--server.address", HOST]
    if port is not None:
        _check_port(port)
        arguments += ["--server.port", str(port)]

    # Imported late so that --help and the other commands start quickly.
    from streamlit.web.cli import main as streamlit

    streamlit(arguments, prog_name="streamlit")


def _check_port(port: int) -> None:
    with socket.socket() as probe:
        # A port just released is free to the server. On Windows this option would hide a busy one.
        if os.name != "nt":
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, port))
        except OSError as error:
            busy = error.errno == errno.EADDRINUSE
            cause = "is already in use" if busy else f"cannot be opened ({error.strerror})"
            raise InputError(
                f"Port {port} {cause}. Give another with --port, or leave --port out."
            ) from error
