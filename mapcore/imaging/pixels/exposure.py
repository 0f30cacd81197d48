"""How bright an image was recorded, measured so that what is in it matters little."""

from dataclasses import dataclass
from typing import Self

import numpy as np

BLOCK = 16
MOST_BLOCKS = 64
"""Along each side."""
CLEAR_OF_NOISE = 6
SPECK_BLOCKS = 4
LEEWAY = 3
"""How far the contrast alone may move the gain from what the noise and the level say."""


@dataclass(frozen=True, eq=False)
class Exposure:
    """One number for each channel, in stored values.

    ``dark``, ``middle`` and ``bright`` are the 10th, 50th and 90th percentiles. ``contrast`` is
    the usual range within the small blocks that hold more than noise, and 0 if few do. A speck
    fills few blocks and empty ones do not count, so neither moves it.
    """

    dark: np.ndarray
    middle: np.ndarray
    bright: np.ndarray
    noise: np.ndarray
    contrast: np.ndarray

    @classmethod
    def of(cls, pixels: np.ndarray) -> Self:
        rows, columns = map(_block_lines, pixels.shape[:2])
        where = rows[:, None, :, None], columns[None, :, None, :]
        channels = (plane[where].reshape(-1, BLOCK, BLOCK) for plane in np.moveaxis(pixels, 2, 0))
        return cls(*np.array([_measure(blocks) for blocks in channels]).T.copy())

    @property
    def unit(self) -> np.ndarray:
        """A positive size by which to divide the values, so that they suit float32."""
        size = np.maximum(self.contrast, self.noise)
        return np.where(size > 0, size, np.where(self.middle != 0, np.abs(self.middle), 1))

    def conversion_to(self, reference: Self) -> tuple[np.ndarray, np.ndarray]:
        """The gain and offset that give this image's values the reference's exposure."""
        dark_ground = reference.middle - reference.dark <= reference.bright - reference.middle
        ground, wanted = (np.where(dark_ground, one.dark, one.bright) for one in (self, reference))
        last_resort = _ratio(wanted, ground, _ratio(reference.contrast, self.contrast, 1))
        by_noise = _ratio(reference.noise, self.noise, last_resort)
        by_level = _ratio(wanted, ground, by_noise)
        by_contrast = _ratio(reference.contrast, self.contrast, by_noise)
        # An exposure changes all three. Contrast alone may be a faint smudge in an empty field.
        agreed = np.median([by_level, by_noise, by_contrast], axis=0)
        gain = np.clip(by_contrast, agreed / LEEWAY, agreed * LEEWAY)
        return gain, wanted - gain * ground


def _block_lines(length: int) -> np.ndarray:
    """The rows, or the columns, of blocks spread evenly along a side."""
    count = min(-(-length // BLOCK), MOST_BLOCKS)
    starts = np.linspace(0, max(length - BLOCK, 0), count).astype(int)
    return (starts[:, None] + np.arange(BLOCK)) % length


def _measure(blocks: np.ndarray) -> tuple[float, ...]:
    rounding = 0 if blocks.dtype.kind == "f" else np.sqrt(1 / 12)
    blocks = blocks.astype(float)
    known = np.isfinite(blocks)
    if not known.any():
        return (0.0,) * 5
    dark, middle, bright = np.percentile(blocks[known][::3], [10, 50, 90])
    blocks[~known] = middle
    a, b, c, d = (blocks[:, row::2, column::2] for row in (0, 1) for column in (0, 1))
    roughness = np.abs(a - b - c + d).mean(axis=(1, 2))[known.any(axis=(1, 2))]
    noise = np.percentile(roughness, 25) * np.sqrt(np.pi / 8)  # σ, if the noise is Gaussian
    ranges = np.ptp(a + b + c + d, axis=(1, 2)) / 4
    ranges = np.sort(ranges[ranges > CLEAR_OF_NOISE * max(noise, rounding)])[::-1]
    contrast = ranges[max(len(ranges) // 4, SPECK_BLOCKS)] if len(ranges) > SPECK_BLOCKS else 0
    return dark, middle, bright, noise, contrast


def _ratio(above: np.ndarray, below: np.ndarray, otherwise: np.ndarray | float) -> np.ndarray:
    usable = (above > 0) & (below > 0)
    return np.where(usable, above / np.where(usable, below, 1), otherwise)
