"""Synthetic pictures whose truth is known, with strokes on them."""

import numpy as np
from scipy import ndimage
from skimage.draw import disk

CELLS = ((20, 20), (25, 70), (60, 40), (75, 80), (80, 14))


def well(centres=CELLS, seed=0, shape=(96, 96)):
    """Bright discs on a noisy ground, and their mask."""
    cells = np.zeros(shape, bool)
    for centre in centres:
        cells[disk(centre, 8, shape=shape)] = True
    noise = np.random.default_rng(seed).normal(0, 15, shape)
    return (300 + 2000 * cells + noise).astype(np.uint16), cells


def well_strokes(shape=(96, 96)):
    strokes = np.zeros(shape, np.uint8)
    strokes[42:44, 5:90], strokes[19:22, 16:25] = 1, 2
    return strokes


def weave(seed=0):
    """Two textures of one mean and one spread, and the mask of the coarse one."""
    generator = np.random.default_rng(seed)
    fine, coarse = (ndimage.gaussian_filter(generator.normal(size=(160, 160)), s) for s in (0.5, 2))
    right = np.broadcast_to(np.arange(160) >= 80, fine.shape)
    return 1000 + 200 * np.where(right, coarse / coarse.std(), fine / fine.std()), right


def iou(found, true):
    return (found & true).sum() / (found | true).sum()
