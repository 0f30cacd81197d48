"""Segment many picture files, one at a time, for both the app and the command line."""

import io
import math
import re
import zipfile
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path

import numpy as np
import pandas as pd

from mapcore import progress
from mapcore.errors import InputError, check_choice, check_count, check_number
from mapcore.imaging import METHODS, segment
from mapcore.imaging.segmentation import MAX_SEGMENTS
from mapcore.imaging.strokes import StrokeModel
from mapcore.io import atomic, export, models
from mapcore.io.images.read import read_photo
from mapcore.io.images.write import LABEL_FORMATS, picture_png
from mapcore.io.source import Source, open_source

Writer = Callable[[str, bytes], None]
_LONGEST_STEM = 200  # bytes, which leaves room for an ending within a file name's 255


@dataclass(frozen=True, eq=False)
class Labeler:
    """From pixels to labels. ``names`` has the taught classes, if the labels are such."""

    find: Callable[[np.ndarray], np.ndarray]
    names: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Recipe:
    """How to get a picture's labels, and how to draw them from pixels, labels and ``colors``."""

    labeler: Labeler
    draw_overlay: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
    colors: np.ndarray
    label_format: str = "png"

    @property
    def label_colors(self) -> np.ndarray:
        """Segments count from 0 and taught classes from 1; the first of either has colour 0."""
        return np.roll(self.colors, 1, axis=0) if self.labeler.names else self.colors


@dataclass(frozen=True)
class Outcome:
    """What became of one file: its two results, or the ``problem`` that stopped it."""

    name: str
    n_segments: int | None = None
    label_map: str = ""
    overlay: str = ""
    notes: tuple[str, ...] = ()
    problem: str = ""


def automatic_labeler(
    method: str = "regions", n_segments: int | None = None, detail: float | None = None
) -> Labeler:
    """From pixels to labels by one method. Bad settings are refused now, not once per file.

    >>> automatic_labeler(detail=0.2).find(np.zeros((1, 2))).tolist()
    [[0, 0]]
    """
    check_choice("method", method, METHODS)
    if n_segments is not None:
        most = math.inf if method == "regions" else MAX_SEGMENTS
        check_count("segments", n_segments, most=most)
    if detail is not None:
        check_number("detail", detail, 0, 1)
        if method != "regions":
            raise InputError(
                f"Only regions has a detail. Give {method} a number of segments instead."
            )
        if n_segments is not None:
            raise InputError("The detail sets the number of segments. Give only one of the two.")
    return Labeler(lambda pixels: segment(pixels, method, n_segments, detail=detail).labels)


def taught_labeler(model: StrokeModel) -> Labeler:
    """From pixels to the classes that strokes taught."""
    return Labeler(lambda pixels: model.segment(pixels).labels, model.names)


def load_stroke_model(source: Source | Path) -> StrokeModel:
    """A saved model, refused unless strokes taught it."""
    file = open_source(source)
    model = models.load(file)
    if not isinstance(model, StrokeModel):
        raise InputError(
            f"{file.name} holds a {type(model).__name__}, which is for tables. "
            "Give a model saved from the Segment page's Paint tab."
        )
    return model


def segment_files(
    files: Sequence[Source | Path], recipe: Recipe, write: Writer, taken: Collection[str] = ()
) -> list[Outcome]:
    """Pass each file's label map and overlay to ``write(name, data)``, going on past a bad file.

    No name is used twice or is one of ``taken``, even on a drive that ignores case.
    """
    outcomes, all_names = [], _result_names(files, recipe.label_format, taken)
    for done, (file, names) in enumerate(zip(files, all_names, strict=True)):
        text = f"{file.name} ({done + 1} of {len(files)})"
        with progress.stage(done / len(files), (done + 1) / len(files), text):
            outcome, results = _segment_file(file, recipe, *names)
            for name, data in results.items():
                write(name, data)  # A full disk ends the run, since the rest would fail alike.
        outcomes.append(outcome)
    return outcomes


def segment_to_folder(
    paths: Sequence[Path], recipe: Recipe, folder: Path, protected: Sequence[Path] = ()
) -> list[Outcome]:
    """`segment_files` into a folder, replacing earlier results but no input or protected file."""
    inputs = {atomic.identity(path) for path in (*paths, *protected)} - {None}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        taken = [path.name for path in folder.iterdir() if atomic.identity(path) in inputs]
    except OSError as error:
        raise InputError(
            f"{folder} cannot be used as a folder ({error.strerror}). Choose another."
        ) from error
    for name in chain.from_iterable(_result_names(paths, recipe.label_format, taken)):
        atomic.check_writable(folder / name)
    return segment_files(
        paths, recipe, lambda name, data: atomic.write_file(folder / name, data), taken
    )


def segment_to_zip(files: Sequence[Source], recipe: Recipe) -> tuple[list[Outcome], bytes]:
    """`segment_files` into a zip, with the `summary` and the names of any taught classes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:  # stored, as the pictures are compressed already
        outcomes = segment_files(files, recipe, archive.writestr)
        archive.writestr("summary.csv", export.to_csv(summary(outcomes)))
        if names := recipe.labeler.names:
            classes = pd.DataFrame(list(names.items()), columns=["label", "name"])
            archive.writestr("classes.csv", export.to_csv(classes))
    return outcomes, packed.getvalue()


def summary(outcomes: Sequence[Outcome]) -> pd.DataFrame:
    """A row for each file, which ties it to the names of its results."""
    return pd.DataFrame(
        {
            "image": [outcome.name for outcome in outcomes],
            "segments": pd.array([outcome.n_segments for outcome in outcomes], "Int64"),
            "label_map": [outcome.label_map for outcome in outcomes],
            "overlay": [outcome.overlay for outcome in outcomes],
            "notes": [outcome.problem or " ".join(outcome.notes) for outcome in outcomes],
        }
    )


def _segment_file(
    file: Source | Path, recipe: Recipe, label_map: str, overlay: str
) -> tuple[Outcome, dict[str, bytes]]:
    try:
        photo, colors = read_photo(file), recipe.label_colors
        with progress.stage(0.1, 0.7):
            labels = recipe.labeler.find(photo.pixels)
        with progress.stage(0.7, 1, "Saving"):
            results = {
                label_map: LABEL_FORMATS[recipe.label_format](labels, colors),
                overlay: picture_png(recipe.draw_overlay(photo.pixels, labels, colors)),
            }
        return Outcome(file.name, len(np.unique(labels)), label_map, overlay, photo.notes), results
    except InputError as error:
        problem = str(error)
    except MemoryError:
        problem = f"{file.name} does not fit in the free memory. Scale it down or crop it."
    return Outcome(file.name, problem=problem), {}


def _result_names(
    files: Sequence[Source | Path], label_format: str, taken: Collection[str]
) -> list[tuple[str, str]]:
    used = {name.casefold() for name in taken}
    return [_claim_names(file.name, label_format, used) for file in files]


def _claim_names(name: str, label_format: str, used: set[str]) -> tuple[str, str]:
    safe = re.sub(r"[^\w\-. ()]+", "_", Path(name).stem).lstrip(".") or "image"
    stem = safe.encode()[:_LONGEST_STEM].decode(errors="ignore")
    stems = chain([stem], (f"{stem}-{number}" for number in count(2)))
    pairs = ((f"{stem}-labels.{label_format}", f"{stem}-overlay.png") for stem in stems)
    names = next(pair for pair in pairs if used.isdisjoint(map(str.casefold, pair)))
    used.update(map(str.casefold, names))
    return names
