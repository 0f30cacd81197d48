"""Typicality, purity and the pixels that they single out."""

import streamlit as st

from mapcore.errors import counted
from mapcore.imaging import ImageAnalysis
from mapcore.plots.images import role_picture, score_picture
from mapcore.ui.segment.pictures import show_picture, show_scale
from mapcore.ui.segment.work import Comparison

_ROLE_ABOUT = {
    "seed": "The most typical: good examples of the picture's common colours and textures.",
    "noise": "The least typical: sharp edges, highlights and rare colours.",
    "boundary": "The least pure: halfway between two levels of a feature.",
}


def show_scores(analysis: ImageAnalysis) -> None:
    st.markdown(
        "Each of six colour and texture features is split into a low, a middle and a high level "
        "(sub-concepts). A pixel is scored by the feature in which it fits worst."
    )
    typicality, purity = st.columns(2)
    with typicality:
        st.markdown("**How ordinary is the pixel?** · Typicality")
        show_picture(score_picture(analysis.typicality))
        show_scale("0, unusual", "1, typical")
        st.caption("High when every feature is near the centre of one of its levels.")
    with purity:
        st.markdown("**How clear-cut is it?** · Purity")
        show_picture(score_picture(analysis.purity, low=1 / 3))
        show_scale("⅓, mixed", "1, pure")
        st.caption("Low when any feature falls between two levels.")


def show_roles(comparison: Comparison) -> None:
    pixels = comparison.analysis.pixels
    panels = [*st.columns(2), *st.columns(2)]
    with panels[0]:
        st.markdown("**Photograph**")
        show_picture(pixels)
        st.caption("Set each role's share of the pixels under Advanced.")
    for panel, (role, about) in zip(panels[1:], _ROLE_ABOUT.items(), strict=True):
        mask = getattr(comparison.roles, role)
        with panel:
            st.markdown(f"**{role.capitalize()}** · {counted(int(mask.sum()), 'pixel')}")
            show_picture(role_picture(pixels, {role: mask}))
            st.caption(about)
