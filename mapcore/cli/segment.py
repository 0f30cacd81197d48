"""``mapcore segment``: write a label map and an overlay for each picture."""

import os
from pathlib import Path

import click

from mapcore import imaging
from mapcore.cli import console, files, tables
from mapcore.cli.progress import progress_bar
from mapcore.errors import InputError, counted, quoted
from mapcore.io import atomic
from mapcore.io.images import batch
from mapcore.io.images.write import LABEL_FORMATS
from mapcore.io.source import is_system_file, reading

_PATH = files.UserPath(readable=False)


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
    """Write NAME-labels.png and NAME-overlay.png into DIR for every IMAGE.

    An IMAGE may be a folder of pictures.
    """
    if model and any(flag is not None for flag in (method, segments, detail)):
        raise InputError("--model sets the classes. Leave out --method, --segments and --detail.")
    if model:
        labeler = batch.taught_labeler(batch.load_stroke_model(model))
    else:
        labeler = batch.automatic_labeler(method or "regions", segments, detail)
    images = _pictures(images, output)
    tables.print_notes(f"Label {label} is {name!r}." for label, name in labeler.names.items())
    from mapcore.plots.images import overlay_picture, segment_colors  # Plotly is slow to load

    recipe = batch.Recipe(labeler, overlay_picture, segment_colors(), label_format)
    with progress_bar("Segmenting"):
        outcomes = batch.segment_to_folder(images, recipe, output, [model] if model else [])
    for path, outcome in zip(images, outcomes, strict=True):
        tables.print_notes(f"{path}: {note}" for note in outcome.notes)
        if outcome.n_segments is None:
            console.tell(f"Skipped {path}: {outcome.problem}")
        else:
            console.show(
                f"{path}: {counted(outcome.n_segments, 'segment')} in {output / outcome.label_map}"
            )
    if n_failed := sum(bool(outcome.problem) for outcome in outcomes):
        raise InputError(f"{n_failed} of {counted(len(images), 'image')} could not be segmented.")


def _pictures(given: tuple[Path, ...], output: Path) -> tuple[Path, ...]:
    """Each folder's own files, less what a pattern or a folder brings along unasked."""
    found: list[Path] = []
    skipped: list[Path] = []
    for path in given:
        is_results = atomic.identity(path) == (atomic.identity(output) or ())
        if len(given) > 1 and (is_system_file(path.name) or is_results):
            skipped.append(path)
        elif os.path.isdir(path):  # noqa: PTH112 (never raises)
            with reading(path):
                for entry in sorted(path.iterdir()):
                    unasked = is_system_file(entry.name) or entry.is_dir()
                    (skipped if unasked else found).append(entry)
        else:
            found.append(path)
    if not found:
        raise InputError(f"{quoted(list(map(str, given)))}: no picture is there. Name some files.")
    if skipped:
        names = quoted([path.name for path in skipped])
        tables.print_notes([f"Folders within, and hidden or system files, are left out: {names}."])
    return tuple(found)
