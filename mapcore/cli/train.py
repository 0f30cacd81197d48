"""``mapcore train``: fit a classifier on every row and save it."""

from collections.abc import Sequence
from pathlib import Path

import click

from mapcore.cli import labelled, tables
from mapcore.cli.progress import progress_bar
from mapcore.errors import InputError, counted
from mapcore.io import ReadOptions, models
from mapcore.multilabel.methods import METHODS, make_model

_SAVED_METHODS = [key for key, method in METHODS.items() if method.can_be_saved]


@click.command()
@tables.table_argument
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, dir_okay=False),
    required=True,
    help="The model's file, such as genres.mapcore.",
)
@labelled.labels_flag
@click.option("--method", type=click.Choice(_SAVED_METHODS), default="blend", show_default=True)
@labelled.threshold_flag
@tables.reading_flags
def train(
    table: Path,
    output: Path,
    labels: Sequence[str],
    method: str,
    threshold: float | str,
    options: ReadOptions,
) -> None:
    """Train a multi-label classifier on all rows of TABLE, for `mapcore predict`."""
    tables.check_not_input(output, table)
    if not output.parent.is_dir():
        raise InputError(f"The folder {output.parent} does not exist. Make it, or choose another.")
    read, Y = labelled.read(table, options, labels)
    with progress_bar("Training"):
        model = make_model(method, threshold=threshold).fit(read.features, Y)
    tables.print_notes(model.notes_)
    models.save(model, output)
    size = f"{counted(len(Y), 'row')} and {counted(Y.shape[1], 'label')}"
    click.echo(f"Saved {METHODS[method].title}, trained on {size}, to {output}.", err=True)
