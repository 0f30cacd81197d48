"""``mapcore score``: add each row's scores to a table."""

from pathlib import Path

import click
import pandas as pd

from mapcore.cli import tables
from mapcore.io import ReadOptions, export
from mapcore.membership import MembershipMap


@click.command()
@click.argument("table", type=click.Path(path_type=Path, allow_dash=True))
@tables.output_flag
@tables.reading_flags
def score(table: Path, output: Path, options: ReadOptions) -> None:
    """Add typicality, purity and role to every row of TABLE."""
    tables.check_output(output, table)
    read = tables.read(table, options)
    X = read.features
    model = MembershipMap().fit(X)
    added = {"typicality": model.typicality(X), "purity": model.purity(X)}
    scored = pd.DataFrame(added).assign(role=model.roles(X).names)
    tables.write(export.with_columns(read.frame, scored), output)
