"""Pictures and their colour scales on the page."""

from dataclasses import dataclass

import numpy as np
import streamlit as st
from PIL import Image

from mapcore.imaging import Segmentation
from mapcore.io.images.write import picture_png
from mapcore.plots import images
from mapcore.ui.segment.settings import View

LARGE, SMALL = 1280, 600
"""The long side, in pixels, at which a picture is drawn when alone and when one of several."""

_TALLEST = 620
_LEAST_SIDE = 400
_MOST_SMOOTH_ZOOM = 4


@dataclass(frozen=True, eq=False)
class Preview:
    """A photograph and its labels at the size for the screen."""

    pixels: np.ndarray
    labels: np.ndarray

    def draw(self, view: View) -> np.ndarray:
        if view.style == "photo":
            return self.pixels
        if view.style == "mean":
            picture = images.mean_color_picture(self.pixels, self.labels)
        elif view.style == "borders":
            picture = images.border_picture(self.pixels, self.labels)
        else:
            colors = images.segment_colors()
            picture = images.overlay_picture(self.pixels, self.labels, colors, view.opacity)
        return images.numbered_picture(picture, self.labels) if view.numbered else picture


def fit(pixels: np.ndarray, long_side: int) -> np.ndarray:
    """The photograph shrunk to ``long_side``, or enlarged a whole number of times towards it."""
    height, width = pixels.shape[:2]
    scale = long_side / max(height, width)
    scale = int(scale) or scale
    size = max(1, round(width * scale)), max(1, round(height * scale))
    how = Image.Resampling.NEAREST if scale > _MOST_SMOOTH_ZOOM else Image.Resampling.BICUBIC
    return np.asarray(Image.fromarray(pixels).resize(size, how, reducing_gap=2))


def preview(fitted: np.ndarray, result: Segmentation) -> Preview:
    """Labels for a picture from `fit`. An enlarged one shows the very labels that download."""
    zoom = max(fitted.shape[:2]) // max(result.full_shape)
    if zoom:
        return Preview(fitted, _enlarge(result.labels_at(result.full_shape), zoom))
    return Preview(fitted, result.labels_at((fitted.shape[0], fitted.shape[1])))


def show_picture(pixels: np.ndarray, alt: str) -> None:
    """As wide as the column unless that makes it too tall. A tiny picture keeps sharp pixels."""
    pixels = _enlarge(pixels, max(1, _LEAST_SIDE // max(pixels.shape[:2])))
    height, width = pixels.shape[:2]
    # The container does the scaling: given a width, st.image would resample and blur thin lines.
    with st.container(width=max(16, min(LARGE, _TALLEST * width // height))):
        st.image(picture_png(pixels), width="stretch", output_format="PNG", alt=alt)


def show_scale(low: str, high: str) -> None:
    """The colour bar of a score picture, between our own words for its two ends."""
    colors = ",".join(images.SCORE_COLORS)
    bar = f"flex:1;height:.6rem;background:linear-gradient(90deg,{colors})"
    st.html(
        f'<div style="display:flex;align-items:center;gap:.6rem;font-size:.85rem">'
        f'{low}<span style="{bar}"></span>{high}</div>'
    )


def _enlarge(values: np.ndarray, zoom: int) -> np.ndarray:
    return values.repeat(zoom, axis=0).repeat(zoom, axis=1)
