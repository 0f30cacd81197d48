"""``mapcore score``: add each row's scores to a table."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import pandas as pd

from mapcore import progress
from mapcore.cli import tables
from mapcore.cli.progress import progress_bar
from mapcore.errors import InputError, check_number
from mapcore.io import ReadOptions, Table, export, models, read_table
from mapcore.io.matching import read_for
from mapcore.membership import MembershipMap, find_cutoffs

_FILE = click.Path(path_type=Path)


def _share_flag(role: str, meaning: str) -> Callable[..., Any]:
    text = f"The share of the fitted rows to call {meaning}, from 0 to 1."
    return click.option(f"--{role}", default=0.05, show_default=True, metavar="SHARE", help=text)


@click.command()
@tables.table_argument
@tables.output_flag
@click.option("--model", "saved", type=_FILE, help="Score with this saved map, and fit none.")
@click.option("--save-model", type=_FILE, help="Save the fitted map to this file.")
@click.option("--concepts", metavar="N|auto", help="Groups per numeric column.  [default: 3]")
@_share_flag("seed", "typical")
@_share_flag("noise", "strange")
@_share_flag("boundary", "in between")
@tables.reading_flags
def score(
    table: Path,
    output: Path,
    saved: Path | None,
    save_model: Path | None,
    concepts: str | None,
    options: ReadOptions,
    **shares: Any,
) -> None:
    """Add typicality, purity, outlier_score, role and reason to every row of TABLE."""
    tables.check_output(output, table, *filter(None, [saved]))
    _check_flags(saved, save_model, concepts, table, output)
    for role, share in shares.items():
        check_number(f"--{role}", share, 0, 1)
    model = models.load_map(saved) if saved else MembershipMap(n_concepts=_count(concepts))
    with progress_bar("Reading"):
        read, X = _read(table, options, model if saved else None)
    tables.print_notes(read.notes)
    with progress_bar("Scoring"):
        if not saved:
            with progress.stage(0, 0.4, "finding each column's groups"):
                model.fit(X)
        with progress.stage(0 if saved else 0.4, 0.8):
            scores = model.scores(X)
        roles = find_cutoffs(model.reference_scores_, **shares).apply(scores)
        with progress.stage(0.8, 1, "finding reasons"):
            findings = model.findings(X, roles, scores)
    if save_model:
        models.save(model, save_model)
    tables.write(export.with_columns(read.frame, findings), output)


def _check_flags(
    saved: Path | None, save_model: Path | None, concepts: str | None, *files: Path
) -> None:
    if saved and (save_model or concepts):
        flag = "--save-model" if save_model else "--concepts"
        raise InputError(f"{flag} is for fitting a map, and --model gives one. Leave one out.")
    if save_model and save_model.resolve() in (file.resolve() for file in files):
        raise InputError(f"{save_model} is also the table or the output. Save the map elsewhere.")


def _count(concepts: str | None) -> int | str:
    if concepts is None or concepts == "auto":
        return concepts or 3
    if not concepts.isdecimal():
        raise InputError(f"--concepts {concepts} is not known. Give a whole number, or auto.")
    return int(concepts)


def _read(
    path: Path, options: ReadOptions, fitted: MembershipMap | None
) -> tuple[Table, pd.DataFrame]:
    source = tables.source_of(path)
    if fitted:
        return read_for(fitted.schema_, source, options)
    table = read_table(source, options=options)
    return table, table.features
