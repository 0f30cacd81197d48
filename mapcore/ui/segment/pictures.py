"""Pictures and their colour scales on the page."""

import numpy as np
import streamlit as st

from mapcore.io.image_export import picture_png
from mapcore.plots.images import SCORE_COLORS

_WIDEST, _TALLEST = 600, 520
_LONG_SIDE = 400


def show_picture(pixels: np.ndarray) -> None:
    """As wide as the column unless that makes it too tall. A tiny picture keeps sharp pixels."""
    zoom = max(1, _LONG_SIDE // max(pixels.shape[:2]))
    pixels = pixels.repeat(zoom, axis=0).repeat(zoom, axis=1)
    height, width = pixels.shape[:2]
    # The container does the scaling: given a width, st.image would resample and blur thin lines.
    with st.container(width=max(16, min(_WIDEST, _TALLEST * width // height))):
        st.image(picture_png(pixels), width="stretch", output_format="PNG")


def show_scale(low: str, high: str) -> None:
    """The colour bar of a score picture, between our own words for its two ends."""
    bar = f"flex:1;height:.6rem;background:linear-gradient(90deg,{','.join(SCORE_COLORS)})"
    st.html(
        f'<div style="display:flex;align-items:center;gap:.6rem;font-size:.85rem;'
        f'max-width:{_WIDEST}px">{low}<span style="{bar}"></span>{high}</div>'
    )
