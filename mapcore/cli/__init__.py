"""The ``mapcore`` command. Each subcommand has a module of its own."""

from typing import Any

import click

from mapcore.cli.app import app
from mapcore.cli.evaluate import evaluate
from mapcore.cli.predict import predict
from mapcore.cli.score import score
from mapcore.cli.segment import segment
from mapcore.cli.train import train
from mapcore.errors import InputError


class _Refusal(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    """Reports an ``InputError`` from any command as one line and exit status 2."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise _Refusal(" ".join(str(error).splitlines())) from error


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
