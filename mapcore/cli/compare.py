"""``mapcore compare``: say what changed between two tables."""

from pathlib import Path

import click

from mapcore import workers
from mapcore.cli import console, files, tables
from mapcore.cli.progress import progress_bar
from mapcore.errors import InputError
from mapcore.io import ReadOptions, models
from mapcore.io.blocks import BLOCK_MB, Blocks, read_blocks
from mapcore.quality import comparison
from mapcore.quality.changes.baseline import Baseline, read_alike
from mapcore.schema import Schema

_TABLE = files.UserPath(allow_dash=True)


@click.command()
@click.argument("before", type=_TABLE)
@click.argument("after", type=_TABLE)
@click.option(
    "-o",
    "--output",
    type=_TABLE,
    help="Write a line for every column to a .csv, .xlsx or .parquet file; - prints it as CSV.",
)
@click.option(
    "--block-mb",
    type=click.FloatRange(0.01, 1000),
    default=BLOCK_MB,
    metavar="MB",
    help=f"How much of a table to read at a time.  [default: {BLOCK_MB}]",
)
@tables.scheduler_flag
@tables.reading_flags
def compare(
    before: Path,
    after: Path,
    output: Path | None,
    block_mb: float,
    scheduler: str | None,
    options: ReadOptions,
) -> None:
    """Say what changed from BEFORE to AFTER, column by column.

    BEFORE may be a saved map (.mapcore). Either table may be a folder, and larger than memory.
    """
    if files.is_dash(before) and files.is_dash(after):
        raise InputError("Standard input can hold only one of the tables. Name the other's file.")
    if _is_map(after):
        raise InputError("A map can stand only for the first table. Give the map first.")
    if output:
        tables.check_output(output, before, after)
    with workers.connected(scheduler) as run:
        with progress_bar("Reading the first"):
            baseline, notes = _baseline(before, options, block_mb, run)
        tables.print_notes(f"{before.name}: {note}" for note in notes)
        with tables.on_disk(after) as path, progress_bar("Comparing"):

            def read(schema: Schema | None) -> Blocks:
                return read_blocks(path, options=options, schema=schema, block_mb=block_mb)

            blocks = read_alike(baseline.schema, read, lambda plain: next(iter(plain)).frame)
            tallies, later_notes = baseline.tally_blocks(blocks, run), blocks.notes(run)
            extra = baseline.from_map and tallies.keys() - baseline.mapped.keys()
            aside = _set_aside(read(None)) if extra else []
    tables.print_notes(f"{after.name}: {note}" for note in later_notes if note not in notes)
    found = comparison.changes(baseline, tallies, aside)
    if output:
        tables.write(comparison.as_frame(found), output)
    if not (output and files.is_dash(output)):
        console.show(comparison.verdict(found))
        for change in found:
            if change.notable:
                console.show(f"  {change.sentence}")


def _is_map(path: Path) -> bool:
    return path.suffix.lower() == ".mapcore"


def _baseline(
    before: Path, options: ReadOptions, block_mb: float, run: workers.Runner
) -> tuple[Baseline, list[str]]:
    if _is_map(before):
        return Baseline.of_map(models.load_map(before)), []
    with tables.on_disk(before) as path:
        blocks = read_blocks(path, options=options, block_mb=block_mb)
        return Baseline.of_blocks(blocks, run), blocks.notes(run)


def _set_aside(blocks: Blocks) -> list[str]:
    first = next(iter(blocks))
    return [name for name in first.frame.columns if name not in first.features]
