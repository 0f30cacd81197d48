"""The paper's tab: typicality, purity, the pixels they single out, the features and the methods."""

import numpy as np
import streamlit as st

from mapcore.errors import counted
from mapcore.imaging import FEATURE_NAMES, ImageAnalysis
from mapcore.plots.images import role_picture, score_picture
from mapcore.plots.scatter import ROLE_TITLES
from mapcore.ui import widgets
from mapcore.ui.data.picture import Picture
from mapcore.ui.data.uploads import Loaded
from mapcore.ui.segment import compare, settings, work
from mapcore.ui.segment.pictures import show_picture, show_scale, working_size_note

_SUBJECTS = {
    "scores": "Typicality and purity",
    "roles": "Typical, in between and strange",
    "features": "The six features",
    "compare": "Compare the methods",
}
_ROLE_ABOUT = {
    "seed": "The most typical: good examples of the picture's common colours and textures.",
    "boundary": "The least pure: halfway between two levels of a feature.",
    "noise": "The least typical: sharp edges, highlights and rare colours.",
}
_FEATURE_WORDS = {
    "lightness": ("**Lightness** · L", "darkest", "lightest"),
    "green_red": ("**Green to red** · a", "greenest", "reddest"),
    "blue_yellow": ("**Blue to yellow** · b", "bluest", "yellowest"),
    "anisotropy": ("**Lines in one direction** · Anisotropy", "least", "most"),
    "polarity": ("**An edge, not stripes** · Polarity", "least", "most"),
    "contrast": ("**Roughness** · Contrast", "smoothest", "roughest"),
}


def show(loaded: Loaded[Picture]) -> None:
    subject = widgets.choice("Show", _SUBJECTS, "segment-subject", label_visibility="collapsed")
    if subject == "compare":
        compare.show(loaded)
    elif analysis := work.analysis(loaded):
        {"scores": _show_scores, "roles": _show_roles, "features": _show_features}[subject](
            analysis
        )


def _show_scores(analysis: ImageAnalysis) -> None:
    st.markdown(
        "Each of six colour and texture features is split into a low, a middle and a high level "
        "(sub-concepts). A pixel is scored by the feature in which it fits worst."
    )
    typicality, purity = st.columns(2)
    with typicality:
        st.markdown("**How typical is the pixel?** · Typicality")
        with st.container(key="half-picture-typicality"):
            show_picture(score_picture(analysis.typicality), "Each pixel's typicality")
        show_scale("0, strange", "1, typical")
        st.caption("High when every feature is near the centre of one of its levels.")
    with purity:
        st.markdown("**How clear-cut is it?** · Purity")
        with st.container(key="half-picture-purity"):
            show_picture(score_picture(analysis.purity, low=1 / 3), "Each pixel's purity")
        show_scale("⅓, mixed", "1, pure")
        st.caption("Low when any feature falls between two levels.")


def _show_roles(analysis: ImageAnalysis) -> None:
    result_panel, settings_panel = widgets.result_and_settings()
    with settings_panel:
        roles = analysis.roles(*settings.choose_shares())
    if note := working_size_note(analysis):
        result_panel.caption(note)
    panels = [*result_panel.columns(2), *result_panel.columns(2)]
    with panels[0]:
        st.markdown("**Image**")
        show_picture(analysis.pixels, "The image")
    for panel, (role, about) in zip(panels[1:], _ROLE_ABOUT.items(), strict=True):
        mask = getattr(roles, role)
        with panel:
            title = ROLE_TITLES[role].capitalize()
            st.markdown(f"**{title}** · {counted(int(mask.sum()), 'pixel')}")
            show_picture(role_picture(analysis.pixels, {role: mask}), f"The {role} pixels")
            st.caption(about)


def _show_features(analysis: ImageAnalysis) -> None:
    st.markdown(
        "Three features describe the colour around a pixel and three its texture. Each scale "
        "spans this picture's own values, without the most extreme 0.5% at either end."
    )
    panels, planes = [*st.columns(3), *st.columns(3)], np.moveaxis(analysis.features, -1, 0)
    for panel, name, plane in zip(panels, FEATURE_NAMES, planes, strict=True):
        title, low, high = _FEATURE_WORDS[name]
        with panel:
            show_picture(score_picture(plane, *np.quantile(plane, [0.005, 0.995])), name)
            st.markdown(title)
            if np.ptp(plane):
                show_scale(low, high)
            else:
                st.caption("The same everywhere.")
