"""Held-out outputs for one label's training rows, where no closed form gives them."""

from collections.abc import Callable

import numpy as np

INNER_FOLDS = 3


def inner_outputs(
    outputs: Callable[[np.ndarray, np.ndarray], np.ndarray], label: np.ndarray, seed: int
) -> np.ndarray:
    """Gather ``outputs(train, test)`` over folds that share out the label's positive rows."""
    shuffled = np.random.default_rng(seed).permutation(len(label))
    ordered = shuffled[np.argsort(label[shuffled], kind="stable")]
    fold = np.argsort(ordered) % INNER_FOLDS
    held_out = np.empty(len(label))
    for part in np.unique(fold):
        train, test = np.flatnonzero(fold != part), np.flatnonzero(fold == part)
        held_out[test] = outputs(train, test)
    return held_out
