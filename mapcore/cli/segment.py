"""``mapcore segment``: write a label map and an overlay for each picture."""

from pathlib import Path

import click

from mapcore import imaging
from mapcore.cli import tables
from mapcore.cli.progress import progress_bar
from mapcore.errors import InputError, counted
from mapcore.io.images import batch
from mapcore.io.images.write import LABEL_FORMATS

_PATH = click.Path(path_type=Path, readable=False)


@click.command()
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True, type=_PATH)
@click.option("-o", "--output", type=_PATH, required=True, metavar="DIR", help="Made if missing.")
@click.option("--method", type=click.Choice(imaging.METHODS), help="[default: regions]")
@click.option("--segments", type=int, metavar="N", help="How many segments to make.")
@click.option("--detail", type=float, help="For regions: 0 (few) to 1 (many).  [default: 0.5]")
@click.option("--model", type=_PATH, help="Apply what strokes taught, as saved from Paint.")
@click.option(
    "--format",
    "label_format",
    type=click.Choice(list(LABEL_FORMATS)),
    default="png",
    show_default=True,
    help="Of the label maps.",
)
def segment(
    images: tuple[Path, ...],
    output: Path,
    method: str | None,
    segments: int | None,
    detail: float | None,
    model: Path | None,
    label_format: str,
) -> None:
    """Write NAME-labels.png and NAME-overlay.png into DIR for every IMAGE."""
    if model and any(flag is not None for flag in (method, segments, detail)):
        raise InputError("--model sets the classes. Leave out --method, --segments and --detail.")
    if model:
        labeler = batch.taught_labeler(batch.load_stroke_model(model))
    else:
        labeler = batch.automatic_labeler(method or "regions", segments, detail)
    tables.print_notes(f"Label {label} is {name!r}." for label, name in labeler.names.items())
    from mapcore.plots.images import overlay_picture, segment_colors  # Plotly is slow to load

    recipe = batch.Recipe(labeler, overlay_picture, segment_colors(), label_format)
    with progress_bar("Segmenting"):
        outcomes = batch.segment_to_folder(images, recipe, output, [model] if model else [])
    for path, outcome in zip(images, outcomes, strict=True):
        tables.print_notes(f"{path}: {note}" for note in outcome.notes)
        if outcome.n_segments is None:
            click.echo(f"Skipped {path}: {outcome.problem}", err=True)
        else:
            click.echo(
                f"{path}: {counted(outcome.n_segments, 'segment')} in {output / outcome.label_map}"
            )
    if n_failed := sum(bool(outcome.problem) for outcome in outcomes):
        raise InputError(f"{n_failed} of {counted(len(images), 'image')} could not be segmented.")
