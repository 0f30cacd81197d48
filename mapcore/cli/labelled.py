"""What ``evaluate`` and ``train`` share: the labelled table and the classifier's flags."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
import pandas as pd

from mapcore.cli import tables
from mapcore.cli.progress import progress_bar
from mapcore.errors import InputError, check_number, quoted
from mapcore.io import ReadOptions, Table, read_table
from mapcore.multilabel.atom import ATOMClassifier

_ATOM_PARAMETERS = [name for name in ATOMClassifier().get_params() if name != "threshold"]

labels_flag = click.option(
    "--labels",
    multiple=True,
    metavar="COLUMNS",
    help="Yes/no columns parted by commas, or one column of tags or classes. "
    "By default, those that the file declares, or else the likeliest.",
)
threshold_flag = click.option(
    "--threshold",
    default="0.5",
    show_default=True,
    metavar="P|global|label",
    callback=lambda _context, _flag, text: _threshold(text),
    help="The probability above which a label is predicted, or how to tune it for F1.",
)
atom_flag = click.option(
    "--atom",
    multiple=True,
    metavar="NAME=VALUE",
    callback=lambda _context, _flag, texts: dict(map(_atom_parameter, texts)),
    help="One of ATOM's parameters, such as beta=0.3 or fusion=false. Repeatable. "
    f"The names: {', '.join(_ATOM_PARAMETERS)}.",
)


def read(path: Path, options: ReadOptions, labels: Sequence[str]) -> tuple[Table, pd.DataFrame]:
    """The table with its labels set apart, and the labels. Prints the notes."""
    with progress_bar("Reading"):
        table = read_table(tables.source_of(path), options=options)
        # A name may itself hold a comma.
        names = [n for text in labels for n in ([text] if text in table.frame else text.split(","))]
        guessed = [] if names or table.label_columns else table.suggested_labels
        if names or guessed:
            table = table.with_labels([name.strip() for name in names] or guessed)
    tables.print_notes(table.notes)
    if table.labels is None:
        raise InputError(f"No column of {table.name} looks like a label. Name some with --labels.")
    if guessed:
        tables.print_notes([f"Taking {quoted(guessed, 20)} as labels. Use --labels for others."])
    return table, table.labels


def _atom_parameter(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    name, value = name.strip().replace("-", "_"), value.strip().lower()
    if not equals or name not in _ATOM_PARAMETERS:
        raise InputError(
            f"--atom {text} is not known. Write it like --atom beta=0.3, with one of "
            f"{quoted(_ATOM_PARAMETERS, 20)}."
        )
    for parse in (json.loads, float):
        with suppress(ValueError):
            return name, parse(value)
    return name, value


def _threshold(text: str) -> float | str:
    if text in ("global", "label"):
        return text
    try:
        number = float(text)
    except ValueError as error:
        raise InputError(
            f"--threshold {text} is not known. Give a probability, global or label."
        ) from error
    check_number("--threshold", number, 0, 1)
    return number
