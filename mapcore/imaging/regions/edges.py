"""Evidence of a border at each pixel: changes of colour, texture and membership at four scales."""

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter

N_SCALES = 4
# Where each group of planes starts: lightness, colour, oriented energy, contrast, the SoftMap.
_GROUPS = (0, 1, 3, 7, 8)


def halve(planes: np.ndarray) -> np.ndarray:
    """The mean of each 2 × 2 block of the last two axes; an odd side repeats its last pixel."""
    if planes.shape[-2] % 2:
        planes = np.concatenate([planes, planes[..., -1:, :]], axis=-2)
    rows = planes[..., ::2, :] + planes[..., 1::2, :]
    if rows.shape[-1] % 2:
        rows = np.concatenate([rows, rows[..., -1:]], axis=-1)
    return (rows[..., ::2] + rows[..., 1::2]) / 4


def slopes(planes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sobel's downward and rightward slopes of planes × height × width, per pixel."""
    padded = np.pad(planes / 8, ((0, 0), (1, 1), (1, 1)), mode="edge")
    down, right = padded[:, 2:] - padded[:, :-2], padded[..., 2:] - padded[..., :-2]
    down, right = down[..., 1:] + down[..., :-1], right[:, 1:] + right[:, :-1]
    return down[..., 1:] + down[..., :-1], right[:, 1:] + right[:, :-1]


def blur(planes: np.ndarray) -> np.ndarray:
    """Smooth planes × height × width by 1 2 1 along both sides: σ ≈ 0.7, quicker than scipy."""
    padded = np.pad(planes / 16, ((0, 0), (1, 1), (1, 1)), mode="edge")
    for _ in range(2):
        padded = padded[:, 1:] + padded[:, :-1]
        padded = padded[..., 1:] + padded[..., :-1]
    return padded


def oriented_energy(lightness: np.ndarray) -> np.ndarray:
    """The root of the slope's size in four directions, at half size: a description of texture."""
    down, right = (slope[0] for slope in slopes(lightness[None]))
    directions = np.stack([down, right, (down + right) * 0.5**0.5, (down - right) * 0.5**0.5])
    return halve(np.sqrt(np.abs(directions)))


def edge_cues(lab: np.ndarray, energy: np.ndarray, soft: np.ndarray) -> np.ndarray:
    """Cues × height × width from half-size Lab, oriented energy and SoftMap planes.

    Each scale gives the slope of every group of planes. The two finest also give the mean slope
    around a pixel and how well its directions agree, which tell an outline from busy texture.
    """
    height, width = lab.shape[1:]
    contrast = np.log(0.3 + energy.mean(axis=0, keepdims=True))
    planes, cues = np.concatenate([lab, energy, contrast, soft]), [lab[0] / 50]
    for scale in range(N_SCALES):
        if scale:
            planes = blur(halve(planes))
        # The SoftMap is already smooth, so its finest slopes would say nothing new.
        down, right = slopes(planes if scale else planes[: _GROUPS[-1]])
        groups = np.split(down * down + right * right, _GROUPS[1 : None if scale else -1])
        strengths = [np.log(1e-3 + group.sum(axis=0)) / 2 for group in groups]
        cues += [_enlarged(plane, 2**scale, height, width) for plane in strengths]
        if scale < 2:
            around = _surroundings(down[:3], right[:3])
            cues += [_enlarged(plane, 2 ** (scale + 1), height, width) for plane in around]
    return np.stack(cues)


def _surroundings(down: np.ndarray, right: np.ndarray) -> list[np.ndarray]:
    """At half the slopes' size: their coherence, and the usual slope of lightness and colour."""
    moments = np.stack([down * down, down * right, right * right]).sum(axis=1)
    yy, xy, xx = blur(blur(halve(moments)))
    coherence = np.sqrt((xx - yy) ** 2 + 4 * xy**2) / (xx + yy + 1e-2)
    squared = down * down + right * right
    sizes = halve(np.log(1e-2 + np.stack([squared[0], squared[1] + squared[2]])) / 2)
    return [coherence, *blur(sizes), *gaussian_filter(sizes, 3, axes=(1, 2), truncate=2.5)]


def _enlarged(plane: np.ndarray, factor: int, height: int, width: int) -> np.ndarray:
    if factor == 1:
        return plane
    box = (0, 0, width / factor, height / factor)
    return np.asarray(
        Image.fromarray(plane).resize((width, height), Image.Resampling.BILINEAR, box)
    )
