"""Enlarge a label map so that its borders follow the edges of the full-size picture."""

import numpy as np

from mapcore import progress
from mapcore.errors import InputError
from mapcore.imaging.scaling import as_rgb, resize

_REACH = 2  # coarse pixels on each side that vote
_NEARNESS = 1.6  # σ of a vote's fall with distance, in coarse pixels
_LIKENESS = 12.0  # the RGB distance at which a vote counts a quarter
_BLOCK = 8_000  # pixels voted on at once, which keeps the work in the cache


def refine_labels(labels: np.ndarray, guide_rgb: np.ndarray) -> np.ndarray:
    """The integer map ``labels`` at the size of ``guide_rgb``, with the same values.

    The size is at most doubled at each step. Only pixels beside a border are looked at again:
    each takes the label of the nearby coarse pixels that it resembles most.

    >>> guide = np.zeros((1, 8))
    >>> guide[:, 5:] = 1
    >>> refine_labels(np.array([[3, 3, 7, 7]]), guide).tolist()
    [[3, 3, 3, 3, 3, 7, 7, 7]]
    """
    labels, guides = np.asarray(labels), [as_rgb(guide_rgb)]
    if labels.ndim != 2 or labels.dtype.kind not in "biu" or not labels.size:
        raise InputError("The labels are not a map. Give integers of height × width.")
    if guides[0].shape[0] * guides[0].shape[1] <= labels.size:
        return sample_labels(labels, guides[0].shape[:2])
    while guides[-1].shape[:2] != labels.shape:
        height, width = np.maximum(np.add(guides[-1].shape[:2], 1) // 2, labels.shape).tolist()
        guides.append(resize(guides[-1], (height, width)))
    refined = labels
    for step in progress.track(range(len(guides) - 1, 0, -1)):
        refined = _enlarge(refined, guides[step], guides[step - 1])
    _restore_lost(refined, labels)
    return refined


def sample_labels(labels: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """A new map of ``shape`` in which each pixel has the label under its centre."""
    rows, columns = map(_under, shape, labels.shape)
    return labels.take(columns, axis=1).take(rows, axis=0)


def _under(count: int, other: int) -> np.ndarray:
    """For each of ``count`` pixels along a side, the one of ``other`` under its centre."""
    return (2 * np.arange(count) + 1) * other // (2 * count)


def _enlarge(labels: np.ndarray, coarse: np.ndarray, fine: np.ndarray) -> np.ndarray:
    """One step of joint bilateral upsampling (Kopf et al., 2007), as a vote at each border."""
    shape = fine.shape[:2]
    lowest, highest = _extreme(labels, np.minimum), _extreme(labels, np.maximum)
    enlarged = sample_labels(labels, shape)
    band = np.flatnonzero(sample_labels(lowest != highest, shape))
    voters = np.pad(labels, _REACH, mode="edge")
    colors = [np.pad(coarse[..., channel], _REACH, mode="edge") for channel in range(3)]
    (rows, row_weights), (columns, column_weights) = map(_nearness, shape, labels.shape)
    side = np.arange(2 * _REACH + 1)
    window = (side[:, None] * voters.shape[1] + side).reshape(-1, 1)
    for start in range(0, len(band), _BLOCK):
        y, x = np.divmod(band[start : start + _BLOCK], shape[1])
        cell = rows[y], columns[x]
        near = window + (cell[0] * voters.shape[1] + cell[1])
        own = fine[y, x].T.astype(np.float32, order="C")
        unlike = sum(np.square(plane.take(near) - own[k]) for k, plane in enumerate(colors))
        weights = (row_weights[:, None, y] * column_weights[:, x]).reshape(near.shape)
        weights /= np.square(1 + unlike / _LIKENESS**2)
        choices, votes = np.stack([labels[cell], lowest[cell], highest[cell]]), voters.take(near)
        support = [(weights * (votes == choice)).sum(axis=0) for choice in choices]
        enlarged[y, x] = np.choose(np.argmax(support, axis=0), choices)
    return enlarged


def _nearness(count: int, coarse_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Along one side: each fine pixel's coarse pixel, and the weights of those around it."""
    under = _under(count, coarse_count)
    position = (np.arange(count) + 0.5) * coarse_count / count - 0.5
    distance = under + np.arange(-_REACH, _REACH + 1)[:, None] - position
    return under, np.exp(-0.5 * (distance / _NEARNESS) ** 2).astype(np.float32)


def _extreme(labels: np.ndarray, pick: np.ufunc) -> np.ndarray:
    """The least or greatest label of each 3 × 3 window; far quicker than scipy's filters."""
    padded = np.pad(labels, 1, mode="edge")
    rows = pick(pick(padded[:-2], padded[1:-1]), padded[2:])
    return pick(pick(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:])


def _restore_lost(refined: np.ndarray, labels: np.ndarray) -> None:
    """Give a sliver that was outvoted everywhere its place back, so that no label goes missing."""
    while True:
        flat = refined.ravel()
        present = np.append(flat[0], flat[1:][flat[1:] != flat[:-1]])
        missing = np.setdiff1d(labels, present)
        if not len(missing):
            return
        blocks = sample_labels(labels, refined.shape)
        lost = np.isin(blocks, missing)
        if not lost.any():  # the guide is narrower than the map on one side
            return
        refined[lost] = blocks[lost]
