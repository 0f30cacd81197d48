"""``mapcore train``: fit a classifier on every row and save it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from mapcore.cli import console, files, labelled, tables
from mapcore.cli.progress import progress_bar
from mapcore.errors import InputError, counted
from mapcore.io import ReadOptions, export, models
from mapcore.multilabel.applying import training_target
from mapcore.multilabel.methods import METHODS, make_model

_SAVED_METHODS = [key for key, method in METHODS.items() if method.can_be_saved]


@click.command()
@tables.table_argument
@click.option(
    "-o",
    "--output",
    type=files.UserPath(dir_okay=False),
    required=True,
    help="The model's file, such as genres.mapcore.",
)
@labelled.labels_flag
@click.option("--method", type=click.Choice(_SAVED_METHODS), default="blend", show_default=True)
@labelled.threshold_flag
@labelled.atom_flag
@tables.reading_flags
def train(
    table: Path,
    output: Path,
    labels: Sequence[str],
    method: str,
    threshold: float | str,
    atom: dict[str, Any],
    options: ReadOptions,
) -> None:
    """Train a multi-label classifier on all rows of TABLE, for `mapcore predict`."""
    files.check_destination(output.absolute() if files.is_dash(output) else output, table)
    if output.suffix.lower().removeprefix(".") in export.FORMATS:
        raise InputError(f"{output} names a table, and a model is none. End it with .mapcore.")
    if atom and method != "atom":
        raise InputError(
            "--atom sets ATOM's parameters, and Blend keeps its own. Add --method atom."
        )
    read, Y = labelled.read(table, options, labels)
    with progress_bar("Training"):
        target = training_target(Y, len(read.label_columns), threshold)
        model = make_model(method, atom=atom, threshold=threshold).fit(read.features, target)
    models.save(model, output)
    tables.print_notes(model.notes_)
    size = f"{counted(len(Y), 'row')} and {counted(Y.shape[1], 'label')}"
    console.tell(f"Saved {METHODS[method].title}, trained on {size}, to {output}.")
