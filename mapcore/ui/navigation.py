"""The pages and their addresses."""

import streamlit as st

from mapcore.paths import APP_ROOT

PAGES = {
    "home": ":material/home:",
    "explore": ":material/scatter_plot:",
    "segment": ":material/image:",
    "classify": ":material/sell:",
    "learn": ":material/school:",
}


def page(name: str) -> st.Page:
    return st.Page(
        APP_ROOT / "pages" / f"{name}.py",
        title=name.capitalize(),
        icon=PAGES[name],
        url_path=name,
        default=name == "home",
    )
