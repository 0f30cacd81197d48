"""Spread strokes over a picture, by what they are connected to and by what they look like."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu
from scipy.spatial.distance import cdist
from scipy.special import softmax

from mapcore.errors import InputError
from mapcore.imaging.strokes.canvas import PatchGraph, StrokeCanvas, prepare_strokes
from mapcore.imaging.upscaling import refine_labels, sample_labels

MAX_CLASSES = 255
MOST_EXAMPLES = 256  # for each class
_PULL = 10.0
_LEAST_REACH = 0.01
_LEAST_DIFFERENCE = 5.0
_LOOK_WEIGHT = 2.25
_SIZE_WEIGHT = 0.2
_SMOOTHING = 30.0


@dataclass(frozen=True, eq=False)
class StrokeModel:
    """What strokes taught: for each of ``classes``, painted patches × 6 features."""

    classes: tuple[int, ...]
    examples: tuple[np.ndarray, ...]
    names: dict[int, str]

    def with_names(self, names: Mapping[int, str]) -> "StrokeModel":
        return replace(self, names={c: names.get(c, self.names[c]) for c in self.classes})

    def segment(self, image: Any) -> "StrokeSegmentation":
        """Label another picture by looks alone."""
        canvas = _canvas_of(image)
        return _result(canvas, canvas.graph, self, self.unlikeness(canvas.graph), None)

    def unlikeness(self, graph: PatchGraph) -> np.ndarray:
        """Patches × classes: the log distance to the nearest example, evened out within objects."""
        nearest = np.column_stack([cdist(graph.looks, e).min(axis=1) for e in self.examples])
        costs = _LOOK_WEIGHT * np.log(nearest + _LEAST_DIFFERENCE)
        return _solve(_SMOOTHING * graph.laplacian, np.ones(len(costs)), costs)


@dataclass(frozen=True, eq=False)
class StrokeSegmentation:
    """Labels in the strokes' own values. ``uncertainty`` is 1 where two classes are equally likely.

    It and ``working_labels`` are at the working size; ``labels`` is at the picture's own.
    """

    working_labels: np.ndarray
    uncertainty: np.ndarray
    model: StrokeModel
    image: np.ndarray
    strokes: np.ndarray | None

    @cached_property
    def labels(self) -> np.ndarray:
        """Computed when first asked for. A painted pixel always keeps its class."""
        if self.working_labels.shape == self.image.shape[:2]:
            return self.working_labels
        labels = refine_labels(self.working_labels, self.image)
        if self.strokes is not None:
            strokes = sample_labels(self.strokes, labels.shape)
            np.copyto(labels, strokes, where=strokes > 0, casting="unsafe")
        return labels


def segment_strokes(image: Any, strokes: Any, *, by_looks: bool = False) -> StrokeSegmentation:
    """Give every pixel the class of the strokes that it is most joined to and most like.

    ``strokes`` is an integer map of the image's size, 0 where unpainted. For many sets of strokes
    on one picture, pass `prepare_strokes`'s result as ``image``; strokes may then be at its size.
    ``by_looks`` ignores what is joined to what, so that one painted coin finds all the coins.

    >>> picture, strokes = np.zeros((20, 60)), np.zeros((20, 60), int)
    >>> picture[:, 40:] = 1
    >>> strokes[5, 5], strokes[5, 55] = 7, 3
    >>> segment_strokes(picture, strokes).labels[15, [30, 45]].tolist()
    [7, 3]
    """
    canvas = _canvas_of(image)
    strokes = _checked(strokes, canvas)
    classes, painted = _working_strokes(strokes, canvas.shape)
    graph, where = canvas.graph_for(painted), painted > 0
    counts = np.zeros((len(graph.looks), len(classes)))
    np.add.at(counts, (graph.patches[where], painted[where] - 1), 1)

    examples = [graph.looks[column > 0] for column in counts.T]
    examples = [found[:: -(-len(found) // MOST_EXAMPLES)] for found in examples]
    model = StrokeModel(classes, tuple(examples), {c: f"Class {c}" for c in classes})
    costs = model.unlikeness(graph)
    if not by_looks:
        # The chance that a random walk from each patch meets each class's strokes first.
        reach = _solve(graph.laplacian, _PULL * counts.sum(axis=1), _PULL * counts).clip(1e-9)
        costs -= np.log(reach + _LEAST_REACH)
        costs += _SIZE_WEIGHT * np.log(reach.mean(axis=0))  # or long strokes crowd out short ones
    costs[counts.any(axis=1, keepdims=True) & (counts == 0)] = np.inf
    return _result(canvas, graph, model, costs, strokes)


def _result(
    canvas: StrokeCanvas,
    graph: PatchGraph,
    model: StrokeModel,
    costs: np.ndarray,
    strokes: np.ndarray | None,
) -> StrokeSegmentation:
    odds = np.sort(softmax(-costs, axis=1), axis=1)
    doubt = odds[:, -2] / odds[:, -1] if len(model.classes) > 1 else np.zeros(len(odds))
    labels = np.array(model.classes, np.int32)[costs.argmin(axis=1)][graph.patches]
    return StrokeSegmentation(labels, doubt[graph.patches], model, canvas.full, strokes)


def _solve(laplacian: sparse.csc_array, anchors: np.ndarray, targets: np.ndarray) -> np.ndarray:
    system = sparse.csc_array(laplacian + sparse.diags_array(anchors))
    factors = splu(system, "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})
    return factors.solve(targets)


def _canvas_of(image: Any) -> StrokeCanvas:
    return image if isinstance(image, StrokeCanvas) else prepare_strokes(image)


def _checked(strokes: Any, canvas: StrokeCanvas) -> np.ndarray:
    strokes = np.array(strokes)
    if strokes.shape not in (canvas.shape, canvas.full.shape[:2]):
        raise InputError(
            f"The strokes have shape {strokes.shape} and the image {canvas.full.shape[:2]}. "
            "Give one whole number for each pixel."
        )
    kind = strokes.dtype.kind
    whole = kind in "biu" or (kind == "f" and (strokes == strokes.round()).all())
    if not whole or not 0 <= strokes.min() <= strokes.max() < 2**31:
        raise InputError("Strokes must be whole numbers: 0 where unpainted, and classes from 1.")
    if not strokes.any():
        raise InputError("Nothing is painted. Paint a stroke on each thing to tell apart.")
    return strokes if kind in "iu" else strokes.astype(np.int32)


def _working_strokes(
    strokes: np.ndarray, shape: tuple[int, int]
) -> tuple[tuple[int, ...], np.ndarray]:
    """The classes, and a map of their positions from 1 in which no thin stroke is lost."""
    rows, columns = np.nonzero(strokes)
    painted = np.zeros(shape, np.int64)
    cells = rows * shape[0] // strokes.shape[0], columns * shape[1] // strokes.shape[1]
    painted[cells] = strokes[rows, columns]
    classes = np.unique(painted[painted > 0])
    if len(classes) > MAX_CLASSES:
        raise InputError(f"The strokes have {len(classes):,} classes. Use at most {MAX_CLASSES}.")
    return tuple(classes.tolist()), np.searchsorted(classes, painted, side="right")
